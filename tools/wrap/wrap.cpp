// hip-fatbin wrap: images into a host object that registers them.
#include <algorithm>

#include "tools/commands.h"
#include "tools/support/output_file.h"
#include "tools/wrap/guarded_function.h"
#include "tools/wrap/registration.h"

namespace hfb::tool {
namespace {

Status require_identifier(std::string_view option, const std::string& text) {
  const auto is_letter = [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; };
  if (std::ranges::all_of(text, is_letter)) return {};
  return fail(Errc::invalid_argument, option, " takes letters, digits and underscores, not '", printable(text), "'");
}

Result<ExitCode> wrap(const WrapOptions& options) {
  HFB_CHECK(require_identifier("--name", options.name));
  HFB_CHECK(require_identifier("--prefix", options.prefix));
  HFB_CHECK(require_identifier("--entries", options.entries_section));
  if (options.entries_section.empty()) return fail(Errc::invalid_argument, "--entries takes the name of a section");
  const bool is_hip = options.kind == "hip";
  if (!is_hip && (options.compress || !options.name.empty() || !options.prefix.empty())) {
    return fail(Errc::invalid_argument, "--compress, --name and --prefix are for --kind hip");
  }
  if (is_hip && options.entries_section != WrapOptions().entries_section) {
    return fail(Errc::invalid_argument, "--entries is for --kind openmp");
  }
  const bool is_coff = options.format == "coff";
  if (is_coff && !is_hip) return fail(Errc::unsupported, "--format coff is for --kind hip");
  HFB_TRY(const InputImages inputs, InputImages::read(options.inputs));
  HFB_CHECK(inputs.check_spared_by(options.output));
  Object object{is_coff ? ObjectFormat::coff : ObjectFormat::elf};
  if (is_hip) {
    HFB_CHECK(wrap_for_hip(object, inputs, options));
  } else {
    wrap_for_openmp(object, inputs, options.entries_section);
  }
  HFB_TRY(const Path output, behind_links(options.output));
  if (is_coff) add_unwind_tables(object);
  HFB_CHECK(is_coff ? write_coff_object(object, output) : write_elf_object(object, output));
  return ExitCode::success;
}

}  // namespace

Action define_wrap(CLI::App& command) {
  const auto options = std::make_shared<WrapOptions>();
  command.add_option("IMAGE", options->inputs, kImagesHelp)->required();
  add_output(command, options->output, "FILE", "The x86-64 object to write");
  command.add_option("--format", options->format, "The object's format: elf for Linux, coff for Windows")
      ->check(CLI::IsMember({"elf", "coff"}))
      ->capture_default_str();
  command.add_option("--kind", options->kind, "The runtime to register with")
      ->check(CLI::IsMember({"hip", "openmp"}))
      ->capture_default_str();
  command.add_option("--name", options->name, "HIP: the name by which HFB_FAT_BINARY finds the guard");
  command.add_option("--prefix", options->prefix, "HIP: put this before the symbol of each kernel and variable");
  command.add_flag("--compress", options->compress, "HIP: compress the bundle with zstd");
  command.add_option("--entries", options->entries_section, "OpenMP: the section of the host's offload entries")
      ->type_name("SECTION")
      ->capture_default_str();
  return [options] { return wrap(*options); };
}

}  // namespace hfb::tool
