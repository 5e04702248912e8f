#include "backends/hsa/batch.h"

#include "backends/hsa/device.h"
#include "backends/hsa/place.h"

namespace hfb::hsa {
namespace {

// Absent unless the device's own kernels can touch it.
Result<std::optional<Place>> locate_in_reach(HsaDevice& device, const Rows& rows, Shape shape, Access access) {
  HFB_TRY(std::optional<Place> place, locate(device, rows, shape, access));
  HFB_TRY(const bool is_in_reach, place ? place->is_reached_by(device) : false);
  return is_in_reach ? place : std::nullopt;
}

}  // namespace

// What it leaves out, a queue does in several packets or refuses.
Result<bool> HsaBatch::launch(Kernel& kernel, const Launch& launch) {
  const auto& ours = static_cast<const HsaKernel&>(kernel);
  if (launch.is_cooperative || ours.printf_formats() || ours.kernarg_size() > kKernargChunkSize ||
      !device_.check_grid(launch)) {
    return false;
  }
  HFB_CHECK(dispatch(ours, launch, Acquire::as_needed));
  return true;
}

Result<bool> HsaBatch::copy(const Rows& to, const Rows& from, Shape shape) {
  HFB_TRY(const auto target, locate_in_reach(device_, to, shape, Access::read_and_write));
  HFB_TRY(const auto source, locate_in_reach(device_, from, shape, Access::read));
  HFB_TRY(const BuiltinKernels* kernels, device_.builtin_kernels());
  if (!target || !source || !kernels) return false;
  const Locality locality{target->gpu == &device_, source->gpu == &device_};
  HFB_CHECK(kernels->copy(target->rows, source->rows, shape, locality).add_to(*this));
  return true;
}

Result<bool> HsaBatch::fill(const Rows& to, Shape shape, Bytes pattern) {
  HFB_TRY(const auto target, locate_in_reach(device_, to, shape, Access::read_and_write));
  HFB_TRY(const BuiltinKernels* kernels, device_.builtin_kernels());
  if (!target || !kernels) return false;
  HFB_CHECK(kernels->fill(target->rows, shape, pattern, target->gpu == &device_).add_to(*this));
  return true;
}

Status HsaBatch::dispatch(const HsaKernel& kernel, const Launch& launch, Acquire acquire) {
  const auto next_offset = [&] { return align_up(parts_.back().arguments.size(), kernel.kernarg_alignment()); };
  if (parts_.empty() || next_offset() + kernel.kernarg_size() > kKernargChunkSize) parts_.emplace_back();
  const auto offset = static_cast<std::uint32_t>(next_offset());
  Part& part = parts_.back();
  part.arguments.resize(offset + kernel.kernarg_size());
  part.alignment = std::max<std::size_t>(part.alignment, kernel.kernarg_alignment());
  kernel.write_arguments(std::span(part.arguments).subspan(offset), launch);
  kernels_.insert(&kernel);
  if (kernel.has_ring_arguments()) part.with_ring_arguments.emplace_back(&kernel, offset);
  part.entries.push_back({kernel.make_packet(launch), offset, acquire});
  return {};
}

}  // namespace hfb::hsa
