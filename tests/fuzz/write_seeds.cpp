// hfb_write_seeds CODE_OBJECT FOLDER
#include "tests/support/bundles.h"
#include "tests/support/files.h"
#include "tests/support/kpacks.h"

int main(int argc, char** argv) try {
  using namespace hfb::test;
  if (argc != 3) return 2;
  const Path folder = argv[2];
  const std::string image = read_file(argv[1]);
  const std::string bundle =
      make_bundle({{"hip-spirv64----generic", "short"}, {"hipv4-amdgcn-amd-amdhsa--gfx906", image}}, 8);
  for (const int version : {1, 2, 3}) {
    write_file(folder / "containers" / std::to_string(version),
               compress_bundle(bundle, version, Method::zlib) + compress_bundle(bundle, version, Method::zstd));
  }
  for (const bool compressed : {false, true}) {
    write_file(folder / "packs" / (compressed ? "zstd.kpack" : "plain.kpack"),
               make_kpack({{"a#0", "gfx906", "one"}, {"a#0", "gfx90a:xnack+", "two"}, {"b#1", "gfx906", "three"}},
                          compressed));
  }
  write_file(folder / "packs/kpack-reference", make_kpack_reference("a", {"../.kpack/a_@GFXARCH@.kpack"}));
  // The loader's cache, with one row.
  std::string cache = "glibc-ld.so.cache1.1\1";
  cache.resize(72);
  cache[52] = 77;  // where its name starts
  cache[56] = 72;  // where its path starts
  write_file(folder / "linking/cache", cache + "/lib/libc.so.6" + '\0');
  return 0;
} catch (const std::exception&) {
  return 1;
}
