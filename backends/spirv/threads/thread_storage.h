// Where a thread keeps its values and variables while it pauses, and the code that reaches them there.
#pragma once

#include "backends/spirv/threads/scheduler.h"

namespace hfb::spirv {

// Where a thread keeps something: in a column, or in the frame of a recursive function.
struct Home {
  Id type = 0;  // 0 for a variable
  std::uint64_t offset = 0;
  bool in_frame = false;
};

// Of a recursive function.
struct Frame {
  Id size_constant = 0;  // declared once everything has its home
  std::uint64_t size = 0;
};

// It borrows its arguments. The first layout that it cannot use is noted in `status`, and the writing goes on.
class ThreadStorage {
 public:
  ThreadStorage(const Types& types, CodeWriter& code, Scheduler& scheduler, Status& status)
      : types_(types), code_(code), scheduler_(scheduler), status_(status) {}

  Layout checked(std::optional<Layout> layout);

  // `frame` is null unless the function is recursive.
  Home add_value(Id type, Frame* frame);
  Home add_variable(Layout layout, Frame* frame);

  // Returns the size.
  std::uint64_t declare_size(Module& module, const Frame& frame) const;

  // Here `frame` is the address of the thread's frame, if the home is in one.
  Id load(const Home& home, const Thread& thread, Id frame);
  void store(const Home& home, Id value, const Thread& thread, Id frame);
  Id variable_address(const Home& home, Layout layout, const Thread& thread, Id frame);

 private:
  std::uint64_t add_to_frame(Frame& frame, Layout layout);
  Id stored_type(Id type);
  Cell cell_of(const Home& home, const Thread& thread, Id frame);

  const Types& types_;
  CodeWriter& code_;
  Scheduler& scheduler_;
  Status& status_;
  std::uint64_t frame_alignment_ = 1;
};

}  // namespace hfb::spirv
