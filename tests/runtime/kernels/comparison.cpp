#include "tests/runtime/kernels/comparison.h"

#include <optional>
#include <span>

#include "runtime/base/text.h"
#include "tests/runtime/kernels/generator.h"
#include "tests/runtime/kernels/runner.h"
#include "tests/support/backends.h"

namespace hfb::test::kernels {
namespace {

using Kernels = std::span<const Kernel>;

Command launch_of(const Kernel& kernel) {
  return {kernel.name,
          concat(kernel.blocks),
          concat(kernel.block.x),
          concat(kernel.block.y),
          concat(kernel.block.z),
          concat(kernel.dynamic_shared_bytes)};
}

std::string source_of(Kernels kernels) {
  std::string source = "#include <hip/hip_runtime.h>\n";
  for (const Kernel& kernel : kernels) source += concat("\n// ", join(launch_of(kernel), " "), '\n', kernel.source);
  return source;
}

std::string what_ended(const Outcome& outcome) {
  constexpr std::size_t kLongest = 1000;
  return concat("status ", outcome.status, ": ", outcome.err.substr(0, kLongest));
}

struct Answer {
  bool finished;
  std::string text;  // the digests, or else what went wrong
};
using Answers = std::vector<Answer>;

// One answer for each kernel. Absent if there are several, and the backend refuses the module as a whole.
std::optional<Answers> run_on(TestBackend backend, const TempDir& folder, Kernels kernels) {
  Environment environment = backend_environment(backend);
  environment["HIP_FATBIN_CACHE_DIR"] = folder / "cache";
  environment["POCL_CACHE_DIR"] = folder / "engine-cache";
  Answers answers;
  while (answers.size() < kernels.size()) {
    Command command = {build_path("tests/runtime/kernels/hfb_kernel_runner"), folder / "module"};
    for (const Kernel& kernel : kernels.subspan(answers.size())) command = command + launch_of(kernel);
    const Outcome outcome = run(command, {environment, folder.path()});  // where an engine leaves its dumps
    if (outcome.status == kModuleRefused && kernels.size() > 1) return std::nullopt;
    for (const std::string_view line : split(outcome.out, '\n')) {
      if (!line.empty()) answers.push_back({true, std::string(line)});
    }
    if (outcome.ok()) continue;
    if (answers.size() == kernels.size()) answers.pop_back();
    answers.push_back({false, what_ended(outcome)});
  }
  return answers;
}

// For each kernel, what is wrong with it, or an empty text. Absent if there are several, and they fail as a whole.
std::optional<std::vector<std::string>> judge_together(Kernels kernels) {
  const Compiler& compiler = kCompilers[compiler_of(kernels.front().seed)];
  const TempDir folder;
  write_file(folder / "kernels.hip", source_of(kernels));
  const Outcome built =
      run({build_path("bin/hip-fatbin"), "cc", "-B", toolchain_folder(), concat("--clang=", compiler.clang),
           concat("-O", compiler.optimization), "-w", "-nogpulib", "--offload-arch=gfx906,spirv",
           "--offload-device-only", folder / "kernels.hip", "-o", folder / "module"});
  if (!built.ok() && kernels.size() > 1) return std::nullopt;
  if (!built.ok()) return std::vector{concat("  cc: ", what_ended(built), '\n')};

  std::vector<Answers> all;
  for (const TestBackend backend : kAllBackends) {
    std::optional<Answers> answers = run_on(backend, folder, kernels);
    if (!answers) return std::nullopt;
    all.push_back(*std::move(answers));
  }
  std::vector<std::string> verdicts;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    bool agree = true;
    std::string table;
    for (std::size_t backend = 0; backend < all.size(); ++backend) {
      const Answer& answer = all[backend][i];
      agree &= answer.finished && answer.text == all.front()[i].text;
      table += concat("  ", backend_name(kAllBackends[backend]), ": ", answer.text, '\n');
    }
    verdicts.push_back(agree ? "" : table);
  }
  return verdicts;
}

std::vector<std::string> judge(Kernels kernels) {
  if (auto verdicts = judge_together(kernels)) return *std::move(verdicts);
  const std::size_t half = kernels.size() / 2;
  const std::vector<std::string> first = judge(kernels.first(half));
  return first + judge(kernels.subspan(half));
}

}  // namespace

std::string to_string(const Compiler& compiler) {
  return concat("clang ", compiler.clang, " -O", compiler.optimization);
}

std::vector<std::string> compare_backends(std::uint64_t first_seed, std::uint64_t count, const Path& keep) {
  std::vector<Kernel> kernels;
  kernels.reserve(count);
  for (std::uint64_t i = 0; i < count; ++i) kernels.push_back(generate(first_seed + i));
  const std::vector<std::string> verdicts = judge(kernels);
  std::vector<std::string> reports;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    if (verdicts[i].empty()) continue;
    const Path source = keep / (kernels[i].name + ".hip");
    create_directories(keep);
    write_file(source, source_of({&kernels[i], 1}));
    reports.push_back(concat("seed ", kernels[i].seed, " fails with ",
                             to_string(kCompilers[compiler_of(kernels[i].seed)]), "; its source is ", source.string(),
                             '\n', verdicts[i]));
  }
  return reports;
}

}  // namespace hfb::test::kernels
