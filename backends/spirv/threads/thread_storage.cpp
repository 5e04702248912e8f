#include "backends/spirv/threads/thread_storage.h"

namespace hfb::spirv {
namespace {

// Far more than any machine could give each thread, and small enough that no sum or product of sizes overflows.
constexpr std::uint64_t kMostThreadMemory = std::uint64_t{1} << 32;

Status check_layout(std::optional<Layout> layout) {
  if (!layout || !std::has_single_bit(layout->alignment)) return fail(Errc::damaged, "a value has no usable size");
  if (layout->alignment > kThreadMemoryAlignment) {
    return fail(Errc::unsupported, "it aligns a local variable to more than ", kThreadMemoryAlignment, " bytes");
  }
  if (layout->size <= kMostThreadMemory) return {};
  return fail(Errc::unsupported, "it has a local variable of ", layout->size, " bytes");
}

}  // namespace

Layout ThreadStorage::checked(std::optional<Layout> layout) {
  Status usable = check_layout(layout);
  if (usable) return *layout;
  if (status_) status_ = std::move(usable);
  return {1, 1};
}

Home ThreadStorage::add_value(Id type, Frame* frame) {
  // The module may have had no type for words.
  const Layout layout = type == code_.word_type() ? Layout{sizeof(Word), sizeof(Word)} : checked(types_.layout(type));
  if (frame) return {type, add_to_frame(*frame, layout), true};
  return {type, scheduler_.add_column(stored_type(type), layout).offset};
}

Home ThreadStorage::add_variable(Layout layout, Frame* frame) {
  return {0, frame ? add_to_frame(*frame, layout) : scheduler_.add_variable(layout), frame != nullptr};
}

std::uint64_t ThreadStorage::add_to_frame(Frame& frame, Layout layout) {
  frame_alignment_ = std::max(frame_alignment_, layout.alignment);
  const std::uint64_t offset = align_up(frame.size, layout.alignment);
  frame.size = offset + layout.size;
  return offset;
}

std::uint64_t ThreadStorage::declare_size(Module& module, const Frame& frame) const {
  const std::uint64_t size = align_up(frame.size, frame_alignment_);
  module.globals.push_back(
      {spv::OpConstant,
       {code_.number_type(), frame.size_constant, static_cast<Word>(size), static_cast<Word>(size >> 32)}});
  return size;
}

// A bool is kept as a byte, or the driver would not vectorise the loop.
Id ThreadStorage::stored_type(Id type) { return type == code_.bool_type() ? code_.editor().integer_type(8) : type; }

Cell ThreadStorage::cell_of(const Home& home, const Thread& thread, Id frame) {
  const Id type = stored_type(home.type);
  if (!home.in_frame) return scheduler_.cell({type, home.offset}, thread.index);
  return scheduler_.as_cell(scheduler_.offset_by(frame, code_.number(home.offset)), type);
}

Id ThreadStorage::load(const Home& home, const Thread& thread, Id frame) {
  const Id value = code_.load(cell_of(home, thread, frame));
  return home.type == code_.bool_type() ? code_.test(spv::OpINotEqual, value, code_.editor().constant(8, 0)) : value;
}

void ThreadStorage::store(const Home& home, Id value, const Thread& thread, Id frame) {
  if (home.type == code_.bool_type()) {
    value = code_.choose(stored_type(home.type), value, code_.editor().constant(8, 1), code_.editor().constant(8, 0));
  }
  code_.store(cell_of(home, thread, frame), value);
}

Id ThreadStorage::variable_address(const Home& home, Layout layout, const Thread& thread, Id frame) {
  return home.in_frame ? scheduler_.offset_by(frame, code_.number(home.offset))
                       : scheduler_.variable_address(home.offset, layout, thread);
}

}  // namespace hfb::spirv
