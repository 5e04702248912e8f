// The copies and fills that take a struct.

#include "probe.h"

namespace {

constexpr hipExtent kBox = {16, 4, 4};

hipPitchedPtr volume(void* start) { return {start, 64, 64, 8}; }

void probe_runtime_structs(const Fixtures& with) {
  const auto copies = [&](auto probe, auto... stream) {
    const auto changed = [&](const char* what, auto change) {
      hipMemcpy3DParms copy{
          nullptr, {}, volume(with.device), nullptr, {}, volume(with.other_device), kBox, hipMemcpyDeviceToDevice};
      change(copy);
      probe(what, &copy, stream...);
    };
    changed("ordinary", [](auto&) {});
    changed("to pageable memory",
            [&](auto& copy) { copy.dstPtr.ptr = with.pageable, copy.kind = hipMemcpyDeviceToHost; });
    changed("no depth", [](auto& copy) { copy.extent.depth = 0; });
    changed("no source", [](auto& copy) { copy.srcPtr.ptr = nullptr; });
    changed("pitch below the width", [](auto& copy) { copy.srcPtr.pitch = 32; });
    changed("rows past the pitch", [](auto& copy) { copy.dstPos.x = 60; });
    changed("slices past the end", [](auto& copy) { copy.dstPos.z = 6; });
    changed("kind 7", [](auto& copy) { copy.kind = static_cast<hipMemcpyKind>(7); });
    probe("no parameters", nullptr, stream...);
  };
  WITH_TWIN(copies, hipMemcpy3D);
  copies(CALL(hipMemcpy3DAsync), with.stream);
  copies(CALL(hipMemcpy3DAsync_spt), with.stream);

  const auto fills = [&](auto probe, auto... stream) {
    probe("ordinary", volume(with.device), 1, kBox, stream...);
    probe("no depth", volume(with.device), 1, hipExtent{16, 4, 0}, stream...);
    probe("no memory", volume(nullptr), 1, kBox, stream...);
    probe("pageable memory", volume(with.pageable), 1, kBox, stream...);
    probe("slices past the end", volume(with.device), 1, hipExtent{64, 8, 9}, stream...);
  };
  WITH_TWIN(fills, hipMemset3D);
  fills(CALL(hipMemset3DAsync), with.stream);
  fills(CALL(hipMemset3DAsync_spt), with.stream);

  const auto allocation = [](const char* what, hipExtent extent) {
    auto* made = ignored<hipPitchedPtr>();
    add_result([made] { return text_of(made->ptr) + ' ' + text_of(made->pitch) + ' ' + text_of(made->ysize); });
    PROBE(hipMalloc3D, what, made, extent);
  };
  allocation("ordinary", {100, 3, 2});
  allocation("too large", {1 << 20, 1 << 20, 1 << 10});
  PROBE(hipMalloc3D, "no result", nullptr, kBox);
}

template <class Copy>
void probe_driver_struct(const Fixtures& with, auto probe, auto... stream) {
  const auto changed = [&](const char* what, auto change) {
    Copy copy{.srcMemoryType = hipMemoryTypeHost,
              .srcHost = with.pinned,
              .srcPitch = 64,
              .dstMemoryType = hipMemoryTypeDevice,
              .dstDevice = with.device,
              .dstPitch = 64,
              .WidthInBytes = 16,
              .Height = 4};
    if constexpr (requires { copy.Depth; }) copy.srcHeight = copy.dstHeight = 8, copy.Depth = 4;
    change(copy);
    probe(what, &copy, stream...);
  };
  changed("ordinary", [](Copy&) {});
  changed("no height", [](Copy& copy) { copy.Height = 0; });
  changed("no source", [](Copy& copy) { copy.srcHost = nullptr; });
  changed("rows past the pitch", [](Copy& copy) { copy.dstXInBytes = 60; });
  changed("rows past the end", [](Copy& copy) { copy.dstY = 63; });
}

}  // namespace

void probe_volumes() {
  const Fixtures with;
  probe_runtime_structs(with);
  probe_driver_struct<hip_Memcpy2D>(with, CALL(hipMemcpyParam2D));
  probe_driver_struct<hip_Memcpy2D>(with, CALL(hipDrvMemcpy2DUnaligned));
  probe_driver_struct<hip_Memcpy2D>(with, CALL(hipMemcpyParam2DAsync), with.stream);
  probe_driver_struct<HIP_MEMCPY3D>(with, CALL(hipDrvMemcpy3D));
  probe_driver_struct<HIP_MEMCPY3D>(with, CALL(hipDrvMemcpy3DAsync), with.stream);
}
