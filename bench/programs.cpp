// Unmodified programs from their exec to their first result, on our runtime and on AMD's, and a process at rest.
//
// The simulator executes no kernel here and never naps, or a runtime's time would include its spinning for those.

#include <iostream>

#include "bench/harness.h"
#include "bench/suites.h"
#include "bench/workload.h"
#include "tests/runtime/libraries/on_gpu.h"
#include "tests/runtime/libraries/packages.h"
#include "tests/runtime/libraries/tiny_model.h"

namespace hfb::bench {
namespace {

using namespace test;

struct Program {
  std::string title;
  Stack stack;
  std::string amds_name;
  Command command;
  StackOptions options;
  double least_time_ratio, least_memory_ratio;
};

// It runs in `folder`.
bool compare_program(Program program, const TempDir& folder, int runs) {
  program.options.environment.insert({{"SIM_EXECUTE", "0"}, {"SIM_NAPS", "0"}, {"USAGE_FILE", "usage"}});
  program.options.preload = {build_path("bench/libhfb_usage_probe.so")};
  const Command quietly = {"sh", "-c", R"(cd "$0" && rm -f usage && "$@" >&2 && cat usage)", folder.path()};
  std::vector<Contestant> all;
  for (const Hip hip : {Hip::ours, Hip::amd}) {
    program.options.hip = hip;
    all.push_back({hip == Hip::ours ? "hip-fatbin" : program.amds_name,
                   quietly + on_stack(program.stack, program.command, program.options)});
  }
  return report(program.title, all, measure(all, runs),
                {{"CPU time on the host", "host_ms", "ms", program.least_time_ratio},
                 {"Peak resident memory", "peak_mib", "MiB", program.least_memory_ratio}});
}

}  // namespace

bool llama_first_token(int runs) {
  const TempDir folder;
  write_file(folder / "tiny.gguf", tiny_llama_model());
  for (const char* name : {"libggml-hip.so", "libggml-cpu-x64.so"}) create_symlink(ggml_backend(name), folder / name);
  const Path libraries = stack_libraries(Stack::llama);
  const Command command = Command{stack_prefix(Stack::llama) / "bin/llama-completion", "-m", "tiny.gguf", "-p", "hi"} +
                          Command{"-n", "1", "--temp", "0", "-t", "1", "-no-cnv", "-dev", "ROCm0", "-ngl", "99"};
  const StackOptions options = {.environment = {{"ROCBLAS_TENSILE_LIBPATH", tensile_folder(libraries)}},
                                .libraries = {libraries / "llama"}};
  return compare_program({"llama.cpp's first token", Stack::llama, "AMD 6.4", command, options, 7, 5}, folder, runs);
}

bool rocblas_first_sgemm(int runs) {
  const TempDir folder;
  const Path libraries = package_libraries("librocblas5");
  const Path program = build_for_stack(
      Stack::rocr_7_2, "bench/first_sgemm.hip",
      {"-isystem", package_root("librocblas-dev") / "usr/include", libraries / "librocblas.so.5"}, folder);
  const StackOptions options = {.environment = {{"ROCBLAS_TENSILE_LIBPATH", tensile_folder(libraries)}},
                                .libraries = {libraries, package_libraries("libroctx64-4")}};
  return compare_program({"rocBLAS's first sgemm", Stack::rocr_7_2, "AMD 7.2", {program}, options, 3, 3}, folder, runs);
}

bool idle(int runs) {
  const auto probe = [](Hip hip) {
    return on_stack(Stack::rocr_7_2, {build_path("bench/hfb_idle_probe"), workload_library(1)}, {.hip = hip});
  };
  const std::vector<Medians> results =
      measure({{"hip-fatbin", probe(Hip::ours)}, {"AMD 7.2", probe(Hip::amd)}}, std::min(runs, 3));
  const double ours = results[0].at("idle_percent");
  std::cout << "\nAt rest after a launch, hip-fatbin uses " << rounded(ours) << "% of a core and AMD 7.2 "
            << rounded(results[1].at("idle_percent")) << "%. The limit is 1%." << (ours < 1 ? "\n" : " MISSED\n");
  return ours < 1;
}

}  // namespace hfb::bench
