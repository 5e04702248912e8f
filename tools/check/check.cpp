// hip-fatbin check: whether files have code for some devices, and what to do if not.
#include <algorithm>
#include <iostream>
#include <set>

#include "runtime/device/platform.h"
#include "runtime/format/amdgpu/code_object.h"
#include "runtime/format/pack/kpack.h"
#include "runtime/format/pack/pack.h"
#include "runtime/format/target_spelling.h"
#include "tools/check/coverage.h"
#include "tools/check/hip_imports.h"
#include "tools/check/libraries.h"
#include "tools/commands.h"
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

Table::Cell cell_for(const Coverage& coverage) {
  if (coverage.is_damaged()) return {"damaged", Style::bad};
  if (coverage.uncovered == 0) return {"yes", Style::good};
  if (coverage.uncovered == coverage.total) return {"NO", Style::bad};
  return {concat("NO (", coverage.uncovered, " of ", coverage.total, ')'), Style::bad};
}

// It holds one target by design, so only the binary that refers to it can tell whether another is covered.
bool is_pack_or_kpack(const OpenedFile& file) {
  return starts_with(file.inventory.file, kPackMagic) || starts_with(file.inventory.file, kKpackMagic);
}

class Checker {
 public:
  Checker(const CheckOptions& options, std::vector<CheckTarget> destinations)
      : options_(options), destinations_(std::move(destinations)) {}

  ExitCode status() const { return status_; }

  void check_file(const Path& path) {
    const Result<OpenedFile> file = OpenedFile::open(path);
    if (!file) return report(file.error());
    const NeededLibraries libraries = options_.skip_libraries ? NeededLibraries() : find_needed_libraries(*file);
    bool has_code = check_one(*file);
    for (const OpenedFile& library : libraries.found) has_code |= check_one(library);
    if (!has_code) {
      std::cout << file->absence()
                << (libraries.found.empty()
                        ? ""
                        : ", nor in the " + counted(libraries.found.size(), "library", "libraries") + " that it needs")
                << '\n';
    }
    for (const auto& [name, needed_by] : libraries.missing) {
      std::cout << styled(Style::bold, shown(needed_by)) << ' '
                << styled(Style::bad, concat("needs ", printable(name), ", which was not found")) << '\n';
      raise(ExitCode::negative);
    }
    for (const Error& error : libraries.unreadable) report(error);
  }

  void check_folder(const Path& folder) {
    const std::vector<Path> paths = files_in(folder);
    std::vector<std::string> headings = {"file"};
    for (const CheckTarget& destination : destinations_) headings.push_back(destination.name);
    Table table(std::string(headings.size(), 'l'), headings);
    std::set<std::string> advice;
    std::string calls;
    std::size_t with_code = 0;
    std::size_t packs = 0;

    Progress progress("Checking", paths.size());
    for (const Path& path : paths) {
      progress.advance();
      const Result<OpenedFile> file = OpenedFile::open(path);
      // The members of a thin archive are files of their own.
      if (!file && file.error().code == Errc::unsupported) continue;
      progress.erase();
      if (!file) {
        report(file.error());
        continue;
      }
      calls += describe_calls(*file);
      if (file->inventory.fat_binaries.empty()) continue;
      ++with_code;
      if (is_pack_or_kpack(*file)) {
        ++packs;
        continue;
      }
      table.add(row_for(*file, shown(path.lexically_relative(folder)), advice));
    }
    progress.erase();

    std::cout << styled(Style::bold, shown(folder)) << ": " << (with_code > 0 ? "" : "no ") << "device code in "
              << (with_code > 0 ? concat(with_code, " of ") : "") << counted(paths.size(), "file") << '\n';
    if (with_code > packs) table.print();
    if (packs > 0) std::cout << "  Not listed: " << counted(packs, "pack") << ". A pack is judged with its binary.\n";
    for (const std::string& line : advice) std::cout << line << '\n';
    std::cout << calls;
  }

 private:
  void raise(ExitCode status) { status_ = std::max(status_, status); }

  void report(const Error& error) {
    print_error(error.message);
    raise(ExitCode::error);
  }

  Coverage cover(const OpenedFile& file, const CheckTarget& destination) {
    Coverage coverage = find_coverage(file, destination);
    if (coverage.uncovered > 0) raise(coverage.is_damaged() ? ExitCode::error : ExitCode::negative);
    return coverage;
  }

  // Returns whether the file has device code.
  bool check_one(const OpenedFile& file) {
    std::error_code ignored;
    if (checked_.insert(canonical(file.path, ignored)).second) {
      if (!file.report_problems()) raise(ExitCode::error);
      for (const CheckTarget& destination : destinations_)
        print_coverage(file, cover(file, destination), options_.verbose);
      std::cout << describe_calls(file);
    }
    return !file.inventory.fat_binaries.empty();
  }

  std::vector<Table::Cell> row_for(const OpenedFile& file, std::string name, std::set<std::string>& advice) {
    const bool is_readable = file.report_problems();
    if (!is_readable) raise(ExitCode::error);
    std::vector<Table::Cell> row = {std::move(name)};
    for (const CheckTarget& destination : destinations_) {
      const Coverage coverage = cover(file, destination);
      if (options_.verbose) print_coverage(file, coverage, true);
      row.push_back(is_readable ? cell_for(coverage) : Table::Cell("unreadable", Style::bad));
      for (const Outcome& outcome : coverage.outcomes) {
        if (outcome.advice.empty()) continue;
        const std::string_view last_line = split(outcome.advice, '\n').back();
        advice.insert(concat("  For ", destination.name, ": ", last_line.substr(last_line.find_first_not_of(' '))));
      }
    }
    return row;
  }

  std::string describe_calls(const OpenedFile& file) {
    const UnsupportedCalls calls = find_unsupported_calls(file.inventory.linkage);
    if (calls.empty()) return {};
    if (options_.strict) raise(ExitCode::negative);
    const std::string count = counted(calls.refused.size() + calls.absent.size(), "unsupported HIP call");
    std::string text =
        concat(styled(Style::bold, shown(file.path)), ' ', styled(Style::warning, "imports " + count), '\n');
    for (const std::string& name : calls.refused) text += concat("  ", name, '\n');
    for (const std::string& name : calls.absent) text += concat("  ", name, " (not exported at all)\n");
    return text;
  }

  // Each file once, under its own name if the folder has that too and not only a link to it.
  std::vector<Path> files_in(const Path& root) {
    std::vector<Path> files;
    std::vector<Path> links;
    for (std::vector<Path> folders = {root}; !folders.empty();) {
      const Path folder = std::move(folders.back());
      folders.pop_back();
      std::error_code error;
      for (std::filesystem::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
        std::error_code dangling;
        const bool is_link = entry->is_symlink(dangling);
        if (entry->is_regular_file(dangling)) (is_link ? links : files).push_back(*entry);
        if (entry->is_directory(dangling) && !is_link) folders.push_back(*entry);
      }
      if (error) report(fail(Errc::file, "cannot read ", shown(folder), ": ", error.message()));
    }
    std::error_code ignored;
    std::set<Path> seen;
    for (const Path& file : files) seen.insert(canonical(file, ignored));
    std::ranges::sort(links);
    for (const Path& link : links) {
      if (seen.insert(canonical(link, ignored)).second) files.push_back(link);
    }
    std::ranges::sort(files);
    return files;
  }

  const CheckOptions& options_;
  std::vector<CheckTarget> destinations_;
  std::set<Path> checked_;  // programs share libraries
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
  return checker.status();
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
  command.add_flag("-v,--verbose", options->verbose, "Give the verdict on every image");
  return [options] { return check(*options); };
}

}  // namespace hfb::tool
