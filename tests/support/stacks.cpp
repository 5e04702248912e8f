#include "tests/support/stacks.h"

#include "runtime/base/text.h"
#include "tests/support/backends.h"

namespace hfb::test {
namespace {

struct StackFacts {
  const char* name;
  const char* folder;  // in .toolchain/
  int hip_release;
};

StackFacts facts_of(Stack stack, Hip hip = Hip::ours) {
  switch (stack) {
    case Stack::rocr_5_2: return {"rocr_5_2", "", 5};
    case Stack::rocr_6_3: return {"rocr_6_3", hip == Hip::amd ? "hip-6.3" : "rocr-6.3", 6};
    case Stack::rocr_6_4: return {"rocr_6_4", "rocm-6", 6};
    case Stack::rocr_7_2: return {"rocr_7_2", "rocm-7", 7};
    case Stack::llama: return {"llama", "llama", 6};
    case Stack::intel: break;
  }
  return {"intel", "intel", 0};
}

bool is_debian_root(Stack stack) { return stack != Stack::rocr_5_2 && stack != Stack::rocr_6_3; }
bool needs_kfd(Stack stack) { return stack != Stack::rocr_5_2 && stack != Stack::intel; }

Path fetched_folder(Stack stack, Hip hip) { return source_path(".toolchain") / facts_of(stack, hip).folder; }
Path kfd_stand_in() { return build_path("rigs/libsim_kfd.so"); }

std::string path_list(const std::vector<Path>& paths) {
  std::string list;
  for (const Path& path : paths) list += concat(list.empty() ? "" : ":", path.string());
  return list;
}

Environment stack_environment(Stack stack) {
  if (stack == Stack::intel) {
    return {{"HIP_FATBIN_BACKEND", "level-zero"}, {"HIP_FATBIN_CACHE_DIR", build_path("test-cache/hip-fatbin")}};
  }
  Environment environment = backend_environment(TestBackend::hsa);
  environment["AMD_COMGR_CACHE_DIR"] = build_path("test-cache/comgr");
  // The folder's name gets into the keys of that cache, so with a new one for each run nothing would ever be found.
  const Path temporary = build_path("test-cache/tmp");
  create_directories(temporary);
  environment["TMPDIR"] = temporary;
  return environment;
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, Stack stack) { return stream << facts_of(stack).name; }

std::optional<std::string> why_unavailable(Stack stack, Hip hip) {
  if (stack == Stack::rocr_5_2) {
    if (hip == Hip::amd && !has_system_library("libamdhip64.so.5.2")) return "AMD's HIP 5.2 is not installed";
    return why_unavailable(TestBackend::hsa);
  }
  if (!exists(fetched_folder(stack, hip) / ".installed")) {
    return concat(fetched_folder(stack, hip).string(), " has not been fetched; ./dev test --full does that");
  }
  if (needs_kfd(stack) && !exists(kfd_stand_in())) return kfd_stand_in().string() + " has not been built";
  return std::nullopt;
}

Path stack_prefix(Stack stack, Hip hip) {
  if (stack == Stack::rocr_5_2) return "/usr";
  return is_debian_root(stack) ? fetched_folder(stack, hip) / "usr" : fetched_folder(stack, hip);
}

Path stack_libraries(Stack stack, Hip hip) {
  return stack_prefix(stack, hip) / (stack == Stack::rocr_6_3 ? "lib" : "lib/x86_64-linux-gnu");
}

Path amd_hip_library(Stack stack) {
  return stack_libraries(stack, Hip::amd) / concat("libamdhip64.so.", facts_of(stack).hip_release);
}

Path stack_device_libraries() { return stack_prefix(Stack::rocr_7_2) / "lib/llvm-22/lib/clang/22/amdgcn/bitcode"; }

Path ggml_backend(const Path& name) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(stack_libraries(Stack::llama) / "ggml")) {
    if (entry.path().filename() == name) return entry.path();
  }
  throw std::runtime_error("llama.cpp's stack has no " + name.string());
}

Command compiler_for_hip_7(const Path& folder) {
  // The root's other headers are not for this machine's compiler.
  std::filesystem::create_directory_symlink(stack_prefix(Stack::rocr_7_2) / "include/hip", folder / "hip");
  const Command headers = {"-nogpuinc", "-include", "__clang_hip_runtime_wrapper.h", "-isystem", folder};
  return Command{llvm_tool(22, "clang++"), "-O1", "-w", "--rocm-device-lib-path=" + stack_device_libraries().string()} +
         headers;
}

Command on_stack(Stack stack, const Command& command, const StackOptions& options) {
  std::vector<Path> libraries = options.libraries;
  if (options.hip == Hip::ours) libraries.push_back(build_path("lib/hip_fatbin/compat"));
  libraries.push_back(stack == Stack::rocr_5_2 ? build_path("rigs/amd-gpu") : stack_libraries(stack, options.hip));
  std::vector<Path> preload = options.preload;
  if (needs_kfd(stack)) preload.push_back(kfd_stand_in());

  Environment environment = stack_environment(stack);
  for (const auto& [name, value] : options.environment) environment[name] = value;
  Command loader;
  if (is_debian_root(stack)) {
    // The variables would reach the system's programs too, whose C library cannot load these libraries.
    environment.erase("LD_LIBRARY_PATH");
    loader = {stack_libraries(stack) / "ld-linux-x86-64.so.2", "--library-path", path_list(libraries)};
    if (!preload.empty()) loader = loader + Command{"--preload", path_list(preload)};
  } else {
    environment["LD_LIBRARY_PATH"] = path_list(libraries);
    if (!preload.empty()) environment["LD_PRELOAD"] = path_list(preload);
  }
  Command settings = {"env"};
  for (const auto& [name, value] : environment) settings.push_back(concat(name, '=', value));
  return settings + loader + command;
}

}  // namespace hfb::test
