// Builds inputs with the real compilers, and runs hip-fatbin on them.
#pragma once

#include "runtime/base/text.h"
#include "tests/runtime/programs/hip_project.h"
#include "tests/support/bundles.h"

namespace hfb::test {

using ::testing::ContainsRegex;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;
using ::testing::UnorderedElementsAre;

using Strings = std::vector<std::string>;

inline const std::string kAmdEntry = "hipv4-amdgcn-amd-amdhsa--";
inline const Path kRocRand = "/usr/lib/x86_64-linux-gnu/librocrand.so.1";

// One image of `list --json`.
struct Listed {
  std::size_t bundle;
  std::string kind, target, format;
  std::uint64_t offset, size;
  bool compressed, page_aligned;
};

// A file in tests/tools/binaries/sources.
std::string binaries_source(const std::string& name);

// Little-endian fields, for formats that no installed tool writes.
template <class T>
std::string fields(std::initializer_list<T> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

MATCHER_P2(Exits, status, text, concat("exits with ", status, " and says ") + ::testing::PrintToString(text)) {
  return arg.status == status && (arg.out + arg.err).find(text) != std::string::npos;
}

// Every name is relative to the project's folder.
class BinariesTest : public ProgramTest {
 protected:
  Outcome tool(const Command& arguments, const Environment& environment = {}) const;
  std::string must(const Command& arguments) const;

  std::string read(const std::string& name) const { return read_file(project / name); }
  std::string write(const std::string& name, std::string_view content) const;

  // sources/small.hip, for gfx906 and gfx1030 unless the flags name a target.
  std::string compile(const std::string& output, const Command& flags = {}, int clang = 19) const;

  // The same, as the bytes of one code object.
  std::string code_object(const std::string& target, int version = 5, int clang = 19) const;

  // A small SPIR-V module with one kernel, `fill(int*, int)`, in the file that this returns. It needs the translator.
  std::string spirv_module() const;

  std::vector<Listed> listed(const std::string& file) const;

  // "BUNDLE KIND TARGET FORMAT" for each image, sorted.
  Strings images_of(const std::string& file) const;

  // What `extract` writes, in its order.
  Strings extracted(const std::string& file, const Command& flags = {}) const;

  // The same from clang's bundler.
  std::string unbundled(int version, const std::string& file, const std::string& id,
                        const std::string& type = "o") const;
};

}  // namespace hfb::test

#define REQUIRE_SPIRV_TRANSLATOR() REQUIRE_TOOL(::hfb::test::toolchain_folder() / "llvm-spirv-19")
