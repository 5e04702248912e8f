// Eight processes that use one image of 200 MB: embedded, in a pack, and compressed.

#include <algorithm>
#include <iostream>
#include <random>

#include "bench/harness.h"
#include "bench/suites.h"
#include "runtime/base/bytes.h"
#include "tests/support/backends.h"

namespace hfb::bench {
namespace {

using namespace test;

constexpr std::size_t kImageSize = 200'000'000;
constexpr int kLastWord = 271828;

// Loading it eight times takes seconds, and the figures are steady.
constexpr int kMostRuns = 5;

// The mapping also holds the rest of a program's read-only data.
constexpr double kMostCopies = 1.05;

// Runs of words from a small vocabulary, which zstd shrinks about as much as it does real device code.
std::string filler() {
  std::mt19937_64 random(1);
  std::string vocabulary;
  while (vocabulary.size() < 1 << 16) vocabulary += as_text(bytes_of(random()));
  std::string data;
  while (data.size() < kImageSize) data.append(vocabulary, random() % vocabulary.size(), 24);
  data.resize(kImageSize);
  return data.replace(kImageSize - sizeof kLastWord, sizeof kLastWord, as_text(bytes_of(kLastWord)));
}

void build_programs(const Path& folder) {
  const auto step = [&](const Command& command) { must_run(command, {.directory = folder}); };
  const std::string tool = build_path("bin/hip-fatbin");
  write_file(folder / "filler", filler());
  write_file(folder / "filler.s",
             ".section .rodata\n.balign 16\n.globl filler\n.hidden filler\nfiller: .incbin \"filler\"\n");
  write_file(folder / "kernel.cl",
             concat("extern constant int filler[];\nkernel void last_word(global int* out) { *out = filler[",
                    kImageSize / sizeof(int) - 1, "]; }\n"));
  step({llvm_tool(19, "clang"), "--target=amdgcn-amd-amdhsa", "-mcpu=gfx906", "-mcode-object-version=5", "-nogpulib",
        "-O2", "kernel.cl", "filler.s", "-o", "image.co"});
  for (const std::string name : {"embedded", "compressed"}) {
    step(Command{tool, "bundle", "-o", "fat", "image.co"} + (name == "compressed" ? Command{"--compress"} : Command()));
    step({"cc", "-O2", concat("-DLAST_WORD=", kLastWord), "-I", source_path(""), "-I", source_path("include"),
          source_path("bench/sharing_probe.c"), "-o", name, "-L", build_path("lib"), "-lhip_fatbin", "-Xlinker",
          "-rpath=" + build_path("lib").string()});
  }
  step({tool, "outline", "-o", "packed", "embedded"});
}

}  // namespace

bool sharing(int runs) {
  const TempDir folder;
  build_programs(folder.path());
  const auto with_cache = [](const std::string& cache) {
    Environment environment = backend_environment(TestBackend::hsa);
    environment["HIP_FATBIN_CACHE_DIR"] = cache;
    return environment;
  };
  const std::string compressed = folder / "compressed";
  const std::vector<Contestant> all = {{"Embedded", {folder / "embedded"}, with_cache("off")},
                                       {"In a pack", {folder / "packed"}, with_cache("off")},
                                       {"Compressed, cold cache",
                                        {"sh", "-c", R"(rm -rf "$HIP_FATBIN_CACHE_DIR" && exec "$0")", compressed},
                                        with_cache(folder / "cold")},
                                       {"Compressed, warm cache", {compressed}, with_cache(folder / "warm")},
                                       {"Compressed, cache off", {compressed}, with_cache("off")}};
  const std::vector<Medians> results = measure(all, std::min(runs, kMostRuns));

  std::cout << "\nEight processes and one image of 200 MB, which compresses to "
            << file_size(Path(compressed)) / 1'000'000
            << " MB\n\n| The image is | Copies held | Target | Slowest first launch | Against embedded "
               "|\n|---|---|---|---|---|\n";
  bool all_met = true;
  for (std::size_t index = 0; index < all.size(); ++index) {
    const double copies = results[index].at("copies");
    const double time = results[index].at("launch_ms");
    const bool has_target = index + 1 < all.size();
    const bool is_met = !has_target || copies <= kMostCopies;
    all_met &= is_met;
    std::cout << "| " << all[index].name << " | " << rounded(copies) << " | " << (has_target ? "1" : "")
              << (is_met ? "" : " MISSED") << " | " << rounded(time) << " ms | "
              << rounded(time / results[0].at("launch_ms")) << "x |\n";
  }
  return all_met;
}

}  // namespace hfb::bench
