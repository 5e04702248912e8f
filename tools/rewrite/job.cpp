#include "tools/rewrite/job.h"

#include <sys/stat.h>
#include <unistd.h>

#include "runtime/store/references.h"
#include "tools/support/output_file.h"
#include "tools/support/terminal.h"

namespace hfb::tool {

void add_rewrite_options(CLI::App& command, RewriteOptions& options) {
  command.add_option("INPUT", options.input, "An object, an archive, an ELF program or library, or a folder")
      ->required();
  add_output(command, options.output, "PATH", "The file or folder to write");
  add_targets(command, options.keep, "Drop the images that this device would not use; may be repeated", "--keep");
  command.add_flag("--strip-debug", options.strip_debug, "Remove the DWARF from AMD code objects");
  CLI::Option* compress =
      command.add_flag_callback("--compress", [&] { options.compress = true; }, "Compress with zstd");
  command.add_flag_callback(
             "--no-compress", [&] { options.compress = false; }, "Inflate what is compressed")
      ->excludes(compress);
}

void Inputs::add(const Path& path) {
  if (struct stat file{}; stat(path.c_str(), &file) == 0) files_.emplace(file.st_dev, file.st_ino);
}

bool Inputs::holds(const Path& path) const {
  struct stat file{};
  return stat(path.c_str(), &file) == 0 && files_.contains({file.st_dev, file.st_ino});
}

Status Inputs::check_spared_by(const Path& output) const {
  if (!holds(output)) return {};
  return fail(Errc::invalid_argument, "writing ", shown(output),
              " would change the input; write to another folder, under the name that the file is to keep");
}

Result<Path> prepare_output(const Path& typed, const Inputs& inputs) {
  HFB_TRY(Path output, behind_links(typed));
  if (!output.has_filename()) return fail(Errc::invalid_argument, "-o takes the name of a file, not of a folder");
  HFB_CHECK(create_folder(output.parent_path()));
  HFB_CHECK(inputs.check_spared_by(output));  // only now, since the way to it may lead through a new folder
  return output;
}

void find_outlined_images(std::span<Payload* const> payloads, const Path& file, Inputs& inputs) {
  std::vector<FatBinary> binaries;
  for (Payload* payload : payloads) {
    binaries.push_back({Packaging::bundle, payload->bytes, std::move(payload->images)});
    // Only a HIP image is always given as it is stored, and not as what it contains.
    for (Image& image : binaries.back().images) image.kind = OffloadKind::hip;
  }
  follow_references(binaries, home_of_file(file));
  for (std::size_t index = 0; index < payloads.size(); ++index) {
    payloads[index]->images = std::move(binaries[index].images);
    for (Image& image : payloads[index]->images) {
      if (!image.side_file) continue;
      inputs.add(image.side_file->path);
      image.pack.clear();  // so that no other pack is read, which the output might replace
    }
  }
}

// The set-ID bits would mean something else under another owner.
std::filesystem::perms mode_for_copy_of(const Path& input) {
  using std::filesystem::perms;
  struct stat file{};
  const bool is_own = stat(input.c_str(), &file) == 0 && file.st_uid == geteuid() && file.st_gid == getegid();
  return status(input).permissions() & (is_own ? perms::mask : perms::all);
}

void print_warnings(const Path& input, const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) print_error(concat("warning: ", shown(input), ": ", warning));
}

}  // namespace hfb::tool
