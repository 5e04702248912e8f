// What it costs to register an outlined library with AMD's runtime through libhip_fatbin_forward.

#include <unistd.h>

#include "bench/harness.h"
#include "bench/suites.h"

namespace hfb::bench {
namespace {

using test::build_path;
using test::Command;
using test::operator+;  // NOLINT(misc-unused-using-decls)

bool run_library(const std::string& title, const test::Path& library, int runs) {
  const test::TempDir folder;
  const auto outlined = [&](const std::string& name, const Command& flags) {
    const test::Path output = folder / name / library.filename();
    test::must_run(Command{build_path("bin/hip-fatbin"), "outline", "-o", output, library} + flags);
    return output;
  };
  const test::Path compressed = outlined("compressed", {"--compress"});
  const Command keep = {"--keep", "gfx906:xnack-"};

  const auto probe = [](const test::Path& file) {
    return Command{build_path("bench/hfb_start_up_probe"), "libamdhip64.so.5", file, "register"};
  };
  const auto shim = [](const std::string& cache) {
    return test::Environment{{"LD_PRELOAD", build_path("lib/libhip_fatbin_forward.so")},
                             {"HIP_FATBIN_CACHE_DIR", cache}};
  };
  const Command empty_cache = {"sh", "-c", R"(rm -rf "$HIP_FATBIN_CACHE_DIR" && exec "$@")", "sh"};
  const std::vector<Contestant> all = {
      {"Embedded, no shim", probe(library)},
      {"Embedded", probe(library), shim("off")},
      {"Plain", probe(outlined("plain", {})), shim("off")},
      {"Compressed, warm cache", probe(compressed), shim(folder / "warm")},
      {"Compressed, empty cache", empty_cache + probe(compressed), shim(folder / "cold")},
      {"Compressed, no cache", probe(compressed), shim("off")},
      {"One target, plain", probe(outlined("one", keep)), shim("off")},
      {"One target, compressed, warm cache", probe(outlined("least", keep + Command{"--compress"})),
       shim(folder / "warm")}};
  // Pages of a file that has not been written back yet would count as private and dirty.
  for (const Contestant& contestant : all) test::must_run(contestant.command, {contestant.environment});
  sync();
  return report(title, all, measure(all, runs),
                {{"Register", "register_ms", "ms"}, {"Private memory for registering", "register_mib", "MiB"}});
}

}  // namespace

bool shim_rocrand(int runs) {
  return run_library("rocRAND under the shim", "/usr/lib/x86_64-linux-gnu/librocrand.so.1", runs);
}

bool shim_rocsparse(int runs) {
  return run_library("rocSPARSE under the shim", "/usr/lib/x86_64-linux-gnu/librocsparse.so.0", std::min(runs, 3));
}

}  // namespace hfb::bench
