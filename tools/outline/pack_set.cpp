#include "tools/outline/pack_set.h"

#include <algorithm>

namespace hfb::tool {
namespace {

constexpr std::size_t kHalfDigestLength = 8;
constexpr std::size_t kMaxTargetLength = 48;

constexpr const char* kSharedName = "shared";

// About what an image takes in the reference and in the pack's index.
constexpr std::uint64_t kTablesPerImage = 256;

// Valid in a file name on any system, and free of dots. Targets that come out alike share a pack.
std::string spelled(const TargetId& target) {
  std::string text = to_string(target).substr(0, kMaxTargetLength);
  for (char& letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    letter = std::isalnum(code) || letter == '+' || letter == '-' ? static_cast<char>(std::tolower(code)) : '_';
  }
  return text.empty() || text == kSharedName ? "unknown" : text;
}

std::string half_digest(const ContentHash& hash) { return to_string(hash).substr(0, kHalfDigestLength); }

}  // namespace

PackSet::Member::Member(OutputFile opened, PackVersion version)
    : file(std::move(opened)), writer([this](Bytes bytes) { return file.write(bytes); }, version) {}

PackSet::PackSet(PackSettings settings) : settings_(std::move(settings)) {
  const Path way = relative(settings_.output.parent_path() / ".", folder() / ".");
  const bool is_folder_shared = way.filename() != "." && way.filename() != "..";  // it is not within the output's
  if (settings_.is_unlinked || is_folder_shared) owner_digest_ = half_digest(hash_of(as_bytes(way.generic_string())));
}

Path PackSet::path_of(std::string_view middle) const {
  return folder() / concat(settings_.output.filename().string(), '.', middle, kPackExtension);
}

Result<PackSet::Member*> PackSet::member(const std::string& name, PackVersion version) {
  if (!members_.contains(name)) {
    HFB_TRY(OutputFile file, OutputFile::create(path_of(name)));
    members_.try_emplace(name, std::move(file), version);
  }
  return &members_.at(name);
}

Result<std::vector<PackSet::Entry>> PackSet::add(const Payload& payload) {
  const bool compress = settings_.compress.value_or(were_compressed(payload.images));
  const bool may_grow = compress && !payload.images.empty() && payload.images.front().seal;
  HFB_TRY(const bool are_apart, may_grow ? fit_apart(payload.images) : true);
  return are_apart ? add_apart(payload.images, compress) : add_whole(payload);
}

// The images of a bundle have much in common, so each by itself compresses worse than all together.
Result<bool> PackSet::fit_apart(std::span<const Image> images) {
  const std::uint64_t room = align_up(images.front().stored.size(), kImageAlignment);
  std::uint64_t needed = 0;
  for (auto image = images.begin(); image != images.end() && needed <= room; ++image) {
    HFB_TRY(const ImageBytes code, reader_.read(*image));
    HFB_TRY(const std::uint64_t size, PackWriter::compressed_size(code.bytes));
    needed += align_up(size, kImageAlignment) + kTablesPerImage;
  }
  return needed <= room;
}

Result<std::vector<PackSet::Entry>> PackSet::add_apart(std::span<const Image> images, bool compress) {
  std::vector<Entry> entries;
  for (const Image& image : images) {
    const std::string name = spelled(image.target);
    HFB_TRY(Member * pack, member(name, PackVersion::of_images));
    HFB_TRY(const ImageBytes code, reader_.read(image));
    HFB_TRY(const ContentHash hash, pack->writer.add(image.id, code.bytes, compress));
    pack->images.insert(hash);
    entries.push_back({image.id, name, code.bytes.size(), hash});
  }
  return entries;
}

Result<std::vector<PackSet::Entry>> PackSet::add_whole(const Payload& payload) {
  HFB_TRY(const auto rebuilt, rebuild_bundle(payload, reader_, true));
  const Bytes whole = rebuilt ? Bytes(*rebuilt) : payload.bytes;
  HFB_TRY(Bundle bundle, parse_bundle(whole));
  HFB_TRY(Member * pack, member(kSharedName, PackVersion::with_bundles));
  std::vector<Entry> entries;
  ImageReader reader(false, settings_.output);
  for (Image& image : bundle.images) {
    HFB_TRY(const ImageBytes code, reader.read(image));
    image.hash = hash_of(code.bytes);
    pack->images.insert(*image.hash);
    entries.push_back({image.id, kSharedName, image.size, *image.hash});
  }
  HFB_CHECK(pack->writer.add_bundle(whole, bundle.images));
  return entries;
}

Status PackSet::finish() {
  for (auto& [target, pack] : members_) {
    HFB_CHECK(pack.writer.finish());
    if (owner_digest_.empty()) continue;
    Hasher content;
    for (const ContentHash& hash : pack.images) content.add(bytes_of(hash));
    const std::string content_digest = settings_.is_unlinked ? half_digest(content.result()) : "";
    pack.file.rename(path_of(concat(target, '.', owner_digest_, content_digest)));
  }
  return {};
}

ReferenceRow PackSet::row(const Entry& entry) const {
  const Path name = members_.at(entry.member).file.path().filename();
  return {entry.id, (settings_.folder / name).generic_string(), entry.size, entry.hash};
}

bool PackSet::is_own(std::string_view name) const {
  const std::string prefix = settings_.output.filename().string() + '.';
  if (!name.ends_with(kPackExtension)) return false;
  name.remove_suffix(kPackExtension.size());
  if (!name.starts_with(prefix)) return false;
  const std::vector<std::string_view> parts = split(name.substr(prefix.size()), '.');
  if (owner_digest_.empty()) return parts.size() == 1;
  const std::size_t length = settings_.is_unlinked ? 2 * kHalfDigestLength : kHalfDigestLength;
  return parts.size() == 2 && parts[1].size() == length && parts[1].starts_with(owner_digest_);
}

std::vector<Path> PackSet::leftovers() const {
  std::vector<Path> paths;
  std::error_code unreadable;
  // An object that is gone may have been renamed or put into an archive, and still need its packs.
  if (settings_.is_unlinked && !exists(settings_.output, unreadable)) return paths;
  for (const Path& path : std::filesystem::directory_iterator(folder() / ".", unreadable)) {
    const auto is_this = [&](const auto& member) { return member.second.file.path().filename() == path.filename(); };
    if (is_own(path.filename().string()) && std::ranges::none_of(members_, is_this)) paths.push_back(path);
  }
  return paths;
}

}  // namespace hfb::tool
