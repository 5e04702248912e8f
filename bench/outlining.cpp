// `hip-fatbin outline` on Debian's rocSPARSE and `prune` on its ggml, each beside copying the library.

#include <iostream>

#include "bench/harness.h"
#include "bench/suites.h"
#include "tests/support/stacks.h"

namespace hfb::bench {
namespace {

using test::operator+;  // NOLINT(misc-unused-using-decls)

constexpr std::uintmax_t kMegabyte = 1'000'000;

// The command is followed by `-o`, a file in `folder`'s "out", and the library.
std::vector<Medians> measure_beside_cp(const std::string& title, const test::Command& command,
                                       const test::Path& library, const test::TempDir& folder, int runs) {
  const test::Command probe = {test::build_path("bench/hfb_memory_probe")};
  const test::Command tool = {test::build_path("bin/hip-fatbin")};
  const std::vector<Contestant> all = {
      {"hip-fatbin " + command.front(), probe + tool + command + test::Command{"-o", folder / "out/small", library}},
      {"cp", probe + test::Command{"cp", "--reflink=never", "--remove-destination", library, folder / "copy"}}};
  std::vector<Medians> results = measure(all, runs);
  report(title, all, results, {{"Write the output", "wall_ms", "ms"}, {"Peak private memory", "private_mib", "MiB"}});
  return results;
}

}  // namespace

bool prune_ggml(int runs) {
  const test::Path library = test::ggml_backend("libggml-hip.so");
  const test::TempDir folder;
  const std::vector<Medians> results =
      measure_beside_cp("ggml, pruned with --keep gfx906 --strip-debug --compress",
                        {"prune", "--keep", "gfx906", "--strip-debug", "--compress"}, library, folder, runs);
  const std::uintmax_t size = file_size(folder / "out/small");
  const double ratio = results[0].at("wall_ms") / results[1].at("wall_ms");
  const bool is_met = size <= 25 * kMegabyte && ratio < 3 && results[0].at("private_mib") < 300;
  std::cout << '\n'
            << file_size(library) / kMegabyte << " MB became " << size / kMegabyte << " MB, in " << rounded(ratio)
            << "x the time of cp. The limits are 25 MB, 3x and 300 MiB." << (is_met ? "\n" : " MISSED\n");
  return is_met;
}

bool outline_rocsparse(int runs) {
  const test::Path library = "/usr/lib/x86_64-linux-gnu/librocsparse.so.0";
  const test::TempDir folder;
  const std::vector<Medians> results =
      measure_beside_cp("rocSPARSE, outlined with --keep gfx906:xnack- --compress",
                        {"outline", "--keep", "gfx906:xnack-", "--compress"}, library, folder, runs);

  std::uintmax_t size = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder / "out")) size += file.file_size();
  const bool is_met = size <= 55 * kMegabyte && results[0].at("wall_ms") < 10'000 && results[0].at("private_mib") < 300;
  std::cout << '\n'
            << file_size(library) / kMegabyte << " MB became " << size / kMegabyte
            << " MB in all. The limits are 55 MB, 10 s and 300 MiB." << (is_met ? "\n" : " MISSED\n");
  return is_met;
}

}  // namespace hfb::bench
