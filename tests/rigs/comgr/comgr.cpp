// Passes every call on to the comgr that SIM_COMGR names, and takes over only the step from SPIR-V to bitcode.
#include <cstdlib>

#include "backends/hsa/amd_spirv/comgr_api.h"
#include "runtime/base/log.h"
#include "runtime/base/settings.h"
#include "tests/support/process.h"

using namespace hfb;
using namespace hfb::comgr;

namespace {

const Api& real() {
  static const Api table = [] {
    Api bound{};
    const Result<SharedLibrary> library = SharedLibrary::open(setting("SIM_COMGR").value_or("SIM_COMGR is not set"));
    const Status status = library ? bound.bind(*library) : library.error();
    if (status) return bound;
    write_standard_error(concat("sim-comgr: ", status.error().message, '\n'));
    std::abort();
  }();
  return table;
}

void add(DataSet set, Kind kind, const char* name, std::string_view content) {
  Data data{};
  real().create_data(kind, &data);
  if (!content.empty()) real().set_data(data, content.size(), content.data());
  real().set_data_name(data, name);
  real().data_set_add(set, data);
  real().release_data(data);
}

Code translate(DataSet input, DataSet bitcode, DataSet logs) {
  Data data{};
  if (real().action_data_get_data(input, Kind::spirv, 0, &data) != Code::success) return Code::invalid_argument;
  std::size_t size = 0;
  real().get_data(data, &size, nullptr);
  std::string spirv(size, '\0');
  real().get_data(data, &size, spirv.data());
  real().release_data(data);

  const test::TempDir folder;
  test::write_file(folder / "image.spv", spirv);
  const test::Outcome outcome = test::run({test::source_path("tests/rigs/comgr/translate"), folder / "image.spv"});
  if (!outcome.ok()) {
    add(logs, Kind::log, "comgr.log", outcome.err);
    return Code::error;
  }
  add(bitcode, Kind::bitcode, "image.spv.bc", outcome.out);
  return Code::success;
}

Code perform(Action action, ActionInfo info, DataSet input, DataSet output) {
  if (action == Action::spirv_to_bitcode) return translate(input, output, output);
  if (action != Action::spirv_to_relocatable) return real().do_action(action, info, input, output);
  if (setting("SIM_COMGR_RELEASE") == "6.4") return Code::invalid_argument;

  DataSet bitcode{};
  real().create_data_set(&bitcode);
  Code code = translate(input, bitcode, output);
  if (code == Code::success) code = real().do_action(Action::bitcode_to_relocatable, info, bitcode, output);
  real().destroy_data_set(bitcode);
  return code;
}

}  // namespace

#define HFB_COMGR_ENTRY extern "C" __attribute__((visibility("default")))
#define HFB_PASS(name, parameters, ...) \
  HFB_COMGR_ENTRY Code amd_comgr_##name parameters { return real().name(__VA_ARGS__); }

HFB_COMGR_ENTRY void amd_comgr_get_version(std::size_t* major, std::size_t* minor) { real().get_version(major, minor); }

// clang-format off
HFB_PASS(create_data, (Kind kind, Data* data), kind, data)
HFB_PASS(release_data, (Data data), data)
HFB_PASS(set_data, (Data data, std::size_t size, const char* bytes), data, size, bytes)
HFB_PASS(set_data_name, (Data data, const char* name), data, name)
HFB_PASS(get_data, (Data data, std::size_t* size, char* bytes), data, size, bytes)
HFB_PASS(create_data_set, (DataSet* set), set)
HFB_PASS(destroy_data_set, (DataSet set), set)
HFB_PASS(data_set_add, (DataSet set, Data data), set, data)
HFB_PASS(action_data_get_data, (DataSet set, Kind kind, std::size_t index, Data* data), set, kind, index, data)
HFB_PASS(create_action_info, (ActionInfo* info), info)
HFB_PASS(destroy_action_info, (ActionInfo info), info)
HFB_PASS(action_info_set_isa_name, (ActionInfo info, const char* name), info, name)
HFB_PASS(action_info_set_logging, (ActionInfo info, bool is_on), info, is_on)
HFB_PASS(action_info_set_device_lib_linking, (ActionInfo info, bool is_on), info, is_on)
// clang-format on

HFB_COMGR_ENTRY Code amd_comgr_do_action(Action action, ActionInfo info, DataSet input, DataSet output) {
  return perform(action, info, input, output);
}
