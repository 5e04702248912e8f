#include "tools/cc/options.h"

#include <algorithm>
#include <deque>
#include <map>

#include "runtime/format/target_spelling.h"

namespace hfb::tool::cc {

const std::string_view kHelp = R"(Compile and link HIP for AMD GPUs, Intel GPUs and CPUs
Usage: hip-fatbin cc [OPTIONS] FILE...

Files ending in .hip or .cu, and those after -x hip, are HIP. Other sources, objects and archives are
treated as clang++ would. Any flag that is not listed here goes to clang.

Options:
  --offload-arch=TARGET        Repeat it, or use commas. The default is spirv.
                                 spirv            any Intel GPU, or a CPU
                                 gfx906, ...      an AMD GPU, with features if wanted: gfx90a:xnack+
                                 intel_gpu_tgllp  an Intel GPU, compiled ahead by ocloc; implies spirv
  -c, -S, -E, -shared, -o      As in clang
  -fgpu-rdc                    Let device code call and share across files
  --device-link                Link the device code of -fgpu-rdc objects into one more object, for another linker
  --offload-device-only        Write only the fat binary, for hipModuleLoad
  --offload-compress           Compress the fat binary
  -mcode-object-version=N      For AMD targets. The default is 5, or 6 for a generic target
  --rocm-device-lib-path=DIR   Where ROCm's device libraries are; -nogpulib does without them
  -no-hip-rt                   Do not link libhip_fatbin
  --clang=CLANG                A path, a name or a major version; also the setting HIP_FATBIN_CLANG
  -B DIR                       Look here first for tools
  -v                           Show each command

Example:
  hip-fatbin cc -O2 --offload-arch=gfx906 --offload-arch=spirv saxpy.hip -o saxpy
)";

namespace {

using Names = std::initializer_list<std::string_view>;

// Clang's flags whose value is the next word, which must not be taken for a file.
const Names kFlagsWithValue = {
    "-I",      "-D",          "-U",          "-include",      "-include-pch",   "-imacros", "-isystem",
    "-iquote", "-idirafter",  "-isysroot",   "--sysroot",     "-target",        "--param",  "-mllvm",
    "-Xclang", "-Xassembler", "-Xarch_host", "-Xarch_device", "-Xpreprocessor", "-MJ"};
const Names kLinkFlagsWithValue = {"-Xlinker", "-T", "-u", "-z", "-e", "-rpath"};
const Names kLinkFlags = {"-shared", "-static", "-static-pie", "-rdynamic", "-pie", "-no-pie", "-r", "-s"};

// What cc does anyway, in the flags that a build written for clang or hipcc would have.
const Names kRedundantFlags = {"--hip-link", "-nogpuinc", "--no-offload-new-driver"};

// With it, any chip that the installed ocloc knows can be named.
constexpr std::string_view kIntelPrefix = "intel_gpu_";

bool is_one_of(std::string_view word, Names names) { return std::ranges::count(names, word) != 0; }

std::string language_of(const Path& file) {
  static const std::map<std::string, std::string> kLanguages = {
      {".hip", "hip"}, {".cu", "hip"},  {".c", "c"},   {".cc", "c++"},      {".cpp", "c++"},
      {".cxx", "c++"}, {".c++", "c++"}, {".C", "c++"}, {".s", "assembler"}, {".S", "assembler-with-cpp"}};
  const auto found = kLanguages.find(file.extension());
  return found == kLanguages.end() ? "" : found->second;
}

class Parser {
 public:
  explicit Parser(const Arguments& arguments) : rest_(arguments.begin(), arguments.end()) {}

  Result<Options> parse() {
    while (!rest_.empty()) {
      word_ = std::move(rest_.front());
      rest_.pop_front();
      HFB_CHECK(parse_word());
      if (value_missing_) return fail(Errc::invalid_argument, printable(word_), " needs a value");
    }
    return std::move(options_);
  }

 private:
  Status parse_word() {
    if (!word_.starts_with('-')) {
      add_file();
      return {};
    }
    if (word_ == "-") return fail(Errc::unsupported, "a HIP source is read more than once, so it must be a file");
    if (word_ == "--offload-new-driver") {
      return fail(Errc::unsupported, "--offload-new-driver is refused: clang 15 and 19 then leave managed variables ",
                  "and archives unregistered, with no error");
    }
    if (long_value("--offload-arch") || long_value("--offload")) return add_targets();
    if (long_value("-mcode-object-version")) {
      if (!is_one_of(value_, {"4", "5", "6"}))
        return fail(Errc::invalid_argument, "-mcode-object-version takes 4, 5 or 6");
      options_.code_object_version = static_cast<unsigned>(value_[0] - '0');
      return {};
    }
    if (parse_goal() || parse_own_flag() || parse_dependency_flag() || parse_link_flag()) return {};

    if (word_.starts_with("-std=")) {
      (word_.find("++") == std::string::npos ? options_.c_standard : options_.cxx_standard) = word_;
    } else if (word_.starts_with("-O")) {
      options_.optimization = word_;
    } else if (!is_one_of(word_, kRedundantFlags)) {
      options_.flags.push_back(word_);
      if (is_one_of(word_, kFlagsWithValue)) options_.flags.push_back(next_word());
      if (word_ == "-target" || word_.starts_with("--target=")) {
        const std::string& triple = options_.flags.back();
        options_.is_for_windows = triple.find("-windows") != triple.npos || triple.find("-mingw") != triple.npos;
      }
    }
    return {};
  }

  bool parse_goal() {
    static const std::map<std::string, Goal> kGoals = {{"-c", Goal::object},
                                                       {"-S", Goal::assembly},
                                                       {"-E", Goal::preprocess},
                                                       {"-M", Goal::preprocess},
                                                       {"-MM", Goal::preprocess},
                                                       {"-fsyntax-only", Goal::preprocess},
                                                       {"--genco", Goal::bundle},
                                                       {"--offload-device-only", Goal::bundle},
                                                       {"--cuda-device-only", Goal::bundle},
                                                       {"--device-link", Goal::device_link},
                                                       {"-h", Goal::help},
                                                       {"--help", Goal::help},
                                                       {"--version", Goal::version}};
    const auto found = kGoals.find(word_);
    if (found == kGoals.end()) return false;
    options_.goal = std::max(options_.goal, found->second);  // the one that stops soonest
    if (found->second == Goal::preprocess) options_.preprocessing.push_back(word_);
    return true;
  }

  bool parse_own_flag() {
    if (word_ == "-v") {
      options_.verbose = true;
    } else if (word_ == "-fgpu-rdc" || word_ == "-fno-gpu-rdc") {
      options_.relocatable = word_ == "-fgpu-rdc";
    } else if (word_ == "--offload-compress" || word_ == "--no-offload-compress") {
      options_.compress = word_ == "--offload-compress";
    } else if (word_ == "-nogpulib") {
      options_.device_libraries = false;
    } else if (word_ == "-no-hip-rt") {
      options_.link_runtime = false;
    } else if (long_value("--clang")) {
      options_.clang = value_;
    } else if (long_value("--rocm-device-lib-path")) {
      options_.device_library_folder = value_;
    } else if (short_value("-o")) {
      options_.output = value_;
    } else if (short_value("-x")) {
      language_ = value_ == "none" ? "" : value_;
    } else if (short_value("-B")) {
      options_.tool_folders.emplace_back(value_);
      options_.flags.push_back("-B" + value_);
    } else {
      return false;
    }
    return true;
  }

  bool parse_dependency_flag() {
    DependencyRequest& request = options_.dependencies;
    if (is_one_of(word_, {"-MD", "-MMD", "-MP"})) {
      request.flags.push_back(word_);
      request.wants_file |= word_ != "-MP";
    } else if (short_value("-MF")) {
      request.file = value_;
    } else if (short_value("-MT") || short_value("-MQ")) {
      request.targets += {word_.substr(0, 3), value_};
    } else {
      return false;
    }
    return true;
  }

  bool parse_link_flag() {
    if (short_value("-l")) {
      options_.inputs.push_back({Input::Kind::library, value_});
    } else if (short_value("-L")) {
      options_.library_folders.emplace_back(value_);
      options_.inputs.push_back({Input::Kind::flag, "-L" + value_});
    } else if (is_one_of(word_, kLinkFlagsWithValue)) {
      options_.inputs.push_back({Input::Kind::flag, word_});
      options_.inputs.push_back({Input::Kind::flag, next_word()});
    } else if (is_one_of(word_, kLinkFlags) || word_.starts_with("-Wl,")) {
      options_.inputs.push_back({Input::Kind::flag, word_});
    } else {
      return false;
    }
    return true;
  }

  void add_file() {
    const std::string language = language_.empty() ? language_of(word_) : language_;
    options_.inputs.push_back({language.empty() ? Input::Kind::file : Input::Kind::source, word_, language});
  }

  Status add_targets() {
    if (value_missing_) return {};
    const auto add = [&](const TargetId& target) {
      if (std::ranges::count(options_.targets, target) == 0) options_.targets.push_back(target);
    };
    for (const std::string_view name : split(value_, ',')) {
      HFB_TRY(const TargetId target, parse_offload_arch(name));
      add(target);
      if (target.architecture == Architecture::intel_gpu) add({Architecture::spirv});
    }
    return {};
  }

  // "-o file" or "-ofile". A match sets value_.
  bool short_value(std::string_view flag) {
    if (!word_.starts_with(flag)) return false;
    value_ = word_ == flag ? next_word() : word_.substr(flag.size());
    return true;
  }

  // "--flag value" or "--flag=value".
  bool long_value(std::string_view flag) {
    if (word_ == flag) return short_value(flag);
    if (!word_.starts_with(concat(flag, '='))) return false;
    value_ = word_.substr(flag.size() + 1);
    value_missing_ = value_.empty();
    return true;
  }

  std::string next_word() {
    value_missing_ = rest_.empty();
    if (value_missing_) return {};
    std::string word = std::move(rest_.front());
    rest_.pop_front();
    return word;
  }

  std::deque<std::string> rest_;
  std::string word_;
  std::string value_;
  bool value_missing_ = false;
  std::string language_;
  Options options_;
};

}  // namespace

bool Options::has_link_flag(std::string_view flag) const {
  return std::ranges::any_of(inputs, [&](const Input& i) { return i.kind == Input::Kind::flag && i.text == flag; });
}

Result<TargetId> parse_offload_arch(std::string_view name) {
  if (name == "spirv" || name == "spirv64") return TargetId{Architecture::spirv};
  Result<TargetId> known = parse_typed_target(name);
  if (known && known->architecture == Architecture::intel_gpu && known->processor == name) return known;
  if (name.starts_with(kIntelPrefix) && name != kIntelPrefix) {
    return TargetId{Architecture::intel_gpu, std::string(name.substr(kIntelPrefix.size()))};
  }
  TargetId target = parse_target(concat("amdgcn-amd-amdhsa--", name));
  if (name.starts_with("gfx") && target.architecture == Architecture::amdgcn) return target;
  return fail(Errc::invalid_argument, "unknown target '", printable(name),
              "'. Give spirv, an AMD GPU such as gfx906 or gfx90a:xnack+, or an Intel GPU such as intel_gpu_tgllp.");
}

Result<Options> parse_options(const Arguments& arguments) { return Parser(arguments).parse(); }

}  // namespace hfb::tool::cc
