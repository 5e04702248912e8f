#include "tools/outline/pack_set.h"

#include <algorithm>

#include "runtime/base/os/mapped_file.h"

namespace hfb::tool {
namespace {

constexpr std::size_t kHalfDigestLength = 8;
constexpr std::size_t kMaxTargetLength = 48;

// A larger image is inflated into a file, not into memory.
constexpr std::uint64_t kLargestInMemory = std::uint64_t{64} << 20;

// Valid in a file name on any system, and free of dots. Targets that come out alike share a pack.
std::string spelled(const TargetId& target) {
  std::string text = to_string(target).substr(0, kMaxTargetLength);
  for (char& letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    letter = std::isalnum(code) || letter == '+' || letter == '-' ? static_cast<char>(std::tolower(code)) : '_';
  }
  return text.empty() ? "unknown" : text;
}

std::string half_digest(const ContentHash& hash) { return to_string(hash).substr(0, kHalfDigestLength); }

}  // namespace

PackSet::Member::Member(OutputFile opened)
    : file(std::move(opened)), writer([this](Bytes bytes) { return file.write(bytes); }) {}

PackSet::PackSet(PackSettings settings) : settings_(std::move(settings)) {
  const Path way = relative(settings_.output.parent_path() / ".", folder() / ".");
  const bool is_folder_shared = way.filename() != "." && way.filename() != "..";  // it is not within the output's
  if (settings_.is_unlinked || is_folder_shared) owner_digest_ = half_digest(hash_of(as_bytes(way.generic_string())));
}

Path PackSet::path_of(std::string_view middle) const {
  return folder() / concat(settings_.output.filename().string(), '.', middle, kPackExtension);
}

Result<ContentHash> PackSet::add(const Image& image) {
  const std::string target = spelled(image.target);
  if (!members_.contains(target)) {
    HFB_TRY(OutputFile file, OutputFile::create(path_of(target)));
    members_.try_emplace(target, std::move(file));
  }
  Member& pack = members_.at(target);
  ContentHash hash;
  if (image.is_compressed() && image.size > kLargestInMemory) {
    HFB_TRY(hash, add_through_file(pack, image));
  } else {
    HFB_TRY(const ImageBytes code, fetcher_.fetch(image));
    HFB_TRY(hash, pack.writer.add(image.id, code.bytes, settings_.compress));
  }
  pack.images.insert(hash);
  return hash;
}

Result<ContentHash> PackSet::add_through_file(Member& pack, const Image& image) const {
  HFB_TRY(OutputFile scratch, OutputFile::create(pack.file.path()));
  HFB_CHECK(image.stream([&](Bytes piece) { return scratch.write(piece); }));
  HFB_TRY(const auto mapping, MappedFile::open(scratch.present_path()));
  HFB_TRY(const ContentHash hash, pack.writer.add(image.id, mapping->bytes(), settings_.compress));
  if (image.hash && hash != *image.hash) return hash_mismatch();
  return hash;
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

ReferenceRow PackSet::row(const Image& image, const ContentHash& hash) const {
  const Path name = members_.at(spelled(image.target)).file.path().filename();
  return {image.id, (settings_.folder / name).generic_string(), image.size, hash};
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
