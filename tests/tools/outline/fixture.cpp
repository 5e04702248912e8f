#include "tests/tools/outline/fixture.h"

namespace hfb::test {

std::string outline_source(const std::string& name) { return source_path("tests/tools/outline/sources") / name; }

Command with_linker(const std::string& linker) { return {"-fuse-ld=" + linker, "-B", llvm_tool(19, "")}; }
Command with_placement() { return {"-Wl,-T," + build_path("lib/hip_fatbin/device_code.ld").string()}; }

std::string OutlineTest::outline(const std::string& input, const std::string& output, const Command& flags) const {
  must(Command{"outline", "-o", output, input} + flags);
  return output;
}

Strings OutlineTest::files_in(const std::string& folder) const {
  Strings names;
  for (const Path& path : std::filesystem::directory_iterator(project / folder)) names.push_back(path.filename());
  std::ranges::sort(names);
  return names;
}

std::string OutlineTest::unit(int number, const Command& flags) const {
  return project.compile("unit.hip", concat("unit", number, ".o"),
                         Command{concat("-DUNIT=", number), "--offload-arch=gfx1030"} + flags);
}

Command OutlineTest::unit_driver() const {
  project.step({"gcc", "-fPIC", "-I", source_path("include"), "-c", program_source("all_units.c"),
                outline_source("throws.cpp")});
  return {"all_units.o", "throws.o"};
}

std::string OutlineTest::embed(const std::string& output, const Strings& bundles, const std::string& host) const {
  const bool is_elf = host.ends_with("linux");
  std::string text = is_elf ? ".section .note.GNU-stack,\"\"\n" : "";
  for (std::size_t index = 0; index < bundles.size(); ++index) {
    text += concat(".section .hip_fatbin,", is_elf ? "\"a\"" : "\"dr\"", "\n.balign 4096\n1: .incbin \"",
                   write(concat("bundle", index), bundles[index]),
                   "\"\n.data\n.balign 8\n.long 0x48495046, 1\n.quad 1b, 0\n");
  }
  project.step({llvm_tool(19, "clang"), "--target=" + host, "-c", write("embed.s", text), "-o", output});
  return output;
}

Strings OutlineTest::with_stripped(const std::string& file) const {
  EXPECT_THAT(run({"strip", "-o", project / (file + ".gnu"), project / file}), Prints(""));
  EXPECT_THAT(run({llvm_tool(19, "llvm-strip"), "-o", project / (file + ".llvm"), project / file}), Prints(""));
  EXPECT_EQ(run({"readelf", "--all", project / file}).err, "");
  return {file, file + ".gnu", file + ".llvm"};
}

Strings OutlineTest::targets_of(const std::string& file) const {
  Strings targets;
  for (const Listed& image : listed(file)) targets.push_back(image.target);
  std::ranges::sort(targets);
  return targets;
}

}  // namespace hfb::test
