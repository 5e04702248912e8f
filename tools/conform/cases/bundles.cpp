// The layouts in which device code arrives, intact and damaged.

#include "tools/conform/cases.h"
#include "tools/conform/module.h"

namespace hfb::tool::conform {
namespace {

constexpr std::uint64_t kHuge = std::uint64_t{1} << 40;

Blob with_compression(const Blob& bundle, std::uint16_t version, Method method) {
  const Result<BundleHash> hash = hash_of_bundle(as_bytes(bundle));
  Result<Blob> packed = hash ? compress(bundle, version, method, *hash) : hash.error();
  if (!packed) insist(false, packed.error().message);
  return *std::move(packed);
}

// Without its host entry, so that the first entry is the one that would be chosen.
Blob own_entry_first(const CaseContext& context) { return pack(context.for_every_device({context.entry(1)})); }

void host_entry_spellings(CaseContext& context) {
  for (const char* id :
       {"host-x86_64-unknown-linux", "host-x86_64-unknown-linux--", "host-x86_64-unknown-linux-gnu-"}) {
    expect_mark(context.embed(pack(context.for_every_device({{id, ""}, context.entry(1)}))), 1);
  }
}

void host_entry_last(CaseContext& context) {
  Entries entries = context.for_every_device({context.entry(1)});
  entries.push_back(host_entry());
  expect_mark(context.embed(pack(entries)), 1);
}

void images_out_of_order(CaseContext& context) {
  const Entries entries = context.for_every_device({host_entry(), context.entry(1), context.foreign_entries().front()});
  expect_mark(context.embed(pack(entries, {.images_reversed = true})), 1);
}

// As the linker leaves the bundles of several files in one section.
void expect_neighbours(CaseContext& context, Blob first, const Blob& second) {
  first.resize(align_up(first.size() + 1, kImageAlignment));
  const auto section = context.map(first + second);
  expect_mark(CaseContext::wrap(section), 1);
  expect_mark(CaseContext::wrap(section.subspan(first.size())), 2);
}

void neighbours(CaseContext& context) { expect_neighbours(context, context.bundle(1), context.bundle(2)); }

void compressed_neighbours(CaseContext& context) {
  expect_neighbours(context, with_compression(context.bundle(1), 2, Method::zstd),
                    with_compression(context.bundle(2), 2, Method::zstd));
}

auto amd_id(const char* prefix) {
  return [=](CaseContext& context) {
    context.need_amd();
    expect_mark(context.embed(context.bundle({{prefix + context.device().processor, context.entry(1).image}})), 1);
  };
}

void spirv_ids(CaseContext& context) {
  if (context.is_amd()) conclude(Verdict::not_applicable, "it needs a device that takes portable SPIR-V");
  for (const char* id : {"hip-spirv64----generic", "hip-spirv64-unknown-unknown-unknown-generic"}) {
    expect_mark(context.embed(context.bundle({{id, context.entry(1).image}})), 1);
  }
}

auto compressed(std::uint16_t version, Method method) {
  return [=](CaseContext& context) {
    expect_mark(context.embed(with_compression(context.bundle(1), version, method)), 1);
  };
}

void bundle_aligned_to_16(CaseContext& context) {
  expect_mark(CaseContext::wrap(context.map(context.bundle(1), 16)), 1);
}

// Two host IDs of different lengths, so that the image starts at an odd offset in at least one.
void images_unaligned(CaseContext& context) {
  for (const Entry& host : {host_entry(), Entry{"host-x86_64-unknown-linux-gnu-", ""}}) {
    expect_mark(context.embed(pack(context.for_every_device({host, context.entry(1)}), {.alignment = 1})), 1);
  }
}

enum class Refusal { is_wrong, is_allowed };

auto code_object(const char* version, Refusal refusal) {
  return [=](CaseContext& context) {
    context.need_amd();
    const Module module(context.embed(context.bundle({context.entry(1, version)})));
    Symbol kernel = module.kernel("block_width");
    const Cell cell;
    const hipError_t error = cell.launch(kernel, {}, 3);
    if (error != hipSuccess && refusal == Refusal::is_allowed) return expect_mark(context.embed(2), 2);
    expect_success(error, "hipLaunchKernel");
    expect_equal(cell.read(), 3, "the block's width, as the kernel sees it,");
  };
}

void bare_image(CaseContext& context) { expect_mark(context.embed(context.entry(1).image), 1); }

auto bad_field(std::size_t offset) {
  return [=](CaseContext& context) {
    expect_to_fail_alone(context, context.embed(overwritten(own_entry_first(context), offset, kHuge)));
  };
}

// No entry suits the device, so that a runtime that stops at the first match has to read on too.
void bad_entry_count(CaseContext& context) {
  expect_to_fail_alone(context,
                       context.embed(overwritten(context.bundle(context.foreign_entries()), kEntryCountOffset, kHuge)));
}

void bad_magic(CaseContext& context) {
  expect_to_fail_alone(context, context.embed(overwritten(context.bundle(1), 0, 'x')));
}

// The pages that should hold the image are not there.
void truncated(CaseContext& context) {
  expect_to_fail_alone(context, context.embed(own_entry_first(context).substr(0, kImageAlignment)));
}

void bad_image(CaseContext& context) {
  expect_to_fail_alone(context, context.embed(context.bundle({{context.entry(1).id, Blob(kImageAlignment, 'x')}})));
}

void bad_payload(CaseContext& context) {
  constexpr std::size_t kPayloadOffset = 24;
  Blob bundle = with_compression(context.bundle(1), 2, Method::zstd);
  std::fill(bundle.begin() + kPayloadOffset, bundle.end(), 'x');
  expect_to_fail_alone(context, context.embed(bundle));
}

void unknown_compressed_version(CaseContext& context) {
  expect_to_fail_alone(context, context.embed(with_compression(context.bundle(1), 99, Method::zstd)));
}

}  // namespace

Cases bundle_cases() {
  return {
      {"bundle/host-entry-last", "C5", host_entry_last},
      {"bundle/images-out-of-order", "C5", images_out_of_order},
      {"bundle/neighbours-in-a-section", "C5", neighbours},
      {"bundle/host-id-spellings", "C6", host_entry_spellings},
      {"bundle/hipv4-prefix", "C6", amd_id("hipv4-amdgcn-amd-amdhsa--")},
      {"bundle/hip-prefix", "C6", amd_id("hip-amdgcn-amd-amdhsa--")},
      {"bundle/spirv-id-spellings", "C6", spirv_ids},
      {"bundle/three-part-triple", "R5", amd_id("hip-amdgcn-amd-amdhsa-")},
      {"bundle/bare-image", "R5", bare_image},
      {"compressed/v1-zlib", "C7", compressed(1, Method::zlib)},
      {"compressed/v1-zstd", "C7", compressed(1, Method::zstd)},
      {"compressed/v2-zlib", "C7", compressed(2, Method::zlib)},
      {"compressed/v2-zstd", "C7", compressed(2, Method::zstd)},
      {"compressed/v3-zlib", "C7", compressed(3, Method::zlib)},
      {"compressed/v3-zstd", "C7", compressed(3, Method::zstd)},
      {"compressed/neighbours-in-a-section", "C7", compressed_neighbours},
      {"code-object/v4", "C8", code_object("v4", Refusal::is_wrong)},
      {"code-object/v5", "C8", code_object("v5", Refusal::is_wrong)},
      {"code-object/v6-runs-or-is-refused", "R4", code_object("v6", Refusal::is_allowed)},
      {"alignment/bundle-at-16", "C9", bundle_aligned_to_16},
      {"alignment/images-unaligned", "C9", images_unaligned},
      {"damage/magic", "R3", bad_magic},
      {"damage/entry-count", "R3", bad_entry_count},
      {"damage/image-offset", "R3", bad_field(kImageOffsetOffset)},
      {"damage/image-size", "R3", bad_field(kImageSizeOffset)},
      {"damage/id-length", "R3", bad_field(kIdLengthOffset)},
      {"damage/truncated", "R3", truncated},
      {"damage/image", "R3", bad_image},
      {"damage/compressed-payload", "R3", bad_payload},
      {"damage/compressed-version", "R3", unknown_compressed_version},
  };
}

}  // namespace hfb::tool::conform
