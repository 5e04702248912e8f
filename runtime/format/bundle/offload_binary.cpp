#include "runtime/format/bundle/offload_binary.h"

#include <algorithm>
#include <array>

#include "runtime/format/bundle/openmp_container.h"

namespace hfb {
namespace {

constexpr std::uint64_t kMaxStrings = 4096;
constexpr std::uint16_t kImageKindObject = 1;
constexpr std::uint16_t kOffloadKindOpenMp = 1;

struct Header {
  std::array<char, 4> magic;
  std::uint32_t version;
  std::uint64_t size, entries, entry_size_or_count;
};

struct Entry {
  std::uint16_t image_kind, offload_kind;
  std::uint32_t flags;
  std::uint64_t strings, string_count, image, image_size;
};

struct StringRow {
  std::uint64_t key, value;
};

OffloadKind offload_kind(std::uint16_t code) {
  switch (code) {
    case kOffloadKindOpenMp: return OffloadKind::openmp;
    case 2: return OffloadKind::cuda;
    case 3:  // until the kinds became bits
    case 4: return OffloadKind::hip;
    case 8: return OffloadKind::sycl;
    default: return OffloadKind::unknown;
  }
}

// Empty if there is no such key.
Result<std::string_view> find_string(Bytes binary, unsigned version, const Entry& entry, std::string_view wanted) {
  if (entry.string_count > kMaxStrings) {
    return fail(Errc::damaged, "the offload binary claims ", entry.string_count, " strings; the limit is ",
                kMaxStrings);
  }
  const std::uint64_t row_size = sizeof(StringRow) + (version > 1 ? sizeof(std::uint64_t) : 0);
  HFB_TRY(const Bytes rows, slice(binary, entry.strings, entry.string_count * row_size, "a table of strings"));
  for (std::uint64_t at = 0; at < rows.size(); at += row_size) {
    HFB_TRY(const auto row, read_at<StringRow>(rows, at, "a string"));
    HFB_TRY(const std::string_view key, read_string(binary, row.key, "a key"));
    if (key != wanted) continue;
    if (version == 1) return read_string(binary, row.value, "a value");
    HFB_TRY(const auto size, read_at<std::uint64_t>(rows, at + sizeof row, "a string"));
    HFB_TRY(const Bytes value, slice(binary, row.value, size, "a value"));
    return as_text(value);
  }
  return std::string_view();
}

TargetId target_of(std::string_view triple, std::string_view arch) {
  if (arch.empty() || arch == "generic") return parse_target(triple);
  // As in a bundle, the processor follows a triple of four parts.
  const std::ptrdiff_t missing = std::max<std::ptrdiff_t>(3 - std::ranges::count(triple, '-'), 0);
  return parse_target(concat(triple, std::string(static_cast<std::size_t>(missing) + 1, '-'), arch));
}

enum class Depth { outer, inner };

Result<FatBinary> read_binary_at(Depth depth, HostRange place);

// OpenMP for Intel GPUs wraps its modules once more: in an ELF file up to LLVM 22, and then in a second offload binary.
Result<std::vector<Image>> images_of_entry(Depth depth, HostRange place, OffloadKind kind, const TargetId& target) {
  if (depth == Depth::outer && starts_with(place.bytes, kOffloadBinaryMagic)) {
    HFB_TRY(FatBinary inner, read_binary_at(Depth::inner, place));
    for (Image& image : inner.images) image.kind = kind;
    return std::move(inner.images);
  }
  if (kind == OffloadKind::openmp) {
    HFB_TRY(std::vector<Image> modules, read_openmp_container(place));
    if (!modules.empty()) return modules;
  }
  Image image = plain_image(place, kind, target);
  image.awaits_linking = is_linker_input(place.bytes);
  return std::vector{std::move(image)};
}

Result<FatBinary> read_binary_at(Depth depth, HostRange place) {
  if (!starts_with(place.bytes, kOffloadBinaryMagic)) return fail(Errc::damaged, "not an offload binary");
  HFB_TRY(const auto header, read_at<Header>(place.bytes, 0, "the offload binary's header"));
  if (header.version != 1 && header.version != 2) {
    return fail(Errc::damaged, "the offload binary has version ", header.version, "; versions 1 and 2 are known");
  }
  if (header.size < sizeof header) return fail(Errc::damaged, "the offload binary is smaller than its own header");
  HFB_TRY(const Bytes whole, slice(place.bytes, 0, header.size, "the offload binary"));
  const std::uint64_t count = header.version == 1 ? 1 : header.entry_size_or_count;
  if (count > kMaxBundleEntries) {
    return fail(Errc::damaged, "the offload binary claims ", count, " entries; the limit is ", kMaxBundleEntries);
  }
  HFB_TRY(const Bytes entries, slice(whole, header.entries, count * sizeof(Entry), "the offload binary's entries"));

  FatBinary binary{Packaging::offload_binary, whole};
  for (std::uint64_t at = 0; at < entries.size(); at += sizeof(Entry)) {
    HFB_TRY(const auto entry, read_at<Entry>(entries, at, "an entry"));
    if (entry.image_size == 0) continue;
    HFB_TRY(const Bytes image, slice(whole, entry.image, entry.image_size, "the offload binary's image"));
    HFB_TRY(const std::string_view triple, find_string(whole, header.version, entry, "triple"));
    HFB_TRY(const std::string_view arch, find_string(whole, header.version, entry, "arch"));
    if (triple.size() + arch.size() > kMaxEntryIdLength) return fail(Errc::damaged, "an image's target is too long");
    HFB_TRY(std::vector<Image> images, images_of_entry(depth, {place.address + entry.image, image},
                                                       offload_kind(entry.offload_kind), target_of(triple, arch)));
    std::ranges::move(images, std::back_inserter(binary.images));
    if (binary.images.size() > kMaxBundleEntries) {
      return fail(Errc::damaged, "the offload binary holds more images than the limit of ", kMaxBundleEntries);
    }
  }
  return binary;
}

}  // namespace

Result<FatBinary> read_offload_binary(HostRange place) { return read_binary_at(Depth::outer, place); }

std::vector<FatBinary> read_offload_binaries(HostRange section) {
  std::vector<FatBinary> binaries;
  for (std::uint64_t at = 0; (at = skip_padding(section.bytes, at)) < section.bytes.size();) {
    Result<FatBinary> next = read_offload_binary(section.from(at));
    if (!next) {
      binaries.push_back(unreadable(Packaging::offload_binary, section.bytes.subspan(at), next.error()));
      break;
    }
    at += next->bytes.size();
    for (Image& image : next->images) {
      auto group = std::ranges::find(binaries, image.kind, [](const FatBinary& other) { return other.images[0].kind; });
      if (group == binaries.end()) group = binaries.insert(group, {Packaging::offload_binary, next->bytes});
      group->images.push_back(std::move(image));
    }
  }
  return binaries;
}

std::vector<std::byte> write_offload_header(std::string_view triple, std::string_view arch, std::uint64_t image_size) {
  const std::array<std::string_view, 4> texts = {"triple", triple, "arch", arch};
  constexpr std::uint64_t kRows = sizeof(Header) + sizeof(Entry);
  std::array<std::uint64_t, texts.size()> offsets{};
  std::string strings;
  for (std::size_t index = 0; index < texts.size(); ++index) {
    offsets[index] = kRows + sizeof offsets + strings.size();
    strings += concat(texts[index], '\0');
  }
  const std::uint64_t image = align_up(kRows + sizeof offsets + strings.size(), kImageAlignment);

  Header header{{}, 1, image + align_up(image_size, alignof(Header)), sizeof(Header), sizeof(Entry)};
  std::ranges::copy(kOffloadBinaryMagic, header.magic.begin());
  std::vector<std::byte> out;
  append(out, bytes_of(header));
  append(out, bytes_of(Entry{kImageKindObject, kOffloadKindOpenMp, 0, kRows, texts.size() / 2, image, image_size}));
  append(out, bytes_of(offsets));
  append(out, as_bytes(strings));
  out.resize(image);
  return out;
}

}  // namespace hfb
