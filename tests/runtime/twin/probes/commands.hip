// Every kind of copy and fill, each between two kernels so that its commands can be counted in the simulator's trace.

#include <vector>

#include "probe.h"

namespace {

hipStream_t stream;

void count(const std::string& call, const std::string& what, const std::function<hipError_t()>& transfer) {
  static int place = 0;
  must(transfer());  // so that what happens only once is not counted
  must(hipDeviceSynchronize());
  for (const bool is_idle : {false, true}) {
    Label label{};
    void* arguments[] = {&label};
    must(hipLaunchKernel(reinterpret_cast<const void*>(plain), 1, 1, arguments, 0, stream));
    if (is_idle) must(hipStreamSynchronize(stream));
    must(transfer());
    must(hipStreamSynchronize(stream));
    must(hipLaunchKernel(reinterpret_cast<const void*>(bounded), 1, 1, arguments, 0, stream));
    must(hipStreamSynchronize(stream));
    if (begin(call, what + (is_idle ? ", on an idle stream" : ", behind a kernel"))) answer(std::to_string(place++));
  }
}

}  // namespace

void probe_commands() {
  constexpr size_t kMost = 64 << 20;
  char *device, *other, *pinned;
  must(hipMalloc(&device, kMost));
  must(hipMalloc(&other, kMost));
  must(hipHostMalloc(&pinned, kMost));
  std::vector<char> pageable(kMost);
  must(hipStreamCreate(&stream));
  struct Direction {
    std::string name;
    char *to, *from;
  };
  const Direction directions[] = {{"on the device", device, other},
                                  {"from pinned memory", device, pinned},
                                  {"to pinned memory", pinned, device},
                                  {"from pageable memory", device, pageable.data()},
                                  {"to pageable memory", pageable.data(), device}};
  for (const hipExtent shape : {hipExtent{7, 3, 2}, hipExtent{256, 100, 10}, hipExtent{4096, 1000, 4}}) {
    const size_t rows = shape.height * shape.depth, size = shape.width * rows, pitch = 2 * shape.width;
    const std::string of_size = std::to_string(size) + " bytes";
    const auto pitched = [&](char* start) { return make_hipPitchedPtr(start, pitch, shape.width, shape.height + 1); };
    for (const Direction& way : directions) {
      const std::string what = of_size + " " + way.name;
      count("hipMemcpyAsync", what, [&] { return hipMemcpyAsync(way.to, way.from, size, hipMemcpyDefault, stream); });
      count("hipMemcpy2DAsync", what, [&] {
        return hipMemcpy2DAsync(way.to, pitch, way.from, pitch, shape.width, rows, hipMemcpyDefault, stream);
      });
      const hipMemcpy3DParms box{nullptr, {}, pitched(way.from), nullptr, {}, pitched(way.to), shape, hipMemcpyDefault};
      count("hipMemcpy3DAsync", what, [&] { return hipMemcpy3DAsync(&box, stream); });
    }
    count("hipMemsetAsync", of_size, [&] { return hipMemsetAsync(device + 1, 1, size, stream); });
    count("hipMemsetD32Async", of_size, [&] { return hipMemsetD32Async(device, 1, size / 4, stream); });
    count("hipMemset2DAsync", of_size, [&] { return hipMemset2DAsync(device, pitch, 1, shape.width, rows, stream); });
    count("hipMemset3DAsync", of_size, [&] { return hipMemset3DAsync(pitched(device), 1, shape, stream); });
  }
}
