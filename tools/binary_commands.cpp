#include "tools/binary_commands.h"

#include <memory>

#include "runtime/format/amdgpu/code_object.h"
#include "runtime/inspect/forecast.h"
#include "tools/commands.h"

namespace hfb::tool {
namespace {

constexpr const char* kImagesHelp = "Device images or bundles; TARGET=FILE names an image's target";

// One word for each use, so that the option does not swallow the files after it.
CLI::Option* add_targets(CLI::App& command, std::vector<std::string>& targets, const std::string& help,
                         const std::string& name = "-t,--target") {
  return command.add_option(name, targets, help)->type_name("ID")->allow_extra_args(false)->delimiter(',');
}

// An empty name is usually a variable that a script has not set.
void add_output(CLI::App& command, std::string& path, const std::string& type, const std::string& help) {
  const auto complaint = [](const std::string& name) { return name.empty() ? "the name is empty" : ""; };
  command.add_option("-o,--output", path, help)->type_name(type)->required()->check(complaint);
}

}  // namespace

Action define_list(CLI::App& command) {
  const auto options = std::make_shared<ListOptions>();
  command.add_option("FILE", options->files, "Programs, libraries, objects, archives, bundles or images")->required();
  command.add_flag("--images", options->images, "One line for each image");
  command.add_flag("--kernels", options->kernels, "Each image's kernels, with their resources");
  command.add_flag("--json", options->json, "Every image, as JSON");
  return [options] { return list(*options); };
}

Action define_extract(CLI::App& command) {
  const auto options = std::make_shared<ExtractOptions>();
  command.add_option("FILE", options->file, "Any file that list reads")->required();
  add_output(command, options->folder, "DIR", "The folder to write to");
  add_targets(command, options->targets, "Only the images for this target; may be repeated");
  return [options] { return extract(*options); };
}

Action define_check(CLI::App& command) {
  const auto options = std::make_shared<CheckOptions>();
  options->newest_code_object = kFirstCodeObjectWithGenerics;
  command.add_option("PATH", options->paths, "Files, or folders to search")->required();
  CLI::Option* targets =
      add_targets(command, options->targets, "A device to check for, in place of this machine's; may be repeated");
  command
      .add_option("--max-code-object-version", options->newest_code_object,
                  "The newest that the targets' driver loads; below 6 it has no generic targets")
      ->check(CLI::Range(kOldestCodeObjectVersion, 99U).description(""))
      ->type_name("N")
      ->capture_default_str()
      ->needs(targets);
  command.add_flag("--no-libraries", options->skip_libraries, "Do not follow the libraries that a file needs");
  command.add_flag("--strict", options->strict, "Count an unsupported HIP call as not covered");
  command.add_flag("-v,--verbose", options->verbose, "Give the verdict on every image");
  return [options] { return check(*options); };
}

Action define_bundle(CLI::App& command) {
  const auto options = std::make_shared<BundleOptions>();
  command.add_option("IMAGE", options->inputs, kImagesHelp)->required();
  add_output(command, options->output, "FILE", "The bundle to write");
  command.add_option("--align", options->alignment, "The alignment of each image")
      ->type_name("N")
      ->capture_default_str();
  command.add_flag("--compress", options->compress, "Compress the bundle with zstd");
  return [options] { return bundle(*options); };
}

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

Action define_outline(CLI::App& command) {
  const auto options = std::make_shared<OutlineOptions>();
  command.add_option("INPUT", options->input, "An ELF or COFF object, an archive, or an ELF program or library")
      ->required();
  add_output(command, options->output, "FILE", "The file to write");
  add_targets(command, options->keep, "Drop the images that this device would not use; may be repeated", "--keep");
  command.add_flag("--compress", options->compress, "Compress each image with zstd");
  command.add_option("--pack-dir", options->pack_folder, "The folder for the packs, relative to the output's")
      ->type_name("DIR");
  return [options] { return outline(*options); };
}

}  // namespace hfb::tool
