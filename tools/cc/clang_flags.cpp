#include "tools/cc/clang_flags.h"

#include <algorithm>
#include <map>

namespace hfb::tool::cc {
namespace {

// Patterns are parted by spaces. One that ends in * is a prefix.
bool matches_any(std::string_view word, std::string_view patterns) {
  return std::ranges::any_of(split(patterns, ' '), [&](std::string_view pattern) {
    return pattern.ends_with('*') ? word.starts_with(pattern.substr(0, pattern.size() - 1)) : word == pattern;
  });
}

template <class Value>
using PatternTable = std::initializer_list<std::pair<std::string_view, Value>>;

template <class Value>
std::optional<Value> look_up(std::string_view word, PatternTable<Value> table) {
  for (const auto& [patterns, value] : table) {
    if (matches_any(word, patterns)) return value;
  }
  return std::nullopt;
}

}  // namespace

FlagUse use_of(std::string_view flag) {
  return look_up<FlagUse>(
             flag,
             {{"-fsanitize* -fno-sanitize* -fcf-protection* -fstack-protector* -fno-stack-protector "
               "-fstack-clash-protection "
               "-fzero-call-used-regs=* -fsplit-stack -fprofile-* -fno-profile-* -fcs-profile-* -fauto-profile* "
               "-fmemory-profile* -fcoverage-* -fno-coverage-* --coverage -ftest-coverage -fno-test-coverage -p -pg "
               "-mfentry "
               "-finstrument-function* -fxray-* -fpatchable-function-entry=* -flto* -fno-lto -ffat-lto-objects "
               "-fwhole-program-vtables -fvirtual-function-elimination -fembed-bitcode* -fsplit-machine-functions "
               "-gsplit-dwarf* -gno-split-dwarf -gz* -Wa,* -Xassembler -fno-integrated-as -no-integrated-as "
               "-fintegrated-as",
               FlagUse::host},
              {"-ftime-trace* -fstack-usage -fsave-optimization-record* -foptimization-record-* -save-stats* "
               "--serialize-diagnostics -fthin-link-bitcode=* -gen-cdb-fragment-path -dumpdir",
               FlagUse::report},
              {"-Wl,* -Xlinker -T -u -z -e -rpath -shared -static -static-pie -rdynamic -pie -no-pie -r -s "
               "--emit-static-lib",
               FlagUse::link},
              {"--version -dumpversion -dumpmachine -print-* --print-* --help-hidden", FlagUse::query},
              {"--hip-link -nogpuinc --no-offload-new-driver -fuse-cuid=* --rsp-quoting=posix --driver-mode=g++ "
               "--hipcc --hipcc-func-supp --hipcc-no-func-supp",
               FlagUse::redundant}})
      .value_or(FlagUse::everywhere);
}

bool takes_next_word(std::string_view flag) {
  return matches_any(
      flag,
      "-A -D -F -G -I -T -U -e -u -z -rpath -target --sysroot --param --config -resource-dir -mllvm -mthread-model "
      "-meabi -include -include-pch -imacros -isystem -isystem-after -cxx-isystem -stdlib++-isystem -iquote -idirafter "
      "-isysroot -iprefix -iwithprefix -iwithprefixbefore -iwithsysroot -iframework -ivfsoverlay -vfsoverlay "
      "--system-header-prefix --no-system-header-prefix -fdebug-compilation-dir -fmodules-user-build-path "
      "-module-dependency-dir -dependency-dot -dumpdir --serialize-diagnostics -gen-cdb-fragment-path "
      "--analyzer-output -ccc-install-dir -ccc-gcc-name --rtlib --stdlib -Xclang -Xassembler -Xlinker -Xpreprocessor "
      "-Xanalyzer -Xarch_* -Xcuda-* -Xopenmp-target*");
}

Arguments usual_spelling(std::string_view flag) {
  static const std::map<std::string_view, std::string> kPlain = {
      {"--compile", "-c"},
      {"--assemble", "-S"},
      {"--preprocess", "-E"},
      {"--dependencies", "-M"},
      {"--user-dependencies", "-MM"},
      {"--write-dependencies", "-MD"},
      {"--write-user-dependencies", "-MMD"},
      {"--print-missing-file-dependencies", "-MG"},
      {"--shared", "-shared"},
      {"--static", "-static"},
      {"--optimize", "-O"},
      {"-coverage", "--coverage"},
      {"-serialize-diagnostics", "--serialize-diagnostics"},
      {"--trace-includes", "-H"},
      {"-save-temps", "-save-temps=cwd"},
      {"--save-temps", "-save-temps=cwd"},
      {"--save-stats", "-save-stats"},
      {"-fcuda-rdc", "-fgpu-rdc"},
      {"-fno-cuda-rdc", "-fno-gpu-rdc"},
      {"--genco", "--offload-device-only"},
      {"--cuda-device-only", "--offload-device-only"},
      {"--cuda-host-only", "--offload-host-only"},
      {"--cuda-compile-host-device", "--offload-host-device"},
      {"-nocudalib", "-nogpulib"},
      {"--no-offloadlib", "-nogpulib"},
      {"-h", "--help"},
      {"-help", "--help"},
      {"-grecord-gcc-switches", "-grecord-command-line"},
      {"-gno-record-gcc-switches", "-gno-record-command-line"},
      {"-frecord-gcc-switches", "-frecord-command-line"},
      {"-fno-record-gcc-switches", "-fno-record-command-line"}};
  static const std::map<std::string_view, std::string> kWithValue = {
      {"--output", "-o"},
      {"--language", "-x"},
      {"--prefix", "-B"},
      {"--library-directory", "-L"},
      {"--include-directory", "-I"},
      {"--include-directory-after", "-idirafter"},
      {"--include", "-include"},
      {"--imacros", "-imacros"},
      {"--include-prefix", "-iprefix"},
      {"--include-with-prefix", "-iwithprefix"},
      {"--define-macro", "-D"},
      {"--undefine-macro", "-U"},
      {"--for-linker", "-Xlinker"},
      {"--force-link", "-u"},
      {"--offload", "--offload-arch"},
      {"--cuda-gpu-arch", "--offload-arch"},
      {"--amdgpu-target", "--offload-arch"},
      {"--no-cuda-gpu-arch", "--no-offload-arch"},
      {"--hip-device-lib-path", "--rocm-device-lib-path"}};
  if (const auto found = kPlain.find(flag); found != kPlain.end()) return {found->second};

  const std::string_view name = flag.substr(0, flag.find('='));
  const std::string value(flag.substr(std::min(flag.size(), name.size() + 1)));
  if (const auto found = kWithValue.find(name); found != kWithValue.end()) {
    return name == flag ? Arguments{found->second} : Arguments{found->second, value};
  }
  if (name == "--optimize") return {"-O" + value};
  if (name == "--save-temps" || name == "--save-stats") return {std::string(flag.substr(1))};
  // As Linux's makefiles and Automake ask for rules.
  if (const auto parts = split(flag, ','); matches_any(flag, "-Wp,-MD -Wp,-MMD -Wp,-MD,* -Wp,-MMD,*")) {
    Arguments words(parts.begin() + 1, parts.end());
    if (words.size() > 1) words.insert(words.begin() + 1, "-MF");
    return words;
  }
  return {};
}

std::optional<std::string_view> objection_to(std::string_view flag) {
  return look_up<std::string_view>(
      flag,
      {{"--offload-new-driver",
        "clang 15 and 19 then leave managed variables and archives unregistered, with no error"},
       {"-### -ccc-print-* -fdriver-only", "each of cc's commands needs the files of the one before. -v shows them"},
       {"-working-directory*", "change to that folder first"},
       {"--rsp-quoting=* --driver-mode=*", "cc reads its arguments as clang++ does on Linux"},
       {"-foffload-lto*", "-fgpu-rdc optimises device code across files"},
       {"-fhip-emit-relocatable", "the runtime loads only linked images"},
       {"-dependency-file", "write -MD -MF"}});
}

std::string language_of(const Path& file) {
  return look_up<const char*>(file.extension().native(), {{".hip .cu", "hip"},
                                                          {".hipi .cui", "hip-cpp-output"},
                                                          {".c", "c"},
                                                          {".i", "cpp-output"},
                                                          {".cc .cp .cpp .cxx .c++ .C .CC .CPP .CXX .C++", "c++"},
                                                          {".ii", "c++-cpp-output"},
                                                          {".h .hh .hpp .hxx .H", "c++-header"},
                                                          {".cppm .ccm .cxxm .c++m", "c++-module"},
                                                          {".pcm", "pcm"},
                                                          {".s .asm", "assembler"},
                                                          {".S", "assembler-with-cpp"},
                                                          {".ll .bc", "ir"},
                                                          {".ast", "ast"},
                                                          {".cl", "cl"},
                                                          {".m", "objective-c"},
                                                          {".mm .M", "objective-c++"}})
      .value_or("");
}

}  // namespace hfb::tool::cc
