// Copies and fills in three dimensions.
#include "tests/device/harness.h"

namespace hfb::device_test {
namespace {

constexpr int kWidth = 10, kHeight = 6, kDepth = 5;
using Volume = std::vector<unsigned char>;

Volume numbered() {
  Volume volume(kWidth * kHeight * kDepth);
  for (size_t i = 0; i < volume.size(); ++i) volume[i] = static_cast<unsigned char>(i % 251);
  return volume;
}

hipPitchedPtr on_host(Volume& volume) { return make_hipPitchedPtr(volume.data(), kWidth, kWidth, kHeight); }

// Whether place i lies in the box, and if so what `numbered` has as far into a box at `source`.
int boxed(int i, hipPos start, hipExtent size, hipPos source, int elsewhere) {
  const size_t x = i % kWidth - start.x, y = i / kWidth % kHeight - start.y, z = i / kWidth / kHeight - start.z;
  if (x >= size.width || y >= size.height || z >= size.depth) return elsewhere;
  return static_cast<int>(((z + source.z) * kHeight + y + source.y) * kWidth + x + source.x) % 251;
}

}  // namespace

DEVICE_CASE(Volumes, BoxIsCopiedBetweenPitchesAndNothingAroundIt) {
  constexpr hipExtent kWhole = {kWidth, kHeight, kDepth}, kBox = {4, 3, 2};
  constexpr hipPos kFrom = {5, 1, 3}, kTo = {2, 3, 1};
  hipPitchedPtr device{};
  CHECK_OK(hipMalloc3D(&device, kWhole));
  CHECK(device.pitch > kWidth);
  CHECK_OK(hipMemset3D(device, 255, kWhole));
  Volume in = numbered(), out(in.size());
  const hipMemcpy3DParms there{nullptr, kFrom, on_host(in), nullptr, kTo, device, kBox, hipMemcpyHostToDevice};
  CHECK_OK(hipMemcpy3DAsync(&there));
  hipMemcpy3DParms back{nullptr, {}, device, nullptr, {}, on_host(out), kWhole, hipMemcpyDeviceToHost};
  CHECK_OK(hipMemcpy3D(&back));
  check_each(out, [&](int i) { return boxed(i, kTo, kBox, kFrom, 255); });

  back.srcPos.z = 1;
  CHECK_STATUS(hipMemcpy3D(&back), hipErrorInvalidValue);
  CHECK_OK(hipFree(device.ptr));
}

DEVICE_CASE(Volumes, DriversStructsDescribeTheSameCopies) {
  const Volume in = numbered();
  const Buffer<unsigned char> device(in.size());
  HIP_MEMCPY3D box{};
  box.srcMemoryType = hipMemoryTypeHost;
  box.srcHost = in.data();
  box.dstMemoryType = hipMemoryTypeDevice;
  box.dstDevice = device;
  box.srcPitch = box.dstPitch = kWidth;
  box.srcHeight = box.dstHeight = kHeight;
  box.srcXInBytes = 1, box.srcY = 2, box.dstZ = 2;
  box.WidthInBytes = 7, box.Height = 4, box.Depth = 3;
  CHECK_OK(hipDrvMemcpy3D(&box));
  check_each(device.read(), [](int i) { return boxed(i, {0, 0, 2}, {7, 4, 3}, {1, 2, 0}, 0); });

  CHECK_OK(hipMemset(device, 0, device.bytes()));
  hip_Memcpy2D rows{};
  rows.srcMemoryType = hipMemoryTypeHost;
  rows.srcHost = in.data();
  rows.dstMemoryType = hipMemoryTypeUnified;
  rows.dstDevice = device;
  rows.srcPitch = rows.dstPitch = kWidth;
  rows.srcY = 1, rows.dstXInBytes = 3;
  rows.WidthInBytes = 5, rows.Height = 2;
  CHECK_OK(hipMemcpyParam2D(&rows));
  check_each(device.read(), [](int i) { return boxed(i, {3, 0, 0}, {5, 2, 1}, {0, 1, 0}, 0); });
}

}  // namespace hfb::device_test
