#include "tools/conform/report.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace hfb::tool::conform {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kVerdictWidth = 7;
constexpr std::size_t kRuleWidth = 5;

const char* name_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::pass: return "pass";
    case Verdict::not_applicable: return "n/a";
    case Verdict::wrong: return "wrong";
    case Verdict::crash: return "crash";
    case Verdict::hang: break;
  }
  return "hang";
}

const char* level_of(const Case& which) { return which.is_required() ? "required" : "recommended"; }

std::string padded(std::string text, std::size_t width) {
  text.resize(std::max(text.size(), width), ' ');
  return text;
}

std::ptrdiff_t count(Findings findings, Verdict verdict) {
  return std::ranges::count(findings, verdict, [](const Finding& finding) { return finding.ending.verdict; });
}

Json describe(const Case& which) { return {{"name", which.name}, {"rule", which.rule}, {"level", level_of(which)}}; }

// Bytes that are not UTF-8 become U+FFFD.
std::string dump(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

// XML 1.0 has no way to write most control characters or a stray byte, so all that is not ASCII is spelt out.
std::string xml(std::string_view text) {
  std::string out;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (std::string_view("<>&\"\n\t").find(letter) != std::string_view::npos) {
      out += concat("&#", unsigned{code}, ';');
    } else if (code < ' ' || code > '~') {
      out += concat("\\x", code < 16 ? "0" : "", hex(code).substr(2));
    } else {
      out += letter;
    }
  }
  return out;
}

std::string attribute(std::string_view name, const auto& value) {
  return concat(' ', name, "=\"", xml(concat(value)), '"');
}

std::string junit_case(const Finding& finding) {
  const auto& [which, ending] = finding;
  std::string out =
      concat("  <testcase", attribute("classname", concat(level_of(which), '.', which.rule)),
             attribute("name", which.name), attribute("time", std::to_string(ending.duration.count())), ">\n");
  const std::string message = attribute("message", ending.message);
  if (ending.verdict == Verdict::not_applicable) out += concat("    <skipped", message, "/>\n");
  if (is_failure(ending.verdict)) {
    out += concat("    <", ending.verdict == Verdict::wrong ? "failure" : "error",
                  attribute("type", name_of(ending.verdict)), message, "/>\n");
  }
  if (!ending.output.empty()) out += concat("    <system-out>", xml(ending.output), "</system-out>\n");
  return out + "  </testcase>\n";
}

}  // namespace

std::string table_heading(const RuntimeUnderTest& runtime) {
  return concat(printable(runtime.library), " on ", printable(join(runtime.devices, ", ")), "\n\n");
}

std::string table_row(const Finding& finding) {
  const auto& [which, ending] = finding;
  const std::string indent(kVerdictWidth + kRuleWidth + 2, ' ');
  std::string out = concat(padded(name_of(ending.verdict), kVerdictWidth), padded(which.rule, kRuleWidth), which.name);
  if (!is_failure(ending.verdict)) {
    return concat(out, ending.message.empty() ? "" : concat(" (", printable(ending.message), ')'), '\n');
  }
  out += concat('\n', indent, printable(ending.message), '\n');
  for (const std::string_view line : split(ending.output, '\n')) {
    if (!line.empty()) out += concat(indent, "| ", printable(line), '\n');
  }
  return out;
}

std::string table_summary(Findings findings) {
  std::string out = "\n";
  for (const bool required : {true, false}) {
    std::vector<Finding> part(findings.begin(), findings.end());
    std::erase_if(part, [&](const Finding& finding) { return finding.which.is_required() != required; });
    if (part.empty()) continue;
    out += concat(level_of(part.front().which), ": ", count(part, Verdict::pass), " pass");
    for (const Verdict verdict : {Verdict::wrong, Verdict::crash, Verdict::hang, Verdict::not_applicable}) {
      if (count(part, verdict) > 0) out += concat(", ", count(part, verdict), ' ', name_of(verdict));
    }
    out += '\n';
  }
  return out;
}

std::string to_json(const RuntimeUnderTest& runtime, Findings findings) {
  Json cases = Json::array();
  for (const auto& [which, ending] : findings) {
    cases.emplace_back(describe(which))
        .update({{"result", name_of(ending.verdict)},
                 {"message", ending.message},
                 {"output", ending.output},
                 {"seconds", ending.duration.count()}});
  }
  return dump({{"runtime", runtime.library}, {"devices", runtime.devices}, {"cases", cases}});
}

std::string to_junit(const RuntimeUnderTest& runtime, Findings findings) {
  std::string out = concat("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite", attribute("name", runtime.library),
                           attribute("tests", findings.size()), attribute("failures", count(findings, Verdict::wrong)),
                           attribute("errors", count(findings, Verdict::crash) + count(findings, Verdict::hang)),
                           attribute("skipped", count(findings, Verdict::not_applicable)), ">\n");
  for (const Finding& finding : findings) out += junit_case(finding);
  return out + "</testsuite>\n";
}

std::string list_as_table(const Cases& cases) {
  std::string out;
  for (const Case& which : cases) out += concat(padded(which.rule, kRuleWidth), which.name, '\n');
  return out;
}

std::string list_as_json(const Cases& cases) {
  Json list = Json::array();
  for (const Case& which : cases) list.push_back(describe(which));
  return dump({{"cases", list}});
}

}  // namespace hfb::tool::conform
