// hip-fatbin prune: a smaller copy with ordinary bundles, which any HIP runtime loads.
#include <iostream>
#include <map>
#include <ranges>

#include "runtime/base/os/mapped_file.h"
#include "runtime/format/amdgpu/code_object.h"
#include "tools/rewrite/folder_copy.h"
#include "tools/rewrite/image_reader.h"
#include "tools/rewrite/input_file.h"
#include "tools/rewrite/keep.h"
#include "tools/support/folder.h"
#include "tools/support/strip.h"
#include "tools/support/terminal.h"

namespace hfb::tool {
namespace {

struct PruneOptions : RewriteOptions {
  bool allow_empty = false;
};

constexpr std::string_view kAllowEmpty = "; add a target, or --allow-empty";

// Makes the output of one file.
class Pruning {
 public:
  Pruning(const PruneOptions& options, Keep keep, const Path& input, Inputs& inputs)
      : options_(options), keep_(std::move(keep)), input_(input), inputs_(inputs) {}

  Result<OutputFile> run(const Path& typed_output) && {
    inputs_.add(input_);
    HFB_TRY(const auto mapping, MappedFile::open(input_));
    const Bytes file = mapping->bytes();
    Result<OutputFile> output = is_code_object(file) ? prune_code_object(file, typed_output)
                                : is_bundle(file)    ? prune_bundles(file, typed_output)
                                                     : prune_host_file(file, typed_output);
    if (!output) return output.error().code == Errc::file ? output.error() : about(shown(input_), output.error());
    HFB_CHECK(output->set_mode(mode_for_copy_of(input_)));
    HFB_CHECK(output->commit());
    print_warnings(input_, warnings_);
    print_warnings(input_, keep_.warnings());
    return output;
  }

 private:
  Result<OutputFile> create(const Path& typed) const {
    HFB_TRY(const Path path, prepare_output(typed, inputs_));
    return OutputFile::create(path);
  }

  Status choose_images(const std::vector<Payload*>& payloads) {
    find_outlined_images(payloads, input_, inputs_);
    for (Payload* payload : payloads) keep_.filter(*payload);
    if (options_.allow_empty || keep_.emptied().empty()) return {};
    return fail(Errc::invalid_argument, keep_.emptied(), kAllowEmpty);
  }

  // The new bundles wait in a nameless file, since together they may be larger than the memory. Returns whether any
  // differs from the old.
  Result<bool> replace(const std::vector<Payload*>& payloads, const Path& neighbour) {
    HFB_TRY(OutputFile spool, OutputFile::create(neighbour));
    ImageReader reader(options_.strip_debug, neighbour);
    std::map<Payload*, FileRange> places;
    Progress progress("Pruning fat binary", payloads.size());
    for (Payload* payload : payloads) {
      progress.advance();
      HFB_TRY(const auto bundle,
              rebuild_bundle(*payload, reader, options_.compress.value_or(were_compressed(payload->images))));
      payload->replacement = payload->bytes;
      payload->alignment = kImageAlignment;
      if (!bundle) continue;
      places[payload] = {spool.size(), bundle->size()};
      HFB_CHECK(spool.write(*bundle));
    }
    if (places.empty()) return false;
    HFB_TRY(spool_, MappedFile::open(spool.present_path()));
    for (const auto& [payload, place] : places)
      payload->replacement = spool_->bytes().subspan(place.offset, place.size);
    return true;
  }

  Result<OutputFile> prune_host_file(Bytes bytes, const Path& typed_output) {
    HFB_TRY(InputFile file, InputFile::read(bytes));
    warnings_ = file.warnings();
    HFB_TRY(const std::size_t described, file.leave_described());
    if (described > 0) {
      warnings_.push_back(
          concat(counted(described, "OpenMP or SYCL image"), " left in place; `hip-fatbin outline` can drop them"));
    }
    const std::vector<Payload*> payloads = file.payloads();
    HFB_CHECK(choose_images(payloads));
    HFB_TRY(OutputFile output, create(typed_output));
    HFB_TRY(const bool has_changed, replace(payloads, output.path()));
    HFB_TRY(const Rewrite rewrite, has_changed ? file.rewrite() : Rewrite(bytes));
    std::ranges::copy(file.warnings_about(rewrite), std::back_inserter(warnings_));
    HFB_CHECK(rewrite.write(output));
    return output;
  }

  Result<OutputFile> prune_bundles(Bytes file, const Path& typed_output) {
    std::vector<Payload> bundles;
    for (FatBinary& binary : read_bundles({0, file})) {
      if (binary.problem) return *binary.problem;
      if (std::ranges::any_of(binary.images, &Image::awaits_linking)) {
        return fail(Errc::unsupported, "it is an intermediate file of the compiler's; give what the device link makes");
      }
      bundles.push_back({.bytes = binary.bytes, .images = std::move(binary.images)});
    }
    std::vector<Payload*> payloads;
    payloads.reserve(bundles.size());
    for (Payload& bundle : bundles) payloads.push_back(&bundle);
    HFB_CHECK(choose_images(payloads));
    HFB_TRY(OutputFile output, create(typed_output));
    HFB_CHECK(replace(payloads, output.path()));
    for (const Payload& bundle : bundles) {
      HFB_CHECK(output.write_zeros(align_up(output.size(), bundle.alignment) - output.size()));
      HFB_CHECK(output.write(bundle.replacement));
    }
    return output;
  }

  // It stays a code object, since whoever opens it may expect one.
  Result<OutputFile> prune_code_object(Bytes file, const Path& typed_output) {
    HFB_CHECK(parse_code_object_header(file));
    Payload whole{.bytes = file, .images = {plain_image({0, file}, OffloadKind::unknown, {})}};
    HFB_CHECK(choose_images({&whole}));
    HFB_TRY(const auto stripped, options_.strip_debug ? strip_debug(file) : std::nullopt);
    HFB_TRY(OutputFile output, create(typed_output));
    HFB_CHECK(output.write(stripped ? Bytes(*stripped) : file));
    return output;
  }

  const PruneOptions& options_;
  Keep keep_;
  const Path& input_;
  Inputs& inputs_;
  std::shared_ptr<const MappedFile> spool_;
  std::vector<std::string> warnings_;
};

// Which files of a folder go because they are named for a processor that is not kept.
class OtherProcessorsFiles {
 public:
  static Result<OtherProcessorsFiles> find(const PruneOptions& options, const Keep& keep) {
    OtherProcessorsFiles found;
    found.root_ = options.input;
    std::map<Path, std::map<std::string, TargetId>> libraries;
    const auto note = [&](const OpenedFile& file) {
      if (const auto own = as_per_target_file(options.input, file)) {
        libraries[own->library][to_string(own->target)] = own->target;
      } else if (has_code_to_keep(file, keep)) {
        found.needed_.add(file.path);
      }
    };
    // The copy meets the same errors, and tells of them.
    if (!options.keep.empty()) visit_files(options.input, "Reading", note, [](const Error&) {});
    for (const auto& [library, by_name] : libraries) {
      const auto targets = std::views::values(by_name);
      HFB_CHECK(found.add_library(library, {targets.begin(), targets.end()}, keep, options.allow_empty));
    }
    return found;
  }

  // The tables beside the code, such as Tensile's .dat files, are named in the same way.
  bool holds(const Path& path) const {
    const auto is_others = [&](const Library& library) {
      const auto is_named_here = [&](const std::string& name) {
        return folder_above_name(root_, path, name) == library.folder;
      };
      const auto is_named = [&](const std::string& name) {
        return folder_above_name(library.folder, path, name).has_value();
      };
      return std::ranges::any_of(library.dropped, is_named_here) && std::ranges::none_of(library.kept, is_named);
    };
    return std::ranges::any_of(libraries_, is_others) && !needed_.holds(path);
  }

 private:
  struct Library {
    Path folder;
    std::set<std::string> kept, dropped;  // processors
  };

  static bool has_code_to_keep(const OpenedFile& file, const Keep& keep) {
    std::vector<TargetId> targets;
    for (const FatBinary& binary : file.inventory.fat_binaries) {
      for (const Image& image : binary.images) targets.push_back(image.target);
    }
    return !keep.serve_from(targets).processors.empty();
  }

  Status add_library(const Path& folder, const std::vector<TargetId>& targets, const Keep& keep, bool allow_empty) {
    const Keep::Served served = keep.serve_from(targets);
    if (served.processors.empty() && !allow_empty) {
      return fail(Errc::invalid_argument, shown(folder), ": --keep leaves none of its per-target files", kAllowEmpty);
    }
    for (const std::string& device : served.devices_without_code) {
      print_warnings(folder, {"it has no per-target files for " + device});
    }
    Library& library = libraries_.emplace_back(Library{folder, served.processors});
    for (const TargetId& target : targets) {
      if (!library.kept.contains(target.processor)) library.dropped.insert(target.processor);
    }
    return {};
  }

  Path root_;
  std::vector<Library> libraries_;
  Inputs needed_;  // whatever their names say
};

Status prune_folder(const PruneOptions& options, const Keep& keep) {
  HFB_TRY(const OtherProcessorsFiles others, OtherProcessorsFiles::find(options, keep));
  const auto drops = [&](const Path& path) { return others.holds(path); };
  const auto rewrite = [&](const OpenedFile& file, const Path& output, Inputs& read) -> Result<bool> {
    const Bytes bytes = file.inventory.file;
    if (!InputFile::may_hold_payloads(bytes) && !is_device_code_alone(bytes)) return false;
    const bool is_chosen = as_per_target_file(options.input, file).has_value();
    HFB_CHECK(Pruning(options, is_chosen ? Keep() : keep, file.path, read).run(output));
    return true;
  };
  return copy_folder(options.input, options.output, {rewrite, drops});
}

Result<ExitCode> prune(const PruneOptions& options) {
  HFB_TRY(const Keep keep, Keep::parse(options.keep));
  const Path input = options.input;
  if (std::error_code absent; is_directory(input, absent)) {
    HFB_CHECK(prune_folder(options, keep));
    return ExitCode::success;
  }
  Inputs inputs;
  HFB_TRY(const OutputFile output, Pruning(options, keep, input, inputs).run(options.output));
  std::cout << shown(output.path()) << ": " << byte_size(output.size()) << " from " << byte_size(file_size(input))
            << '\n';
  return ExitCode::success;
}

}  // namespace

Action define_prune(CLI::App& command) {
  const auto options = std::make_shared<PruneOptions>();
  add_rewrite_options(command, *options);
  command.add_flag("--allow-empty", options->allow_empty, "Go on if --keep leaves a fat binary with no code");
  return [options] { return prune(*options); };
}

}  // namespace hfb::tool
