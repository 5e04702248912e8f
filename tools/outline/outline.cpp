// hip-fatbin outline: device code out of a file and into packs.
#include <sys/stat.h>

#include "runtime/base/os/mapped_file.h"
#include "tools/outline/pack_set.h"
#include "tools/rewrite/folder_copy.h"
#include "tools/rewrite/input_file.h"
#include "tools/rewrite/keep.h"
#include "tools/support/process.h"
#include "tools/support/terminal.h"

namespace hfb::tool {
namespace {

struct OutlineOptions : RewriteOptions {
  std::string pack_folder;
};

namespace fs = std::filesystem;

// Creates it, and returns the way to it from the output's.
Result<Path> make_pack_folder(const Path& output, const Path& typed) {
  Path way = typed.lexically_normal();
  HFB_CHECK(create_folder(output.parent_path() / way));
  if (way.is_absolute()) way = relative(way, output.parent_path() / ".");
  return way == "." ? Path() : way;
}

// Fills the packs, and replaces each payload by its reference. Those are returned.
Result<std::vector<std::vector<std::byte>>> pack_images(const std::vector<Payload*>& payloads, PackSet& packs) {
  Progress progress("Packing fat binary", payloads.size());
  std::vector<std::vector<PackSet::Entry>> entries;
  for (const Payload* payload : payloads) {
    progress.advance();
    HFB_TRY(entries.emplace_back(), packs.add(*payload));
  }
  HFB_CHECK(packs.finish());
  std::vector<std::vector<std::byte>> references(payloads.size());
  for (std::size_t index = 0; index < payloads.size(); ++index) {
    std::vector<ReferenceRow> rows;
    for (const PackSet::Entry& entry : entries[index]) rows.push_back(packs.row(entry));
    HFB_TRY(references[index], write_pack_reference(rows));
    payloads[index]->replacement = references[index];
  }
  return references;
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

void report(const OutputFile& output, std::uint64_t input_size, PackSet& packs) {
  Table table("lrl", {"File", "Size", ""});
  table.add({shown(output.path()), byte_size(output.size()), concat("from ", byte_size(input_size))});
  for (const auto& [target, pack] : packs.members()) {
    table.add({shown(pack.file.path()), byte_size(pack.file.size()), counted(pack.images.size(), "image")});
  }
  table.print("");
}

// `inputs` gets the files that are read. A file of a folder is not reported.
Status outline_file(const OutlineOptions& options, Keep keep, const Path& input, const Path& typed_output,
                    Inputs& inputs) {
  inputs.add(input);
  HFB_CHECK(inputs.check_spared_by(typed_output));
  HFB_TRY(const auto mapping, MappedFile::open(input));
  Result<InputFile> file = InputFile::read(mapping->bytes());
  if (!file) return about(shown(input), file.error());
  const std::vector<Payload*> payloads = file->payloads();
  find_outlined_images(payloads, input, inputs);
  for (Payload* payload : payloads) keep.filter(*payload);

  HFB_TRY(const Path output_path, prepare_output(typed_output, inputs));
  HFB_TRY(Path pack_folder, make_pack_folder(output_path, options.pack_folder));
  std::optional<SignalsHeld> held;  // it outlasts the files, so that they can still clean up
  HFB_TRY(OutputFile output, OutputFile::create(output_path));
  PackSet packs({output_path, std::move(pack_folder), !file->is_linked(), options.strip_debug, options.compress});
  const auto references = pack_images(payloads, packs);
  if (!references) return about(shown(input), references.error());
  const Result<Rewrite> rewrite = file->rewrite();
  if (!rewrite) return about(shown(input), rewrite.error());
  HFB_CHECK(rewrite->write(output));
  held.emplace();  // so that an interrupt cannot part an output from its packs
  HFB_CHECK(commit(output, packs, inputs, mode_for_copy_of(input)));
  held.reset();

  for (const auto& warnings : {file->warnings(), keep.warnings(), file->warnings_about(*rewrite)})
    print_warnings(input, warnings);
  if (input == options.input) report(output, mapping->bytes().size(), packs);
  return {};
}

Status outline_folder(const OutlineOptions& options, const Keep& keep) {
  const Path way = Path(options.pack_folder).lexically_normal();
  if (way.is_absolute() || (!way.empty() && *way.begin() == "..")) {
    return fail(Errc::invalid_argument, "with a folder, --pack-dir must stay below each file's own");
  }
  const auto rewrite = [&](const OpenedFile& file, const Path& output, Inputs& read) -> Result<bool> {
    if (!InputFile::may_hold_payloads(file.inventory.file)) return false;
    HFB_CHECK(outline_file(options, keep, file.path, output, read));
    return true;
  };
  return copy_folder(options.input, options.output, {rewrite});
}

Result<ExitCode> outline(const OutlineOptions& options) {
  HFB_TRY(const Keep keep, Keep::parse(options.keep));
  Inputs inputs;
  std::error_code absent;
  HFB_CHECK(fs::is_directory(options.input, absent)
                ? outline_folder(options, keep)
                : outline_file(options, keep, options.input, options.output, inputs));
  return ExitCode::success;
}

}  // namespace

Action define_outline(CLI::App& command) {
  const auto options = std::make_shared<OutlineOptions>();
  add_rewrite_options(command, *options);
  command.add_option("--pack-dir", options->pack_folder, "The folder for the packs, relative to the output's")
      ->type_name("DIR");
  return [options] { return outline(*options); };
}

}  // namespace hfb::tool
