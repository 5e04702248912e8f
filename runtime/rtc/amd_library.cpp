// Gives a job to AMD's libhiprtc. It is always told the target, since it would otherwise load AMD's runtime to ask.
#include <algorithm>
#include <filesystem>
#include <memory>

#include "hip/hiprtc.h"
#include "runtime/base/log.h"
#include "runtime/forward/rocm_library.h"
#include "runtime/rtc/compilers.h"

namespace hfb::rtc {
namespace {

#define HFB_AMD_RTC_FUNCTIONS(X) \
  X(hiprtcCreateProgram)         \
  X(hiprtcDestroyProgram)        \
  X(hiprtcAddNameExpression)     \
  X(hiprtcCompileProgram)        \
  X(hiprtcGetLoweredName)        \
  X(hiprtcGetProgramLogSize)     \
  X(hiprtcGetProgramLog)         \
  X(hiprtcGetCodeSize)           \
  X(hiprtcGetCode)

struct AmdFunctions {
#define HFB_DECLARE(name) decltype(&::name) name = nullptr;  // NOLINT(bugprone-macro-parentheses)
  HFB_AMD_RTC_FUNCTIONS(HFB_DECLARE)
#undef HFB_DECLARE
};

Result<AmdFunctions> open_amd_functions() {
  Result<SharedLibrary> library = forward::open_rocm_library("hiprtc", 7);
  if (!library) library = forward::open_rocm_library("hiprtc", 6);
  if (!library) return fail(Errc::unsupported, "AMD's libhiprtc 7 or 6 could not be opened: ", library.error().message);
  AmdFunctions amd;
#define HFB_BIND(name) HFB_CHECK(library->bind(amd.name, #name));
  HFB_AMD_RTC_FUNCTIONS(HFB_BIND)
#undef HFB_BIND
  return amd;
}

// AMD's library writes each text to a file of its name, in a temporary folder.
bool stays_in_its_folder(const std::filesystem::path& name) {
  return name.is_relative() && std::ranges::count(name, "..") == 0;
}

std::string file_name_for(std::string name) {
  constexpr std::size_t kLongest = 100;
  name = name.substr(name.rfind('/') + 1, kLongest);
  const auto is_odd = [](unsigned char letter) { return !std::isalnum(letter) && letter != '.' && letter != '-'; };
  std::ranges::replace_if(name, is_odd, '_');
  return name.find_first_not_of('.') == std::string::npos ? "program" : name;
}

Status check_suits_amd(const Job& job) {
  // Only the LLVM that wrote bitcode is sure to read it, and AMD's linker cannot be told the target.
  HFB_CHECK(require(!job.wants_bitcode() && job.bitcode.empty(), "AMD's libhiprtc is not used for bitcode"));
  HFB_CHECK(require(job.targets.size() == 1 && job.targets.front().starts_with("gfx"),
                    "AMD's libhiprtc takes only one AMD GPU as its target"));
  return require(std::ranges::all_of(job.header_names, stays_in_its_folder),
                 "AMD's libhiprtc would write a header outside its temporary folder");
}

std::vector<const char*> c_strings(const Texts& texts) {
  std::vector<const char*> pointers(texts.size());
  std::ranges::transform(texts, pointers.begin(), &std::string::c_str);
  return pointers;
}

// Empty if it cannot be had.
std::string fetch(hiprtcProgram program, decltype(&hiprtcGetCodeSize) get_size, decltype(&hiprtcGetCode) get) {
  std::size_t size = 0;
  if (get_size(program, &size) != HIPRTC_SUCCESS) return {};
  std::string bytes(size, '\0');
  return get(program, bytes.data()) == HIPRTC_SUCCESS ? bytes : std::string();
}

}  // namespace

Result<Product> run_amd_library(const Job& job) {
  HFB_CHECK(check_suits_amd(job));
  HFB_TRY(const AmdFunctions amd, open_amd_functions());
  hiprtcProgram program = nullptr;
  HFB_CHECK(require(amd.hiprtcCreateProgram(&program, job.source.c_str(), file_name_for(job.name).c_str(),
                                            static_cast<int>(job.headers.size()), c_strings(job.headers).data(),
                                            c_strings(job.header_names).data()) == HIPRTC_SUCCESS,
                    "AMD's libhiprtc refused the program"));
  const std::unique_ptr<hiprtcProgram, decltype(amd.hiprtcDestroyProgram)> owner(&program, amd.hiprtcDestroyProgram);
  for (const std::string& expression : job.expressions) {
    HFB_CHECK(require(amd.hiprtcAddNameExpression(program, expression.c_str()) == HIPRTC_SUCCESS,
                      "AMD's libhiprtc refused a name expression"));
  }

  log(LogLevel::info, "hipRTC uses AMD's libhiprtc for ", printable(job.name));
  Texts options = job.options;
  options.push_back("--offload-arch=" + job.targets.front());
  const hiprtcResult result =
      amd.hiprtcCompileProgram(program, static_cast<int>(options.size()), c_strings(options).data());
  Product product{.log = fetch(program, amd.hiprtcGetProgramLogSize, amd.hiprtcGetProgramLog)};
  std::erase(product.log, '\0');
  if (result != HIPRTC_SUCCESS) {
    product.log += concat("hip-fatbin: AMD's libhiprtc returned ", hiprtcGetErrorString(result),
                          ". HIP_FATBIN_RTC=clang compiles without it.\n");
    return product;
  }
  product.code = fetch(program, amd.hiprtcGetCodeSize, amd.hiprtcGetCode);
  for (const std::string& expression : job.expressions) {
    const char* name = nullptr;
    const bool is_known = amd.hiprtcGetLoweredName(program, expression.c_str(), &name) == HIPRTC_SUCCESS;
    product.lowered_names.emplace_back(is_known ? name : "");
  }
  return product;
}

}  // namespace hfb::rtc
