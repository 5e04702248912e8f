// hip-fatbin extract: each image as a file of its own.
#include <algorithm>
#include <csignal>
#include <iostream>
#include <map>
#include <set>

#include "runtime/format/target_spelling.h"
#include "runtime/store/fetch.h"
#include "tools/commands.h"
#include "tools/support/opened_file.h"
#include "tools/support/output_file.h"
#include "tools/support/terminal.h"

namespace hfb::tool {
namespace {

struct ExtractOptions {
  std::string file;
  std::string folder;
  std::vector<std::string> targets;
};

// Two parts of this length, with the numbers and the extension, stay within any file system's limit.
constexpr std::size_t kMaxNamePart = 96;

struct Job {
  const FatBinary* binary;
  const Image* image;
};

bool contradicts(Feature left, Feature right) {
  return (left == Feature::on && right == Feature::off) || (left == Feature::off && right == Feature::on);
}

// gfx906 takes all of that processor's images, and gfx906:xnack- leaves out those that need xnack on.
bool matches(const TargetId& wanted, const TargetId& image) {
  return wanted.architecture == image.architecture &&
         (wanted.processor == image.processor ||
          (wanted.architecture == Architecture::intel_gpu && (wanted.processor.empty() || image.processor.empty()))) &&
         !contradicts(wanted.sramecc, image.sramecc) && !contradicts(wanted.xnack, image.xnack);
}

// Any target that `list` shows for the file can be named, even one that we do not know.
Result<TargetId> resolve_target(const std::string& typed, const std::vector<Job>& all) {
  for (const Job& job : all) {
    if (to_string(job.image->target) == typed) return job.image->target;
  }
  return parse_typed_target(typed);
}

// Only letters, digits and a few signs, so that it is one harmless word to a file system and to a shell.
std::string name_part(std::string_view text) {
  std::string part(text.substr(0, kMaxNamePart));
  for (char& letter : part) {
    const bool is_plain = std::isalnum(static_cast<unsigned char>(letter)) != 0;
    const bool is_inner_sign = &letter != part.data() && std::string_view("+-.").find(letter) != std::string_view::npos;
    if (!is_plain && !is_inner_sign) letter = '_';
  }
  return part;
}

std::string_view extension(ImageFormat format) {
  switch (format) {
    case ImageFormat::code_object: return ".co";
    case ImageFormat::spirv: return ".spv";
    case ImageFormat::intel_archive: return ".a";
    case ImageFormat::bitcode: return ".bc";
    case ImageFormat::elf: return ".elf";
    case ImageFormat::intel_native:
    case ImageFormat::unknown: break;
  }
  return ".bin";
}

class Names {
 public:
  explicit Names(const OpenedFile& file) : file_(file) {}

  // FILE.BUNDLE.TARGET.EXTENSION. No two are the same, even where letter case does not count.
  std::string next(const Job& job, Bytes code) {
    const std::string stem =
        concat(name_part(file_.path.filename().string()), '.', job.binary - file_.inventory.fat_binaries.data(), '.',
               name_part(to_string(job.image->target)));
    std::string folded = stem;
    for (char& letter : folded) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    const unsigned earlier = uses_[folded]++;
    // No part can hold the separator.
    return concat(stem, earlier > 0 ? concat('@', earlier) : "", extension(detect_format(code)));
  }

 private:
  const OpenedFile& file_;
  std::map<std::string, unsigned> uses_;
};

std::string targets_in(const std::vector<Job>& jobs) {
  std::set<std::string> names;
  for (const Job& job : jobs) names.insert(printable(to_string(job.image->target)));
  return join({names.begin(), names.end()}, ", ");
}

// Returns whether every image was sound.
Result<bool> write_images(const OpenedFile& file, const std::vector<Job>& jobs, const Path& folder) {
  HFB_CHECK(create_folder(folder));

  // The files matter more than the list of them, so `extract | head` must not stop half way.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  bool is_sound = true;
  Names names(file);
  ImageFetcher fetcher;
  Progress progress("Extracting", jobs.size());
  for (const Job& job : jobs) {
    progress.advance();
    const Result<ImageBytes> code = fetcher.fetch(*job.image);
    const Path path = code ? folder / names.next(job, code->bytes) : Path();
    const Status written = code ? replace_file(path, code->bytes) : Status();
    progress.erase();
    HFB_CHECK(written);
    if (code) {
      std::cout << shown(path) << '\n';
    } else {
      print_error(concat(shown(file.path), ": ", file.name_of(*job.binary),
                         job.image->is_absent() ? " lacks its image for " : " has a damaged image for ",
                         printable(to_string(job.image->target)), ": ", code.error().message));
      is_sound = false;
    }
  }
  return is_sound;
}

Result<ExitCode> extract(const ExtractOptions& options) {
  HFB_TRY(const OpenedFile file, OpenedFile::open(options.file));
  std::vector<Job> all;
  for (const FatBinary& binary : file.inventory.fat_binaries) {
    for (const Image& image : binary.images) all.push_back({&binary, &image});
  }
  std::vector<TargetId> wanted;
  std::vector<std::string> lacking;
  for (const std::string& typed : options.targets) {
    HFB_TRY(wanted.emplace_back(), resolve_target(typed, all));
    const auto is_taken = [&](const Job& job) { return matches(wanted.back(), job.image->target); };
    if (std::ranges::none_of(all, is_taken)) lacking.push_back(typed);
  }
  std::vector<Job> jobs;
  std::ranges::copy_if(all, std::back_inserter(jobs), [&](const Job& job) {
    const auto takes_it = [&](const TargetId& target) { return matches(target, job.image->target); };
    return wanted.empty() || std::ranges::any_of(wanted, takes_it);
  });

  const bool is_readable = file.report_problems();
  if (all.empty()) {
    if (!is_readable) return ExitCode::error;
    print_error(file.absence());
    return ExitCode::negative;
  }
  if (!lacking.empty()) {
    print_error(
        concat(shown(file.path), " has no image for ", printable(join(lacking, " or ")), "; it has ", targets_in(all)));
  }
  HFB_TRY(const bool is_sound, jobs.empty() ? true : write_images(file, jobs, options.folder));
  if (!is_readable || !is_sound) return ExitCode::error;
  return lacking.empty() ? ExitCode::success : ExitCode::negative;
}

}  // namespace

Action define_extract(CLI::App& command) {
  const auto options = std::make_shared<ExtractOptions>();
  command.add_option("FILE", options->file, "Any file that list reads")->required();
  add_output(command, options->folder, "DIR", "The folder to write to");
  add_targets(command, options->targets, "Only the images for this target; may be repeated");
  return [options] { return extract(*options); };
}

}  // namespace hfb::tool
