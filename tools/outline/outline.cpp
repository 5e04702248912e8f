// hip-fatbin outline: device code out of a file and into packs.
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/base/os/mapped_file.h"
#include "runtime/store/references.h"
#include "tools/commands.h"
#include "tools/outline/input_file.h"
#include "tools/outline/keep.h"
#include "tools/outline/pack_set.h"
#include "tools/support/process.h"
#include "tools/support/terminal.h"

namespace hfb::tool {
namespace {

struct OutlineOptions {
  std::string input;
  std::string output;
  std::string pack_folder;
  std::vector<std::string> keep;
  bool compress = false;
};

namespace fs = std::filesystem;

using PayloadList = std::vector<Payload*>;

// The files that are read, none of which may be replaced or removed.
class Inputs {
 public:
  void add(const Path& path) { paths_.insert(path); }

  bool holds(const Path& path) const {
    std::error_code absent;
    return std::ranges::any_of(paths_, [&](const Path& input) { return equivalent(input, path, absent); });
  }

  Status check_spared_by(const Path& output) const {
    if (!holds(output)) return {};
    return fail(Errc::invalid_argument, "writing ", shown(output),
                " would change the input; write to another folder, under the name that the file is to keep");
  }

 private:
  std::set<Path> paths_;
};

// A file that is outlined already is outlined afresh, from its packs.
void find_outlined_images(const PayloadList& payloads, const Path& file, Inputs& inputs) {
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

// Creates both folders, and returns the way from the output's to the packs'.
Result<Path> make_folders(const Path& output, const Path& typed_pack_folder) {
  const Path home = output.parent_path() / ".";
  Path way = typed_pack_folder.lexically_normal();
  HFB_CHECK(create_folder(output.parent_path()));
  HFB_CHECK(create_folder(output.parent_path() / way));
  if (way.is_absolute()) way = relative(way, home);
  return way == "." ? Path() : way;
}

// Fills the packs, and gives each payload its reference.
Status pack_images(const PayloadList& payloads, PackSet& packs) {
  std::size_t total = 0;
  for (const Payload* payload : payloads) total += payload->images.size();
  Progress progress("Packing image", total);
  std::map<const Image*, ContentHash> hashes;
  for (const Payload* payload : payloads) {
    for (const Image& image : payload->images) {
      progress.advance();
      HFB_TRY(hashes[&image], packs.add(image));
    }
  }
  HFB_CHECK(packs.finish());
  for (Payload* payload : payloads) {
    std::vector<ReferenceRow> rows;
    rows.reserve(payload->images.size());
    for (const Image& image : payload->images) rows.push_back(packs.row(image, hashes.at(&image)));
    HFB_TRY(const std::vector<std::byte> reference, write_pack_reference(rows));
    payload->reference = as_text(reference);
  }
  return {};
}

// The set-ID bits would mean something else under another owner.
fs::perms mode_for_copy_of(const Path& input) {
  struct stat file{};
  const bool is_own = stat(input.c_str(), &file) == 0 && file.st_uid == geteuid() && file.st_gid == getegid();
  return status(input).permissions() & (is_own ? fs::perms::mask : fs::perms::all);
}

// Nothing is replaced until all can be. The output comes last, so that it never names a pack that is not there.
Status commit(OutputFile& output, PackSet& packs, const Inputs& inputs, fs::perms mode) {
  // Whoever may run the output must be able to read its packs.
  const auto bits = static_cast<mode_t>(mode);
  const fs::perms pack_mode{(bits | (bits & (S_IXUSR | S_IXGRP | S_IXOTH)) << 2) & DEFFILEMODE};
  HFB_CHECK(output.set_mode(mode));
  for (const auto& [target, pack] : packs.members()) {
    HFB_CHECK(inputs.check_spared_by(pack.file.path()));
    HFB_CHECK(pack.file.set_mode(pack_mode));
  }
  const std::vector<Path> leftovers = packs.leftovers();
  for (auto& [target, pack] : packs.members()) HFB_CHECK(pack.file.prepare());
  HFB_CHECK(output.prepare());
  for (auto& [target, pack] : packs.members()) HFB_CHECK(pack.file.commit());
  HFB_CHECK(output.commit());
  for (const Path& path : leftovers) {
    std::error_code ignored;
    if (!inputs.holds(path)) remove(path, ignored);
  }
  return {};
}

std::vector<std::string> warnings_about(const InputFile& file, const Rewrite& rewrite) {
  constexpr std::uint64_t kWorthTelling = std::uint64_t{1} << 20;
  if (!file.is_linked() || rewrite.zeros() < kWorthTelling) return {};
  return {concat(byte_size(rewrite.zeros()), " could not be cut out of it and became zeros; outlining its objects ",
                 "before the link would save that too")};
}

void report(const OutputFile& output, std::uint64_t input_size, PackSet& packs) {
  Table table("lrl", {"File", "Size", ""});
  table.add({shown(output.path()), byte_size(output.size()), concat("from ", byte_size(input_size))});
  for (const auto& [target, pack] : packs.members()) {
    table.add({shown(pack.file.path()), byte_size(pack.file.size()), counted(pack.images.size(), "image")});
  }
  table.print("");
}

Result<ExitCode> outline(const OutlineOptions& options) {
  const Path input = options.input;
  HFB_TRY(Keep keep, Keep::parse(options.keep));
  HFB_TRY(const Path output_path, behind_links(options.output));
  if (!output_path.has_filename()) return fail(Errc::invalid_argument, "-o takes the name of a file, not of a folder");
  Inputs inputs;
  inputs.add(input);
  HFB_CHECK(inputs.check_spared_by(output_path));

  HFB_TRY(const auto mapping, MappedFile::open(input));
  Result<InputFile> file = InputFile::read(mapping->bytes());
  if (!file) return about(shown(input), file.error());
  const PayloadList payloads = file->payloads();
  find_outlined_images(payloads, input, inputs);
  for (Payload* payload : payloads) keep.filter(*payload);

  HFB_TRY(Path pack_folder, make_folders(output_path, options.pack_folder));
  HFB_CHECK(inputs.check_spared_by(output_path));
  std::optional<SignalsHeld> held;  // it outlasts the files, so that they can still clean up
  HFB_TRY(OutputFile output, OutputFile::create(output_path));
  PackSet packs({output_path, std::move(pack_folder), !file->is_linked(), options.compress});
  if (const Status packed = pack_images(payloads, packs); !packed) return about(shown(input), packed.error());
  const Result<Rewrite> rewrite = file->rewrite();
  if (!rewrite) return about(shown(input), rewrite.error());
  HFB_CHECK(rewrite->write(output));
  held.emplace();  // so that an interrupt cannot part an output from its packs
  HFB_CHECK(commit(output, packs, inputs, mode_for_copy_of(input)));
  held.reset();

  for (const auto& warnings : {file->warnings(), keep.warnings(), warnings_about(*file, *rewrite)}) {
    for (const std::string& warning : warnings) print_error(concat("warning: ", shown(input), ": ", warning));
  }
  report(output, mapping->bytes().size(), packs);
  return ExitCode::success;
}

}  // namespace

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
