// The programs and device code that the Windows tests share. They run over the recording rigs of tests/rigs/windows.
#pragma once

#include "backends/spirv/rewrite.h"
#include "runtime/inspect/inventory.h"
#include "runtime/store/fetch.h"
#include "tests/windows/wine.h"

namespace hfb::test {

inline constexpr Abi kAbis[] = {Abi::microsoft, Abi::mingw};

inline std::string named(std::string_view stem, Abi abi, std::string_view ending) {
  return concat(stem, '-', testing::PrintToString(abi), ending);
}

class Windows : public WineTest {
 protected:
  static Command hip_fatbin() { return {build_path("bin/hip-fatbin")}; }
  static std::string read(const Path& name) { return read_file(folder() / name); }

  // Those for one target, from every fat binary of a file.
  static std::vector<std::string> images_in(const std::string& name, Architecture architecture) {
    const std::string file = read(name);
    const Result<Inventory> inventory = take_inventory(as_bytes(file));
    std::vector<std::string> images;
    for (const FatBinary& binary : inventory->fat_binaries) {
      for (const Image& image : binary.images) {
        if (image.target.architecture == architecture) images.emplace_back(as_text(ImageFetcher().fetch(image)->bytes));
      }
    }
    return images;
  }

  // What a driver should be given for the SPIR-V of a file that has one such image.
  static std::string module_of(const std::string& name) {
    return std::string(as_text(spirv::rewrite(as_bytes(images_in(name, Architecture::spirv).at(0)))->bytes()));
  }

  static std::string outlined(const std::string& object, const std::string& place, const Command& flags = {}) {
    return make(place + '/' + object, hip_fatbin() + Command{"outline", object} + flags);
  }

  // first.hip and second.hip for SPIR-V and for an Intel chip, and the device link of the two.
  static Command native_rdc_objects(Abi abi) {
    const Command flags = {"-fgpu-rdc", "--offload-arch=tgllp"};
    const Command objects = {cc(abi, "first.hip", "-cc", flags), cc(abi, "second.hip", "-cc", flags)};
    const Command device_link = {"cc", "--device-link", "--offload-arch=tgllp", "-B", toolchain_folder()};
    return objects + Command{make(named("device", abi, ".obj"), hip_fatbin() + device_link + objects)};
  }

  // Clang cannot do MinGW's device link with its usual driver, so there it is that of `hip-fatbin cc`.
  static std::string two_files(Abi abi, bool is_rdc, std::string_view ending) {
    const std::string name = named(is_rdc ? "rdc" : "plain", abi, ending);
    if (!is_rdc) return link(abi, name, {compile(abi, "first.hip"), compile(abi, "second.hip")});
    if (abi == Abi::mingw) return link(abi, name, native_rdc_objects(abi));
    const Command flags = {"-fgpu-rdc"};
    return link(
        abi, name, {compile(abi, "first.hip", "-rdc", flags), compile(abi, "second.hip", "-rdc", flags)},
        Command{llvm_tool(19, "clang++"), "-fgpu-rdc", "--hip-link", "-no-hip-rt", "-nogpulib", "--offload=spirv64"} +
            flags_for(abi));
  }

  static std::string untidy(Abi abi, std::string_view ending) {
    return link(abi, named("untidy", abi, ending), {compile(abi, "untidy.hip")});
  }

  // Device code for gfx906 and SPIR-V, with no host code.
  static std::string scale_bundle() {
    return make("scale.hipfb", hip_fatbin() + Command{"cc", "--offload-device-only", "--offload-arch=gfx906,spirv",
                                                      "-B", toolchain_folder(), windows_source("scale.hip")});
  }
};

}  // namespace hfb::test
