#include "backends/hsa/builtin/builtin_kernels.h"

#include <algorithm>
#include <bit>

#include "runtime/base/log.h"
#include "runtime/choice/choose.h"

namespace hfb::hsa {
namespace {

using namespace std::string_view_literals;

// Enough blocks to fill a GPU. Far fewer fill the bus to the host or a peer, and leave the GPU to other streams.
constexpr std::uint64_t kBlocksPerUnit = 8;
constexpr std::uint64_t kBlocksForTheBus = 64;

struct EmbeddedImage {
  std::string_view processor, code;
};

// Those for a processor that the device names, so that starting up parses no others.
std::vector<Image> embedded_images_for(const DeviceTargets& targets) {
  static constexpr std::initializer_list<EmbeddedImage> kEmbedded = {
#include "builtin_images.inc"
  };
  std::vector<Image> images;
  for (const auto& [processor, code] : kEmbedded) {
    if (std::ranges::count(targets.accepted, processor, &TargetId::processor) == 0) continue;
    images.push_back({.target = parse_target(concat("amdgcn-amd-amdhsa--", processor)),
                      .size = code.size(),
                      .stored = std::as_bytes(std::span(code))});
  }
  return images;
}

builtin::Transfer::End end_of(const Rows& rows) { return {address_of(rows.start), rows.row_pitch, rows.slice_pitch}; }

std::uint64_t parts_of(std::uint64_t size, std::uint64_t part) { return (size + part - 1) / part; }

}  // namespace

bool BuiltinKernels::exist_for(const DeviceTargets& targets) {
  const std::vector<Image> images = embedded_images_for(targets);
  return std::ranges::any_of(rank_images(images, targets), &Verdict::suits);
}

Result<std::unique_ptr<BuiltinKernels>> BuiltinKernels::load(Device& device) {
  auto kernels = std::make_unique<BuiltinKernels>();
  kernels->compute_units_ = device.info().compute_units;
  const std::vector<Image> images = embedded_images_for(device.info().targets);
  const Choice choice = choose_image(images, device.info().targets, [&](const Image& image) -> Status {
    HFB_TRY(kernels->module_, device.load({Architecture::amdgcn, image.stored}));
    return {};
  });
  if (choice.obstacle) return *choice.obstacle;
  if (!choice.chosen) {
    log(LogLevel::info, "this build has no kernels of its own for device ", device.ordinal(),
        ", which copies row by row");
    return nullptr;
  }
  for (const auto& [name, kernel] : {std::pair("__hfb_copy", &kernels->copy_),
                                     {"__hfb_fill", &kernels->fill_},
                                     {"__hfb_wait", &kernels->wait_},
                                     {"__hfb_begin_grid", &kernels->begin_grid_}}) {
    HFB_TRY(const Kernel* found, kernels->module_->kernel(name));
    *kernel = static_cast<const HsaKernel*>(found);
  }
  return kernels;
}

// A block takes as many narrow rows as give all its threads something to do.
BuiltinCall BuiltinKernels::spread(const HsaKernel& kernel, builtin::Transfer transfer, bool is_local) const {
  using builtin::kBlockSize, builtin::kChunkSize;
  const bool is_aligned = (transfer.to.start | transfer.to.row_pitch | transfer.to.slice_pitch) % kChunkSize == 0;
  const std::uint64_t chunks = parts_of(transfer.width, kChunkSize) + (is_aligned ? 0 : 1);
  const auto block_for = [](std::uint64_t count, std::uint32_t most) {
    return static_cast<std::uint32_t>(std::bit_ceil(std::min<std::uint64_t>(count, most)));
  };
  transfer.block_x = block_for(chunks, kBlockSize);
  transfer.block_y = block_for(transfer.height, kBlockSize / transfer.block_x);

  std::uint64_t blocks_left = is_local ? compute_units_ * kBlocksPerUnit : kBlocksForTheBus;
  const auto threads_for = [&](std::uint64_t count, std::uint32_t block) {
    const std::uint64_t blocks = std::min(parts_of(count, block), blocks_left);
    blocks_left /= blocks;
    return static_cast<std::uint32_t>(blocks * block);
  };
  transfer.grid_x = threads_for(chunks, transfer.block_x);
  transfer.grid_y = threads_for(transfer.height, transfer.block_y);
  transfer.grid_z = threads_for(transfer.depth, 1);
  return {
      kernel, transfer, {{transfer.grid_x, transfer.grid_y, transfer.grid_z}, {transfer.block_x, transfer.block_y, 1}}};
}

BuiltinCall BuiltinKernels::copy(const Rows& to, const Rows& from, Shape shape, Locality locality) const {
  BuiltinCall call =
      spread(*copy_, {end_of(to), end_of(from), shape.width, shape.height, shape.depth}, locality.to && locality.from);
  // The host may write a buffer and have it copied without ever waiting for the GPU.
  if (!locality.from) call.acquire = Acquire::from_system;
  return call;
}

BuiltinCall BuiltinKernels::fill(const Rows& to, Shape shape, Bytes pattern, bool is_local) const {
  std::array<std::byte, sizeof(std::uint32_t)> word{};
  for (std::size_t at = 0; at < word.size(); ++at) word.at(at) = pattern[at % pattern.size()];
  return spread(*fill_, {end_of(to), {}, shape.width, shape.height, shape.depth, std::bit_cast<std::uint32_t>(word)},
                is_local);
}

BuiltinCall BuiltinKernels::wait(const WordTest& test) const {
  return {*wait_, builtin::Wait{address_of(test.word.data()), test.value, test.mask,
                                static_cast<std::uint32_t>(test.word.size()), test.relation}};
}

BuiltinCall BuiltinKernels::begin_grid(const std::byte* state, const Launch& launch, bool uses_gws) const {
  const GridGroup group = launch.group ? *launch.group : GridGroup{};
  return {*begin_grid_, builtin::BeginGrid{address_of(state),
                                           {address_of(group.barrier), group.rank, group.count, group.threads_before,
                                            group.threads, 0, static_cast<std::uint32_t>(launch.blocks())},
                                           uses_gws}};
}

}  // namespace hfb::hsa
