#include "runtime/format/bundle/descriptors.h"

#include <zstd.h>

#include <algorithm>

#include "runtime/base/os/address_space.h"
#include "runtime/format/bundle/descriptor_layout.h"
#include "runtime/format/bundle/offload_binary.h"
#include "runtime/format/bundle/openmp_container.h"
#include "runtime/format/host/elf_file.h"
#include "runtime/format/pack/kpack.h"

namespace hfb {
namespace {

constexpr std::uint64_t kWord = sizeof(std::uint64_t);

constexpr std::uint64_t kHipWrapperStart = std::uint64_t{HFB_WRAPPER_VERSION} << 32 | HFB_WRAPPER_MAGIC;
constexpr std::uint64_t kKpackWrapperStart = std::uint64_t{HFB_WRAPPER_VERSION} << 32 | kKpackWrapperMagic;

std::optional<std::uint64_t> word_at(const HostBinary& host, std::uint64_t address) {
  const auto word = read_at<std::uint64_t>(host.at(address).bytes, 0, "a record");
  return word ? std::optional(*word) : std::nullopt;
}

// The bytes between the two pointers at `address`.
std::optional<HostRange> range_at(const HostBinary& host, std::uint64_t address) {
  const auto start = host.pointer_at(address);
  const auto end = host.pointer_at(address + kWord);
  if (!start || !end || *end <= *start) return std::nullopt;
  const Bytes rest = host.at(*start).bytes;
  if (*end - *start > rest.size()) return std::nullopt;
  return HostRange{*start, rest.first(*end - *start)};
}

void add_images(FatBinary& binary, FatBinary inner) {
  if (inner.problem) binary.problem = inner.problem;
  std::ranges::move(inner.images, std::back_inserter(binary.images));
}

bool is_zstd_frame(Bytes bytes) { return starts_with(bytes, as_text(bytes_of(std::uint32_t{ZSTD_MAGICNUMBER}))); }

}  // namespace

std::optional<FatBinary> offload_binary_around(const HostBinary& host, const HostRange& image) {
  for (std::uint64_t back = kWord; back <= std::min<std::uint64_t>(kImageAlignment, image.address); back += kWord) {
    const HostRange place = host.at(image.address - back);
    if (!starts_with(place.bytes, kOffloadBinaryMagic)) continue;
    Result<FatBinary> binary = read_offload_binary(place);
    if (!binary) continue;
    std::erase_if(binary->images, [&](const Image& other) { return !contains(image.bytes, other.stored.data()); });
    if (!binary->images.empty()) return *std::move(binary);
  }
  return std::nullopt;
}

bool wraps_images(Bytes start) {
  return is_zstd_frame(start) || is_bundle(start) || starts_with(start, kOffloadBinaryMagic);
}

bool may_wrap_images(Bytes start, OffloadKind kind, const TargetId& target) {
  const bool is_for_intel =
      target.architecture == Architecture::spirv || target.architecture == Architecture::intel_gpu;
  return wraps_images(start) || (kind == OffloadKind::openmp && is_for_intel && starts_with(start, kElfMagic));
}

FatBinary read_described_image(HostRange place, OffloadKind kind, const TargetId& target) {
  const Bytes bytes = place.bytes;
  FatBinary binary{Packaging::descriptor, bytes};
  if (const auto size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
      size > 0 && size < ZSTD_CONTENTSIZE_ERROR) {
    binary.images.push_back({"", target, 0, size, kind, bytes, Compression::zstd});
  } else if (is_bundle(bytes)) {
    add_images(binary, list_container(place));
  } else if (starts_with(bytes, kOffloadBinaryMagic)) {
    Result<FatBinary> inner = read_offload_binary(place);
    add_images(binary, inner ? *std::move(inner) : unreadable(Packaging::descriptor, bytes, inner.error()));
  } else if (auto modules = read_openmp_container(place); !modules) {
    binary.problem = modules.error();
  } else if (!modules->empty()) {
    binary.images = *std::move(modules);
  } else {
    binary.images.push_back(plain_image(place, kind, target));
  }
  for (Image& image : binary.images) image.kind = kind;
  return binary;
}

bool may_start_hip_wrapper(std::uint64_t word) { return word == kHipWrapperStart || word == kKpackWrapperStart; }
bool may_start_openmp_descriptor(std::uint64_t word) { return word > 0 && word <= kMaxBundleEntries; }
bool may_start_sycl_descriptor(std::uint64_t word) {
  return (word & 0xffff) == layout::kSyclVersion && word >> 16 > 0 && word >> 32 == 0;
}

std::optional<WrapperTarget> read_hip_wrapper(const HostBinary& host, std::uint64_t address) {
  const auto start = word_at(host, address);
  const auto target = host.pointer_at(address + kWord);
  if (!start || !may_start_hip_wrapper(*start) || !target) return std::nullopt;
  const HostRange place = host.at(*target);
  if (place.bytes.empty()) return std::nullopt;
  if (*start == kHipWrapperStart) return WrapperTarget{place};
  return WrapperTarget{place, word_at(host, address + 2 * kWord).value_or(0)};
}

std::optional<FatBinary> read_live_wrapper(const hfb_wrapper& wrapper) {
  if (!may_start_hip_wrapper(std::uint64_t{wrapper.version} << 32 | wrapper.magic)) return std::nullopt;
  const Bytes bytes = readable_from(wrapper.binary);
  if (wrapper.magic == kKpackWrapperMagic) return kpack_module(bytes, address_of(wrapper.reserved));
  return read_container(in_memory(bytes));
}

std::vector<ImageRecord> read_openmp_descriptor(const HostBinary& host, std::uint64_t address) {
  const auto count = word_at(host, address);
  const auto rows = host.pointer_at(address + layout::kImagesField);
  if (!count || !may_start_openmp_descriptor(*count) || !rows) return {};

  const auto entries_of = [&](std::uint64_t record) { return host.pointer_at(record + layout::kOpenMpEntriesField); };
  std::vector<ImageRecord> records;
  for (std::uint64_t row = *rows; row != *rows + *count * layout::kOpenMpImage.size; row += layout::kOpenMpImage.size) {
    const std::optional<HostRange> place = range_at(host, row);
    if (!place || entries_of(row) != entries_of(address)) return {};
    const bool is_wrapped = starts_with(place->bytes, kOffloadBinaryMagic) || starts_with(place->bytes, kBundleMagic);
    if (!is_wrapped && detect_format(place->bytes) == ImageFormat::unknown) return {};
    std::optional<FatBinary> outer = offload_binary_around(host, *place);
    if (!outer) outer = read_described_image(*place, OffloadKind::openmp, {Architecture::unknown, "unknown"});
    records.push_back({OffloadKind::openmp, row, *place, *std::move(outer)});
  }
  return records;
}

std::vector<ImageRecord> read_sycl_descriptor(const HostBinary& host, std::uint64_t address) {
  const auto start = word_at(host, address);
  const auto rows = host.pointer_at(address + layout::kImagesField);
  if (!start || !may_start_sycl_descriptor(*start) || !rows) return {};

  std::vector<ImageRecord> records;
  std::uint64_t row = *rows;
  for (std::uint64_t left = *start >> 16; left > 0; --left) {
    const auto image = read_at<layout::SyclImageStart>(host.at(row).bytes, 0, "a SYCL image");
    const std::optional<layout::Image> shape = image ? image->layout() : std::nullopt;
    if (!shape) return {};
    const std::uint64_t pointers = row + shape->range_field;
    const std::optional<HostRange> place = range_at(host, pointers);
    const auto name = host.pointer_at(row + layout::kSyclTargetField);
    if (!place || !name) return {};
    const Result<std::string_view> target = read_string(host.at(*name).bytes, 0, "a target");
    if (!target || target->size() > kMaxEntryIdLength) return {};
    records.push_back(
        {OffloadKind::sycl, pointers, *place, read_described_image(*place, OffloadKind::sycl, parse_target(*target))});
    row += shape->size;
  }
  return records;
}

FatBinary join_records(std::span<const ImageRecord> records) {
  FatBinary binary{Packaging::descriptor, records.front().place.bytes};
  for (const ImageRecord& record : records) {
    if (record.content.problem) return unreadable(Packaging::descriptor, record.place.bytes, *record.content.problem);
    add_images(binary, record.content);
  }
  return binary;
}

}  // namespace hfb
