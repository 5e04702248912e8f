// hipRTC's calls on programs.
#include <algorithm>
#include <set>

#include "runtime/base/settings.h"
#include "runtime/rtc/compilers.h"
#include "runtime/rtc/entry.h"

using namespace hfb;
using namespace hfb::rtc;

namespace {

struct Program {
  Job job;
  Product product;
  bool is_bitcode = false;
  std::set<std::string> names_given_out;  // they stay valid if the program is compiled again

  std::string_view code() const { return is_bitcode ? std::string_view() : product.code; }
  std::string_view bitcode() const { return is_bitcode ? product.code : std::string_view(); }
  // With its terminator, unless it is empty.
  std::string_view log() const { return {product.log.c_str(), product.log.size() + (product.log.empty() ? 0 : 1)}; }
};
using Programs = Handles<hiprtcProgram, Program>;

hiprtcResult with_program(const char* call, hiprtcProgram handle, bool arguments_are_valid, auto&& body) {
  if (!arguments_are_valid) return HIPRTC_ERROR_INVALID_INPUT;
  return Programs::use(call, handle, HIPRTC_ERROR_INVALID_PROGRAM, body);
}

bool is_list(const char* const* texts, int count) {
  return count == 0 || (count > 0 && texts && std::count(texts, texts + count, nullptr) == 0);
}

// "x" and "&x" are the same expression.
std::string plain_expression(std::string_view text) {
  text = without_blanks(text);
  return std::string(without_blanks(text.substr(text.starts_with('&') ? 1 : 0)));
}

void copy_to(char* out, std::string_view bytes) { std::ranges::copy(bytes, out); }
void copy_to(std::size_t* out, std::string_view bytes) { *out = bytes.size(); }

// Gives a part of the product, or its size.
hiprtcResult get_part(const char* call, hiprtcProgram handle, std::string_view (Program::*part)() const, auto* out) {
  return with_program(call, handle, out != nullptr, [&](const Program& program) {
    if (part == &Program::bitcode && program.bitcode().empty()) return HIPRTC_ERROR_INVALID_PROGRAM;
    copy_to(out, (program.*part)());
    return HIPRTC_SUCCESS;
  });
}

}  // namespace

const char* hiprtcGetErrorString(hiprtcResult result) {
#define HFB_NAME(code) \
  case code: return #code
  switch (result) {
    HFB_NAME(HIPRTC_SUCCESS);
    HFB_NAME(HIPRTC_ERROR_OUT_OF_MEMORY);
    HFB_NAME(HIPRTC_ERROR_PROGRAM_CREATION_FAILURE);
    HFB_NAME(HIPRTC_ERROR_INVALID_INPUT);
    HFB_NAME(HIPRTC_ERROR_INVALID_PROGRAM);
    HFB_NAME(HIPRTC_ERROR_INVALID_OPTION);
    HFB_NAME(HIPRTC_ERROR_COMPILATION);
    HFB_NAME(HIPRTC_ERROR_BUILTIN_OPERATION_FAILURE);
    HFB_NAME(HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
    HFB_NAME(HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
    HFB_NAME(HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
    HFB_NAME(HIPRTC_ERROR_INTERNAL_ERROR);
    HFB_NAME(HIPRTC_ERROR_LINKING);
  }
#undef HFB_NAME
  return "Invalid HIPRTC error code";
}

// The numbers that AMD 7.2 gives.
hiprtcResult hiprtcVersion(int* major, int* minor) {
  if (!major || !minor) return HIPRTC_ERROR_INVALID_INPUT;
  *major = 9;
  *minor = 0;
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcCreateProgram(hiprtcProgram* program, const char* source, const char* name, int count,
                                 const char* const* headers, const char* const* header_names) {
  if (!program) return HIPRTC_ERROR_INVALID_PROGRAM;
  if (!source || !*source || !is_list(headers, count) || !is_list(header_names, count)) {
    return HIPRTC_ERROR_INVALID_INPUT;
  }
  return entry(__func__, [&] {
    Job job{.name = name && *name ? name : "program",
            .source = source,
            .header_names = {header_names, header_names + count},
            .headers = {headers, headers + count}};
    if (std::ranges::count(job.header_names, "") + std::ranges::count(job.headers, "") != 0) {
      return HIPRTC_ERROR_INVALID_INPUT;
    }
    *program = Programs::add({std::move(job)});
    return HIPRTC_SUCCESS;
  });
}

hiprtcResult hiprtcDestroyProgram(hiprtcProgram* program) {
  if (!program) return HIPRTC_ERROR_INVALID_INPUT;
  return entry(__func__,
               [&] { return !*program || Programs::remove(*program) ? HIPRTC_SUCCESS : HIPRTC_ERROR_INVALID_PROGRAM; });
}

hiprtcResult hiprtcAddNameExpression(hiprtcProgram handle, const char* expression) {
  return with_program(__func__, handle, expression != nullptr, [&](Program& program) {
    const std::string plain = plain_expression(expression);
    if (plain.empty()) return HIPRTC_ERROR_INVALID_INPUT;
    if (std::ranges::count(program.job.expressions, plain) == 0) program.job.expressions.push_back(plain);
    return HIPRTC_SUCCESS;
  });
}

hiprtcResult hiprtcCompileProgram(hiprtcProgram handle, int count, const char* const* options) {
  return with_program(__func__, handle, is_list(options, count), [&](Program& program) {
    program.job.options.assign(options, options + count);
    program.product = carry_out(program.job);
    program.is_bitcode = program.job.wants_bitcode();
    return program.product.code.empty() ? HIPRTC_ERROR_COMPILATION : HIPRTC_SUCCESS;
  });
}

hiprtcResult hiprtcGetLoweredName(hiprtcProgram handle, const char* expression, const char** name) {
  return with_program(__func__, handle, expression && name, [&](Program& program) {
    const Texts& expressions = program.job.expressions;
    const Texts& names = program.product.lowered_names;
    const auto index =
        static_cast<std::size_t>(std::ranges::find(expressions, plain_expression(expression)) - expressions.begin());
    if (index >= names.size() || names[index].empty()) return HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
    *name = program.names_given_out.insert(names[index]).first->c_str();
    return HIPRTC_SUCCESS;
  });
}

hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char* out) {
  return get_part(__func__, program, &Program::log, out);
}

hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t* size) {
  return get_part(__func__, program, &Program::log, size);
}

hiprtcResult hiprtcGetCode(hiprtcProgram program, char* out) {
  return get_part(__func__, program, &Program::code, out);
}

hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t* size) {
  return get_part(__func__, program, &Program::code, size);
}

hiprtcResult hiprtcGetBitcode(hiprtcProgram program, char* out) {
  return get_part(__func__, program, &Program::bitcode, out);
}

hiprtcResult hiprtcGetBitcodeSize(hiprtcProgram program, size_t* size) {
  return get_part(__func__, program, &Program::bitcode, size);
}
