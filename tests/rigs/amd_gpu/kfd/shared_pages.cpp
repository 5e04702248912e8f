#include "tests/rigs/amd_gpu/kfd/shared_pages.h"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>

#include "tests/rigs/amd_gpu/kfd/device.h"
#include "tests/rigs/amd_gpu/kfd/flag_names.h"
#include "tests/rigs/amd_gpu/settings.h"

namespace hfb::sim::kfd {
namespace {

using Attribute = kfd_ioctl_svm_attribute;

// The last two are newer than Debian 12's header.
constexpr FlagName kPageFlags[] = {{KFD_IOCTL_SVM_FLAG_HOST_ACCESS, "host-access"},
                                   {KFD_IOCTL_SVM_FLAG_COHERENT, "coherent"},
                                   {KFD_IOCTL_SVM_FLAG_HIVE_LOCAL, "hive-local"},
                                   {KFD_IOCTL_SVM_FLAG_GPU_RO, "read-only"},
                                   {KFD_IOCTL_SVM_FLAG_GPU_EXEC, "executable"},
                                   {KFD_IOCTL_SVM_FLAG_GPU_READ_MOSTLY, "read-mostly"},
                                   {0x40, "always-mapped"},
                                   {0x80, "ext-coherent"}};

// By type.
constexpr const char* kAttributeNames[] = {"preferred", "prefetch", "access", "access-in-place",
                                           "no-access", "set",      "clear",  "granularity"};

bool is_about_place(Attribute attribute) { return attribute.type <= KFD_IOCTL_SVM_ATTR_PREFETCH_LOC; }
bool is_about_access(Attribute attribute) {
  return attribute.type >= KFD_IOCTL_SVM_ATTR_ACCESS && attribute.type <= KFD_IOCTL_SVM_ATTR_NO_ACCESS;
}

bool can_be_asked(Attribute attribute) {
  return is_about_access(attribute) ? node_of(attribute.value).has_value()
                                    : attribute.type < std::size(kAttributeNames);
}

bool can_be_set(Attribute attribute) {
  if (!is_about_place(attribute)) return can_be_asked(attribute);
  if (attribute.value == KFD_IOCTL_SVM_LOCATION_UNDEFINED) return attribute.type == KFD_IOCTL_SVM_ATTR_PREFERRED_LOC;
  return attribute.value == KFD_IOCTL_SVM_LOCATION_SYSMEM || node_of(attribute.value);
}

std::string value_text(Attribute attribute) {
  if (attribute.type == KFD_IOCTL_SVM_ATTR_GRANULARITY) return std::to_string(attribute.value);
  if (!is_about_place(attribute) && !is_about_access(attribute)) return flag_names(attribute.value, kPageFlags);
  if (const std::optional<Node> node = node_of(attribute.value)) return "gpu" + std::to_string(*node - 1);
  return attribute.value == KFD_IOCTL_SVM_LOCATION_SYSMEM ? "host" : "none";
}

void trace_change(Range range, std::span<const Attribute> attributes) {
  std::string text;
  for (const Attribute attribute : attributes) {
    text.append(" ").append(kAttributeNames[attribute.type]).append("=").append(value_text(attribute));
  }
  trace("svm address=%#lx size=%lu%s", range.start, range.end - range.start, text.c_str());
}

int check_range(Range range) {
  if (range.start >= range.end || range.start % kPageSize != 0 || range.end % kPageSize != 0) return EINVAL;
  return process_has(range.start, range.end - range.start) ? 0 : EFAULT;
}

// What holds for two runs together.
Attribute common_answer(Attribute one, Attribute other) {
  if (is_about_access(one)) return {std::max(one.type, other.type), one.value};
  if (is_about_place(one)) return {one.type, one.value == other.value ? one.value : KFD_IOCTL_SVM_LOCATION_UNDEFINED};
  if (one.type == KFD_IOCTL_SVM_ATTR_GRANULARITY) return {one.type, std::min(one.value, other.value)};
  return {one.type, one.value & other.value};
}

}  // namespace

bool process_has(Address first_page, u64 size) {
  return msync(reinterpret_cast<void*>(first_page), size, MS_ASYNC) == 0;
}

int SharedPages::set(Range range, std::span<const Attribute> attributes) {
  if (const int error = check_range(range)) return error;
  if (!std::ranges::all_of(attributes, can_be_set)) return EINVAL;
  if (the<Settings>().traces_driver) trace_change(range, attributes);
  const std::lock_guard lock(mutex_);
  for (auto& [start, run] : cover(range)) {
    for (const Attribute attribute : attributes) apply(run, attribute);
  }
  the<Translations>().invalidate();
  return 0;
}

int SharedPages::get(Range range, std::span<Attribute> attributes) {
  if (const int error = check_range(range)) return error;
  if (!std::ranges::all_of(attributes, can_be_asked)) return EINVAL;
  const std::lock_guard lock(mutex_);
  const auto runs = cover(range);
  for (Attribute& attribute : attributes) {
    Attribute common = answer(runs.front().second, attribute);
    for (const auto& [start, run] : runs) common = common_answer(common, answer(run, attribute));
    attribute = common;
  }
  return 0;
}

void SharedPages::forget(Range range) {
  const std::lock_guard lock(mutex_);
  split_at(range.start);
  split_at(range.end);
  const auto first = runs_.lower_bound(range.start);
  const auto last = runs_.lower_bound(range.end);
  if (first == last) return;
  runs_.erase(first, last);
  the<Translations>().invalidate();
}

std::optional<Window> SharedPages::find(Node node, Address address, Range limits) {
  // malloc gives pages back without calling munmap by name, so a run may have outlived its pages.
  if (address >= kAddressLimit || !process_has(address - address % kPageSize, 1)) return std::nullopt;
  const auto window = [&](Address start, Address end, bool is_coherent) {
    start = std::max(start, limits.start);
    return Window{.address = start,
                  .size = std::min(end, limits.end) - start,
                  .storage = reinterpret_cast<u8*>(start),
                  .takes_atomics = the<Settings>().host_takes_atomics(is_coherent)};
  };
  if (xnack) return window(kPageSize, kAddressLimit, true);

  const std::lock_guard lock(mutex_);
  auto after = runs_.upper_bound(address);
  if (after == runs_.begin()) return std::nullopt;
  auto first = std::prev(after);
  const auto is_coherent = [](const Run& run) { return (run.flags & KFD_IOCTL_SVM_FLAG_COHERENT) != 0; };
  const Run& here = first->second;
  const auto belongs = [&](Runs::iterator run) {
    return access_of(run->second, node) != KFD_IOCTL_SVM_ATTR_NO_ACCESS &&
           (the<Settings>().pcie_atomics || is_coherent(run->second) == is_coherent(here));
  };
  if (here.end <= address || !belongs(first)) return std::nullopt;
  Address end = here.end;
  for (; after != runs_.end() && after->first == end && belongs(after); ++after) end = after->second.end;
  while (first != runs_.begin() && std::prev(first)->second.end == first->first && belongs(std::prev(first))) --first;
  return window(first->first, end, is_coherent(here));
}

void SharedPages::split_at(Address address) {
  const auto after = runs_.lower_bound(address);
  if (after == runs_.begin()) return;
  Run& run = std::prev(after)->second;
  if (run.end <= address) return;
  runs_.emplace(address, run);
  run.end = address;
}

std::ranges::subrange<SharedPages::Runs::iterator> SharedPages::cover(Range range) {
  split_at(range.start);
  split_at(range.end);
  for (Address next = range.start; next < range.end;) {
    const auto run = runs_.lower_bound(next);
    const Address gap_end = run == runs_.end() ? range.end : std::min(run->first, range.end);
    if (gap_end > next) runs_.emplace(next, Run{.end = gap_end});
    next = runs_.at(next).end;
  }
  return {runs_.find(range.start), runs_.lower_bound(range.end)};
}

u32 SharedPages::access_of(const Run& run, Node node) const {
  if (const auto found = run.access.find(node); found != run.access.end()) return found->second;
  return xnack ? KFD_IOCTL_SVM_ATTR_ACCESS : KFD_IOCTL_SVM_ATTR_NO_ACCESS;
}

void SharedPages::apply(Run& run, Attribute attribute) {
  switch (attribute.type) {
    case KFD_IOCTL_SVM_ATTR_PREFERRED_LOC: run.preferred = attribute.value; break;
    case KFD_IOCTL_SVM_ATTR_PREFETCH_LOC: run.prefetched = attribute.value; break;
    case KFD_IOCTL_SVM_ATTR_SET_FLAGS: run.flags |= attribute.value; break;
    case KFD_IOCTL_SVM_ATTR_CLR_FLAGS: run.flags &= ~attribute.value; break;
    case KFD_IOCTL_SVM_ATTR_GRANULARITY: run.granularity = attribute.value; break;
    default: run.access[*node_of(attribute.value)] = attribute.type;
  }
}

Attribute SharedPages::answer(const Run& run, Attribute question) const {
  switch (question.type) {
    case KFD_IOCTL_SVM_ATTR_PREFERRED_LOC: return {question.type, run.preferred};
    case KFD_IOCTL_SVM_ATTR_PREFETCH_LOC: return {question.type, run.prefetched};
    case KFD_IOCTL_SVM_ATTR_SET_FLAGS: return {question.type, run.flags};
    case KFD_IOCTL_SVM_ATTR_CLR_FLAGS: return {question.type, ~run.flags};
    case KFD_IOCTL_SVM_ATTR_GRANULARITY: return {question.type, run.granularity};
    default: return {access_of(run, *node_of(question.value)), question.value};
  }
}

}  // namespace hfb::sim::kfd
