// `hip-fatbin list` beside AMD's lister, on Debian's rocSPARSE.

#include <iostream>

#include "bench/harness.h"
#include "bench/suites.h"

namespace hfb::bench {

bool list_rocsparse(int runs) {
  const std::string library = "/usr/lib/x86_64-linux-gnu/librocsparse.so.0";
  const std::string expected = "111 bundles, 777 images";
  const std::string tool = test::build_path("bin/hip-fatbin");
  // roc-obj-ls has no summary, so the form that also prints a line for each image is shown too.
  const std::vector<Contestant> all = {{"hip-fatbin list", {tool, "list", library}},
                                       {"roc-obj-ls", {"roc-obj-ls", library}},
                                       {"hip-fatbin list --images", {tool, "list", "--images", library}}};

  const std::string listing = test::must_run(all[0].command);
  const std::string headline = listing.substr(0, listing.find('\n'));
  const bool is_right = headline.find(expected) != std::string::npos;
  if (!is_right) std::cout << "\nMISSED: rocSPARSE 5.3 has " << expected << '\n';
  return report(headline, all, measure(all, runs), {{"List the library", "wall_ms", "ms", 20}}) && is_right;
}

}  // namespace hfb::bench
