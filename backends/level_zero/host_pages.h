// Ordinary host memory, mapped for every GPU at its own address.
//
// A driver maps whole pages, and no page twice: Intel's aborts, or unmaps it with the first of the two to go. Yet two
// ranges may share their first or last page. So those are mapped by themselves and counted, and a range never keeps
// more of its neighbour's memory mapped than that page.
#pragma once

#include <mutex>

#include "backends/level_zero/api.h"
#include "runtime/base/address_map.h"

namespace hfb::level_zero {

class Gpu;

inline constexpr std::size_t kHostPageSize = 4096;

// Safe from any thread.
class HostPages {
 public:
  // Keeps some pages mapped. It must not outlive the HostPages.
  using Lease = std::shared_ptr<const void>;

  explicit HostPages(const std::vector<Gpu*>& gpus) : gpus_(gpus) {}

  // Errc::unsupported if some driver has no way to do it.
  Result<std::vector<Lease>> map(MutableBytes range);

  // How many bytes from `at` on, which lies in a range that was mapped, the drivers see as one allocation.
  static std::size_t piece_from(Bytes range, const std::byte* at);

 private:
  struct Run {
    std::vector<MemoryHandle> mappings;  // one for each driver
    mutable unsigned leases = 0;
  };

  Result<Lease> lease(MutableBytes pages);
  Result<Run> map_run(MutableBytes pages) const;

  const std::vector<Gpu*>& gpus_;
  std::mutex mutex_;
  AddressMap<Run> runs_;
};

}  // namespace hfb::level_zero
