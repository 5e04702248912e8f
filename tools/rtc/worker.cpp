#include "tools/rtc/worker.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "runtime/store/disk_cache.h"
#include "tools/cc/device_code.h"
#include "tools/rtc/translation_unit.h"

namespace hfb::tool::rtc {
namespace {

using hfb::rtc::Product;

constexpr std::string_view kNoBuiltinHeader = "--hiprtc-no-builtin-header";

// A program's options may shape its code, and may not ask for other inputs or outputs.
Status check_rtc_options(const cc::Options& options) {
  const auto refuse = [](std::string_view option) {
    return fail(Errc::invalid_argument, "hipRTC does not take the option '", printable(option), "'");
  };
  if (!options.inputs.empty()) {
    const cc::Input& input = options.inputs.front();
    return refuse(input.kind == cc::Input::Kind::library ? "-l" + input.text : input.text);
  }
  for (const std::string& flag : options.phase_flags) {
    if (flag != "-c") return refuse(flag);
  }
  for (const std::string& flag : options.flags) {
    if (flag.starts_with('@') || flag.starts_with("-save-") || options.goal == cc::Goal::query) return refuse(flag);
  }
  if (!options.report_flags.empty()) return refuse(options.report_flags.front());
  if (!options.output.empty()) return refuse("-o");
  if (!options.database.empty()) return refuse("-MJ");
  if (options.dependencies.wants_file || !options.dependencies.file.empty()) return refuse("-MD");
  if (options.side == cc::Side::host) return refuse("--offload-host-only");
  return {};
}

Result<cc::Options> options_of(const Job& job) {
  Arguments words = job.options;
  std::erase(words, kNoBuiltinHeader);
  HFB_TRY(cc::Options options, cc::parse_options(words));
  HFB_CHECK(check_rtc_options(options));
  for (const std::string& name : job.targets) {
    HFB_TRY(TargetId target, cc::parse_offload_arch(name));
    // Intel's driver builds the SPIR-V as it loads it, and needs no ocloc.
    if (target.architecture == Architecture::intel_gpu) target = {Architecture::spirv};
    if (std::ranges::count(options.targets, target) == 0) options.targets.push_back(target);
  }
  HFB_CHECK(require(!options.targets.empty(), "there is no target"));
  HFB_CHECK(require(options.targets.size() == 1 || !options.relocatable, "-fgpu-rdc takes one target"));
  return options;
}

// It changes when the file is replaced.
std::string stamp_of(const Path& file) {
  std::error_code absent;
  if (!is_regular_file(file, absent)) return {};
  return concat(file.native(), ' ', file_size(file), ' ', last_write_time(file).time_since_epoch().count(), '\n');
}

// From now on, what this process and its children print goes to a file.
class Transcript {
 public:
  explicit Transcript(Path file) : file_(std::move(file)) {
    const int descriptor = open(file_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(descriptor, stream);
    close(descriptor);
  }

  // What has been printed since the last call.
  std::string take() const {
    const Result<std::string> text = read_file(file_);
    std::error_code ignored;
    resize_file(file_, 0, ignored);
    return text ? *text : std::string();
  }

 private:
  Path file_;
};

class Run {
 public:
  Run(const Job& job, cc::Build build, const Transcript& transcript)
      : job_(job), build_(std::move(build)), transcript_(transcript) {}

  Result<Product> result() {
    if (job_.bitcode.empty()) {
      source_.text = build_.scratch.file("program.hip");
      HFB_CHECK(write_file(source_.text, as_bytes(source_text(job_))));
      // It keeps the static names of programs apart when they are linked.
      build_.unit_id = to_string(hash_of(as_bytes(encode(job_))));
    }
    const std::optional<DiskCache> cache = DiskCache::open("hiprtc");
    const std::optional<DiskCache::Key> key = cache ? cache_key() : std::nullopt;
    if (const auto entry = key ? cache->find(*key) : std::nullopt) {
      if (Result<Product> product = hfb::rtc::decode_product(as_text(entry->content))) return product;
    }
    transcript_.take();
    Result<Product> product = job_.bitcode.empty() ? compile() : link();
    if (!product) return fail(product.error().code, with_program_name(product.error().message));
    // A header may have been edited meanwhile.
    if (key && key == cache_key()) cache->store(*key, as_bytes(encode(*product)));
    return product;
  }

 private:
  // In place of the source's temporary path.
  std::string with_program_name(std::string text) const {
    if (source_.text.empty()) return text;
    const std::string name = printable(job_.name);
    for (std::size_t at = 0; (at = text.find(source_.text, at)) != std::string::npos; at += name.size()) {
      text.replace(at, source_.text.size(), name);
    }
    return text;
  }

  // Absent if the source cannot be preprocessed. The compile then says why.
  std::optional<DiskCache::Key> cache_key() const {
    const cc::Toolchain& toolchain = build_.toolchain;
    std::string tools = stamp_of(std::filesystem::read_symlink("/proc/self/exe")) + stamp_of(toolchain.clang()) +
                        stamp_of(toolchain.translator().value_or(""));
    for (const std::string& word : job_.options) tools += stamp_of(word) + stamp_of(word.substr(word.find('=') + 1));
    std::string texts;
    for (const TargetId& target : build_.targets) {
      if (const auto folder = cc::device_libraries_for(build_, target)) tools += stamp_of(*folder / "ocml.bc");
      if (!job_.bitcode.empty()) continue;
      // This covers the headers on disk, and macros such as __DATE__.
      const Result<std::string> text = output_of_pass(target, {"-E"});
      if (!text) return std::nullopt;
      texts += with_program_name(*text);
    }
    return DiskCache::key_of({as_bytes(encode(job_)), as_bytes(tools), as_bytes(texts)});
  }

  Result<std::string> output_of_pass(const TargetId& target, const Arguments& flags) const {
    const Path file = build_.scratch.file("pass");
    HFB_CHECK(cc::run_device_pass(build_, source_, target, flags + Arguments{"-w", "-o", file}));
    return read_file(file);
  }

  Result<Product> compile() const {
    std::vector<cc::DeviceFile> files;
    for (const TargetId& target : build_.targets) {
      HFB_TRY(files.emplace_back(), cc::compile_device_code(build_, source_, target, {}));
    }
    HFB_TRY(Product product, product_of(files));
    if (job_.expressions.empty()) return product;
    HFB_TRY(const std::string assembly, output_of_pass(build_.targets.front(), {kNamingFlag, "-S", "-emit-llvm",
                                                                                "-Xclang", "-disable-llvm-passes"}));
    HFB_TRY(product.lowered_names, lowered_names(job_, assembly));
    return product;
  }

  Result<Product> link() const {
    Arguments inputs;
    for (const std::string& bitcode : job_.bitcode) {
      // lld would take any other text for a script.
      HFB_CHECK(require(bitcode.starts_with("BC\xc0\xde"), concat("input ", inputs.size() + 1, " is not bitcode")));
      inputs.push_back(build_.scratch.file("input.bc"));
      HFB_CHECK(write_file(inputs.back(), as_bytes(bitcode)));
    }
    HFB_TRY(const cc::DeviceFile file, cc::link_device_code(build_, build_.targets.front(), inputs));
    return product_of({file});
  }

  // AMD's hipRTC gives a bare code object. SPIR-V does not state its size, which hipModuleLoadData gets from a bundle.
  Result<Product> product_of(const std::vector<cc::DeviceFile>& files) const {
    Path file = files.front().path;
    const bool is_amd = files.front().target.architecture == Architecture::amdgcn;
    if (!build_.options.relocatable && (files.size() > 1 || !is_amd)) {
      file = build_.scratch.file("program.hipfb");
      HFB_CHECK(cc::write_fat_binary(build_, files, file));
    }
    HFB_TRY(std::string code, read_file(file));
    return Product{.code = std::move(code), .log = transcript_.take()};
  }

  const Job& job_;
  cc::Build build_;
  const Transcript& transcript_;
  cc::Input source_ = {cc::Input::Kind::source, "", "hip"};
};

Result<Product> carry_out_in(Scratch& scratch, const Job& job, const Transcript& transcript) {
  HFB_CHECK(cc::give_tools_a_folder(scratch));
  HFB_TRY(cc::Options options, options_of(job));
  HFB_TRY(const Layout layout, own_layout());
  HFB_TRY(const Arguments headers, write_headers(job, scratch));
  Arguments ours = {"-fno-crash-diagnostics"};
  if (!job.has_option(kNoBuiltinHeader)) ours += {"-D__HIPCC_RTC__", "-include", layout.headers / "hip/hip_runtime.h"};
  options.flags = ours + headers + options.flags;
  HFB_TRY(const cc::Toolchain toolchain, cc::Toolchain::find(options, options.targets));
  return Run(job, {options, options.targets, toolchain, layout, scratch}, transcript).result();
}

Product failure(const std::string& printed, std::string_view reason) {
  return {.log = concat(printed, "hip-fatbin: ", reason, '\n')};
}

// As in `cc`, a signal ends this process only once the scratch folder is gone.
Product answer(const Job& job) {
  try {
    const SignalsHeld held(interrupts());
    Scratch scratch;
    const Transcript transcript(scratch.file("log"));
    Result<Product> product = carry_out_in(scratch, job, transcript);
    return product ? *std::move(product) : failure(transcript.take(), product.error().message);
  } catch (const std::exception& error) {
    return failure("", printable(error.what()));
  }
}

}  // namespace

Status serve() {
  HFB_TRY(const std::string request, read_stream("-"));
  HFB_TRY(const Job job, hfb::rtc::decode_job(request));
  FILE* const reply = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w");
  if (!reply) return fail(Errc::file, "cannot keep the standard output");
  const std::string message = encode(answer(job));
  const bool written = std::fwrite(message.data(), 1, message.size(), reply) == message.size();
  return std::fclose(reply) == 0 && written ? Status() : fail(Errc::file, "cannot write the product");
}

}  // namespace hfb::tool::rtc
