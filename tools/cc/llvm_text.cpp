#include "tools/cc/llvm_passes.h"

#include <algorithm>

namespace hfb::tool::cc {
namespace {

constexpr auto kNowhere = std::string_view::npos;

bool has(std::string_view text, std::string_view part) { return text.find(part) != kNowhere; }

// The first @name in a line.
std::string_view global_name(std::string_view line) {
  line.remove_prefix(line.find('@') + 1);
  if (line.starts_with('"')) return line.substr(1, line.find('"', 1) - 1);
  return line.substr(0, line.find_first_of("( "));
}

// A line up to the string constant in it, whose text could look like anything.
std::string_view before_string(std::string_view line) { return line.substr(0, line.find(" c\"")); }

bool is_supplied_by_driver(std::string_view name) {
  return name.starts_with("llvm.") || name == "printf" || has(name, "__spirv_");
}

// Whether a type that follows `before` is that of a variable, or the one that an address is computed in. There the
// length does not matter. Inside a struct it would move the fields behind it.
bool is_outermost_type(std::string_view before) {
  while (before.ends_with(' ') || before.ends_with('(')) before.remove_suffix(1);
  const auto keywords = {"global", "getelementptr", "inbounds", "nuw", "nusw"};
  return std::ranges::any_of(keywords, [&](const char* keyword) { return before.ends_with(keyword); });
}

}  // namespace

Status check_all_defined(std::string_view module) {
  std::vector<std::string> missing;
  for (const std::string_view whole_line : split(module, '\n')) {
    const std::string_view line = before_string(whole_line);
    const bool is_variable = line.starts_with('@') && has(line, " = external ") && !has(line, "addrspace(3) global");
    if ((is_variable || line.starts_with("declare ")) && !is_supplied_by_driver(global_name(line))) {
      missing.push_back(demangle(global_name(line)));
    }
  }
  if (missing.empty()) return {};
  return fail(Errc::not_found, "undefined in device code: ", join(missing, ", "),
              "\n  Device code that spans files needs -fgpu-rdc, and every one of those files in the link.");
}

Status check_for_spirv_backend(std::string_view module, int version) {
  for (const std::string_view whole_line : split(module, '\n')) {
    const std::string_view line = before_string(whole_line);
    if (!line.starts_with('@') || line.starts_with("@llvm.") || !has(line, "getelementptr")) continue;
    return fail(Errc::unsupported, "clang ", version, " writes invalid SPIR-V for ", demangle(global_name(line)),
                ", which is initialised with an address inside another variable. Use clang 19 with llvm-spirv-19.");
  }
  return {};
}

Result<std::string> drop_empty_assembly(std::string_view module) {
  std::string result;
  std::string_view function;
  for (const std::string_view line : split(module, '\n')) {
    if (line.starts_with("define ")) function = global_name(line);
    const std::size_t quote = line.find('"');
    const std::string_view start = line.substr(0, quote);
    if (quote == std::string_view::npos || !line.starts_with("  ") || !has(start, "call ") || !has(start, " asm ")) {
      result += concat(line, '\n');
    } else if (!has(start, " void asm ") || !line.substr(quote).starts_with("\"\",")) {
      return fail(Errc::unsupported, "SPIR-V has no inline assembly, which ", demangle(function), " uses");
    }
  }
  return result;
}

std::string zero_undefined_elements(std::string_view module) {
  std::string result;
  for (const std::string_view line : split(module, '\n')) {
    const bool has_values = line.starts_with('@') || line.starts_with(' ');
    int depth = 0;
    bool quoted = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
      result += line[at];
      if (line[at] == '"') quoted = !quoted;
      if (quoted || !has_values) continue;
      if (has("[{<", line.substr(at, 1))) ++depth;
      if (has("]}>", line.substr(at, 1))) --depth;
      if (depth <= 0 || line[at] != ' ') continue;
      const std::string_view word = line.substr(at + 1, line.find_first_of(" ,]>", at + 1) - at - 1);
      if (word != "undef" && word != "poison") continue;
      result += "zeroinitializer";
      at += word.size();
    }
    result += '\n';
  }
  return result;
}

std::string repair_for_translator(std::string_view module) {
  std::string repaired(module);
  for (const std::string_view whole_line : split(module, '\n')) {
    const std::string_view line = before_string(whole_line);
    const auto line_start = static_cast<std::size_t>(line.data() - module.data());
    for (std::size_t at = line.find("[0 x "); at != kNowhere; at = line.find("[0 x ", at + 1)) {
      if (is_outermost_type(line.substr(0, at))) repaired[line_start + at + 1] = '1';
    }
    // This list has done its work of keeping a `used` function through optimisation.
    if (line.starts_with("@llvm.") && has(line, ".used = ") && has(line, "(ptr @")) repaired[line_start] = ';';
    // Under -fgpu-rdc this list keeps template kernels alive until the link, and SPIR-V has no pointers to functions.
    if (const std::size_t at = line.find("] ["); line.starts_with("@__clang_gpu_used_external") && at != kNowhere) {
      std::string empty = "] zeroinitializer";
      empty.resize(line.size() - at, ' ');
      repaired.replace(line_start + at, empty.size(), empty);
    }
  }
  return repaired;
}

}  // namespace hfb::tool::cc
