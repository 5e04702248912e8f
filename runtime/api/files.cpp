// The C API's calls that read files.

#include <algorithm>

#include "runtime/api/api_entry.h"
#include "runtime/api/file.h"
#include "runtime/base/os/lifecycle.h"
#include "runtime/base/os/paths.h"
#include "runtime/format/target_spelling.h"
#include "runtime/inspect/forecast.h"
#include "runtime/store/fetch.h"

using namespace hfb;
using namespace hfb::hip;

hfb_file::hfb_file(std::string name, Inventory contents) : name(std::move(name)), inventory(std::move(contents)) {
  for (std::size_t index = 0; index < inventory.fat_binaries.size(); ++index) {
    for (const Image& image : inventory.fat_binaries[index].images) {
      entries.push_back({index, &image, to_string(image.target)});
    }
  }
}

Result<const hfb_file::Entry*> hfb::hip::entry_of(const hfb_file* file, std::size_t index) {
  HFB_CHECK(require(file, "the file is null"));
  if (index < file->entries.size()) return &file->entries[index];
  return fail(Errc::invalid_argument, file->name, " has no image ", index, "; its count is ", file->entries.size());
}

namespace {

// The lines of a forecast, which are made to follow a headline.
std::string unindented(const std::string& text) {
  std::string lines;
  for (const std::string_view line : split(text, '\n')) {
    if (!line.empty()) lines += concat(line.substr(std::min(line.find_first_not_of(' '), line.size())), '\n');
  }
  return lines;
}

}  // namespace

hfb_status hfb_open_file(const char* path, hfb_file** file) {
  return api_entry(__func__, [&]() -> Status {
    HFB_CHECK(store(file, nullptr));
    HFB_CHECK(require(path, "the path is null"));
    const std::filesystem::path place = to_path(path);
    HFB_TRY(Inventory inventory, open_inventory(place));
    return store(file, new hfb_file(printable(place.string()), std::move(inventory)));
  });
}

hfb_status hfb_open_memory(const void* bytes, size_t size, hfb_file** file) {
  return api_entry(__func__, [&]() -> Status {
    HFB_CHECK(store(file, nullptr));
    HFB_CHECK(require(bytes || size == 0, "the memory is null"));
    const std::string name = concat("the memory at ", hex(bytes));
    HFB_TRY(Inventory inventory, open_inventory({static_cast<const std::byte*>(bytes), size}, name));
    return store(file, new hfb_file(name, std::move(inventory)));
  });
}

void hfb_close_file(hfb_file* file) {
  // At exit and in a forked child, no driver may be called.
  if (file && (file->loaded.empty() || process_stage() == Stage::running)) delete file;
}

size_t hfb_fat_binary_count(const hfb_file* file) { return file ? file->inventory.fat_binaries.size() : 0; }
size_t hfb_image_count(const hfb_file* file) { return file ? file->entries.size() : 0; }

hfb_status hfb_get_image(const hfb_file* file, size_t index, hfb_image* out) {
  return api_entry(__func__, [&]() -> Status {
    HFB_TRY(const hfb_file::Entry* entry, entry_of(file, index));
    const Image& image = *entry->image;
    return store_sized(out,
                       {0, entry->fat_binary, to_string(image.kind), entry->target.c_str(), to_string(image.format()),
                        image.is_compressed() || image.is_absent() ? nullptr : image.stored.data(), image.size,
                        file->inventory.offset_of(image), image.page_aligned});
  });
}

hfb_status hfb_read_image(const hfb_file* file, size_t index, void* buffer, size_t capacity) {
  return api_entry(__func__, [&]() -> Status {
    HFB_TRY(const hfb_file::Entry* entry, entry_of(file, index));
    const std::uint64_t size = entry->image->size;
    if (!buffer || capacity < size) {
      return fail(Errc::invalid_argument, "the image has ", size, " bytes, and the buffer ", buffer ? capacity : 0);
    }
    HFB_TRY(const ImageBytes code, ImageFetcher().fetch(*entry->image));
    std::copy_n(code.bytes.data(), code.bytes.size(), static_cast<std::byte*>(buffer));
    return {};
  });
}

hfb_status hfb_select_image(const hfb_file* file, size_t fat_binary, const char* target, hfb_selection* out) {
  return api_entry(__func__, [&]() -> Status {
    HFB_CHECK(require(file && target, "the file or the target is null"));
    if (fat_binary >= hfb_fat_binary_count(file)) {
      return fail(Errc::invalid_argument, file->name, " has no fat binary ", fat_binary, "; its count is ",
                  hfb_fat_binary_count(file));
    }
    const FatBinary& binary = file->inventory.fat_binaries[fat_binary];
    if (binary.problem) {
      return fail(binary.problem->code, "fat binary ", fat_binary, " of ", file->name,
                  " cannot be read: ", binary.problem->message);
    }
    HFB_TRY(const TargetId id, parse_typed_target(target));
    HFB_TRY(const CheckTarget destination, check_target(id));
    const Forecast outcome = forecast(binary.images, destination);
    const auto chosen = std::ranges::find(file->entries, outcome.chosen, &hfb_file::Entry::image);

    const std::lock_guard lock(file->mutex);
    return store_sized(out, {0, outcome.chosen ? static_cast<size_t>(chosen - file->entries.begin()) : HFB_NO_IMAGE,
                             file->reasons.insert(unindented(outcome.verdicts + outcome.advice)).first->c_str()});
  });
}
