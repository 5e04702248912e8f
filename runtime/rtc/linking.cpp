// hipRTC's linker, which joins the bitcode of -fgpu-rdc programs for the current device.
#include <algorithm>

#include "runtime/base/log.h"
#include "runtime/base/os/mapped_file.h"
#include "runtime/rtc/compilers.h"
#include "runtime/rtc/entry.h"

using namespace hfb;
using namespace hfb::rtc;

namespace {

struct Link {
  Texts bitcode;
  std::vector<std::unique_ptr<std::string>> images;  // each stays valid until the link is destroyed
};
using Links = Handles<hiprtcLinkState, Link>;

// A link has no log to fetch.
hiprtcResult refuse(const char* call, hiprtcResult result, const auto&... reason) {
  log(LogLevel::error, call, ": ", reason...);
  return result;
}

hiprtcResult add_input(const char* call, hiprtcLinkState handle, hipJitInputType type, auto&& read) {
  return Links::use(call, handle, HIPRTC_ERROR_INVALID_INPUT, [&](Link& link) {
    if (type != hipJitInputLLVMBitcode) {
      return refuse(call, HIPRTC_ERROR_INVALID_INPUT, "the only input type is HIPRTC_JIT_INPUT_LLVM_BITCODE");
    }
    Result<std::string> bytes = read();
    if (!bytes) return refuse(call, HIPRTC_ERROR_PROGRAM_CREATION_FAILURE, bytes.error().message);
    link.bitcode.push_back(*std::move(bytes));
    return HIPRTC_SUCCESS;
  });
}

}  // namespace

// The options that come from CUDA change nothing, as with AMD's.
hiprtcResult hiprtcLinkCreate(unsigned count, hipJitOption* options, void** values, hiprtcLinkState* link) {
  if (!link || (count != 0 && (!options || !values))) return HIPRTC_ERROR_INVALID_INPUT;
  return entry(__func__, [&] {
    if (std::count(options, options + count, hipJitOptionIRtoISAOptExt) != 0) {
      return refuse("hiprtcLinkCreate", HIPRTC_ERROR_INVALID_OPTION, "HIPRTC_JIT_IR_TO_ISA_OPT_EXT is not supported");
    }
    *link = Links::add({});
    return HIPRTC_SUCCESS;
  });
}

hiprtcResult hiprtcLinkAddFile(hiprtcLinkState link, hipJitInputType type, const char* path, unsigned /*count*/,
                               hipJitOption* /*options*/, void** /*values*/) {
  if (!path) return HIPRTC_ERROR_INVALID_INPUT;
  return add_input(__func__, link, type, [&]() -> Result<std::string> {
    HFB_TRY(const auto file, MappedFile::open(path));
    return std::string(as_text(file->bytes()));
  });
}

hiprtcResult hiprtcLinkAddData(hiprtcLinkState link, hipJitInputType type, void* image, size_t size,
                               const char* /*name*/, unsigned /*count*/, hipJitOption* /*options*/, void** /*values*/) {
  if (!image || size == 0) return HIPRTC_ERROR_INVALID_INPUT;
  return add_input(__func__, link, type, [&] { return std::string(static_cast<const char*>(image), size); });
}

hiprtcResult hiprtcLinkComplete(hiprtcLinkState handle, void** image, size_t* size) {
  if (!image || !size) return HIPRTC_ERROR_INVALID_INPUT;
  const char* const call = __func__;
  return Links::use(call, handle, HIPRTC_ERROR_INVALID_INPUT, [&](Link& link) {
    if (link.bitcode.empty()) return refuse(call, HIPRTC_ERROR_LINKING, "nothing has been added");
    Product product = carry_out({.name = "the link", .bitcode = link.bitcode});
    if (product.code.empty()) return refuse(call, HIPRTC_ERROR_LINKING, product.log);
    std::string& code = *link.images.emplace_back(std::make_unique<std::string>(std::move(product.code)));
    *image = code.data();
    *size = code.size();
    return HIPRTC_SUCCESS;
  });
}

hiprtcResult hiprtcLinkDestroy(hiprtcLinkState link) {
  return entry(__func__, [&] { return Links::remove(link) ? HIPRTC_SUCCESS : HIPRTC_ERROR_INVALID_INPUT; });
}
