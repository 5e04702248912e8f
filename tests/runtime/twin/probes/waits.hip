// Which calls block while a stream is held.

#include <cstdlib>

#include "transfers.h"

namespace {

void probe_transfer(const TransferCall& call, const std::string& what, Transfer transfer) {
  probe_blocking(call.name, "held, " + what, call.default_stream(), [&] { return call.make(transfer); });
}

void probe_transfer_waits(const Fixtures& with) {
  const struct {
    const char* what;
    Transfer transfer;
  } copies[] = {
      {"device to device", {with.device, with.other_device, kSize, hipMemcpyDeviceToDevice}},
      {"pinned to device", {with.device, with.pinned, kSize, hipMemcpyHostToDevice}},
      {"device to pageable", {with.pageable, with.device, kSize, hipMemcpyDeviceToHost}},
      {"device to pinned", {with.pinned, with.device, kSize, hipMemcpyDeviceToHost}},
      {"pageable to device", {with.device, with.pageable, kSize, hipMemcpyHostToDevice}},
      {"device to managed", {with.managed, with.device, kSize, hipMemcpyDefault}},
      {"registered to device", {with.device, with.registered, kSize, hipMemcpyDefault}},
      {"pinned to managed", {with.managed, with.pinned, kSize, hipMemcpyDefault}},
      {"pageable to pinned", {with.pinned, with.pageable, kSize, hipMemcpyHostToHost}},
      {"pageable to pageable", {with.pageable, with.pageable + kSize, kSize, hipMemcpyHostToHost}},
  };
  for (const TransferCall& call : copy_calls()) {
    const bool is_variant = call.name != "hipMemcpy" && call.name != "hipMemcpyAsync" && call.name != "hipMemcpy2D";
    for (const auto& [what, transfer] : std::span(copies).first(is_variant ? 3 : std::size(copies))) {
      if (call.only_kind.value_or(transfer.kind) == transfer.kind || call.only_kind == hipMemcpyDefault)
        probe_transfer(call, what, transfer);
    }
  }
  void* far;
  must(hipSetDevice(1));
  must(hipMalloc(&far, kSize));
  must(hipSetDevice(0));
  probe_transfer(copy_calls().front(), "to another device", {far, with.device, kSize, hipMemcpyDeviceToDevice});
  probe_blocking("hipMemcpyPeer", "held, to another device", nullptr,
                 [&] { return hipMemcpyPeer(far, 1, with.device, 0, kSize); });
  void* symbol = const_cast<void*>(variable_symbol());
  for (const TransferCall& call : symbol_calls()) {
    if (call.name.starts_with("hipMemcpyTo")) {
      probe_transfer(call, "pinned to device", {symbol, with.pinned, 4, hipMemcpyHostToDevice});
      probe_transfer(call, "device to device", {symbol, with.device, 4, hipMemcpyDeviceToDevice});
    } else {
      probe_transfer(call, "device to pageable", {with.pageable, symbol, 4, hipMemcpyDeviceToHost});
      probe_transfer(call, "device to pinned", {with.pinned, symbol, 4, hipMemcpyDeviceToHost});
    }
  }
  for (const TransferCall& call : fill_calls()) {
    probe_transfer(call, "device memory", {with.device, nullptr, kSize});
    probe_transfer(call, "pinned memory", {with.pinned, nullptr, kSize});
    if (call.name != "hipMemset") continue;
    probe_transfer(call, "inside device memory", {with.device + 64, nullptr, 64});
    probe_transfer(call, "managed memory", {with.managed, nullptr, kSize});
  }
}

// `held` is the null stream or another.
void probe_other_waits(const Fixtures& with, const std::string& what, hipStream_t held) {
#define WAITS(function, ...) probe_blocking(#function, what, held, [&] { return function(__VA_ARGS__); })
#define WAITS_AFTER(preparation, function, ...) \
  probe_blocking(#function, what, held, [&] { return function(__VA_ARGS__); }, [&] { must(preparation); })
  void* memory;
  hipModule_t module;
  hipEvent_t event;
  Label label{};
  void* arguments[] = {&label};
  WAITS(hipDeviceSynchronize);
  WAITS(hipStreamSynchronize, nullptr);
  WAITS(hipStreamSynchronize_spt, nullptr);
  WAITS(hipMemcpy, with.pinned, with.device, kSize, hipMemcpyDeviceToHost);
  WAITS(hipLaunchKernel, reinterpret_cast<const void*>(plain), 1, 1, arguments, 0, held);
  WAITS(hipEventRecord, with.event, held);
  WAITS(hipStreamWaitEvent, held, with.event, 0);
  WAITS(hipMalloc, &memory, kSize);
  WAITS(hipHostMalloc, &memory, kSize);
  WAITS(hipMallocManaged, &memory, kSize);
  WAITS(hipMallocAsync, &memory, kSize, held);
  WAITS(hipMemGetInfo, ignored<size_t>(), ignored<size_t>());
  WAITS(hipMemPrefetchAsync, with.managed, kSize, 0, held);
  WAITS(hipFree, nullptr);
  probe_blocking("hipEventSynchronize", what, held, [&] {
    must(hipEventRecord(with.event, held));
    return hipEventSynchronize(with.event);
  });
  probe_blocking("hipEventDestroy", what, held, [&] {
    must(hipEventCreate(&event));
    must(hipEventRecord(event, held));
    return hipEventDestroy(event);
  });
  WAITS_AFTER(hipHostMalloc(&memory, kSize), hipHostFree, memory);
  WAITS_AFTER(hipMallocAsync(&memory, kSize, held), hipFreeAsync, memory, held);
  WAITS_AFTER(hipHostRegister(with.pageable, kSize, 0), hipHostUnregister, with.pageable);
  WAITS_AFTER(hipModuleLoad(&module, module_path), hipModuleUnload, module);
  probe_blocking(
      "hipFree", what + ", device memory", held, [&] { return hipFree(memory); },
      [&] { must(hipMalloc(&memory, kSize)); });
}

}  // namespace

void probe_waits() {
  const Fixtures with;
  hipStream_t independent;
  must(hipStreamCreateWithFlags(&independent, hipStreamNonBlocking));
  probe_transfer_waits(with);
  probe_other_waits(with, "null stream held", nullptr);
  probe_other_waits(with, "blocking stream held", with.stream);
  probe_other_waits(with, "non-blocking stream held", independent);
}
