#include "tools/check/findings.h"

#include <algorithm>
#include <iostream>

#include "runtime/base/settings.h"
#include "tools/support/folder.h"
#include "tools/support/json.h"
#include "tools/support/terminal.h"

namespace hfb::tool {
namespace {

constexpr std::size_t kMostRows = 15;
constexpr std::size_t kMostLinesOfCalls = 8;

Table::Cell cell_for(const Coverage& coverage) {
  if (coverage.is_damaged()) return {"damaged", Style::bad};
  if (coverage.uncovered == 0)
    return {coverage.sibling.empty() ? "yes" : concat("yes (", coverage.sibling, ")"), Style::good};
  if (coverage.uncovered == coverage.total) return {"NO", Style::bad};
  return {concat("NO (", coverage.uncovered, " of ", coverage.total, ')'), Style::bad};
}

// Without their indent.
std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) {
    if (!without_blanks(line).empty()) lines.emplace_back(without_blanks(line));
  }
  return lines;
}

std::string describe_calls(const Finding& finding) {
  const UnsupportedCalls& calls = finding.calls;
  if (calls.empty()) return {};
  const std::string count = counted(calls.refused.size() + calls.absent.size(), "unsupported HIP call");
  std::string text =
      concat(styled(Style::bold, shown(finding.path)), ' ', styled(Style::warning, "imports " + count), '\n');
  for (const std::string& name : calls.refused) text += concat("  ", name, '\n');
  for (const std::string& name : calls.absent) text += concat("  ", name, " (not exported at all)\n");
  return text;
}

void print_table(const FolderFindings& folder, std::span<const CheckTarget> devices, bool verbose) {
  std::vector<const Finding*> rows;
  for (const Finding& finding : folder.findings) {
    if (!finding.coverage.empty()) rows.push_back(&finding);
  }
  const std::size_t all = rows.size();
  const bool is_cut = !verbose && all > kMostRows;
  const std::size_t covered = is_cut ? std::erase_if(rows, [](const Finding* row) { return row->is_covered(); }) : 0;
  if (is_cut) rows.resize(std::min(rows.size(), kMostRows));

  std::vector<std::string> headings = {"file"};
  for (const CheckTarget& device : devices) headings.push_back(device.name);
  Table table(std::string(headings.size(), 'l'), headings);
  for (const Finding* finding : rows) {
    std::vector<Table::Cell> row = {name_in_folder(folder.root, finding->path, finding->per_target_files)};
    for (const Coverage& coverage : finding->coverage) {
      row.push_back(finding->is_readable ? cell_for(coverage) : Table::Cell("unreadable", Style::bad));
    }
    table.add(std::move(row));
  }
  if (!rows.empty()) table.print();
  if (covered == all && all > 0) {
    std::cout << "  " << styled(Style::good, "Every device is covered.") << " --verbose lists the files.\n";
  } else if (is_cut) {
    std::cout << "  Not listed: " << covered << " covered, and " << all - covered - rows.size()
              << " more that are not. --verbose lists them.\n";
  }
}

// Each line once. A library with per-target files has its own words.
void print_advice(const FolderFindings& folder, std::span<const CheckTarget> devices) {
  for (std::size_t index = 0; index < devices.size(); ++index) {
    std::set<std::string> said;
    for (const Finding& finding : folder.findings) {
      if (finding.coverage.empty() || finding.per_target_files > 0) continue;
      for (const Outcome& outcome : finding.coverage[index].outcomes) {
        for (const std::string& line : lines_of(outcome.advice)) {
          if (said.insert(line).second) std::cout << "  For " << devices[index].name << ": " << line << '\n';
        }
      }
    }
  }
}

void print_calls(const FolderFindings& folder, bool verbose) {
  std::string text;
  for (const Finding& finding : folder.findings) text += describe_calls(finding);
  if (verbose || lines_of(text).size() <= kMostLinesOfCalls) {
    std::cout << text;
    return;
  }
  const auto count = std::ranges::count_if(folder.findings, [](const Finding& each) { return !each.calls.empty(); });
  std::cout << "  " << styled(Style::warning, "Unsupported HIP calls") << " are imported by "
            << counted(static_cast<std::uint64_t>(count), "file") << ". --verbose names them.\n";
}

Json describe_coverage(const Finding& finding, const Coverage& coverage, const CheckTarget& device) {
  const bool is_damaged = !finding.is_readable || coverage.is_damaged();
  Json outcomes = Json::array();
  for (const Outcome& outcome : coverage.outcomes) {
    outcomes.push_back({{"fat_binaries", outcome.members.size()},
                        {"image", outcome.image.empty() ? Json() : Json(outcome.image)},
                        {"reasons", lines_of(outcome.verdicts)},
                        {"advice", lines_of(outcome.advice)}});
  }
  const char* if_sound = coverage.uncovered == 0 ? "yes" : "no";
  return {{"device", device.name}, {"verdict", is_damaged ? "damaged" : if_sound}, {"outcomes", std::move(outcomes)}};
}

}  // namespace

bool Finding::is_covered() const {
  return is_readable && std::ranges::all_of(coverage, [](const Coverage& each) { return each.uncovered == 0; });
}

void print_file_finding(const Finding& finding, bool verbose) {
  for (const Coverage& coverage : finding.coverage) print_coverage(finding.path, coverage, verbose);
  std::cout << describe_calls(finding);
}

void print_folder_findings(const FolderFindings& folder, std::span<const CheckTarget> devices, bool verbose) {
  std::cout << describe_folder(folder.root, folder.with_code, folder.files) << '\n';
  print_table(folder, devices, verbose);
  if (folder.packs > 0)
    std::cout << "  Not listed: " << counted(folder.packs, "pack") << ". A pack is judged with its binary.\n";
  print_advice(folder, devices);
  for (const Finding& finding : folder.findings) {
    for (const Coverage& coverage : finding.coverage) {
      if (verbose || (finding.per_target_files > 0 && coverage.uncovered > 0))
        print_coverage(finding.path, coverage, true);
    }
  }
  print_calls(folder, verbose);
}

std::string findings_as_json(const AllFindings& all, std::span<const CheckTarget> devices, bool is_covered) {
  Json files = Json::array();
  for (const Finding& finding : all.findings) {
    Json verdicts = Json::array();
    for (std::size_t index = 0; index < finding.coverage.size(); ++index) {
      verdicts.push_back(describe_coverage(finding, finding.coverage[index], devices[index]));
    }
    std::vector<std::string> calls = finding.calls.refused;
    std::ranges::copy(finding.calls.absent, std::back_inserter(calls));
    files.push_back({{"path", finding.path.string()},
                     {"per_target_files", finding.per_target_files},
                     {"devices", std::move(verdicts)},
                     {"unsupported_calls", calls}});
  }
  Json missing = Json::array();
  for (const auto& [name, needed_by] : all.missing)
    missing.push_back({{"name", name}, {"needed_by", needed_by.string()}});
  return json_text({{"covered", is_covered}, {"files", files}, {"missing_libraries", missing}, {"errors", all.errors}});
}

}  // namespace hfb::tool
