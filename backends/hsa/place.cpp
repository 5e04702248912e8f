#include "backends/hsa/place.h"

#include <algorithm>

namespace hfb::hsa {
namespace {

// The GPUs that have the access to every one of the mappings.
Result<Place> place_among(const std::vector<MappedRanges::Range>& mappings, const Rows& rows, Access access) {
  const MappedNote& first = mappings.front().note;
  Place place{rows};
  for (const auto& entry : first.access) {
    HsaDevice* user = entry.first;
    const auto has_access = [&](const MappedRanges::Range& mapping) {
      const auto found = mapping.note.access.find(user);
      return found != mapping.note.access.end() && found->second >= access;
    };
    if (!std::ranges::all_of(mappings, has_access)) continue;
    place.users.push_back(user);
    if (!place.gpu || user == first.owner) place.gpu = user;
  }
  if (place.gpu) return place;
  return fail(Errc::invalid_argument, "no device may ", access == Access::read ? "read" : "write",
              " all of the mapped memory at ", hex(rows.start), ". hipMemSetAccess allows it.");
}

}  // namespace

Result<bool> Place::is_reached_by(const HsaDevice& device) const {
  if (!gpu || gpu == &device) return true;
  return users.empty() ? is_mapped_for(rows.start, device.gpu().agent) : std::ranges::count(users, &device) > 0;
}

Result<std::optional<Place>> locate(const HsaDevice& device, const Rows& rows, Shape shape, Access access) {
  using Found = std::optional<Place>;
  const Machine& machine = device.machine();
  const Bytes range = rows.extent(shape);
  if (const auto mappings = machine.mapped_ranges.overlapping(range); !mappings.empty()) {
    HFB_TRY(Place place, place_among(mappings, rows, access));
    return place;
  }
  const auto [kind, allocator] = rows.whereabouts;
  if (kind == Whereabouts::Kind::allocated_pinned) return Place{rows};
  if (auto* owner = static_cast<HsaDevice*>(allocator);
      kind == Whereabouts::Kind::allocated_on_device && owner->gpu().pools.coarse) {
    return Place{rows, owner};
  }
  HFB_TRY(const auto mapping, kind == Whereabouts::Kind::unknown_to_driver ? std::nullopt : find_mapping(rows.start));
  if (mapping && mapping->type != HSA_EXT_POINTER_TYPE_LOCKED) {
    if (HsaDevice* owner = machine.device_of(mapping->agentOwner)) return Place{rows, owner};
  }
  if (const auto ours = machine.host_ranges.find(rows.start)) {
    // Registered memory is part of something larger, which a copy may go on into.
    const auto offset = static_cast<std::size_t>(rows.start - ours->bytes.data());
    if (!fits(offset, range.size(), ours->bytes.size())) return Found();
    return Place{{ours->note + offset, rows.row_pitch, rows.slice_pitch}};
  }
  if (!mapping) return Found();
  // Locked memory can have a second address, which only GPUs can use.
  const bool host_can_use = address_of(rows.start) - address_of(mapping->hostBaseAddress) < mapping->sizeInBytes;
  return host_can_use ? Found() : Found(Place{rows});
}

}  // namespace hfb::hsa
