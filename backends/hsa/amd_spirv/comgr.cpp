#include "backends/hsa/amd_spirv/comgr.h"

#include <array>
#include <utility>

#include "backends/common/function_table.h"
#include "backends/hsa/amd_spirv/comgr_api.h"
#include "runtime/base/log.h"
#include "runtime/base/os/address_space.h"
#include "runtime/format/spirv/image.h"
#include "runtime/format/spirv/module.h"
#include "runtime/forward/rocm_library.h"

namespace hfb::comgr {
namespace {

constexpr std::string_view kLibraryName = "amd_comgr";

// What the log of such a build says, in place of translating.
constexpr std::string_view kBuiltWithoutSpirv = "COMGR_DISABLE_SPIRV";

constexpr std::size_t kMaxLogLines = 20;

const Api& api() { return function_table<Api>; }

template <class Handle, auto destroy>
class Held {
 public:
  Held() = default;
  Held(Held&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  ~Held() {
    if (handle_.handle) (api().*destroy)(handle_);
  }

  Handle get() const { return handle_; }
  Handle* out() { return &handle_; }

 private:
  Handle handle_{};
};

using HeldData = Held<Data, &Api::release_data>;
using HeldSet = Held<DataSet, &Api::destroy_data_set>;
using HeldInfo = Held<ActionInfo, &Api::destroy_action_info>;

Status check(Code code, std::string_view doing) {
  if (code == Code::success) return {};
  if (code == Code::out_of_resources) return fail(Errc::out_of_memory, "comgr has no memory to ", doing);
  return fail(Errc::image_rejected, "comgr failed to ", doing);
}

std::string library_name() { return describe_owner(reinterpret_cast<const void*>(api().do_action)); }

Result<HeldSet> empty_set() {
  HeldSet set;
  HFB_CHECK(check(api().create_data_set(set.out()), "make a data set"));
  return set;
}

Result<HeldSet> set_of_spirv(Bytes spirv) {
  constexpr std::string_view kDoing = "take the image";
  HeldData data;
  HFB_CHECK(check(api().create_data(Kind::spirv, data.out()), kDoing));
  HFB_CHECK(check(api().set_data(data.get(), spirv.size(), reinterpret_cast<const char*>(spirv.data())), kDoing));
  HFB_CHECK(check(api().set_data_name(data.get(), "image.spv"), kDoing));
  HFB_TRY(HeldSet set, empty_set());
  HFB_CHECK(check(api().data_set_add(set.get(), data.get()), kDoing));
  return set;
}

Result<std::string> content_of(const HeldSet& set, Kind kind) {
  constexpr std::string_view kDoing = "hand over its result";
  HeldData data;
  HFB_CHECK(check(api().action_data_get_data(set.get(), kind, 0, data.out()), kDoing));
  std::size_t size = 0;
  HFB_CHECK(check(api().get_data(data.get(), &size, nullptr), kDoing));
  std::string content(size, '\0');
  if (size > 0) HFB_CHECK(check(api().get_data(data.get(), &size, content.data()), kDoing));
  return content;
}

Result<HeldInfo> logging_info() {
  HeldInfo info;
  HFB_CHECK(check(api().create_action_info(info.out()), "prepare an action"));
  HFB_CHECK(check(api().action_info_set_logging(info.get(), true), "keep a log"));
  return info;
}

Result<HeldInfo> info_for(const TargetId& target) {
  HFB_TRY(HeldInfo info, logging_info());
  const std::string name = to_string(target);
  const Code code = api().action_info_set_isa_name(info.get(), concat("amdgcn-amd-amdhsa--", name).c_str());
  if (code == Code::invalid_argument) {
    return fail(Errc::image_rejected, "needs a comgr that knows ", printable(name), ", and ", library_name(),
                " does not");
  }
  HFB_CHECK(check(code, "take the target"));
  return info;
}

std::string quote_log(std::string_view text) {
  std::vector<std::string_view> lines = split(text, '\n');
  std::erase(lines, std::string_view());
  std::string quoted;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (index < kMaxLogLines) quoted += concat("\n    ", printable(lines[index]));
    if (index == kMaxLogLines) quoted += "\n    HIP_FATBIN_LOG=debug shows the rest.";
    log(LogLevel::debug, "comgr: ", printable(lines[index]));
  }
  return quoted.empty() ? quoted : ':' + quoted;
}

Error explain(Code code, const HeldSet& output, std::string_view doing) {
  Error error = check(code, doing).error();
  const Result<std::string> text = content_of(output, Kind::log);
  if (!text) return error;
  if (text->find(kBuiltWithoutSpirv) != std::string::npos) {
    return fail(Errc::image_rejected, "needs a comgr that takes SPIR-V, and ", library_name(),
                " was built without it. ROCM_PATH can name another ROCm.");
  }
  error.message += quote_log(*text);
  return error;
}

// `doing` is for the message.
Result<HeldSet> perform(Action action, const HeldInfo& info, const HeldSet& input, std::string_view doing) {
  HFB_TRY(HeldSet output, empty_set());
  const Code code = api().do_action(action, info.get(), input.get(), output.get());
  if (code != Code::success) return explain(code, output, doing);
  return output;
}

Result<HeldSet> translate(const HeldSet& spirv) {
  HFB_TRY(const HeldInfo info, logging_info());
  return perform(Action::spirv_to_bitcode, info, spirv, "translate it");
}

// The single action comes first because it alone applies the compiler options that the image records.
Result<HeldSet> make_relocatable(const HeldSet& spirv, const TargetId& target) {
  constexpr std::string_view kDoing = "compile it";
  HFB_TRY(const HeldInfo info, info_for(target));
  HFB_CHECK(check(api().action_info_set_device_lib_linking(info.get(), true), "add the device libraries"));
  HFB_TRY(HeldSet output, empty_set());
  const Code code = api().do_action(Action::spirv_to_relocatable, info.get(), spirv.get(), output.get());
  if (code == Code::success) return output;
  if (code != Code::invalid_argument) return explain(code, output, kDoing);
  HFB_TRY(const HeldSet bitcode, translate(spirv));
  return perform(Action::bitcode_to_relocatable, info, bitcode, kDoing);
}

}  // namespace

std::optional<std::filesystem::path> find_file() { return forward::find_rocm_library(kLibraryName, kMajorVersion); }

Status open() {
  const Result<SharedLibrary> library = forward::open_rocm_library(kLibraryName, kMajorVersion);
  const Status filled = fill_function_table<Api>(library);
  if (filled) return {};
  const auto older = library ? std::nullopt : forward::find_rocm_library(kLibraryName, kMajorVersion - 1);
  return fail(Errc::image_rejected, "needs comgr ", kMajorVersion,
              ", from ROCm 6.4 or later: ", older ? concat(printable(older->string()), " is too old; ") : "",
              filled.error().message);
}

std::optional<std::filesystem::path> loaded_file() {
  return file_behind(reinterpret_cast<const void*>(api().do_action));
}

Status check_takes_spirv(const TargetId& target) {
  HFB_CHECK(info_for(target));
  constexpr auto kFirstWord = [](spv::Op op, spirv::Word words) { return words << spv::WordCountShift | op; };
  const struct {
    spirv::Header header{spv::MagicNumber, spirv::version_word(1, 0), kAmdGeneratorVersion, 1, 0};
    std::array<spirv::Word, 9> instructions;
  } empty{.instructions = {kFirstWord(spv::OpCapability, 2), spv::CapabilityAddresses,  //
                           kFirstWord(spv::OpCapability, 2), spv::CapabilityKernel,     //
                           kFirstWord(spv::OpCapability, 2), spv::CapabilityLinkage,    //
                           kFirstWord(spv::OpMemoryModel, 3), spv::AddressingModelPhysical64, spv::MemoryModelOpenCL}};
  HFB_TRY(const HeldSet input, set_of_spirv(bytes_of(empty)));
  HFB_CHECK(translate(input));
  return {};
}

Result<std::string> compile(Bytes spirv, const TargetId& target) {
  HFB_TRY(const HeldSet input, set_of_spirv(spirv));
  HFB_TRY(const HeldSet relocatable, make_relocatable(input, target));
  HFB_TRY(const HeldInfo info, info_for(target));
  HFB_TRY(const HeldSet linked, perform(Action::link_executable, info, relocatable, "link it"));
  return content_of(linked, Kind::executable);
}

}  // namespace hfb::comgr
