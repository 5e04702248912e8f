#include "runtime/format/pack/pack_reference.h"

#include <algorithm>

#include "runtime/format/bundle/bundle_writer.h"

namespace hfb {
namespace {

constexpr std::uint32_t kReferenceVersion = 1;
constexpr std::size_t kMaxPathLength = 4096;

Result<std::string> read_text(ByteStream& entry, std::uint16_t length, std::string_view what) {
  std::string text(length, '\0');
  HFB_CHECK(entry.read(std::as_writable_bytes(std::span(text)), what));
  return text;
}

Status check_limits(const ReferenceRow& image) {
  if (image.id.size() > kMaxEntryIdLength) {
    return fail(Errc::damaged, "an outlined image's ID has ", image.id.size(), " bytes; the limit is ",
                kMaxEntryIdLength);
  }
  if (image.pack.empty() || image.pack.size() > kMaxPathLength || image.pack.find('\0') != std::string::npos) {
    return fail(Errc::damaged, "the pack of ", printable(image.id), " has no usable path; the limit is ",
                kMaxPathLength, " bytes");
  }
  return {};
}

Status check_count(std::uint64_t count) {
  if (count <= kMaxBundleEntries) return {};
  return fail(Errc::damaged, "the pack reference has ", count, " images; the limit is ", kMaxBundleEntries);
}

Result<ReferenceRow> read_row(ByteStream& entry) {
  constexpr std::string_view kRow = "a row of the pack reference";
  ReferenceRow image;
  HFB_TRY(image.hash, entry.read_value<ContentHash>(kRow));
  HFB_TRY(image.size, entry.read_value<std::uint64_t>(kRow));
  HFB_TRY(const auto id_length, entry.read_value<std::uint16_t>(kRow));
  HFB_TRY(const auto path_length, entry.read_value<std::uint16_t>(kRow));
  HFB_TRY(image.id, read_text(entry, id_length, "an outlined image's ID"));
  HFB_TRY(image.pack, read_text(entry, path_length, "a pack's path"));
  HFB_CHECK(check_limits(image));
  return image;
}

}  // namespace

Result<std::optional<std::vector<Image>>> read_pack_reference(const Bundle& bundle) {
  const auto found = std::ranges::find(bundle.images, kPackReferenceId, &Image::id);
  if (found == bundle.images.end() || found->is_compressed()) return std::nullopt;
  MemoryStream entry(found->stored);
  HFB_TRY(const auto version, entry.read_value<std::uint32_t>("the pack reference's version"));
  if (version != kReferenceVersion) {
    return fail(Errc::damaged, "the pack reference has version ", version, ", and this release reads ",
                kReferenceVersion);
  }
  HFB_TRY(const auto count, entry.read_value<std::uint32_t>("the pack reference's image count"));
  HFB_CHECK(check_count(count));
  std::vector<Image> images;
  while (images.size() < count) {
    HFB_TRY(const ReferenceRow row, read_row(entry));
    images.push_back({.id = row.id,
                      .target = parse_entry_id(row.id),
                      .size = row.size,
                      .kind = parse_offload_kind(row.id),
                      .stored = bundle.bytes,
                      .hash = row.hash,
                      .pack = row.pack});
  }
  return images;
}

Result<std::optional<std::vector<Image>>> read_pack_reference(Bytes bytes) {
  if (!starts_with(bytes, kBundleMagic)) return std::nullopt;
  HFB_TRY(const Bundle bundle, parse_bundle(bytes));
  return read_pack_reference(bundle);
}

Result<std::vector<std::byte>> write_pack_reference(std::span<const ReferenceRow> images) {
  HFB_CHECK(check_count(images.size()));
  std::string entry =
      concat(as_text(bytes_of(kReferenceVersion)), as_text(bytes_of(static_cast<std::uint32_t>(images.size()))));
  for (const ReferenceRow& image : images) {
    HFB_CHECK(check_limits(image));
    entry += concat(as_text(bytes_of(image.hash)), as_text(bytes_of(image.size)),
                    as_text(bytes_of(static_cast<std::uint16_t>(image.id.size()))),
                    as_text(bytes_of(static_cast<std::uint16_t>(image.pack.size()))), image.id, image.pack);
  }
  const BundleEntry only{std::string(kPackReferenceId), as_bytes(entry)};
  return write_bundle({&only, 1}, 1);
}

}  // namespace hfb
