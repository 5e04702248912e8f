#include "tools/cc/options.h"

#include <algorithm>
#include <deque>
#include <map>

#include "runtime/format/amdgpu/processors.h"
#include "runtime/format/target_spelling.h"
#include "tools/cc/clang_flags.h"
#include "tools/cc/hipcc.h"
#include "tools/cc/llvm_ir.h"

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
                                 native           the devices of this machine
  --hipcc                      Act as hipcc: .cpp, .cc and .cxx files are HIP, and the default target is native
  -c, -S, -E, -shared, -o      As in clang
  -fgpu-rdc                    Let device code call and share across files
  --device-link                Link the device code of -fgpu-rdc objects into one more object, for another linker
  --offload-device-only        Write only the fat binary, for hipModuleLoad
  --offload-host-only          Compile only the host's side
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

using ir::is_one_of;

// With it, any chip that the installed ocloc knows can be named.
constexpr std::string_view kIntelPrefix = "intel_gpu_";

class Parser {
 public:
  explicit Parser(const Arguments& arguments) : rest_(arguments.begin(), arguments.end()) {
    options_.command_line = quoted(Arguments{"hip-fatbin", "cc"} + arguments);
    options_.is_hipcc = std::ranges::count(arguments, kHipccFlag) != 0;
  }

  Result<Options> parse() {
    while (!rest_.empty()) {
      word_ = std::move(rest_.front());
      rest_.pop_front();
      if (word_.empty()) continue;
      HFB_CHECK(parse_word());
      if (value_missing_) return fail(Errc::invalid_argument, printable(word_), " needs a value");
    }
    if (options_.goal == Goal::link && options_.side == Side::device) options_.goal = Goal::object;
    if (options_.inputs.empty() && options_.goal == Goal::link &&
        (options_.verbose || std::ranges::count(options_.flags, "--verbose") != 0)) {
      options_.goal = Goal::query;
      options_.flags.emplace_back("-v");
    }
    // CMake learns the system's folders from what the compiler prints.
    if (options_.is_hipcc && options_.verbose) options_.host_flags.emplace_back("-v");
    return std::move(options_);
  }

 private:
  Status parse_word() {
    if (!word_.starts_with('-') || word_ == "-" || only_files_follow_) {
      add_file();
      return {};
    }
    if (const Arguments usual = usual_spelling(word_); !usual.empty()) {
      rest_.insert(rest_.begin(), usual.begin(), usual.end());
      return {};
    }
    if (use_of(word_) == FlagUse::redundant) return {};
    if (const auto objection = objection_to(word_)) {
      return fail(Errc::unsupported, printable(word_), " is refused: ", *objection);
    }
    if (long_value("--offload-arch")) return add_targets();
    if (long_value("--no-offload-arch")) return remove_targets();
    if (long_value("-mcode-object-version")) {
      if (!is_one_of(value_, {"4", "5", "6"}))
        return fail(Errc::invalid_argument, "-mcode-object-version takes 4, 5 or 6");
      options_.code_object_version = static_cast<unsigned>(value_[0] - '0');
      return {};
    }
    if (!parse_goal() && !parse_switch() && !parse_own_value() && !parse_dependency_flag()) parse_clang_flag();
    return {};
  }

  void parse_clang_flag() {
    const FlagUse use = use_of(word_);
    Arguments words = {word_};
    if (takes_next_word(word_)) words.push_back(next_word());
    if (use == FlagUse::link) {
      for (const std::string& word : words) options_.inputs.push_back({Input::Kind::flag, word});
      return;
    }
    (use == FlagUse::host     ? options_.host_flags
     : use == FlagUse::report ? options_.report_flags
                              : options_.flags) += words;
    if (use == FlagUse::query) options_.goal = std::max(options_.goal, Goal::query);
    if (word_.starts_with("-I")) options_.include_folders.emplace_back(word_ == "-I" ? words.back() : word_.substr(2));
    if (word_ == "-target" || word_.starts_with("--target=")) {
      const std::string& triple = words.back();
      options_.is_for_windows = triple.find("-windows") != triple.npos || triple.find("-mingw") != triple.npos;
    }
  }

  bool parse_goal() {
    static const std::map<std::string, Goal> kGoals = {{"-c", Goal::object},
                                                       {"-S", Goal::assembly},
                                                       {"-emit-llvm", Goal::link},
                                                       {"-fsyntax-only", Goal::syntax},
                                                       {"--precompile", Goal::front_end},
                                                       {"--analyze", Goal::front_end},
                                                       {"-emit-ast", Goal::front_end},
                                                       {"-emit-interface-stubs", Goal::front_end},
                                                       {"-extract-api", Goal::front_end},
                                                       {"-module-file-info", Goal::front_end},
                                                       {"-verify-pch", Goal::front_end},
                                                       {"-E", Goal::preprocess},
                                                       {"-M", Goal::preprocess},
                                                       {"-MM", Goal::preprocess},
                                                       {"--device-link", Goal::device_link},
                                                       {"--help", Goal::help}};
    const auto found = kGoals.find(word_);
    if (found == kGoals.end()) return false;
    options_.goal = std::max(options_.goal, found->second);
    options_.phase_flags.push_back(word_);
    options_.emits_llvm |= word_ == "-emit-llvm";
    return true;
  }

  bool parse_switch() {
    const auto on_off = [&](bool& state, std::string_view on, std::string_view off = {}) {
      if (word_ == on || word_ == off) state = word_ == on;
      return word_ == on || word_ == off;
    };
    static const std::map<std::string, Side> kSides = {{"--offload-host-device", Side::both},
                                                       {"--offload-host-only", Side::host},
                                                       {"--offload-device-only", Side::device}};
    if (const auto found = kSides.find(word_); found != kSides.end()) {
      options_.side = found->second;
      return true;
    }
    return on_off(only_files_follow_, "--") || on_off(options_.verbose, "-v") ||
           on_off(options_.relocatable, "-fgpu-rdc", "-fno-gpu-rdc") ||
           on_off(options_.compress, "--offload-compress", "--no-offload-compress") ||
           on_off(options_.bundles_output, "--gpu-bundle-output", "--no-gpu-bundle-output") ||
           on_off(options_.records_in_debug_info, "-grecord-command-line", "-gno-record-command-line") ||
           on_off(options_.records_in_section, "-frecord-command-line", "-fno-record-command-line") ||
           on_off(options_.device_libraries, "--offloadlib", "-nogpulib") ||
           on_off(options_.link_runtime, {}, "-no-hip-rt");
  }

  bool parse_own_value() {
    if (long_value("--clang")) {
      options_.clang = value_;
    } else if (long_value("--rocm-device-lib-path")) {
      options_.device_library_folder = value_;
    } else if (long_value("-cuid")) {
      options_.unit_id = value_;
    } else if (long_value("-std") || long_value("--std")) {
      (value_.find("++") == std::string::npos ? options_.c_standard : options_.cxx_standard) = "-std=" + value_;
    } else if (word_.starts_with("-O")) {
      options_.optimization = word_;
    } else if (word_.starts_with("-Xoffload-linker")) {
      options_.device_linker_flags.push_back(next_word());
      options_.flags += {word_, options_.device_linker_flags.back()};
    } else if (short_value("-o")) {
      options_.output = value_;
    } else if (short_value("-MJ")) {
      options_.database = value_;
    } else if (short_value("-x")) {
      language_ = value_ == "none" ? "" : value_;
    } else if (short_value("-B")) {
      options_.tool_folders.emplace_back(value_);
      options_.flags.push_back("-B" + value_);
    } else if (short_value("-l")) {
      options_.inputs.push_back({Input::Kind::library, value_});
    } else if (short_value("-L")) {
      options_.library_folders.emplace_back(value_);
      options_.inputs.push_back({Input::Kind::flag, "-L" + value_});
    } else {
      return false;
    }
    return true;
  }

  bool parse_dependency_flag() {
    DependencyRequest& request = options_.dependencies;
    if (is_one_of(word_, {"-MD", "-MMD", "-MP", "-MG"})) {
      request.flags.push_back(word_);
      request.wants_file |= word_.ends_with('D');
    } else if (short_value("-MF")) {
      request.file = value_;
    } else if (short_value("-MT") || short_value("-MQ")) {
      request.targets += {word_.substr(0, 3), value_};
    } else {
      return false;
    }
    return true;
  }

  void add_file() {
    std::string language = language_;
    if (language.empty()) language = options_.is_hipcc && hipcc_takes_as_hip(word_) ? "hip" : language_of(word_);
    const std::string path = word_.starts_with('-') && word_ != "-" ? "./" + word_ : word_;
    options_.inputs.push_back({language.empty() ? Input::Kind::file : Input::Kind::source, path, language});
  }

  Status remove_targets() {
    if (value_ == "all") options_.targets.clear();
    if (value_ == "all" || value_ == "native") options_.wants_native = false;
    if (value_ == "all" || value_ == "native" || value_missing_) return {};
    for (const std::string_view name : split(value_, ',')) {
      HFB_TRY(const TargetId target, parse_offload_arch(name));
      std::erase(options_.targets, target);
      // An Intel target is made from the SPIR-V.
      if (target.architecture != Architecture::spirv) continue;
      std::erase_if(options_.targets, [](const TargetId& t) { return t.architecture == Architecture::intel_gpu; });
    }
    return {};
  }

  Status add_targets() {
    if (value_missing_) return {};
    const auto add = [&](const TargetId& target) {
      if (std::ranges::count(options_.targets, target) == 0) options_.targets.push_back(target);
    };
    for (const std::string_view name : split(value_, ',')) {
      options_.wants_native |= name == "native";
      if (name == "native") continue;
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
    value_missing_ = value_.empty();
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
  bool only_files_follow_ = false;
  std::string language_;
  Options options_;
};

}  // namespace

bool Options::lists_dependencies() const {
  const auto is_listing = [](const std::string& flag) { return flag.starts_with("-M"); };
  return !dependencies.wants_file && std::ranges::any_of(phase_flags, is_listing);
}

bool Options::has_link_flag(std::string_view flag) const {
  return std::ranges::any_of(inputs, [&](const Input& i) { return i.kind == Input::Kind::flag && i.text == flag; });
}

Result<TargetId> parse_offload_arch(std::string_view typed) {
  std::string name(typed);
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  Result<TargetId> known = parse_typed_target(name);
  if (!known && find_amd_processor(name.substr(0, name.find(':')))) return known;
  if (known && known->architecture == Architecture::spirv) return TargetId{Architecture::spirv};
  if (known && known->architecture == Architecture::intel_gpu && !known->processor.empty()) return known;
  if (known && known->architecture == Architecture::amdgcn && known->processor.starts_with("gfx")) return known;
  // The compiler may know a chip that is newer than this release.
  if (name.starts_with(kIntelPrefix) && name != kIntelPrefix) {
    return TargetId{Architecture::intel_gpu, name.substr(kIntelPrefix.size())};
  }
  TargetId target = parse_target(concat("amdgcn-amd-amdhsa--", name));
  if (name.starts_with("gfx") && target.architecture == Architecture::amdgcn) return target;
  return fail(Errc::invalid_argument, "unknown target '", printable(typed),
              "'. Give spirv, an AMD GPU such as gfx906 or gfx90a:xnack+, or an Intel GPU such as intel_gpu_tgllp.");
}

Result<Options> parse_options(const Arguments& arguments) { return Parser(arguments).parse(); }

}  // namespace hfb::tool::cc
