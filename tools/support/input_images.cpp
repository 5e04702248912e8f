#include "tools/support/input_images.h"

#include "runtime/format/amdgpu/code_object.h"
#include "runtime/format/bundle/bundle_writer.h"
#include "runtime/format/target_spelling.h"
#include "runtime/store/fetch.h"
#include "tools/support/opened_file.h"

namespace hfb::tool {

Result<InputImages> InputImages::read(const std::vector<std::string>& arguments) {
  InputImages inputs;
  for (const std::string& argument : arguments) {
    // A file's own name may hold an equals sign, and a target holds no slash.
    const std::size_t sign = argument.find('=');
    std::error_code absent;
    const bool is_named = sign < argument.find('/') && !std::filesystem::exists(argument, absent);
    HFB_CHECK(is_named ? inputs.add_named(argument.substr(0, sign), argument.substr(sign + 1))
                       : inputs.add_file(argument));
  }
  return inputs;
}

Status InputImages::add_named(std::string_view typed, const Path& path) {
  HFB_TRY(const TargetId target, parse_typed_target(typed));
  HFB_TRY(const auto mapping, MappedFile::open(path));
  owners_.push_back(mapping);
  const Bytes code = mapping->bytes();
  if (code.empty()) return fail(Errc::invalid_argument, shown(path), " is empty");
  if (is_bundle(code)) return fail(Errc::invalid_argument, shown(path), " is a bundle; give it without a target");
  // The driver goes by the header, so an entry that says otherwise would only mislead the choice.
  const auto header = parse_code_object_header(code);
  if (header && header->version >= kOldestCodeObjectVersion && !header->target.processor.empty() &&
      to_string(header->target) != to_string(target)) {
    return fail(Errc::invalid_argument, shown(path), " holds code for ", to_string(header->target), ", not for ",
                printable(to_string(target)));
  }
  return add({target, code, path});
}

Status InputImages::add_file(const Path& path) {
  HFB_TRY(const OpenedFile file, OpenedFile::open(path));
  const std::vector<FatBinary>& binaries = file.inventory.fat_binaries;
  if (binaries.size() > 1) {
    return fail(Errc::invalid_argument, shown(path), " holds ", binaries.size(),
                " fat binaries; extract the images of one first");
  }
  if (!binaries.empty() && binaries[0].problem) return about(shown(path), *binaries[0].problem);
  if (binaries.empty() || binaries[0].images.empty()) {
    return fail(Errc::invalid_argument, file.absence(), "; to take it as an image, write TARGET=", shown(path));
  }
  owners_.push_back(file.inventory.mapping);

  ImageFetcher fetcher;
  for (const Image& image : binaries[0].images) {
    const TargetId& target = image.target;
    if (target.architecture == Architecture::amdgcn && target.processor.empty()) {
      return fail(Errc::invalid_argument, shown(path),
                  " is for a processor that this release does not know; write amdgcn-amd-amdhsa--PROCESSOR=FILE");
    }
    const Result<ImageBytes> code = fetcher.fetch(image);
    if (!code) return about(shown(path), code.error());
    owners_.push_back(code->owner);
    HFB_CHECK(add({target, code->bytes, path}));
  }
  return {};
}

Status InputImages::add(InputImage image) {
  for (const InputImage& other : images_) {
    if (to_string(other.target) != to_string(image.target)) continue;
    return fail(Errc::invalid_argument, shown(other.origin), " and ", shown(image.origin), " are both for ",
                printable(to_string(image.target)));
  }
  images_.push_back(std::move(image));
  return {};
}

Status InputImages::check_spared_by(const Path& output) const {
  for (const InputImage& image : images_) HFB_CHECK(check_not_overwritten(image.origin, output));
  return {};
}

Result<std::vector<std::byte>> InputImages::to_bundle(std::uint64_t alignment, bool compress) const {
  std::vector<BundleEntry> entries;
  entries.reserve(images_.size());
  for (const InputImage& image : images_) entries.push_back({entry_id(image.target), image.code});
  std::vector<std::byte> plain = write_bundle(entries, alignment);
  if (compress) return compress_bundle(plain);
  return plain;
}

}  // namespace hfb::tool
