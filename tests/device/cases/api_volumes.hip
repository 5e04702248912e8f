// Copies and fills in two and three dimensions.
#include <sys/mman.h>

#include "tests/device/streams.h"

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

// Each row of one call starts at another distance from an aligned address, on both sides.
DEVICE_CASE(Volumes, EveryAlignmentAndWidthIsCopiedAndFilledExactly) {
  constexpr int kRows = 16, kToPitch = 83, kFromPitch = 86;
  const Buffer<unsigned char> from(kRows * kFromPitch, [](int i) { return i % 251 + 1; });
  for (const int width : {1, 3, 4, 8, 15, 16, 17, 31, 64, 70}) {
    const Buffer<unsigned char> to(kRows * kToPitch);
    CHECK_OK(hipMemcpy2D(to + 2, kToPitch, from + 5, kFromPitch, width, kRows, hipMemcpyDeviceToDevice));
    const auto is_inside = [&](int i) { return i % kToPitch >= 2 && i % kToPitch < 2 + width; };
    check_each(to.read(),
               [&](int i) { return is_inside(i) ? (i / kToPitch * kFromPitch + i % kToPitch + 3) % 251 + 1 : 0; });
    CHECK_OK(hipMemset2D(to + 2, kToPitch, 255, width, kRows));
    check_each(to.read(), [&](int i) { return is_inside(i) ? 255 : 0; });
  }
  constexpr int kPitch = 23;  // in values
  const Buffer<unsigned short> halves(kRows * kPitch);
  CHECK_OK(hipMemsetD2D16(halves + 1, kPitch * sizeof(short), 0x1234, kPitch - 2, kRows));
  check_each(halves.read(), [](int i) { return i % kPitch > 0 && i % kPitch < kPitch - 1 ? 0x1234 : 0; });
}

// There are more rows than any queue has room for commands.
DEVICE_CASE(Volumes, ManyRowsQueueBehindWorkThatWaitsForTheHost) {
  constexpr int kRows = 5000, kPitch = 3 * sizeof(int);
  const Buffer<int> from(3 * kRows, ramp), to(3 * kRows);
  const std::vector<int> column(kRows, -1);
  const hipStream_t stream = make_stream(hipStreamNonBlocking);
  CHECK_OK(hipDeviceSynchronize());
  hold(stream);
  CHECK_OK(hipMemcpy2DAsync(to, kPitch, from + 2, kPitch, sizeof(int), kRows, hipMemcpyDeviceToDevice, stream));
  CHECK_OK(hipMemsetD2D32Async(to + 1, kPitch, 7, 1, kRows, stream));
  CHECK_OK(
      hipMemcpy2DAsync(to + 2, kPitch, column.data(), sizeof(int), sizeof(int), kRows, hipMemcpyHostToDevice, stream));
  CHECK_STATUS(hipStreamQuery(stream), hipErrorNotReady);
  released = true;
  CHECK_OK(hipStreamSynchronize(stream));
  check_each(to.read(), [](int i) { return i % 3 == 0 ? i + 2 : i % 3 == 1 ? 7 : -1; });
}

// Rows that lie close together are pinned where they are, and others pass through a buffer.
DEVICE_CASE(Volumes, LargeOrdinaryMemoryIsCopiedWhateverItsGapsAndEvenIfReadOnly) {
  constexpr size_t kRows = 300, kRowInts = 1000, kRowSize = kRowInts * sizeof(int);
  for (const size_t pitch : {kRowSize, kRowSize + 12, 20 * kRowSize}) {
    const auto map = [&] {
      return static_cast<int*>(
          mmap(nullptr, kRows * pitch, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    };
    int *in = map(), *out = map();
    const auto place = [&](size_t i) { return i / kRowInts * (pitch / sizeof(int)) + i % kRowInts; };
    for (size_t i = 0; i < kRows * kRowInts; ++i) in[place(i)] = static_cast<int>(i) + 1;
    CHECK_EQ(mprotect(in, kRows * pitch, PROT_READ), 0);
    const Buffer<int> device(kRows * kRowInts);
    CHECK_OK(hipMemcpy2D(device, kRowSize, in, pitch, kRowSize, kRows, hipMemcpyHostToDevice));
    check_each(device.read(), [](int i) { return i + 1; });
    CHECK_OK(hipMemcpy2D(out, pitch, device, kRowSize, kRowSize, kRows, hipMemcpyDeviceToHost));
    if (!std::equal(in, in + kRows * pitch / sizeof(int), out)) fail("the rows or their gaps came back changed");
    for (int* pages : {in, out}) munmap(pages, kRows * pitch);
  }
}

}  // namespace hfb::device_test
