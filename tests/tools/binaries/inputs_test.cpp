// Every kind of file that holds device code, read by `list` and `extract` and by the vendors' own tools.
#include <random>
#include <regex>

#include "runtime/inspect/inventory.h"
#include "runtime/store/fetch.h"
#include "tests/support/kpacks.h"
#include "tests/tools/binaries/fixture.h"

namespace hfb::test {
namespace {

const Strings kOneBundle = {"0 hip gfx1030 code-object", "0 hip gfx906 code-object"};
const Strings kTwoBundles = {"0 hip gfx1030 code-object", "0 hip gfx906 code-object", "1 hip gfx1030 code-object",
                             "1 hip gfx906 code-object"};

// Three images: two of one module, and one of another.
std::string kpack_of(const Strings& images, bool compressed) {
  return make_kpack({{"lib/liba.so#0", "gfx906", images[0]},
                     {"lib/liba.so#0", "gfx1030", images[1]},
                     {"bin/app#0", "gfx90a:xnack+", images[2]}},
                    compressed);
}

// No released compiler writes version 2 yet.
std::string make_offload_binary_v2(const std::string& first, const std::string& second) {
  using namespace std::string_literals;
  const std::string strings = "triple\0arch\0amdgcn-amd-amdhsagfx906gfx1030"s;
  constexpr std::uint64_t kRows = 32 + 2 * 40;
  constexpr std::uint64_t kText = kRows + 96;
  const std::uint64_t images = kText + strings.size();
  const std::string hip_object = fields<std::uint16_t>({1, 4, 0, 0});
  return "\x10\xff\x10\xad" + fields<std::uint32_t>({2}) +
         fields<std::uint64_t>({images + first.size() + second.size(), 32, 2}) + hip_object +
         fields<std::uint64_t>({kRows, 2, images, first.size()}) + hip_object +
         fields<std::uint64_t>({kRows + 48, 2, images + first.size(), second.size()}) +
         fields<std::uint64_t>({kText, kText + 12, 17, kText + 7, kText + 29, 6}) +
         fields<std::uint64_t>({kText, kText + 12, 17, kText + 7, kText + 35, 7}) + strings + first + second;
}

class Inputs : public BinariesTest {
 protected:
  std::string link(const std::string& output, const Command& flags) {
    project.step(Command{"gcc", "-o", output, "-Wl,--unresolved-symbols=ignore-all"} + flags);
    return output;
  }

  Command two_objects(const Command& flags = {"-fPIC"}) {
    return {compile("a.o", flags), compile("b.o", flags + Command{"-DKERNEL=other"})};
  }

  std::string section(const std::string& file, const std::string& name) {
    project.step({llvm_tool(19, "llvm-objcopy"), "--dump-section", name + "=section", file, "unused"});
    return "section";
  }

  std::string without_section_table(const std::string& file) {
    project.step({llvm_tool(19, "llvm-objcopy"), "--strip-sections", file, "bare"});
    return "bare";
  }

  // "TARGET OFFSET SIZE", from the URIs that AMD's and LLVM's listers print.
  static Strings places_in(const std::string& listing) {
    const std::regex uri(R"(amdhsa--(\S+)\s+file:\S+#offset=(\d+)&size=(\d+))");
    Strings places;
    for (std::sregex_iterator match(listing.begin(), listing.end(), uri), end; match != end; ++match) {
      places.push_back(match->format("$1 $2 $3"));
    }
    return places;
  }

  Strings places_of(const std::string& file) {
    Strings places;
    for (const Listed& image : listed(file)) places.push_back(concat(image.target, ' ', image.offset, ' ', image.size));
    return places;
  }
};

TEST_F(Inputs, ObjectsOfEachCompilerGiveTheImagesThatItsBundlerDoes) {
  for (const int clang : {19, 22, 15}) {
    REQUIRE_TOOL(llvm_tool(clang, "clang++"));
    const std::string object = compile("a.o", {}, clang);
    EXPECT_EQ(images_of(object), kOneBundle) << clang;
    EXPECT_THAT(extracted(object, {"--target", "gfx906"}),
                ElementsAre(unbundled(clang, section(object, ".hip_fatbin"), kAmdEntry + "gfx906")));
  }
}

TEST_F(Inputs, LibrariesAgreeWithRocObjLs) {
  REQUIRE_TOOL("roc-obj-ls");
  REQUIRE_TOOL(kRocRand);
  for (const std::string& file : {link("two.so", two_objects() + Command{"-shared"}), kRocRand.string()}) {
    const Strings expected = places_in(project.step({"roc-obj-ls", file}));
    EXPECT_EQ(expected.size(), file == "two.so" ? 4U : 7U);
    EXPECT_EQ(places_of(file), expected);
  }
}

TEST_F(Inputs, ExtractionAgreesWithLlvmObjdump) {
  REQUIRE_TOOL(llvm_tool(22, "llvm-objdump"));
  link("two.so", two_objects() + Command{"-shared"});
  project.step({llvm_tool(22, "llvm-objdump"), "--offloading", "two.so"});
  const Strings ours = extracted("two.so");
  const std::vector<Listed> images = listed("two.so");
  ASSERT_EQ(images.size(), 4U);
  for (std::size_t index = 0; index < images.size(); ++index) {
    EXPECT_EQ(ours[index], read(concat("two.so.", images[index].bundle, '.', kAmdEntry, images[index].target)));
  }
}

TEST_F(Inputs, CompressedBundlesOfEachCompilerSitBesidePlainOnes) {
  REQUIRE_TOOL(llvm_tool(22, "clang++"));
  for (const int clang : {19, 22}) {
    compile("packed.o", {"-fPIC", "--offload-compress", "-DKERNEL=other"}, clang);
    link("mixed.so", {"-shared", "packed.o", compile("plain.o", {"-fPIC"})});
    EXPECT_EQ(images_of("mixed.so"), kTwoBundles);
    for (const Listed& image : listed("mixed.so")) EXPECT_EQ(image.compressed, image.bundle == 0);
    EXPECT_EQ(extracted("mixed.so", {"-t", "gfx1030"}).at(0),
              unbundled(clang, section("packed.o", ".hip_fatbin"), kAmdEntry + "gfx1030"));
  }
}

TEST_F(Inputs, CompressedBundlesOfEachCompilerAreCheckedAgainstTheirHash) {
  REQUIRE_TOOL(llvm_tool(22, "clang++"));
  for (const auto& [clang, hash_field] : {std::pair(19, 16U), std::pair(22, 24U)}) {
    std::string object = read(compile("packed.o", {"--offload-compress"}, clang));
    EXPECT_THAT(tool({"check", "-t", "gfx906,gfx1030", "packed.o"}), Exits(0, "has code for gfx1030"));
    object[object.find("CCOB") + hash_field] ^= 1;
    EXPECT_THAT(tool({"check", "-t", "gfx906", write("damaged.o", object)}), Exits(2, "does not match its hash"));
  }
}

TEST_F(Inputs, BundlesAreWalkedBySizeAndNotByMagic) {
  // Noise is stored as it is, so the magics inside it show in the compressed bytes too.
  std::mt19937 random(1);
  std::string decoy(20000, '\0');
  for (char& byte : decoy) byte = static_cast<char>(random());
  decoy.insert(9000, make_bundle({{kAmdEntry + "gfx803", "decoy"}}, 1) + "CCOB");
  const std::string bundle = make_bundle({{kAmdEntry + "gfx906", decoy}}, 1);
  std::string all = bundle;
  for (const int version : {1, 2, 3}) {
    for (const Method method : {Method::zlib, Method::zstd}) all += compress_bundle(bundle, version, method) + '\0';
  }
  EXPECT_EQ(extracted(write("all", all)), Strings(7, decoy));
}

TEST_F(Inputs, RenamedMovedAndStrippedCodeIsFoundWithEachLinker) {
  write("move.ld", "SECTIONS { .elsewhere ALIGN(4096) : { *(.hip_fatbin) } } INSERT AFTER .bss;");
  write("main.c", "int main(void) { return 0; }");
  const Command objects = two_objects();
  const Command lld = {"-fuse-ld=lld", "-B", llvm_tool(19, "")};
  for (const Command& flags : {Command{"-shared"}, Command{"-pie", "main.c"}, Command{"-no-pie", "main.c"},
                               lld + Command{"-shared"}, lld + Command{"-shared", "-Wl,--pack-dyn-relocs=relr"}}) {
    link("moved", objects + flags + Command{"-s", "-Wl,-T,move.ld"});
    ASSERT_THAT(read("moved"), Not(HasSubstr(".hip_fatbin")));
    EXPECT_EQ(images_of("moved"), kTwoBundles) << join(flags, " ");
    EXPECT_EQ(places_of(without_section_table("moved")), places_of("moved"));
  }
  REQUIRE_TOOL("mold");
  EXPECT_EQ(images_of(without_section_table(link("molded", objects + Command{"-shared", "-fuse-ld=mold"}))),
            kTwoBundles);
}

TEST_F(Inputs, HandEmbeddedBundleIsFoundThroughItsWrapper) {
  write("square.bundle", make_bundle({{kAmdEntry + "gfx906", code_object("gfx906")}}));
  const Command sources = {"-fPIC", "-I", source_path("include"), program_source("guarded.c"),
                           program_source("square_bundle.s")};
  EXPECT_THAT(images_of(link("hand.so", sources + Command{"-shared"})), ElementsAre("0 hip gfx906 code-object"));
  EXPECT_THAT(images_of(link("hand.o", sources + Command{"-r"})), ElementsAre("0 hip gfx906 code-object"));
}

TEST_F(Inputs, RdcObjectsOfBothDriversHoldBitcodeUntilTheyAreLinked) {
  for (const int clang : {19, 22, 15}) {
    REQUIRE_TOOL(llvm_tool(clang, "clang++"));
    for (const std::string driver : {"--no-offload-new-driver", "--offload-new-driver"}) {
      compile("rdc.o", {"-fgpu-rdc", "-fPIC", driver}, clang);
      EXPECT_THAT(images_of("rdc.o"), ElementsAre("0 hip gfx1030 bitcode", "0 hip gfx906 bitcode")) << clang << driver;
      if (clang != 19) continue;
      project.step({llvm_tool(19, "clang++"), driver, "-fgpu-rdc", "--hip-link", "-no-hip-rt", "-nogpulib", "-shared",
                    "--offload-arch=gfx906", "--offload-arch=gfx1030", "rdc.o", "-o", "rdc.so"});
      EXPECT_EQ(images_of("rdc.so"), kOneBundle) << driver;
    }
  }
  compile("rdc.o", {"-fgpu-rdc"});
  EXPECT_THAT(tool({"check", "-t", "gfx906", "rdc.o"}),
              Prints("rdc.o has code for gfx906: gfx906 (for the device linker)\n"));
  EXPECT_THAT(extracted("rdc.o", {"-t", "gfx906"}),
              ElementsAre(unbundled(19, "rdc.o", "hip-amdgcn-amd-amdhsa--gfx906")));
}

TEST_F(Inputs, ArchiveMembersAreListedUnderTheirNames) {
  project.step({"ar", "rcs", "lib.a", write("odd.txt", "odd"), compile("a_name_too_long_for_the_header.o"),
                compile("rdc.o", {"-fgpu-rdc", "--offload-arch=gfx90a"})});
  EXPECT_THAT(images_of("lib.a"), ElementsAre(kOneBundle[0], kOneBundle[1], "1 hip gfx90a bitcode"));
  EXPECT_THAT(must({"list", "--images", "lib.a"}), HasSubstr("in a_name_too_long_for_the_header.o\n"));
  EXPECT_EQ(extracted("lib.a", {"-t", "gfx906"}), extracted("a_name_too_long_for_the_header.o", {"-t", "gfx906"}));

  const std::string whole = read("lib.a");
  EXPECT_EQ(tool({"list", write("cut.a", whole.substr(0, whole.size() - 100))}).status, 2);
  project.step({"ar", "rcsT", "thin.a", "rdc.o"});
  EXPECT_THAT(tool({"list", "thin.a"}), Exits(2, "a thin archive only names its members"));
}

TEST_F(Inputs, WindowsObjectsAndLibrariesHoldTheSameImages) {
  compile("msvc.obj", {"--target=x86_64-pc-windows-msvc"});
  EXPECT_EQ(images_of("msvc.obj"), kOneBundle);
  EXPECT_THAT(images_of(compile("rdc.obj", {"--target=x86_64-pc-windows-msvc", "-fgpu-rdc"})),
              ElementsAre("0 hip gfx1030 bitcode", "0 hip gfx906 bitcode"));
  project.step({llvm_tool(19, "llvm-lib"), "/out:msvc.lib", "msvc.obj"});
  EXPECT_EQ(extracted("msvc.lib"), extracted("msvc.obj"));
  for (const std::string merge : {"/merge:.unused=.rdata", "/merge:.hip_fatbin=.rdata"}) {
    project.step(
        {llvm_tool(19, "lld-link"), "/dll", "/noentry", "/nodefaultlib", "/force:unresolved", merge, "msvc.obj"});
    EXPECT_EQ(extracted("msvc.dll"), extracted("msvc.obj")) << merge;
    EXPECT_TRUE(listed("msvc.dll").at(0).page_aligned);
  }

  REQUIRE_TOOL("x86_64-w64-mingw32-ld");
  compile("mingw.obj", {"--target=x86_64-w64-mingw32"});
  project.step({"x86_64-w64-mingw32-objcopy", "-O", "pe-bigobj-x86-64", "mingw.obj", "big.obj"});
  EXPECT_EQ(extracted("big.obj"), extracted("mingw.obj"));
  for (const std::string symbols : {"--strip-all", "--enable-long-section-names"}) {
    project.step({"x86_64-w64-mingw32-ld", "--noinhibit-exec", symbols, "mingw.obj", "-o", "mingw.exe"});
    EXPECT_EQ(extracted("mingw.exe"), extracted("mingw.obj")) << symbols;
  }
}

TEST_F(Inputs, BareImagesAreListedWhole) {
  const std::string code = code_object("gfx90a:xnack+");
  EXPECT_THAT(images_of(write("bare.co", code)), ElementsAre("0 unknown gfx90a:xnack+ code-object"));
  EXPECT_THAT(extracted("bare.co"), ElementsAre(code));
  REQUIRE_SPIRV_TRANSLATOR();
  EXPECT_THAT(images_of(spirv_module()), ElementsAre("0 unknown spirv spirv"));
  EXPECT_THAT(extracted("fill.spv"), ElementsAre(read("fill.spv")));
}

TEST_F(Inputs, OffloadBinariesOfBothVersionsGiveBackTheirImages) {
  const Strings code = {code_object("gfx906"), code_object("gfx1030")};
  project.step({llvm_tool(19, "clang-offload-packager"), "-o", "v1",
                "--image=kind=hip,triple=amdgcn-amd-amdhsa,arch=gfx906,file=" + write("a.o", code[0]),
                "--image=kind=hip,triple=amdgcn-amd-amdhsa,arch=gfx1030,file=" + write("b.o", code[1])});
  for (const std::string& file : {std::string("v1"), write("v2", make_offload_binary_v2(code[0], code[1]))}) {
    EXPECT_EQ(images_of(file), kOneBundle);
    EXPECT_EQ(extracted(file), code);
  }
}

TEST_F(Inputs, OpenMpImagesAreFoundInObjectsAndStrippedPrograms) {
  // These programs are never run, so empty libraries will do for the runtime.
  for (const std::string library : {"libomp.a", "libomptarget.a", "libomptarget.devicertl.a"})
    write(library, "!<arch>\n");
  for (const int clang : {19, 22, 15}) {
    REQUIRE_TOOL(llvm_tool(clang, "clang"));
    const Command openmp = {llvm_tool(clang, "clang"), "-fopenmp", "-fopenmp-targets=x86_64-pc-linux-gnu", "-fPIC"};
    project.step(openmp + Command{"-c", binaries_source("offload.c")});
    project.step(openmp + Command{"-shared", "-L.", "offload.o", "-o", "offload.so"});
    for (const std::string& file :
         {std::string("offload.o"), std::string("offload.so"), without_section_table("offload.so")}) {
      EXPECT_THAT(images_of(file), ElementsAre("0 openmp x86_64-pc-linux-gnu elf")) << clang << file;
    }
    EXPECT_EQ(extracted("bare"), extracted(section("offload.so", ".llvm.offloading")));
  }
}

TEST_F(Inputs, OpenMpSpirvComesOutOfEachWrapper) {
  REQUIRE_TOOL(llvm_tool(22, "clang"));
  REQUIRE_TOOL("spirv-link");
  for (const std::string library : {"libomp.a", "libomptarget.a"}) write(library, "!<arch>\n");
  write("variable.c", "int base = 40;\n#pragma omp declare target(base)\n");
  project.step({llvm_tool(22, "clang"), "-fopenmp", "-fopenmp-targets=spirv64-intel", "-nogpulib", "-fPIC", "-shared",
                "-L.", "variable.c", "-o", "elf.so"});
  const Listed found = listed("elf.so").at(0);
  const std::string module = read("elf.so").substr(found.offset, found.size);
  project.step({"spirv-dis", write("module.spv", module)});

  // LLVM 23 puts an offload binary where 22 has an ELF file.
  const std::string packager = llvm_tool(19, "clang-offload-packager");
  project.step({packager, "-o", "inner.o", "--image=kind=openmp,triple=spirv64-intel,file=module.spv"});
  project.step({packager, "-o", "nested", "--image=kind=openmp,triple=spirv64-intel,file=inner.o"});
  must({"wrap", "--kind", "openmp", "-o", "nested.o", "spirv=inner.o"});
  project.step({"gcc", "-shared", "nested.o", "-o", "nested.so"});

  Strings files = {"nested"};
  for (const std::string library : {"elf.so", "nested.so"}) {
    must({"outline", "-o", "plain/" + library, library});
    must({"outline", "--compress", "-o", "small/" + library, library});
    files.insert(files.end(), {library, "plain/" + library, "small/" + library});
  }
  files.push_back(without_section_table("elf.so"));
  for (const std::string& file : files) {
    EXPECT_THAT(images_of(file), ElementsAre("0 openmp spirv spirv")) << file;
    EXPECT_THAT(extracted(file), ElementsAre(module)) << file;
  }

  // The vendor's runtime still gets the wrapper, which holds the options to build with.
  const std::string wrapper = extracted("plain/elf.so.spirv.hfbpack").at(0);
  EXPECT_THAT(wrapper, HasSubstr("INTELONEOMPOFFLOAD"));
  EXPECT_THAT(extracted(write("wrapper", wrapper)), ElementsAre(module));
}

TEST_F(Inputs, KpackArchivesGiveEachModulesImages) {
  const Strings code = {code_object("gfx906"), code_object("gfx1030"), code_object("gfx90a:xnack+")};
  for (const bool compressed : {false, true}) {
    write("a.kpack", kpack_of(code, compressed));
    EXPECT_THAT(images_of("a.kpack"), ElementsAre(kOneBundle[0], kOneBundle[1], "1 hip gfx90a:xnack+ code-object"));
    EXPECT_EQ(extracted("a.kpack"), code);
    EXPECT_THAT(tool({"check", "-t", "gfx906", "a.kpack"}),
                Exits(1, "no code for gfx906 in 1 of 2 fat binaries (bin/app#0)"));
  }
}

// Whatever is accepted must lie within the file, and be safe to read.
TEST_F(Inputs, DamagedFilesNeverLeadOutsideTheirBytes) {
  const Strings code(3, "image");
  compile("msvc.obj", {"--target=x86_64-pc-windows-msvc", "--offload-compress"});
  project.step({llvm_tool(19, "lld-link"), "/dll", "/noentry", "/nodefaultlib", "/force:unresolved", "msvc.obj"});
  project.step({"ar", "rcs", "lib.a", compile("a.o", {"-fPIC", "--offload-compress"})});
  std::mt19937 random(1);
  std::size_t images = 0;
  for (const std::string& original :
       {read("a.o"), read("lib.a"), read(link("a.so", {"-shared", "-s", "a.o"})), read("msvc.obj"), read("msvc.dll"),
        kpack_of(code, false), kpack_of(code, true), make_offload_binary_v2("one", "two")}) {
    for (int round = 0; round < 3000; ++round) {
      std::string damaged = original.substr(0, round % 10 == 0 ? 1 + random() % original.size() : original.size());
      for (int change = 0; change < 4; ++change) damaged[random() % damaged.size()] = static_cast<char>(random());
      const Result<Inventory> inventory = take_inventory(as_bytes(damaged));
      if (!inventory) continue;
      ImageFetcher fetcher;
      for (const FatBinary& binary : inventory->fat_binaries) {
        for (const Image& image : binary.images) {
          ASSERT_TRUE(fits(inventory->offset_of(image.stored), image.stored.size(), damaged.size()));
          const Result<ImageBytes> code = fetcher.fetch(image);
          ASSERT_TRUE(!code || code->bytes.size() == image.size);
          ++images;
        }
      }
    }
  }
  EXPECT_GT(images, 10000U);
}

}  // namespace
}  // namespace hfb::test
