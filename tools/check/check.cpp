// hip-fatbin check: whether files have code for some devices, and what to do if not.
#include <algorithm>
#include <iostream>
#include <map>
#include <set>

#include "runtime/device/platform.h"
#include "runtime/format/amdgpu/code_object.h"
#include "runtime/format/pack/kpack.h"
#include "runtime/format/pack/pack.h"
#include "runtime/format/target_spelling.h"
#include "tools/check/findings.h"
#include "tools/commands.h"
#include "tools/support/folder.h"
#include "tools/support/terminal.h"

namespace hfb::tool {
namespace {

struct CheckOptions {
  std::vector<std::string> paths;
  std::vector<std::string> targets;
  unsigned newest_code_object = kFirstCodeObjectWithGenerics;
  bool skip_libraries = false;
  bool strict = false;
  bool verbose = false;
  bool json = false;
};

Result<std::vector<CheckTarget>> find_destinations(const CheckOptions& options) {
  std::vector<CheckTarget> destinations;
  for (const std::string& typed : options.targets) {
    HFB_TRY(const TargetId target, parse_typed_target(typed));
    HFB_TRY(destinations.emplace_back(), check_target(target, options.newest_code_object));
  }
  if (!destinations.empty()) return destinations;
  const Result<const Platform*> here = platform();
  if (!here) {
    return fail(Errc::no_device, "there is no device here to check for; name one, as in --target gfx906\n",
                "`hip-fatbin devices` shows what each backend found.");
  }
  for (Device* device : (*here)->devices) destinations.push_back(check_target(*device));
  return destinations;
}

// It holds one target by design, so only the binary that refers to it can tell whether another is covered.
bool is_pack_or_kpack(const OpenedFile& file) {
  return starts_with(file.inventory.file, kPackMagic) || starts_with(file.inventory.file, kKpackMagic);
}

class Checker {
 public:
  Checker(const CheckOptions& options, std::vector<CheckTarget> destinations)
      : options_(options), destinations_(std::move(destinations)) {}

  ExitCode finish() const {
    if (options_.json) std::cout << findings_as_json(all_, destinations_, status_ == ExitCode::success) << '\n';
    return status_;
  }

  void check_file(const Path& path) {
    const Result<OpenedFile> file = OpenedFile::open(path);
    if (!file) return report(file.error());
    const NeededLibraries libraries = options_.skip_libraries ? NeededLibraries() : find_needed_libraries(*file);
    bool has_code = check_once(*file);
    for (const OpenedFile& library : libraries.found) has_code |= check_once(library);
    if (!has_code && !options_.json) {
      const std::string others = counted(libraries.found.size(), "library", "libraries");
      std::cout << file->absence() << (libraries.found.empty() ? "" : ", nor in the " + others + " that it needs")
                << '\n';
    }
    for (const MissingLibrary& missing : libraries.missing) {
      raise(ExitCode::negative);
      all_.missing.push_back(missing);
      if (options_.json) continue;
      std::cout << styled(Style::bold, shown(missing.needed_by)) << ' '
                << styled(Style::bad, concat("needs ", printable(missing.name), ", which was not found")) << '\n';
    }
    for (const Error& error : libraries.unreadable) report(error);
  }

  void check_folder(const Path& root) {
    FolderFindings folder{root};
    std::map<Path, std::pair<std::size_t, std::vector<LibraryCoverage>>> libraries;
    const auto visit = [&](const OpenedFile& file) {
      if (!file.inventory.fat_binaries.empty()) ++folder.with_code;
      if (is_pack_or_kpack(file)) {
        ++folder.packs;
      } else if (const auto own = as_per_target_file(root, file)) {
        auto& [count, coverage] = libraries[own->library];
        if (count++ == 0) coverage = std::vector<LibraryCoverage>(destinations_.begin(), destinations_.end());
        for (LibraryCoverage& each : coverage) each.add(file, own->target);
      } else if (Finding finding = examine(file); is_worth_keeping(finding)) {
        folder.findings.push_back(std::move(finding));
      }
    };
    folder.files = visit_files(root, "Checking", visit, [&](const Error& error) { report(error); });
    for (const auto& [path, library] : libraries) {
      Finding& finding = folder.findings.emplace_back(Finding{path, library.first});
      for (const LibraryCoverage& each : library.second) finding.coverage.push_back(each.result());
    }
    std::ranges::sort(folder.findings, {}, &Finding::path);
    for (const Finding& finding : folder.findings) note(finding);
    if (!options_.json) print_folder_findings(folder, destinations_, options_.verbose);
  }

 private:
  static bool is_worth_keeping(const Finding& finding) { return !finding.coverage.empty() || !finding.calls.empty(); }

  void raise(ExitCode status) { status_ = std::max(status_, status); }

  void report(const Error& error) {
    print_error(error.message);
    all_.errors.push_back(error.message);
    raise(ExitCode::error);
  }

  Finding examine(const OpenedFile& file) {
    const std::vector<std::string> problems = file.problems();
    for (const std::string& problem : problems) report({Errc::damaged, problem});
    Finding finding{
        .path = file.path, .is_readable = problems.empty(), .calls = find_unsupported_calls(file.inventory.linkage)};
    if (file.inventory.fat_binaries.empty()) return finding;
    for (const CheckTarget& destination : destinations_) finding.coverage.push_back(find_coverage(file, destination));
    return finding;
  }

  void note(const Finding& finding) {
    if (!finding.is_covered() || (options_.strict && !finding.calls.empty())) raise(ExitCode::negative);
    if (!finding.is_readable || std::ranges::any_of(finding.coverage, &Coverage::is_damaged)) raise(ExitCode::error);
    if (options_.json && is_worth_keeping(finding)) all_.findings.push_back(finding);
  }

  // Returns whether the file has device code.
  bool check_once(const OpenedFile& file) {
    if (std::error_code ignored; checked_.insert(canonical(file.path, ignored)).second) {
      const Finding finding = examine(file);
      note(finding);
      if (!options_.json) print_file_finding(finding, options_.verbose);
    }
    return !file.inventory.fat_binaries.empty();
  }

  const CheckOptions& options_;
  std::vector<CheckTarget> destinations_;
  std::set<Path> checked_;  // programs share libraries
  AllFindings all_;
  ExitCode status_ = ExitCode::success;
};

Result<ExitCode> check(const CheckOptions& options) {
  HFB_TRY(std::vector<CheckTarget> destinations, find_destinations(options));
  Checker checker(options, std::move(destinations));
  for (const std::string& path : options.paths) {
    std::error_code absent;
    if (std::filesystem::is_directory(path, absent)) {
      checker.check_folder(path);
    } else {
      checker.check_file(path);
    }
  }
  return checker.finish();
}

}  // namespace

Action define_check(CLI::App& command) {
  const auto options = std::make_shared<CheckOptions>();
  command.add_option("PATH", options->paths, "Files, or folders to search")->required();
  CLI::Option* targets =
      add_targets(command, options->targets, "A device to check for, in place of this machine's; may be repeated");
  command
      .add_option("--max-code-object-version", options->newest_code_object,
                  "The newest that the targets' driver loads; below 6 it has no generic targets")
      ->check(CLI::Range(kOldestCodeObjectVersion, 99U).description(""))
      ->type_name("N")
      ->capture_default_str()
      ->needs(targets);
  command.add_flag("--no-libraries", options->skip_libraries, "Do not follow the libraries that a file needs");
  command.add_flag("--strict", options->strict, "Count an unsupported HIP call as not covered");
  command.add_flag("-v,--verbose", options->verbose, "Give the verdict on every file and image");
  command.add_flag("--json", options->json, "All of that, as JSON");
  return [options] { return check(*options); };
}

}  // namespace hfb::tool
