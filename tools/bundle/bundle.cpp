// hip-fatbin bundle: images into one offload bundle.
#include "runtime/format/fat_binary.h"
#include "tools/commands.h"
#include "tools/support/input_images.h"
#include "tools/support/output_file.h"

namespace hfb::tool {
namespace {

struct BundleOptions {
  std::vector<std::string> inputs;
  std::string output;
  std::uint64_t alignment = kImageAlignment;
  bool compress = false;
};

Result<ExitCode> bundle(const BundleOptions& options) {
  constexpr std::uint64_t kHugePage = std::uint64_t{2} << 20;
  if (!std::has_single_bit(options.alignment) || options.alignment > kHugePage) {
    return fail(Errc::invalid_argument, "--align takes a power of two up to ", kHugePage, ", not ", options.alignment);
  }
  HFB_TRY(const InputImages inputs, InputImages::read(options.inputs));
  HFB_TRY(const std::vector<std::byte> bytes, inputs.to_bundle(options.alignment, options.compress));
  HFB_TRY(const Path output, behind_links(options.output));
  // A bundle may be added to or compressed where it is, which loses nothing.
  const auto old = MappedFile::open(output);
  if (old && !is_bundle((*old)->bytes())) HFB_CHECK(inputs.check_spared_by(output));
  HFB_CHECK(replace_file(output, bytes));
  return ExitCode::success;
}

}  // namespace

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

}  // namespace hfb::tool
