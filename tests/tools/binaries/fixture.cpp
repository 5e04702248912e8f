#include "tests/tools/binaries/fixture.h"

#include <nlohmann/json.hpp>

namespace hfb::test {
namespace {

Command hip_fatbin() { return {build_path("bin/hip-fatbin")}; }

}  // namespace

std::string binaries_source(const std::string& name) { return source_path("tests/tools/binaries/sources") / name; }

Outcome BinariesTest::tool(const Command& arguments, const Environment& environment) const {
  return run(hip_fatbin() + arguments, {environment, project / "."});
}

std::string BinariesTest::must(const Command& arguments) const { return project.step(hip_fatbin() + arguments); }

std::string BinariesTest::write(const std::string& name, std::string_view content) const {
  create_directories((project / name).parent_path());
  write_file(project / name, content);
  return name;
}

std::string BinariesTest::compile(const std::string& output, const Command& flags, int clang) const {
  const bool has_target = std::ranges::any_of(flags, [](auto& flag) { return flag.starts_with("--offload-arch="); });
  project.step(Command{llvm_tool(clang, "clang++"), "-nogpuinc", "-nogpulib", "-O1", "-c", binaries_source("small.hip"),
                       "-o", output} +
               (has_target ? Command() : Command{"--offload-arch=gfx906", "--offload-arch=gfx1030"}) + flags);
  return output;
}

std::string BinariesTest::code_object(const std::string& target, int version, int clang) const {
  return read(compile("scratch.co",
                      {"--offload-arch=" + target, concat("-mcode-object-version=", version), "--cuda-device-only",
                       "--no-gpu-bundle-output"},
                      clang));
}

std::string BinariesTest::spirv_module() const {
  project.step({llvm_tool(19, "clang"), "--target=spir64", "-O1", "-emit-llvm", "-c", "-o", "fill.bc",
                write("fill.cl", "kernel void fill(global int* out, int value) { *out = value; }")});
  project.step({toolchain_folder() / "llvm-spirv-19", "--spirv-max-version=1.1", "fill.bc", "-o", "fill.spv"});
  return "fill.spv";
}

std::vector<Listed> BinariesTest::listed(const std::string& file) const {
  const auto json = nlohmann::json::parse(must({"list", "--json", file}));
  EXPECT_EQ(json.size(), 1U);
  const auto& entry = json.at("files").at(0);
  EXPECT_EQ(entry.size(), 2U);
  EXPECT_EQ(entry.at("path").get<std::string>(), file);
  std::vector<Listed> images;
  for (const auto& image : entry.at("images")) {
    EXPECT_EQ(image.size(), image.contains("pack") ? 10U : 8U);
    images.push_back({image.at("bundle"), image.at("kind"), image.at("target"), image.at("format"), image.at("offset"),
                      image.at("size"), image.at("compressed"), image.at("page_aligned")});
  }
  return images;
}

Strings BinariesTest::images_of(const std::string& file) const {
  Strings lines;
  for (const Listed& image : listed(file)) {
    lines.push_back(concat(image.bundle, ' ', image.kind, ' ', image.target, ' ', image.format));
  }
  std::ranges::sort(lines);
  return lines;
}

Strings BinariesTest::extracted(const std::string& file, const Command& flags) const {
  const std::string paths = must(Command{"extract", "-o", "extracted", file} + flags);
  Strings contents;
  for (const std::string_view path : split(paths, '\n')) {
    if (!path.empty()) contents.push_back(read(std::string(path)));
  }
  return contents;
}

std::string BinariesTest::unbundled(int version, const std::string& file, const std::string& id,
                                    const std::string& type) const {
  project.step({llvm_tool(version, "clang-offload-bundler"), "--unbundle", "--type=" + type, "--input=" + file,
                "--targets=" + id, "--output=unbundled"});
  return read("unbundled");
}

}  // namespace hfb::test
