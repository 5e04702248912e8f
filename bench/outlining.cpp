// `hip-fatbin outline` on Debian's rocSPARSE, beside copying the library.

#include <iostream>

#include "bench/harness.h"
#include "bench/suites.h"

namespace hfb::bench {

bool outline_rocsparse(int runs) {
  using test::operator+;
  const test::Path library = "/usr/lib/x86_64-linux-gnu/librocsparse.so.0";
  const test::TempDir folder;
  const test::Command probe = {test::build_path("bench/hfb_memory_probe")};
  const std::vector<Contestant> all = {
      {"hip-fatbin outline", probe + test::Command{test::build_path("bin/hip-fatbin"), "outline", "--keep",
                                                   "gfx906:xnack-", "--compress", "-o", folder / "out/small", library}},
      {"cp", probe + test::Command{"cp", "--reflink=never", "--remove-destination", library, folder / "copy"}}};
  const std::vector<Medians> results = measure(all, runs);
  report("rocSPARSE, outlined with --keep gfx906:xnack- --compress", all, results,
         {{"Write the output", "wall_ms", "ms"}, {"Peak private memory", "private_mib", "MiB"}});

  std::uintmax_t size = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder / "out")) size += file.file_size();
  constexpr std::uintmax_t kMegabyte = 1'000'000;
  const bool is_met = size <= 55 * kMegabyte && results[0].at("wall_ms") < 10'000 && results[0].at("private_mib") < 300;
  std::cout << '\n'
            << file_size(library) / kMegabyte << " MB became " << size / kMegabyte
            << " MB in all. The limits are 55 MB, 10 s and 300 MiB." << (is_met ? "\n" : " MISSED\n");
  return is_met;
}

}  // namespace hfb::bench
