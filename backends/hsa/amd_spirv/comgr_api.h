// The part of comgr's interface that we use, as its major version 3 has it. Version 2 numbers its actions differently.
// It is declared here so that the build needs no comgr.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/base/os/shared_library.h"

namespace hfb::comgr {

inline constexpr int kMajorVersion = 3;

enum class Code : std::uint32_t { success, error, invalid_argument, out_of_resources };

enum class Kind : std::uint32_t { log = 0x5, bitcode = 0x6, executable = 0x8, spirv = 0x15 };

enum class Action : std::uint32_t {
  bitcode_to_relocatable = 0x4,
  link_executable = 0x7,
  spirv_to_relocatable = 0x10,  // from ROCm 7 on; that of 6.4 has the same version number, and answers invalid_argument
  spirv_to_bitcode = 0x13,
};

struct Data {
  std::uint64_t handle;
};
struct DataSet {
  std::uint64_t handle;
};
struct ActionInfo {
  std::uint64_t handle;
};

// Each with "amd_comgr_" in front, and returning a Code.
#define HFB_COMGR_FUNCTIONS(X)                               \
  X(create_data, Kind, Data*)                                \
  X(release_data, Data)                                      \
  X(set_data, Data, std::size_t, const char*)                \
  X(set_data_name, Data, const char*)                        \
  X(get_data, Data, std::size_t*, char*)                     \
  X(create_data_set, DataSet*)                               \
  X(destroy_data_set, DataSet)                               \
  X(data_set_add, DataSet, Data)                             \
  X(action_data_get_data, DataSet, Kind, std::size_t, Data*) \
  X(create_action_info, ActionInfo*)                         \
  X(destroy_action_info, ActionInfo)                         \
  X(action_info_set_isa_name, ActionInfo, const char*)       \
  X(action_info_set_logging, ActionInfo, bool)               \
  X(action_info_set_device_lib_linking, ActionInfo, bool)    \
  X(do_action, Action, ActionInfo, DataSet, DataSet)

struct Api {
  void (*get_version)(std::size_t* major, std::size_t* minor);
#define HFB_DECLARE(name, ...) Code (*name)(__VA_ARGS__);
  HFB_COMGR_FUNCTIONS(HFB_DECLARE)
#undef HFB_DECLARE

  Status bind(const SharedLibrary& library) {
    HFB_CHECK(library.bind(get_version, "amd_comgr_get_version"));
    // Python's wheels leave the version out of the file's name.
    std::size_t major = 0;
    std::size_t minor = 0;
    get_version(&major, &minor);
    if (major != kMajorVersion) {
      return fail(Errc::driver, "the one that was found is version ", major, '.', minor, ", which is too ",
                  major < kMajorVersion ? "old" : "new");
    }
#define HFB_BIND(name, ...) HFB_CHECK(library.bind(name, "amd_comgr_" #name));
    HFB_COMGR_FUNCTIONS(HFB_BIND)
#undef HFB_BIND
    return {};
  }
};

}  // namespace hfb::comgr
