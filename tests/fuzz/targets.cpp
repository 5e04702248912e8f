#include "tests/fuzz/targets.h"

#include <cstdlib>
#include <deque>
#include <map>

#include "backends/hsa/device_printf.h"
#include "backends/spirv/loaded_module.h"
#include "backends/spirv/passes.h"
#include "backends/spirv/rewrite.h"
#include "runtime/format/amdgpu/code_object.h"
#include "runtime/format/amdgpu/code_object_symbols.h"
#include "runtime/format/fat_binary.h"
#include "runtime/format/host/archive.h"
#include "runtime/format/image_symbols.h"
#include "runtime/format/pack/kpack.h"
#include "runtime/format/pack/pack.h"
#include "runtime/format/pack/pack_reference.h"
#include "runtime/format/spirv/image.h"
#include "runtime/format/spirv/ocloc_image.h"
#include "runtime/format/target_spelling.h"
#include "runtime/inspect/forecast.h"
#include "runtime/inspect/inventory.h"
#include "runtime/store/fetch.h"
#include "tools/cc/llvm_passes.h"
#include "tools/cc/options.h"
#include "tools/cc/relocatable.h"
#include "tools/cc/response_files.h"
#include "tools/check/loader.h"
#include "tools/list/sizes.h"
#include "tools/rewrite/image_reader.h"
#include "tools/rewrite/input_file.h"
#include "tools/support/strip.h"

namespace hfb::fuzz {
namespace {

// Inflating more would only slow the search.
constexpr std::uint64_t kLargestInflated = std::uint64_t{4} << 20;

void require(bool holds) {
  if (!holds) std::abort();
}

bool is_within(Bytes part, Bytes whole) {
  return part.empty() || fits(address_of(part.data()) - address_of(whole.data()), part.size(), whole.size());
}

bool is_small(const Image& image) { return fits(image.offset, image.size, kLargestInflated); }

// As `list`, `extract` and `check` do.
void any_file(Bytes file) {
  const Result<Inventory> inventory = take_inventory(file);
  if (!inventory) return;
  static const CheckTarget destination = *check_target(*parse_typed_target("gfx906"));
  ImageFetcher fetcher;
  for (const FatBinary& binary : inventory->fat_binaries) {
    require(is_within(binary.bytes, file));
    if (!std::ranges::all_of(binary.images, is_small)) continue;
    for (const Image& image : binary.images) {
      require(is_within(image.stored, file));
      std::ignore = image.format();
      const Result<ImageBytes> code = fetcher.fetch(image);
      require(!code || code->bytes.size() == image.size);
    }
    std::ignore = forecast(binary.images, destination);
  }
}

// Bundles, compressed bundles and offload binaries, also as a launch streams them.
void containers(Bytes file) {
  any_file(file);
  const Result<FatBinary> container = parse_fat_binary({0, file});
  if (!container) return;
  for (const Image& image : container->images) {
    if (!is_small(image) || image.is_absent()) continue;
    std::uint64_t size = 0;
    const Status read = image.stream([&](Bytes piece) {
      size += piece.size();
      return Status();
    });
    require(size <= image.size && (!read || size == image.size));
  }
}

// Packs, kpack archives, and the references to both.
void packs(Bytes file) {
  any_file(file);
  std::ignore = read_pack_reference(file);
  std::ignore = read_kpack_reference(file, 0);
  const Result<Pack> pack = Pack::open(file);
  for (std::uint64_t index = 0; pack && index < pack->count(); ++index) {
    if (const Result<Image> image = pack->image(index)) std::ignore = pack->find(*image->hash);
  }
}

// As `outline` does.
void outline(Bytes file) {
  Result<tool::InputFile> input = tool::InputFile::read(file);
  if (!input) return;
  const std::vector<std::byte> reference = *write_pack_reference({});
  for (tool::Payload* payload : input->payloads()) {
    require(is_within(payload->bytes, file));
    payload->replacement = reference;
  }
  if (const Result<tool::Rewrite> rewrite = input->rewrite()) std::ignore = rewrite->edited(file);
  std::ignore = input->warnings();
}

// As `prune` does, with each fat binary's first image dropped. Every new bundle must hold the others.
void prune(Bytes file) {
  Result<tool::InputFile> input = tool::InputFile::read(file);
  if (!input || !input->leave_described()) return;
  tool::ImageReader reader(true, {});
  std::deque<std::vector<std::byte>> bundles;
  for (tool::Payload* payload : input->payloads()) {
    std::vector<Image>& images = payload->images;
    if (!std::ranges::all_of(images, is_small) || std::ranges::any_of(images, &Image::is_absent)) return;
    if (!images.empty()) images.erase(images.begin());
    auto rebuilt = tool::rebuild_bundle(*payload, reader, file.size() % 2 == 0);
    if (!rebuilt) return;
    payload->replacement = *rebuilt ? bundles.emplace_back(**rebuilt) : payload->bytes;
    payload->alignment = kImageAlignment;
    const Result<Bundle> again = parse_bundle(payload->replacement);
    require(again && again->images.size() == images.size());
  }
  if (const Result<tool::Rewrite> rewrite = input->rewrite()) std::ignore = rewrite->edited(file);
}

// Programs, libraries, objects and archives.
void host_binary(Bytes file) {
  any_file(file);
  outline(file);
  prune(file);
}

void symbols_of(Bytes image) {
  std::ignore = read_kernels(image);
  const auto variables = read_device_variables(image);
  if (!variables) return;
  for (const VariableSummary& variable : *variables) require(is_within(variable.first_value.value_or(Bytes()), image));
}

// AMD's code objects and Intel's native images.
void native_image(Bytes image) {
  symbols_of(image);
  if (const Result<OclocImage> native = parse_ocloc_image(image)) require(is_within(native->spirv, image));
  const Result<CodeObjectHeader> header = parse_code_object_header(image);
  if (!header) return;
  require(header->size <= image.size());
  const auto stripped = tool::strip_debug(image);
  std::ignore = tool::SizeCensus().add({}, image);
  if (!check_code_object_tables(image)) return;
  if (stripped && *stripped) require(static_cast<bool>(parse_code_object_header(**stripped)));
  if (const auto kernels = read_all_kernel_metadata(image))
    std::ignore = plan_constructors(image, std::vector<KernelEntry>(kernels->begin(), kernels->end()));
}

void spirv_module(Bytes image) {
  if (const Result<std::uint64_t> size = measure_spirv(image)) require(*size <= image.size());
  symbols_of(image);
  for (const spirv::Flavour flavour : {spirv::Flavour::portable, spirv::Flavour::opencl_cpu}) {
    std::ignore = spirv::rewrite(image, flavour);
  }
}

// What people type: target IDs, and the command line of `cc` with its response files.
void command_line(Bytes bytes) {
  const std::string_view input = as_text(bytes);
  for (const TargetId& target : {parse_entry_id(input), parse_target(input), parse_device_target(input)}) {
    std::ignore = printable(to_string(target));
  }
  std::ignore = parse_typed_target(input);
  // The input's first half is the outer file, and its second half is every file that is named within.
  const auto read = [&](const tool::Path& file) -> Result<std::optional<std::string>> {
    return std::optional<std::string>(file == "outer" ? input.substr(0, input.size() / 2)
                                                      : input.substr(input.size() / 2));
  };
  const Result<tool::Arguments> words = tool::cc::expand_response_files({"@outer"}, read);
  if (!words) return;
  if (const auto options = tool::cc::parse_options(*words)) std::ignore = tool::quoted(options->flags);
}

// What compilers and kernels write: LLVM's text form, build logs and printf formats.
void text(Bytes bytes) {
  const std::string_view input = as_text(bytes);
  std::ignore = tool::cc::check_all_defined(input);
  std::ignore = tool::cc::check_for_spirv_backend(input, 22);
  std::ignore = tool::cc::repair_for_translator(input);
  std::ignore = tool::cc::zero_undefined_elements(input);
  if (const auto expanded = tool::cc::expand_operations(input)) std::ignore = tool::cc::legalize_widths(*expanded);
  std::ignore = spirv::quote_build_log(input);
  require(spirv::opencl_format(input).size() <= input.size());
  std::vector<std::uint64_t> words(bytes.size() / sizeof(std::uint64_t));
  std::ranges::copy(bytes.first(std::span(words).size_bytes()), std::as_writable_bytes(std::span(words)).begin());
  std::ignore = hsa::format_device_printf(words);
}

// What is read to link or to follow libraries: -fgpu-rdc objects, thin archives, the loader's cache and run paths.
void linking(Bytes file) {
  if (const auto objects = tool::cc::read_relocatable_objects(file, "input")) {
    for (const tool::cc::RelocatableObject& object : *objects) {
      for (const auto& [target, bitcode] : object.bitcode) require(is_within(bitcode, file));
    }
  }
  std::ignore = read_thin_archive(file);
  std::ignore = tool::look_up_in_loader_cache(file, "libc.so.6");
  const std::string_view run_path = as_text(file).substr(0, as_text(file).find('\0'));
  require(tool::expand_tokens(run_path, [](std::string_view) { return std::nullopt; }).native() == run_path);
  require(tool::expand_tokens(run_path, [](std::string_view token) { return std::string(token); }).native().size() <=
          run_path.size());
}

}  // namespace

Target* find_target(std::string_view name) {
  const std::map<std::string_view, Target*> targets = {
      {"containers", containers},     {"packs", packs},         {"elf", host_binary},
      {"coff", host_binary},          {"native", native_image}, {"spirv", spirv_module},
      {"command-line", command_line}, {"text", text},           {"linking", linking}};
  const auto found = targets.find(name);
  return found == targets.end() ? nullptr : found->second;
}

}  // namespace hfb::fuzz
