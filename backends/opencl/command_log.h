// The commands of one queue that have not been seen to end.
//
// OpenCL tells of a failed command only through that command's event and those queued before it failed. So every
// event is kept until its outcome has been read. The same list bounds what a host that runs ahead can pile up.
#pragma once

#include <mutex>
#include <vector>

#include "backends/opencl/engine.h"

namespace hfb::opencl {

// Safe from any thread. Each call fails if any command of the engine is known to have.
class CommandLog {
 public:
  explicit CommandLog(Engine& engine) : engine_(engine) {}

  // `resource` is kept until the command has ended. If the log is full, this waits until half of it has.
  Status add(EventHandle command, std::shared_ptr<const void> resource = nullptr);

  // Reads the outcomes that are there, and waits for none.
  Status review();

 private:
  struct Entry {
    EventHandle command;
    std::shared_ptr<const void> resource;
  };

  void drop_ended();

  Engine& engine_;
  std::mutex mutex_;
  std::vector<Entry> entries_;  // oldest first
};

}  // namespace hfb::opencl
