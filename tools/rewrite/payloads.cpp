#include "tools/rewrite/payloads.h"

#include <algorithm>
#include <map>

#include "runtime/format/bundle/bundle_writer.h"
#include "runtime/format/pack/pack_reference.h"
#include "runtime/inspect/host_search.h"
#include "tools/rewrite/rewrite.h"

namespace hfb::tool {
namespace {

constexpr std::uint64_t kPointerSize = sizeof(std::uint64_t);

const std::byte* start_of(const Payload& payload) { return payload.bytes.data(); }

std::string described_id(OffloadKind kind, const TargetId& target) {
  if (target.architecture == Architecture::spirv) {
    return concat(to_string(kind), kind == OffloadKind::sycl ? "-spir64" : "-spirv64-intel");
  }
  if (target == TargetId{Architecture::intel_gpu}) return concat(to_string(kind), "-spir64_gen");
  const std::string as_hip = entry_id(target);
  return to_string(kind) + as_hip.substr(as_hip.find('-'));
}

Result<Payload> bundle_payload(const FatBinary& binary) {
  Payload payload{.images = binary.images};
  HFB_TRY(payload.bytes, exact_extent(binary.bytes));
  for (Image& image : payload.images) {
    if (image.id.empty()) image.id = entry_id(image.target);
  }
  return payload;
}

Result<Payload> described_payload(const ImageRecord& record) {
  Payload payload{.bytes = record.place.bytes, .is_described = true, .contents = record.content.images};
  HFB_TRY(const auto reference, read_pack_reference(payload.bytes));
  if (reference) {
    payload.images = record.content.images;
  } else {
    // It goes into the pack as it is, where a hash of our own would vouch for any damage.
    for (const Image& image : record.content.images) {
      HFB_CHECK(image.stream([](Bytes) { return Status(); }));
    }
    const TargetId target =
        payload.contents.empty() ? TargetId{Architecture::unknown, "unknown"} : payload.contents.front().target;
    payload.images = {plain_image(record.place, record.kind, target, described_id(record.kind, target))};
  }
  return payload;
}

class Finder {
 public:
  explicit Finder(const HostBinary& host) : host_(host), code_(find_device_code(host)) {}

  Result<Payloads> run() && {
    for (const FatBinary& binary : code_.fat_binaries) {
      if (binary.problem) return fail(binary.problem->code, "a fat binary cannot be read: ", binary.problem->message);
    }
    for (const ImageRecord& record : code_.records) HFB_CHECK(add_record(record));
    for (const FatBinary& binary : code_.fat_binaries) {
      if (binary.packaging != Packaging::bundle && binary.packaging != Packaging::bare) continue;
      if (by_start_.contains(binary.bytes.data())) continue;
      HFB_TRY(by_start_[binary.bytes.data()], bundle_payload(binary));
    }
    for (const HostPointer& wrapper : code_.wrappers) {
      Payload* payload = payload_at(wrapper.target);
      if (!payload) return overlap();
      payload->start_words.push_back(wrapper.place);
    }
    for (const HostSection& section : host_.sections) {
      if (section.name == ".tgtimg") add_image_table(section.range);
    }
    return collect();
  }

 private:
  static Error overlap() { return fail(Errc::unsupported, "two of its fat binaries share some of their bytes"); }

  Payload* payload_at(std::uint64_t address) {
    const auto found = by_start_.find(host_.at(address).bytes.data());
    return found == by_start_.end() ? nullptr : &found->second;
  }

  Status add_record(const ImageRecord& record) {
    const auto [entry, is_new] = by_start_.try_emplace(record.place.bytes.data());
    Payload& payload = entry->second;
    if (is_new) {
      HFB_TRY(payload, described_payload(record));
    }
    if (payload.bytes.size() != record.place.bytes.size()) return overlap();
    payload.start_words.push_back(record.pointers);
    payload.end_words.push_back(record.pointers + kPointerSize);
    if (record.content.packaging == Packaging::offload_binary) {
      envelopes_[record.content.bytes.data()] = record.content.bytes;
    }
    return {};
  }

  // DPC++ lists the address and size of each image, for tools that extract them.
  void add_image_table(const HostRange& table) {
    for (std::uint64_t at = 0; fits(at, 2 * kPointerSize, table.bytes.size()); at += kPointerSize) {
      const std::optional<std::uint64_t> target = host_.pointer_at(table.address + at);
      Payload* payload = target ? payload_at(*target) : nullptr;
      if (!payload || *read_at<std::uint64_t>(table.bytes, at + kPointerSize, "a size") != payload->bytes.size())
        continue;
      payload->start_words.push_back(table.address + at);
      payload->size_words.push_back(table.address + at + kPointerSize);
    }
  }

  bool is_taken(const Image& image) const {
    const auto after = by_start_.upper_bound(image.stored.data());
    return after != by_start_.begin() && contains(std::prev(after)->second.bytes, image.stored.data());
  }

  Result<Payloads> collect() {
    Payloads payloads;
    for (const FatBinary& binary : code_.fat_binaries) {
      for (const Image& image : binary.images) {
        if (!is_taken(image)) ++(image.awaits_linking ? payloads.unlinked : payloads.unregistered);
      }
    }
    for (auto& [start, payload] : by_start_) {
      if (!payloads.list.empty() && start < end_of(payloads.list.back().bytes)) return overlap();
      payloads.list.push_back(std::move(payload));
    }
    for (const auto& [start, envelope] : envelopes_) payloads.envelopes.push_back(envelope);
    return payloads;
  }

  const HostBinary& host_;
  DeviceCode code_;
  std::map<const std::byte*, Payload> by_start_;
  std::map<const std::byte*, Bytes> envelopes_;
};

// In these, zeros beside a payload may be somebody's constant.
bool is_for_any_data(std::string_view name) {
  constexpr std::string_view kPrefixes[] = {".rodata", ".lrodata", ".rdata", ".data", ".ldata", ".text"};
  return name.empty() || std::ranges::any_of(kPrefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

// Adds the parts of a gap between payloads that belong to their envelopes.
void cut_envelopes(Bytes gap, std::span<const Bytes> envelopes, std::vector<Cut>& cuts) {
  const std::byte* done = gap.data();
  for (auto envelope = std::ranges::upper_bound(envelopes, done, {}, end_of);
       envelope != envelopes.end() && envelope->data() < end_of(gap); ++envelope) {
    const std::byte* start = std::max(done, envelope->data());
    done = std::max(start, std::min(end_of(gap), end_of(*envelope)));
    if (start < done) cuts.push_back({Bytes(start, done), nullptr});
  }
}

// The same payloads, with one cut for each gap. Empty unless all that the cuts leave is zeros.
std::vector<Cut> with_padding(Bytes section, const std::vector<Cut>& cuts) {
  std::vector<Cut> all;
  const std::byte* checked = section.data();
  const std::byte* covered = section.data();
  for (const Cut& cut : cuts) {
    if (!is_all_zeros(Bytes(checked, cut.bytes.data()))) return {};
    checked = end_of(cut.bytes);
    if (!cut.payload) continue;
    if (covered < cut.bytes.data()) all.push_back({Bytes(covered, cut.bytes.data()), nullptr});
    all.push_back(cut);
    covered = checked;
  }
  if (!is_all_zeros(Bytes(checked, end_of(section)))) return {};
  if (covered < end_of(section)) all.push_back({Bytes(covered, end_of(section)), nullptr});
  return all;
}

}  // namespace

Result<Payloads> find_payloads(const HostBinary& host) { return Finder(host).run(); }

Result<SectionCuts> cut_section(std::string_view name, Bytes section, const Payloads& payloads) {
  SectionCuts result;
  const std::byte* done = section.data();
  for (auto payload = std::ranges::lower_bound(payloads.list, done, {}, start_of);
       payload != payloads.list.end() && start_of(*payload) < end_of(section); ++payload) {
    if (end_of(payload->bytes) > end_of(section)) {
      return fail(Errc::damaged, "a fat binary runs past the end of the section ", printable(name));
    }
    cut_envelopes(Bytes(done, start_of(*payload)), payloads.envelopes, result.cuts);
    result.cuts.push_back({payload->bytes, &*payload});
    done = end_of(payload->bytes);
  }
  if (result.cuts.empty()) return result;
  cut_envelopes(Bytes(done, end_of(section)), payloads.envelopes, result.cuts);

  if (!is_for_any_data(name)) {
    std::vector<Cut> all = with_padding(section, result.cuts);
    result.is_dedicated = !all.empty();
    if (result.is_dedicated) result.cuts = std::move(all);
  }
  if (name.starts_with(".llvm.offloading")) {
    if (!result.is_dedicated) {
      return fail(Errc::unsupported, "the section ", printable(name),
                  " mixes registered images with others; try again once all of its device code has been linked");
    }
    result.name_shift = static_cast<std::uint32_t>(name.find(".offloading"));
  }
  return result;
}

Status check_all_cut(std::size_t count, const Payloads& payloads) {
  if (count == payloads.list.size()) return {};
  return fail(Errc::unsupported, "some of its device code lies outside the sections that are loaded as data");
}

}  // namespace hfb::tool
