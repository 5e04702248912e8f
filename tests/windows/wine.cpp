#include "tests/windows/wine.h"

#include "runtime/base/text.h"

namespace hfb::test {
namespace {

constexpr const char* kMinGw = "x86_64-w64-mingw32-g++-posix";
const Path kSystemLibraries = "/usr/x86_64-w64-mingw32/lib";

// Without Mono and Gecko, which Wine would offer to download, and without entries in the user's menus.
Environment wine_environment() {
  static const TempDir prefix;
  static const TempDir sockets;  // Wine finds its server here, so it must outlast one command
  return {{"WINEPREFIX", prefix.path()},
          {"TMPDIR", sockets.path()},
          {"WINEDEBUG", "-all"},
          {"WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=d"},
          {"DISPLAY", ""},
          {"HIP_FATBIN_CACHE_DIR", "off"}};
}

// The server of the tests' own prefix. Left alone for five minutes, it ends by itself.
struct Session {
  Session() {
    run({"wineserver", "-p300"}, {wine_environment()});
    must_run({"wine", "cmd", "/c", "exit"}, {wine_environment()});
    for (const char* file : {"hip_fatbin.dll", "hip_fatbin_forward.dll", "zstd.dll", "vcruntime140.dll",
                             "rigs/ze_loader.dll", "rigs/sycl8.dll", "tests/host.exe", "tests/unit_tests.exe"}) {
      copy_file(build_path("windows") / file, folder / Path(file).filename());
    }
  }
  ~Session() {
    for (const char* order : {"--kill", "--wait"}) run({"wineserver", order}, {wine_environment()});
  }

  TempDir folder;
};

std::string object_name(Abi abi, const std::string& source, const std::string& variant) {
  return concat(Path(source).stem().string(), '-', testing::PrintToString(abi), variant, ".obj");
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, Abi abi) { return stream << (abi == Abi::mingw ? "mingw" : "msvc"); }

Path windows_source(const std::string& name) { return source_path("tests/windows/sources") / name; }

void WineTest::SetUp() {
  for (const Path& tool : {Path("wine"), Path(kMinGw), Path("ocloc"), llvm_tool(19, "lld-link"),
                           toolchain_folder() / "llvm-spirv-19", build_path("windows/tests/host.exe")}) {
    REQUIRE_TOOL(tool);
  }
}

const Path& WineTest::folder() {
  static const Session session;
  return session.folder.path();
}

std::string WineTest::step(const Command& command) { return must_run(command, {.directory = folder()}); }

Command WineTest::flags_for(Abi abi) {
  return {abi == Abi::mingw ? "--target=x86_64-w64-mingw32" : "--target=x86_64-pc-windows-msvc", "-ffreestanding",
          "-O1", "-B", toolchain_folder()};
}

std::string WineTest::make(const std::string& output, const Command& command) {
  if (!exists(folder() / output)) step(command + Command{"-o", output});
  return output;
}

std::string WineTest::compile(Abi abi, const std::string& source, const std::string& variant, const Command& flags) {
  Command command = Command{llvm_tool(19, "clang"), "-c", "-Werror", "-I", source_path("include")} + flags_for(abi);
  if (source.ends_with(".hip")) command = command + Command{"-nogpuinc", "-nogpulib", "-fno-exceptions"};
  if (source.ends_with(".hip") && !variant.starts_with("-amd")) command.emplace_back("--offload=spirv64");
  return make(object_name(abi, source, variant), command + flags + Command{windows_source(source)});
}

std::string WineTest::cc(Abi abi, const std::string& source, const std::string& variant, const Command& flags) {
  return make(object_name(abi, source, variant),
              Command{build_path("bin/hip-fatbin"), "cc", "-c", "-fno-exceptions", windows_source(source)} +
                  flags_for(abi) + flags);
}

std::string WineTest::link(Abi abi, const std::string& name, const Command& inputs, const Command& driver) {
  const bool is_dll = name.ends_with(".dll");
  Command command = !driver.empty()     ? driver
                    : abi == Abi::mingw ? Command{kMinGw, "-static"}
                                        : Command{llvm_tool(19, "clang")} + flags_for(abi);
  command = command + inputs;
  // A freestanding `main` does not run MinGW's constructors.
  if (!is_dll) command.push_back(compile(abi, "main.c", "", abi == Abi::mingw ? Command{"-fhosted"} : Command{}));
  if (is_dll) command.emplace_back("-shared");
  if (abi == Abi::mingw) return make(name, command + Command{build_path("windows/libhip_fatbin.dll.a")});

  const std::string start = is_dll ? compile(abi, "start.c", "-dll", {"-DIS_DLL"}) : compile(abi, "start.c");
  command = command + Command{"-fuse-ld=lld", "-nostdlib", "-Wl,/entry:start,/subsystem:console,/opt:ref," + start};
  for (const Path& library : {build_path("windows/hip_fatbin.lib"), kSystemLibraries / "libkernel32.a",
                              kSystemLibraries / "libntdll.a", kSystemLibraries / "libucrtbase.a"}) {
    command.push_back("-Wl," + library.string());
  }
  return make(name, command);
}

Outcome WineTest::wine(const Command& command, const Environment& environment) {
  Environment all = environment;
  all.merge(wine_environment());
  for (const auto& file : std::filesystem::directory_iterator(folder())) {
    if (file.path().extension() == ".bin") remove(file);  // what the rigs saved last time
  }
  return run(Command{"wine"} + command, {all, folder()});
}

Outcome WineTest::host(const Command& steps, const Environment& environment) {
  return wine(Command{"host.exe"} + steps, environment);
}

}  // namespace hfb::test
