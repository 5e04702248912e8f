// hip-fatbin list: what device code a file holds.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <map>
#include <set>

#include "runtime/format/image_symbols.h"
#include "runtime/store/fetch.h"
#include "tools/commands.h"
#include "tools/list/json.h"
#include "tools/list/sizes.h"
#include "tools/support/folder.h"
#include "tools/support/terminal.h"

namespace hfb::tool {
namespace {

struct ListOptions {
  std::vector<std::string> files;
  bool images = false;
  bool kernels = false;
  bool sizes = false;
  bool json = false;
};

constexpr std::size_t kBarWidth = 20;

struct Totals {
  std::uint64_t images = 0;
  std::uint64_t bytes = 0;

  void add(const Image& image) {
    ++images;
    bytes += std::min(image.size, UINT64_MAX - bytes);  // compressed images can claim any size
  }
};

struct Summary {
  Totals all, compressed, unaligned;
  std::map<std::string, Totals> by_target;
  std::set<std::string> kinds, methods;
  std::map<const std::byte*, std::uint64_t> streams;  // the size of each piece of compressed data
  std::map<std::string, Totals> side_files, missing_packs;
  std::uint64_t unlinked = 0, absent = 0;
};

std::string target_of(const Image& image) { return printable(to_string(image.target)); }
std::string_view method_of(const Image& image) { return image.compression == Compression::zlib ? "zlib" : "zstd"; }

Summary summarise(const Inventory& inventory, Summary summary = {}) {
  for (const FatBinary& binary : inventory.fat_binaries) {
    for (const Image& image : binary.images) {
      summary.all.add(image);
      summary.by_target[target_of(image)].add(image);
      if (image.kind != OffloadKind::unknown) summary.kinds.emplace(to_string(image.kind));
      if (image.side_file) summary.side_files[image.side_file->path].add(image);
      if (image.is_absent()) {
        summary.missing_packs[image.pack].add(image);
        ++summary.absent;
      } else if (image.is_compressed()) {
        summary.compressed.add(image);
        summary.methods.emplace(method_of(image));
        summary.streams[image.stored.data()] = image.stored.size();
      } else if (image.awaits_linking) {
        ++summary.unlinked;
      } else if (!image.page_aligned) {
        summary.unaligned.add(image);
      }
    }
  }
  return summary;
}

std::string joined(const std::set<std::string>& words) { return join({words.begin(), words.end()}, ", "); }

double ratio(std::uint64_t part, std::uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<std::uint64_t>(whole, 1));
}

std::string percent(std::uint64_t part, std::uint64_t whole) {
  return concat(std::lround(100 * ratio(part, whole)), '%');
}

void print_targets(const Summary& summary) {
  std::vector<std::string> targets;
  std::uint64_t largest = 0;
  for (const auto& [target, totals] : summary.by_target) {
    targets.push_back(target);
    largest = std::max(largest, totals.bytes);
  }
  std::ranges::sort(targets, in_natural_order);
  Table table("lrrrl", {"target", "images", "size", "share", ""});
  for (const std::string& target : targets) {
    const Totals& totals = summary.by_target.at(target);
    const auto length = static_cast<std::size_t>(std::ceil(kBarWidth * ratio(totals.bytes, largest)));
    table.add({target,
               concat(totals.images),
               byte_size(totals.bytes),
               percent(totals.bytes, summary.all.bytes),
               {std::string(length, '#'), Style::good}});
  }
  table.print();
}

void print_storage(const Summary& summary) {
  std::uint64_t stored = 0;
  for (const auto& [start, size] : summary.streams) stored += size;
  std::cout << "  Compression: ";
  if (summary.compressed.images == 0) {
    std::cout << "none\n";
  } else {
    std::cout << joined(summary.methods) << " on " << counted(summary.compressed.images, "image") << ", "
              << byte_size(summary.compressed.bytes) << " stored as " << byte_size(stored) << " ("
              << percent(stored, summary.compressed.bytes) << ")\n";
  }
  if (summary.unlinked > 0)
    std::cout << "  Unlinked: " << counted(summary.unlinked, "image") << " for the device linker\n";

  const std::uint64_t in_place = summary.all.images - summary.compressed.images - summary.unlinked - summary.absent;
  if (summary.unaligned.images > 0) {
    const std::string count = concat(summary.unaligned.images, " of ", counted(in_place, "image"));
    std::cout << "  Alignment: " << styled(Style::warning, count + " not 4096-aligned") << '\n';
  } else if (in_place > 0) {
    std::cout << "  Alignment: every " << (in_place < summary.all.images ? "other " : "") << "image is 4096-aligned\n";
  }
}

void print_packs(const Summary& summary) {
  for (const auto& [path, totals] : summary.side_files) {
    std::cout << "  Pack: " << printable(path) << ", " << counted(totals.images, "image") << '\n';
  }
  for (const auto& [path, totals] : summary.missing_packs) {
    std::cout << "  Pack: " << printable(path) << ", " << counted(totals.images, "image") << ", "
              << styled(Style::warning, "missing, stale or damaged") << '\n';
  }
}

void print_images(const Inventory& inventory) {
  Table table("rlllrrl", {"bundle", "kind", "target", "format", "offset", "size", ""});
  for (const FatBinary& binary : inventory.fat_binaries) {
    for (const Image& image : binary.images) {
      std::vector<std::string> notes;
      const bool is_unaligned =
          !image.is_compressed() && !image.page_aligned && !image.awaits_linking && !image.is_absent();
      if (is_unaligned) notes.emplace_back("not 4096-aligned");
      if (image.is_compressed()) notes.emplace_back(method_of(image));
      if (!binary.label.empty()) notes.push_back("in " + printable(binary.label));
      if (image.side_file) notes.push_back("in " + printable(image.side_file->path));
      if (image.is_absent()) notes.push_back(concat("needs ", printable(image.pack)));
      table.add({concat(&binary - inventory.fat_binaries.data()),
                 to_string(image.kind),
                 target_of(image),
                 to_string(image.format()),
                 concat(inventory.offset_of(image)),
                 concat(image.size),
                 {join(notes, ", "), is_unaligned || image.is_absent() ? Style::warning : Style::plain}});
    }
  }
  table.print();
}

std::string figure(std::optional<std::uint32_t> value) { return value ? concat(*value) : "-"; }

// Returns whether every image that can be asked was sound.
bool print_kernels(const OpenedFile& file) {
  bool is_sound = true;
  ImageFetcher fetcher;
  for (const FatBinary& binary : file.inventory.fat_binaries) {
    for (const Image& image : binary.images) {
      const std::string name = concat(file.name_of(binary), ", ", target_of(image));
      const Result<ImageBytes> code = fetcher.fetch(image);
      const Result<std::vector<KernelSummary>> kernels = code ? read_kernels(code->bytes) : code.error();
      if (!kernels && kernels.error().code == Errc::damaged) {
        print_error(concat(shown(file.path), ": ", name, " is damaged: ", kernels.error().message));
        is_sound = false;
        continue;
      }
      std::cout << "\n  " << styled(Style::bold, name) << ": "
                << (kernels ? counted(kernels->size(), "kernel") : kernels.error().message) << '\n';
      if (!kernels || kernels->empty()) continue;
      Table table("rrrrrl", {"arguments", "SGPRs", "VGPRs", "LDS", "scratch", "kernel"});
      for (const KernelSummary& kernel : *kernels) {
        table.add({concat(kernel.argument_size), figure(kernel.scalar_registers), figure(kernel.vector_registers),
                   figure(kernel.shared_size), figure(kernel.scratch_size), demangle(kernel.name)});
      }
      table.print("    ");
    }
  }
  return is_sound;
}

bool print_file(const OpenedFile& file, const ListOptions& options) {
  const Inventory& inventory = file.inventory;
  if (inventory.fat_binaries.empty()) {
    std::cout << file.absence() << '\n';
    return true;
  }
  const Summary summary = summarise(inventory);
  const bool all_bundles = std::ranges::all_of(
      inventory.fat_binaries, [](const FatBinary& binary) { return binary.packaging == Packaging::bundle; });
  const std::size_t count = inventory.fat_binaries.size();
  std::cout << styled(Style::bold, shown(file.path)) << ": " << inventory.description << ", "
            << (all_bundles ? counted(count, "bundle") : counted(count, "fat binary", "fat binaries")) << ", "
            << counted(summary.all.images, "image") << (summary.kinds.empty() ? "" : " (" + joined(summary.kinds) + ")")
            << ", " << byte_size(summary.all.bytes) << '\n';
  if (summary.all.images == 0) return true;
  if (options.images) {
    print_images(inventory);
  } else if (!options.kernels && !options.sizes) {
    print_targets(summary);
    print_storage(summary);
    print_packs(summary);
  }
  SizeCensus census;
  const bool is_sound = !options.sizes || census.add(file);
  if (options.sizes) census.print();
  return (!options.kernels || print_kernels(file)) && is_sound;
}

// A folder on one screen: where its device code is, and for which targets.
class FolderListing {
 public:
  FolderListing(const Path& root, bool with_sizes) : root_(root), with_sizes_(with_sizes) {}

  bool add(const OpenedFile& file) {
    // A pack's images are counted with the binary that refers to them.
    const auto& binaries = file.inventory.fat_binaries;
    const Packaging packaging = binaries.front().packaging;
    if (packaging == Packaging::pack || packaging == Packaging::kpack) return true;
    const auto own = as_per_target_file(root_, file);
    Holder& holder = holders_[own ? own->library : file.path];
    holder.per_target_files += own ? 1U : 0U;
    holder.on_disk += file.inventory.file.size();
    for (const FatBinary& binary : binaries) {
      for (const Image& image : binary.images) holder.code.add(image);
    }
    summary_ = summarise(file.inventory, std::move(summary_));
    ++files_;
    return !with_sizes_ || census_.add(file);
  }

  void print(std::size_t all_files) const {
    std::cout << describe_folder(root_, files_, all_files) << (files_ > 0 ? ", " + byte_size(summary_.all.bytes) : "")
              << '\n';
    if (files_ == 0) return;
    std::vector<std::pair<Path, Holder>> largest(holders_.begin(), holders_.end());
    std::ranges::stable_sort(largest, std::greater(), [](const auto& each) { return each.second.code.bytes; });
    Table table("lrrr", {"file", "on disk", "images", "device code"});
    for (const auto& [path, holder] : std::span(largest).first(std::min(largest.size(), kMostRows))) {
      table.add({name_in_folder(root_, path, holder.per_target_files), byte_size(holder.on_disk),
                 concat(holder.code.images), byte_size(holder.code.bytes)});
    }
    table.print();
    if (largest.size() > kMostRows) std::cout << "  and " << largest.size() - kMostRows << " smaller\n";
    std::cout << '\n';
    with_sizes_ ? census_.print() : print_targets(summary_);
  }

 private:
  struct Holder {
    std::size_t per_target_files = 0;
    std::uint64_t on_disk = 0;
    Totals code;
  };

  static constexpr std::size_t kMostRows = 15;

  Path root_;
  bool with_sizes_;
  std::size_t files_ = 0;
  std::map<Path, Holder> holders_;
  Summary summary_;
  SizeCensus census_;
};

Result<ExitCode> list(const ListOptions& options) {
  bool is_sound = true;
  JsonListing json(options.kernels, options.sizes);
  const auto report = [&](const Error& error) {
    print_error(error.message);
    is_sound = false;
  };
  const auto list_file = [&](const OpenedFile& file) {
    is_sound &= options.json ? json.add(file) : print_file(file, options);
    is_sound &= file.report_problems();
  };
  for (const std::string& path : options.files) {
    if (std::error_code absent; !std::filesystem::is_directory(path, absent)) {
      const Result<OpenedFile> file = OpenedFile::open(path);
      file ? list_file(*file) : report(file.error());
      continue;
    }
    const bool is_in_detail = options.json || options.images || options.kernels;
    FolderListing folder(path, options.sizes);
    const auto visit = [&](const OpenedFile& file) {
      if (file.inventory.fat_binaries.empty()) return;
      if (is_in_detail) return list_file(file);
      is_sound &= folder.add(file);
      is_sound &= file.report_problems();
    };
    const std::size_t count = visit_files(path, "Reading", visit, report);
    if (!is_in_detail) folder.print(count);
  }
  if (options.json) std::cout << json.text() << '\n';
  return is_sound ? ExitCode::success : ExitCode::error;
}

}  // namespace

Action define_list(CLI::App& command) {
  const auto options = std::make_shared<ListOptions>();
  command.add_option("FILE", options->files, "Programs, libraries, objects, archives, bundles, images or folders")
      ->required();
  command.add_flag("--images", options->images, "One line for each image");
  command.add_flag("--kernels", options->kernels, "Each image's kernels, with their resources");
  command.add_flag("--sizes", options->sizes, "Code, debug data and metadata by target, and the largest kernels");
  command.add_flag("--json", options->json, "Every image, as JSON");
  return [options] { return list(*options); };
}

}  // namespace hfb::tool
