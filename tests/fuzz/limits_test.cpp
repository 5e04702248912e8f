// Beyond each limit of docs/reference/untrusted-input.md comes a quick, clear refusal, and no declared size is
// believed.
#include <elf.h>

#include "runtime/format/pack/pack_reference.h"
#include "tests/support/kpacks.h"
#include "tests/tools/binaries/fixture.h"

namespace hfb::test {
namespace {

class Limits : public BinariesTest {
 protected:
  // With 1 GiB of address space and 5 s of processor time.
  Outcome extract_capped(const std::string& content) const {
    return run({"prlimit", concat("--as=", 1 << 30), "--cpu=5", build_path("bin/hip-fatbin"), "extract", "-o",
                project / "out", project / write("input", content)});
  }

  // A version 3 compressed bundle whose table is real, and whose one image is only claimed.
  static std::string claiming(std::uint64_t image_size) {
    std::string table = make_bundle({{kAmdEntry + "gfx906", "start"}}, 1);
    table.replace(40, 8, fields({image_size}));
    return compress_bundle(table, 3, Method::zstd).replace(16, 8, fields({image_size + table.size()}));
  }

  static std::string kpack_with_index(const std::string& index) {
    return "KPAK" + fields<std::uint32_t>({1}) + fields<std::uint64_t>({16}) + index;
  }
};

TEST_F(Limits, EntriesAndTheLengthOfAnId) {
  const std::vector<BundleEntry> most(4096, {kAmdEntry + "gfx906", "x"});
  EXPECT_THAT(must({"list", write("most", make_bundle(most, 1))}), HasSubstr("4096 images"));
  EXPECT_THAT(extract_capped(make_bundle(std::vector(4097, most[0]), 1)), Exits(2, "4097 entries; the limit is 4096"));
  EXPECT_THAT(extract_capped(make_bundle({{std::string(4097, 'i'), "x"}})), Exits(2, "4097 bytes; the limit is 4096"));
  EXPECT_THAT(extract_capped(make_bundle({{std::string(kPackReferenceId), fields<std::uint32_t>({1, UINT32_MAX})}})),
              Exits(2, "4294967295 images; the limit is 4096"));
}

TEST_F(Limits, InflatedSize) {
  EXPECT_THAT(extract_capped(claiming(std::uint64_t{1} << 40)), Exits(2, "the limit is 32 GiB"));
  EXPECT_THAT(extract_capped(claiming(std::uint64_t{31} << 30)), Exits(2, "ends before the end of the image"));

  std::string archive = make_kpack({{"a#0", "gfx906", "image"}}, true);
  archive.replace(archive.find("original_size") + 13, 3, "\xcf" + std::string(8, '\x7f'));
  EXPECT_THAT(extract_capped(archive), Exits(2, "the limit is 32 GiB"));
}

// An object with `tables` symbol tables, all over the same `count` undefined symbols, which all have one name.
std::string object_with_symbols(std::size_t tables, std::size_t count, const std::string& name) {
  const std::string names = concat('\0', name, '\0');
  std::string symbols;
  while (count-- > 0) symbols += as_text(bytes_of(Elf64_Sym{.st_name = 1, .st_info = STB_GLOBAL << 4}));
  std::vector<Elf64_Shdr> sections(
      2 + tables, {.sh_type = SHT_SYMTAB, .sh_offset = sizeof(Elf64_Ehdr), .sh_size = symbols.size(), .sh_link = 1});
  sections[0] = {};
  sections[1] = {.sh_type = SHT_STRTAB, .sh_offset = sizeof(Elf64_Ehdr) + symbols.size(), .sh_size = names.size()};
  const Elf64_Ehdr header{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                          .e_type = ET_REL,
                          .e_machine = EM_X86_64,
                          .e_shoff = sections[1].sh_offset + names.size(),
                          .e_shentsize = sizeof(Elf64_Shdr),
                          .e_shnum = static_cast<Elf64_Half>(sections.size())};
  return concat(as_text(bytes_of(header)), symbols, names, as_text(std::as_bytes(std::span(sections))));
}

TEST_F(Limits, TablesAndNamesThatShareTheirBytes) {
  EXPECT_THAT(extract_capped(object_with_symbols(10000, 20000, "x")), Exits(1, "no device code (ELF object)"));
  EXPECT_THAT(extract_capped(object_with_symbols(1, 40000, std::string(1 << 20, 'x'))), Exits(2, "names overlap"));
}

TEST_F(Limits, NestingAndCountsInMessagePack) {
  EXPECT_THAT(extract_capped(kpack_with_index(std::string(1 << 20, '\x91'))), Exits(2, "nests deeper than 32"));
  EXPECT_THAT(extract_capped(kpack_with_index("\xdf\xff\xff\xff\xff")), Exits(2, "not valid MessagePack"));
}

TEST_F(Limits, ContainersAreNotSearchedForMoreContainers) {
  const std::string id = kAmdEntry + "gfx906";
  std::string bundle = "innermost";
  for (int level = 0; level < 1000; ++level) bundle = make_bundle({{id, bundle}}, 1);
  EXPECT_TRUE(extract_capped(bundle).ok());
  EXPECT_EQ(listed("input").size(), 1U);
}

}  // namespace
}  // namespace hfb::test
