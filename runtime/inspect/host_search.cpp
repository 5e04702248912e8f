#include "runtime/inspect/host_search.h"

#include <algorithm>
#include <map>
#include <set>

#include "hip_fatbin.h"
#include "runtime/format/bundle/offload_binary.h"
#include "runtime/format/pack/kpack.h"

namespace hfb {
namespace {

enum class Content { other, bundles, offload_binaries, one_image };

// A PE file cuts section names to 8 characters.
Content content_of(const HostSection& section) {
  const std::string_view name = section.name;
  if (name == ".hip_fatbin" || name.starts_with(".hip_fatbin.") || name == ".hip_fat") return Content::bundles;
  if (name.starts_with(".llvm.offloading") || name == ".llvm.of") return Content::offload_binaries;
  return name.starts_with(kBundleMagic) ? Content::one_image : Content::other;
}

class Search {
 public:
  explicit Search(const HostBinary& host)
      : host_(host), has_openmp_(host.imports("__tgt_register_lib")), has_sycl_(host.imports("__sycl_register_lib")) {
    for (const HostSection& section : host.sections) {
      const Bytes bytes = section.range.bytes;
      if (content_of(section) != Content::other) named_ranges_[bytes.data()] = bytes.data() + bytes.size();
    }
  }

  DeviceCode run() && {
    // Descriptors go first, since they know how the images of a section are grouped and where each ends.
    for (const HostSegment& segment : host_.segments) {
      if (segment.may_hold_pointers) scan(segment.range);
    }
    for (const HostSection& section : host_.sections) read_section(section);
    if (!rdc_.images.empty()) found_.push_back(std::move(rdc_));
    std::ranges::stable_sort(found_, {}, [](const FatBinary& binary) { return binary.bytes.data(); });
    return {std::move(found_), std::move(wrappers_), std::move(records_)};
  }

 private:
  void scan(const HostRange& range) {
    constexpr std::uint64_t kWord = sizeof(std::uint64_t);
    const Bytes bytes = range.bytes;
    auto skipped = named_ranges_.lower_bound(bytes.data());
    const auto aligned = [&](std::uint64_t offset) { return align_up(range.address + offset, kWord) - range.address; };
    for (std::uint64_t at = aligned(0); fits(at, kWord, bytes.size()); at += kWord) {
      for (; skipped != named_ranges_.end() && skipped->first <= bytes.data() + at; ++skipped) {
        at = std::max(at, aligned(static_cast<std::uint64_t>(skipped->second - bytes.data())));
        if (!fits(at, kWord, bytes.size())) return;
      }
      std::uint64_t word = 0;
      std::memcpy(&word, bytes.data() + at, kWord);
      examine(word, range.address + at);
    }
  }

  void examine(std::uint64_t word, std::uint64_t address) {
    if (may_start_hip_wrapper(word)) {
      if (const auto wrapper = read_hip_wrapper(host_, address)) follow(address, *wrapper);
    } else if (has_openmp_ && may_start_openmp_descriptor(word)) {
      add_descriptor(read_openmp_descriptor(host_, address));
    } else if (has_sycl_ && may_start_sycl_descriptor(word)) {
      add_descriptor(read_sycl_descriptor(host_, address));
    }
  }

  void add_descriptor(std::vector<ImageRecord> records) {
    if (records.empty()) return;
    add(join_records(records));
    std::ranges::move(records, std::back_inserter(records_));
  }

  void follow(std::uint64_t address, const WrapperTarget& wrapper) {
    wrappers_.push_back({address + offsetof(hfb_wrapper, binary), wrapper.place.address});
    // All the modules of a library share one kpack reference.
    if (wrapper.kpack_module) return found_.push_back(kpack_module(wrapper.place.bytes, *wrapper.kpack_module));
    if (seen_.contains(wrapper.place.bytes.data())) return;
    FatBinary binary = list_container(wrapper.place);
    for (Image& image : binary.images) {
      if (image.kind == OffloadKind::unknown) image.kind = OffloadKind::hip;
    }
    wrapped_[binary.bytes.data()] = binary.bytes.size();
    add(std::move(binary));
  }

  void add(FatBinary binary) {
    if (!seen_.insert(binary.bytes.data()).second) return;
    for (const Image& image : binary.images) seen_.insert(image.stored.data());
    found_.push_back(std::move(binary));
  }

  void read_section(const HostSection& section) {
    switch (content_of(section)) {
      case Content::bundles:
        for (FatBinary& binary : read_bundles(section.range, wrapped_)) add(std::move(binary));
        break;
      case Content::offload_binaries:
        for (FatBinary& binary : read_offload_binaries(section.range)) {
          std::erase_if(binary.images, [&](const Image& image) { return seen_.contains(image.stored.data()); });
          if (binary.problem || !binary.images.empty()) add(std::move(binary));
        }
        break;
      case Content::one_image: return read_rdc_section(section);
      case Content::other: break;
    }
  }

  void read_rdc_section(const HostSection& section) {
    const Bytes bytes = section.range.bytes;
    const std::string_view id = section.name.substr(kBundleMagic.size());
    const TargetId target = parse_entry_id(id);
    // A linked SYCL program keeps the same names, for sections that its descriptors divide into images.
    const auto next_seen = seen_.lower_bound(bytes.data());
    if (target.architecture == Architecture::host || (next_seen != seen_.end() && contains(bytes, *next_seen))) return;
    if (rdc_.images.empty()) rdc_.bytes = bytes;
    rdc_.images.push_back(plain_image(section.range, parse_offload_kind(id), target, std::string(id)));
    rdc_.images.back().awaits_linking = is_linker_input(bytes);
  }

  const HostBinary& host_;
  bool has_openmp_;
  bool has_sycl_;
  std::map<const std::byte*, const std::byte*> named_ranges_;  // the start and end of each section of device code
  std::set<const std::byte*> seen_;                            // where each fat binary and image starts
  std::map<const std::byte*, std::size_t> wrapped_;  // the start and size of each fat binary that a wrapper led to
  std::vector<FatBinary> found_;
  std::vector<HostPointer> wrappers_;
  std::vector<ImageRecord> records_;
  FatBinary rdc_{Packaging::rdc_sections};
};

}  // namespace

DeviceCode find_device_code(const HostBinary& host) { return Search(host).run(); }

}  // namespace hfb
