#include "tools/cc/compile.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "runtime/format/bundle/bundle.h"
#include "runtime/format/bundle/bundle_writer.h"
#include "tools/cc/relocatable.h"

namespace hfb::tool::cc {
namespace {

constexpr int kOldestWithDumpdir = 17;

// A compile for a link writes its object to the scratch folder. With these flags, the files that clang names after the
// object get the names that they would have if clang did both steps.
Result<Arguments> side_file_names(const Build& build, const Input& source) {
  const Options& options = build.options;
  const auto given = [&](std::string_view prefix) {
    return std::ranges::any_of(options.host_flags + options.report_flags,
                               [&](const std::string& flag) { return flag.starts_with(prefix); });
  };
  Arguments flags;
  if (build.toolchain.version() < kOldestWithDumpdir) {
    for (const char* flag : {"-gsplit-dwarf", "--coverage", "-ftest-coverage", "-fprofile-arcs", "-ftime-trace"}) {
      if (given(flag)) return fail(Errc::unsupported, flag, " needs -c with clang ", build.toolchain.version());
    }
  } else if (!given("-dumpdir")) {
    flags += {"-dumpdir", concat(options.output.empty() ? "a" : options.output.native(), '-')};
  }
  if (given("-fstack-usage")) {
    const Path file = options.output.empty() ? source.renamed(".su") : Path(options.output).replace_extension(".su");
    flags += {"-Xclang", "-stack-usage-file", "-Xclang", file};
  }
  if ((given("-fsave-optimization-record") || given("-foptimization-record-")) &&
      !given("-foptimization-record-file")) {
    const bool is_binary = given("-fsave-optimization-record=bitstream");
    flags.push_back("-foptimization-record-file=" +
                    source.renamed(is_binary ? ".opt.bitstream" : ".opt.yaml").native());
  }
  return flags;
}

// The make rules of -M, -MD and their kin. Each pass over a source can include headers that the others do not, so each
// writes a rule and the rules are joined.
class Dependencies {
 public:
  // The defaults are clang's.
  Dependencies(const Build& build, const Input& source) : build_(build) {
    const Options& options = build.options;
    const bool is_the_output = options.lists_dependencies();
    rule_target_ = options.output.empty() || is_the_output ? source.renamed(".o") : options.output;
    if (!is_the_output && !options.dependencies.wants_file) return;
    if (!options.dependencies.file.empty()) {
      destination_ = options.dependencies.file;
    } else if (is_the_output) {
      destination_ = options.output.empty() ? "-" : options.output;
    } else {
      destination_ = Path(rule_target_).replace_extension(".d");
    }
  }

  Arguments flags_for_next_pass() {
    if (destination_.empty()) return {};
    const DependencyRequest& request = build_.options.dependencies;
    parts_.push_back(build_.scratch.file("pass.d"));
    const Arguments targets = request.targets.empty() ? Arguments{"-MQ", rule_target_} : request.targets;
    return request.flags + targets + Arguments{"-MF", parts_.back()};
  }

  Status write(SharedOutputs& outputs) const {
    std::string rules;
    for (const Path& part : parts_) {
      if (!exists(part)) continue;  // plain assembly has no dependencies
      HFB_TRY(const std::string rule, read_file(part));
      rules += rule;
    }
    return rules.empty() ? Status() : outputs.append(destination_, rules);
  }

 private:
  const Build& build_;
  Path rule_target_;
  Path destination_;  // empty if no rules are wanted
  std::vector<Path> parts_;
};

class Compilation {
 public:
  Compilation(Build& build, const Input& source, SharedOutputs& outputs)
      : build_(build), options_(build.options), source_(source), outputs_(outputs), dependencies_(build, source) {}

  Result<std::optional<Path>> run() {
    std::optional<Path> object;
    if (options_.goal == Goal::link && !source_.is_header()) {
      constexpr std::size_t kLongestStem = 100;  // the name is only for the linker's messages
      object = build_.scratch.file(source_.renamed("").native().substr(0, kLongestStem) + ".o");
    }
    HFB_CHECK(source_.is_hip() ? compile_hip(object) : compile_other(object));
    HFB_CHECK(dependencies_.write(outputs_));
    HFB_CHECK(add_to_database());
    if (pending_) pending_->keep();
    return object;
  }

 private:
  // Clang knows best what to make of it, and what to call that.
  Status compile_other(const std::optional<Path>& object) {
    HFB_TRY(const Arguments output, object ? object_flags(*object) : options_.phase_flags + output_flag());
    HFB_CHECK(run_on_host(options_.report_flags + dependencies_.flags_for_next_pass() + output, ""));
    if (options_.goal == Goal::object && !source_.is_header()) pending_.emplace(product_of(options_, source_));
    return {};
  }

  Status compile_hip(const std::optional<Path>& object) {
    if (options_.goal == Goal::syntax || options_.goal == Goal::preprocess) return read_hip();
    const Path product = object.value_or(product_of(options_, source_));
    // An image on its own shares its symbols with nothing.
    if (options_.side != Side::device && build_.unit_id.empty()) {
      HFB_TRY(build_.unit_id, identify(object));
    }
    if (options_.side == Side::device && (options_.goal == Goal::assembly || options_.emits_llvm)) {
      return show_device_code();
    }

    std::vector<DeviceFile> device_files;
    for (const TargetId& target : device_passes()) {
      HFB_TRY(DeviceFile file, compile_device_code(build_, source_, target, dependencies_.flags_for_next_pass()));
      if (options_.relocatable && Path(source_.text).is_absolute()) HFB_CHECK(forget_source_path(build_, file.path));
      device_files.push_back(std::move(file));
    }
    if (options_.side != Side::device) return compile_host_side(device_files, product, object.has_value());
    if (options_.bundles_output) {
      HFB_CHECK(write_fat_binary(build_, std::move(device_files), product));
    } else {
      HFB_CHECK(copy_out(device_files.front().path, product));
    }
    pending_.emplace(product);
    return {};
  }

  Status compile_host_side(const std::vector<DeviceFile>& device_files, const Path& product, bool is_for_link) {
    const bool embeds_bitcode = options_.relocatable && options_.side == Side::both;
    const Path output = embeds_bitcode && is_stream(product) ? build_.scratch.file("source.o") : product;
    HFB_TRY(Arguments flags, is_for_link ? object_flags(output) : options_.phase_flags + Arguments{"-o", output});
    if (embeds_bitcode) {
      flags.emplace_back("-fno-lto");  // the device code needs an ELF section
    } else if (options_.side == Side::both) {
      const Path fat_binary = build_.scratch.file("source.hipfb");
      HFB_CHECK(write_fat_binary(build_, device_files, fat_binary));
      flags += {"-Xclang", "-fcuda-include-gpubinary", "-Xclang", fat_binary};
    }
    pending_.emplace(output);
    HFB_CHECK(run_on_host(options_.report_flags + dependencies_.flags_for_next_pass() + flags, " for the host"));
    if (embeds_bitcode) HFB_CHECK(embed_bitcode(build_, device_files, output));
    return output == product ? Status() : copy_out(output, product);
  }

  // -S or -emit-llvm for the device alone. Clang names a file for each target.
  Status show_device_code() {
    for (const TargetId& target : device_passes()) {
      const Arguments phase = {options_.goal == Goal::assembly ? "-S" : "-c"};
      HFB_CHECK(run_device_pass(build_, source_, target,
                                phase + options_.phase_flags + dependencies_.flags_for_next_pass() + output_flag()));
    }
    return {};
  }

  // -E, -M and -fsyntax-only. As from clang, the text of several passes comes in one file, between markers.
  Status read_hip() {
    std::vector<TargetId> passes = device_passes();
    if (options_.side != Side::device) passes.push_back({Architecture::host});
    const bool has_text = options_.goal == Goal::preprocess && !options_.lists_dependencies();
    std::string text;
    for (const TargetId& target : passes) {
      const Path part = build_.scratch.file("pass.hipi");
      Arguments flags = options_.phase_flags + dependencies_.flags_for_next_pass();
      if (has_text) flags += {"-o", part};
      HFB_CHECK(target.architecture == Architecture::host ? run_on_host(options_.report_flags + flags, " for the host")
                                                          : run_device_pass(build_, source_, target, flags));
      if (!has_text) continue;
      HFB_TRY(const std::string lines, read_file(part));
      const auto marker = [&](const char* which) {
        return passes.size() == 1 ? "" : concat("\n// ", kBundleMagic, which, entry_id(target), '\n');
      };
      text += concat(marker("__START__ "), lines, marker("__END__ "));
    }
    return has_text ? deliver(options_.output.empty() ? "-" : options_.output, as_bytes(text)) : Status();
  }

  // Every pass over a source must use one ID, and no other object of the program may have it. Clang hashes absolute
  // paths, which would tie the object to its build folder. The preprocessed text and the output's name do not.
  Result<std::string> identify(const std::optional<Path>& object) const {
    const Path file = build_.scratch.file("identity.hipi");
    HFB_CHECK(run_on_host({"-E", "-P", "-w", "-o", file}, " for the host"));
    if (!exists(file))
      return fail(Errc::unsupported, "a flag after -Xclang has changed clang's action, which needs -fsyntax-only");
    HFB_TRY(const std::string text, read_file(file));
    const Path output = absolute(product_of(options_, source_)).lexically_proximate(std::filesystem::current_path());
    // Objects for a link are numbered, so one source can be given twice.
    return hex(
        std::hash<std::string>()(concat(text, '\n', output.native(), '\n', object.value_or("").filename().native())));
  }

  // -MJ. Clang's own entry would name files in the scratch folder.
  Status add_to_database() const {
    if (options_.database.empty()) return {};
    const std::string output = product_of(options_, source_);
    const nlohmann::json entry = {{"directory", std::filesystem::current_path().native()},
                                  {"file", source_.text},
                                  {"output", output},
                                  {"arguments", host_command() + Arguments{"-c", "-o", output}}};
    return outputs_.append(options_.database, entry.dump() + ",\n");
  }

  // An Intel target is made from the finished SPIR-V.
  std::vector<TargetId> device_passes() const {
    std::vector<TargetId> targets = build_.targets;
    std::erase_if(targets, [&](const TargetId& target) {
      return options_.side == Side::host || target.architecture == Architecture::intel_gpu;
    });
    return targets;
  }

  // The host pass needs a device target only to spell the names of kernels, which all targets spell alike.
  Arguments host_command() const {
    Arguments command = build_.compiler_for(source_) + options_.host_flags;
    if (!source_.is_hip()) return command;
    const auto amd = std::ranges::find(build_.targets, Architecture::amdgcn, &TargetId::architecture);
    command += {"--cuda-host-only", "-nogpulib"};
    if (amd == build_.targets.end()) return command + Arguments{"--offload=spirv64"};
    return command + Arguments{"--offload-arch=" + to_string(*amd)};
  }

  Status run_on_host(const Arguments& flags, std::string_view side) const {
    return build_.run(host_command() + flags, concat("compiling ", printable(source_.text), side));
  }

  Result<Arguments> object_flags(const Path& object) const {
    HFB_TRY(const Arguments names, side_file_names(build_, source_));
    return names + Arguments{"-c", "-o", object};
  }

  Arguments output_flag() const {
    return options_.output.empty() || options_.lists_dependencies() ? Arguments() : Arguments{"-o", options_.output};
  }

  static Status copy_out(const Path& from, const Path& to) {
    HFB_TRY(const std::string content, read_file(from));
    return deliver(to, as_bytes(content));
  }

  Build& build_;
  const Options& options_;
  const Input& source_;
  SharedOutputs& outputs_;
  Dependencies dependencies_;
  std::optional<PendingOutput> pending_;
};

}  // namespace

Path product_of(const Options& options, const Input& source) {
  if (!options.output.empty()) return options.output;
  if (options.goal == Goal::assembly) return source.renamed(options.emits_llvm ? ".ll" : ".s");
  return source.renamed(options.emits_llvm ? ".bc" : options.side == Side::device ? ".hipfb" : ".o");
}

Result<std::optional<Path>> compile(Build build, const Input& source, const std::optional<std::string>& piped,
                                    SharedOutputs& outputs) {
  build.unit_id = build.options.unit_id;
  if (piped) {
    build.piped_source = build.scratch.file("piped.hip");
    HFB_CHECK(write_file(build.piped_source, as_bytes(*piped)));
  }
  return Compilation(build, source, outputs).run();
}

}  // namespace hfb::tool::cc
