// More than 2 GiB of device code, and a real library that is large to install.
#include <fstream>

#include "runtime/base/os/mapped_file.h"
#include "runtime/format/host/elf_file.h"
#include "runtime/inspect/inventory.h"
#include "runtime/store/fetch.h"
#include "runtime/store/references.h"
#include "tests/tools/outline/fixture.h"

namespace hfb::test {
namespace {

constexpr std::uint64_t kFillerSize = (std::uint64_t{2} << 30) + (std::uint64_t{16} << 20);

class FullOutline : public OutlineTest {
 protected:
  // Gives a unit's bundle a huge image for another GPU, ahead of its real one. The file is sparse, which an assembler's
  // would not be.
  std::string make_huge(const std::string& unit) {
    const std::string code = extracted(unit, {"-t", "gfx906"}).at(0);
    const std::string object = read(unit);
    const Result<ElfFile> elf = ElfFile::read(as_bytes(object));
    auto section = std::ranges::find(elf->sections, ".hip_fatbin", &ElfSection::name)->header;
    section.sh_offset = align_up(object.size(), kImageAlignment);
    section.sh_size = kImageAlignment + kFillerSize + code.size();
    const auto entry = [](std::uint64_t offset, std::uint64_t size, const std::string& id) {
      return fields<std::uint64_t>({offset, size, id.size()}) + id;
    };

    std::ofstream file(project / "huge.o", std::ios::binary);
    const auto write_at = [&](std::uint64_t offset, std::string_view bytes) {
      file.seekp(static_cast<std::streamoff>(offset)) << bytes;
    };
    write_at(0, object);
    write_at(address_of(section.place) - address_of(object.data()), as_text(bytes_of(section.value())));
    write_at(section.sh_offset, concat(kBundleMagic, fields<std::uint64_t>({2}),
                                       entry(kImageAlignment, kFillerSize, kAmdEntry + "gfx1030"),
                                       entry(kImageAlignment + kFillerSize, code.size(), kAmdEntry + "gfx906")));
    write_at(section.sh_offset + section.sh_size - code.size(), code);
    return "huge.o";
  }
};

TEST_F(FullOutline, ProgramWithOver2GiBOfDeviceCodeRunsByEachRoute) {
  REQUIRE_TOOL("mold");
  const std::string huge = make_huge(unit(2));
  const Command rest = unit_driver() + Command{unit(3)};
  const std::string expected = "caught 2 units, sum 13, 2 registration, 2 load\n";

  for (const auto& [linker, complaint] : {std::pair("bfd", "relocation truncated to fit"),
                                          std::pair("lld", "out of range"), std::pair("mold", "out of range")}) {
    const Command link = Command{"g++", huge, "-o", "plain"} + rest + with_linker(linker) + runtime_link_flags();
    EXPECT_THAT(run(link, {{}, project / "."}), Exits(1, complaint)) << linker;
  }

  for (const std::string linker : {"bfd", "lld"}) {
    project.link(Command{huge} + rest + with_linker(linker) + with_placement(), "placed");
    EXPECT_GT(size_of("placed"), kFillerSize);
    EXPECT_THAT(project.run({"placed"}), Prints(expected)) << linker;
  }
  EXPECT_THAT(project.run({outline("placed", "shrunk", {"--keep", "gfx906"})}), Prints(expected));
  EXPECT_LT(size_of("shrunk"), 100000U);
  remove(project / "placed");

  outline(huge, "small.o");
  EXPECT_EQ(listed("small.o").at(0).size, kFillerSize);
  for (const std::string linker : {"bfd", "lld", "mold"}) {
    project.link(Command{"small.o"} + rest + with_linker(linker), "outlined");
    EXPECT_THAT(project.run({"outlined"}), Prints(expected)) << linker;
  }
}

TEST_F(FullOutline, RocSparseForOneGpuTakesUnder55MBAndStillComputes) {
  const Path library = "/usr/lib/x86_64-linux-gnu/librocsparse.so.0";
  REQUIRE_TOOL("/usr/include/rocsparse/rocsparse.h");
  const std::string small = outline(library, "lib/librocsparse.so.0", {"--keep", "gfx906:xnack-", "--compress"});
  ASSERT_THAT(files_in("lib"), ElementsAre("librocsparse.so.0", "librocsparse.so.0.gfx906_xnack-.hfbpack"));
  EXPECT_LE(size_of(small) + size_of(small + ".gfx906_xnack-.hfbpack"), 55'000'000U);

  const auto before = *MappedFile::open(library);
  const auto after = *MappedFile::open(project / small);
  const std::vector<FatBinary> originals = take_inventory(before->bytes())->fat_binaries;
  std::vector<FatBinary> outlined = take_inventory(after->bytes())->fat_binaries;
  follow_references(outlined, home_of_file(project / small));
  ASSERT_EQ(outlined.size(), 111U);
  ImageFetcher fetcher;
  for (std::size_t index = 0; index < outlined.size(); ++index) {
    ASSERT_EQ(outlined[index].images.size(), 1U);
    const Image& image = outlined[index].images[0];
    const auto original = std::ranges::find(originals.at(index).images, kAmdEntry + "gfx906:xnack-", &Image::id);
    EXPECT_TRUE(as_text(fetcher.fetch(image)->bytes) == as_text(original->stored)) << index;
  }

  project.step({"strip", small});
  project.step({"g++", "-std=c++20", program_source("sparse_axpy.cpp"), small, "-lamdhip64", "-o", "app"});
  const std::string path = concat((project / "lib").string(), ':', on_our_drop_in().at("LD_LIBRARY_PATH"));
  const Environment environment = {{"LD_LIBRARY_PATH", path}, {"HIP_FATBIN_CACHE_DIR", project / "cache"}};
  EXPECT_THAT(project.run({"app"}, environment), Exits(0, "21 2 3 44 5 66 from 2 of 111 fat binaries"));
  remove(project / (small + ".gfx906_xnack-.hfbpack"));
  EXPECT_THAT(project.run({"app"}, environment).out, Not(HasSubstr("21 2 3 44 5 66")));
}

}  // namespace
}  // namespace hfb::test
