#include "tools/rtc/translation_unit.h"

#include <nlohmann/json.hpp>

namespace hfb::tool::rtc {
namespace {

// It exists only in clang's virtual file system.
constexpr const char* kHeaderFolder = "/hiprtc/include";

constexpr std::string_view kPointerPrefix = "__hfb_rtc_name_";

std::string line_directive(std::string_view file) {
  std::string text = "#line 1 \"";
  for (const char letter : printable(file)) {
    if (letter == '"' || letter == '\\' || letter == '?') text += '\\';
    text += letter;
  }
  return text + "\"\n";
}

// A cast chooses among overloads, and is a pointer already.
bool is_cast(std::string_view expression) { return expression.ends_with(')') || expression.starts_with('('); }

std::string address_of(const std::string& expression) {
  return concat("(\n", line_directive("name expression"), is_cast(expression) ? "" : "&", expression, "\n)");
}

}  // namespace

std::string source_text(const Job& job) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";  // allowed only at the start of a file
  const std::size_t start = job.source.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  std::string text = concat(line_directive(job.name), job.source.substr(start), "\n\n");
  if (job.expressions.empty()) return text;

  // What host code refers to is emitted for the device. SPIR-V has no pointers to kernels, so those are in no image.
  std::string uses;
  std::string pointers;
  for (std::size_t i = 0; i < job.expressions.size(); ++i) {
    const std::string address = address_of(job.expressions[i]);
    uses += concat("*__hfb_out++ = (const void*)", address, ";\n");
    std::string value = address;
    if (is_cast(job.expressions[i])) {
      // Clang chooses among overloaded kernels only in a host function.
      value = concat("__hfb_rtc_choice_", i);
      pointers += concat("__host__ constexpr auto ", value, "_of() { return ", address, "; }\n");
      pointers += concat("constexpr auto ", value, " = ", value, "_of();\n");
    }
    pointers += concat("__device__ const void* ", kPointerPrefix, i, " = (const void*)", value, ";\n");
  }
  return concat(text, "#pragma clang diagnostic ignored \"-Weverything\"\n",
                "void __hfb_rtc_uses(const void** __hfb_out) {\n", uses, "}\n#ifdef __HFB_RTC_NAMING\n", pointers,
                "#endif\n");
}

Result<Arguments> write_headers(const Job& job, Scratch& scratch) {
  if (job.headers.empty()) return Arguments();
  nlohmann::json roots = {{{"type", "directory"}, {"name", kHeaderFolder}, {"contents", nlohmann::json::array()}}};
  for (std::size_t i = 0; i < job.headers.size(); ++i) {
    const Path name = (Path(kHeaderFolder) / job.header_names[i]).lexically_normal();
    if (!name.has_filename()) {
      return fail(Errc::invalid_argument, "the header name '", printable(job.header_names[i]), "' names a folder");
    }
    const Path file = scratch.file("header");
    HFB_CHECK(write_file(file, as_bytes(job.headers[i])));
    roots.push_back({{"type", "file"}, {"name", name.native()}, {"external-contents", file.native()}});
  }
  const nlohmann::json overlay = {{"version", 0}, {"use-external-names", false}, {"roots", roots}};
  const Path file = scratch.file("headers.json");
  HFB_CHECK(write_file(file, as_bytes(overlay.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace))));
  return Arguments{"-ivfsoverlay", file, "-I", kHeaderFolder};
}

Result<Arguments> lowered_names(const Job& job, std::string_view assembly) {
  Arguments names;
  for (const std::string& expression : job.expressions) {
    // @__hfb_rtc_name_0 = addrspace(1) global ptr addrspacecast (ptr addrspace(1) @NAME to ptr), align 8
    const std::string start = concat("\n@", kPointerPrefix, names.size(), " = ");
    const std::size_t at = assembly.find(start);
    std::string_view line = at == std::string_view::npos ? "" : assembly.substr(at + start.size());
    line = line.substr(0, line.find('\n'));
    const std::size_t sign = line.find('@');
    if (sign == std::string_view::npos) {
      return fail(Errc::invalid_argument, "the name expression '", printable(expression),
                  "' names no kernel or variable");
    }
    line.remove_prefix(sign + 1);
    if (!line.starts_with('"')) {
      names.emplace_back(line.substr(0, line.find_first_of(" ,)")));
      continue;
    }
    // In quotes, \XX stands for a byte.
    std::string& name = names.emplace_back();
    for (std::size_t i = 1; i < line.size() && line[i] != '"'; i += line[i] == '\\' ? 3U : 1U) {
      name += line[i] == '\\' ? static_cast<char>(std::stoi(std::string(line.substr(i + 1, 2)), nullptr, 16)) : line[i];
    }
  }
  return names;
}

}  // namespace hfb::tool::rtc
