#include "bench/workload.h"

#include "runtime/base/text.h"
#include "tests/support/process.h"
#include "tests/support/tools.h"

namespace hfb::bench {
namespace {

using namespace test;

// As long as a typical mangled name, and all of one length.
std::string kernel_name(int index) { return concat("_ZN9benchmark7kernels17scaled_sum_", 100000 + index, "EifPKfPf"); }

void build_bundle(const Path& folder) {
  std::string source;
  std::string names;
  for (int index = 0; index < kKernelsPerFatBinary; ++index) {
    source += concat("extern \"C\" __attribute__((global)) void ", kernel_name(index),
                     "(int n, float a, const float* x, float* y) {\n"
                     "  int i = __builtin_amdgcn_workgroup_id_x() * 256 + __builtin_amdgcn_workitem_id_x();\n"
                     "  if (i < n) y[i] += a * x[i] + ",
                     index, ";\n}\n");
    names += kernel_name(index) + '\0';
  }
  write_file(folder / "kernels.hip", source);
  write_file(folder / "names.bin", names);
  must_run({llvm_tool(19, "clang++"), "-x", "hip", "--cuda-device-only", "-nogpuinc", "-nogpulib", "-O2",
            "--offload-arch=gfx906", "kernels.hip", "-o", "bundle.bin"},
           {.directory = folder});
}

}  // namespace

Path workload_library(int fat_binaries) {
  const Path folder = build_path("bench/workload");
  Path library = folder / concat("lib", fat_binaries, ".so");
  if (exists(library)) return library;
  create_directories(folder);
  build_bundle(folder);
  must_run({"cc", "-O2", "-shared", "-fPIC", concat("-DFAT_BINARIES=", fat_binaries),
            concat("-DKERNELS=", kKernelsPerFatBinary), concat("-DNAME_SIZE=", kernel_name(0).size() + 1), "-I",
            source_path("include"), source_path("bench/workload_library.c"), "-o", library},
           {.directory = folder});
  return library;
}

}  // namespace hfb::bench
