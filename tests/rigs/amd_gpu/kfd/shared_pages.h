// Shared virtual memory: pages of the process that GPUs see at their own address. The driver keeps their attributes and
// answers for them, but never moves a page.
#pragma once

#include <linux/kfd_ioctl.h>

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <ranges>
#include <span>

#include "tests/rigs/amd_gpu/address_space.h"

namespace hfb::sim::kfd {

constexpr Address kAddressLimit = Address{1} << 47;

struct Range {
  Address start;
  Address end;
};

// Whether all of these pages are mapped in the process.
bool process_has(Address first_page, u64 size);

// Thread-safe. The functions that return int give 0 or an errno.
class SharedPages {
 public:
  int set(Range range, std::span<const kfd_ioctl_svm_attribute> attributes);
  int get(Range range, std::span<kfd_ioctl_svm_attribute> attributes);
  // For pages that the process has unmapped.
  void forget(Range range);

  // The unbroken run of pages around the address that `node` sees, within the limits.
  std::optional<Window> find(Node node, Address address, Range limits);

  // With XNACK a GPU faults in any page of the process.
  std::atomic<bool> xnack{false};

 private:
  // Pages with the same attributes.
  struct Run {
    Address end = 0;
    u32 preferred = KFD_IOCTL_SVM_LOCATION_UNDEFINED;
    u32 prefetched = KFD_IOCTL_SVM_LOCATION_UNDEFINED;
    u32 flags = KFD_IOCTL_SVM_FLAG_HOST_ACCESS | KFD_IOCTL_SVM_FLAG_COHERENT;
    u32 granularity = 9;
    std::map<Node, u32> access;  // the attribute that was last set for the GPU
  };
  using Runs = std::map<Address, Run>;  // by start

  void split_at(Address address);
  // Makes runs that cover exactly the range.
  std::ranges::subrange<Runs::iterator> cover(Range range);
  u32 access_of(const Run& run, Node node) const;
  static void apply(Run& run, kfd_ioctl_svm_attribute attribute);
  kfd_ioctl_svm_attribute answer(const Run& run, kfd_ioctl_svm_attribute question) const;

  std::mutex mutex_;
  Runs runs_;
};

}  // namespace hfb::sim::kfd
