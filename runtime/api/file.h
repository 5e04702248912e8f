// What lies behind an hfb_file.
#pragma once

#include <map>
#include <mutex>
#include <set>
#include <tuple>

#include "hip_fatbin.h"
#include "runtime/inspect/inventory.h"

// The first part does not change once the file is open.
struct hfb_file {
  struct Entry {
    std::size_t fat_binary;
    const hfb::Image* image;
    std::string target;
  };

  struct Loaded {
    hfb_loaded_image description;
    std::shared_ptr<const void> owner;
  };
  using LoadKey = std::tuple<std::size_t, std::int64_t, std::uint64_t, std::uint64_t>;  // the image and the options

  hfb_file(std::string name, hfb::Inventory inventory);

  std::string name;  // printable
  hfb::Inventory inventory;
  std::vector<Entry> entries;

  mutable std::mutex mutex;  // for what follows; never held across a call to a driver
  mutable std::set<std::string> reasons;
  std::map<LoadKey, Loaded> loaded;
};

namespace hfb::hip {

Result<const hfb_file::Entry*> entry_of(const hfb_file* file, std::size_t index);

}  // namespace hfb::hip
