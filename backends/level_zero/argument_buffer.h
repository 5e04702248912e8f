// Where a kernel finds the arguments that are too large to be passed directly.
#pragma once

#include "backends/level_zero/gpu.h"

namespace hfb::level_zero {

// One serves a whole chain, since the next copy into it comes after the kernel that reads it. Safe from any thread.
class ArgumentBuffer {
 public:
  using Storage = std::shared_ptr<const void>;

  // Appends a copy of `arguments` into the buffer, and lets `launch` append the command that uses it.
  Status fill(Gpu& gpu, CommandChain& chain, std::vector<std::byte> arguments,
              const std::function<Status(const Storage&)>& launch);

 private:
  std::mutex mutex_;
  std::shared_ptr<void> storage_;
  std::size_t size_ = 0;
};

}  // namespace hfb::level_zero
