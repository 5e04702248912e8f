// The misuse of copies and fills.

#include "transfers.h"

#define TRANSFER(function, ...) #function, [](Transfer t) { return function(__VA_ARGS__); }
#define WITH_TWIN(function, ...) \
  {TRANSFER(function, __VA_ARGS__)}, { TRANSFER(function##_spt, __VA_ARGS__) }

std::span<const TransferCall> copy_calls() {
  static const TransferCall calls[] = {
      WITH_TWIN(hipMemcpy, t.to, t.from, t.size, t.kind),
      WITH_TWIN(hipMemcpyAsync, t.to, t.from, t.size, t.kind, t.stream),
      WITH_TWIN(hipMemcpy2D, t.to, t.size / 2, t.from, t.size / 2, t.size / 2, 2, t.kind),
      WITH_TWIN(hipMemcpy2DAsync, t.to, t.size / 2, t.from, t.size / 2, t.size / 2, 2, t.kind, t.stream),
      {TRANSFER(hipMemcpyWithStream, t.to, t.from, t.size, t.kind, t.stream)},
      {TRANSFER(hipMemcpyBatchAsync, &t.to, &t.from, &t.size, 1, nullptr, nullptr, 0, ignored<size_t>(), t.stream),
       hipMemcpyDefault},
      {TRANSFER(hipMemcpyHtoD, t.to, t.from, t.size), hipMemcpyHostToDevice},
      {TRANSFER(hipMemcpyDtoH, t.to, t.from, t.size), hipMemcpyDeviceToHost},
      {TRANSFER(hipMemcpyDtoD, t.to, t.from, t.size), hipMemcpyDeviceToDevice},
      {TRANSFER(hipMemcpyHtoDAsync, t.to, t.from, t.size, t.stream), hipMemcpyHostToDevice},
      {TRANSFER(hipMemcpyDtoHAsync, t.to, t.from, t.size, t.stream), hipMemcpyDeviceToHost},
      {TRANSFER(hipMemcpyDtoDAsync, t.to, t.from, t.size, t.stream), hipMemcpyDeviceToDevice},
      {TRANSFER(hipMemcpyPeer, t.to, 0, t.from, 0, t.size), hipMemcpyDeviceToDevice},
      {TRANSFER(hipMemcpyPeerAsync, t.to, 0, t.from, 0, t.size, t.stream), hipMemcpyDeviceToDevice},
  };
  return calls;
}

std::span<const TransferCall> symbol_calls() {
  using Symbol = const void*;  // any other type would select a template of the header
  static const TransferCall calls[] = {
      WITH_TWIN(hipMemcpyToSymbol, Symbol(t.to), t.from, t.size, 0, t.kind),
      WITH_TWIN(hipMemcpyToSymbolAsync, Symbol(t.to), t.from, t.size, 0, t.kind, t.stream),
      WITH_TWIN(hipMemcpyFromSymbol, t.to, Symbol(t.from), t.size, 0, t.kind),
      WITH_TWIN(hipMemcpyFromSymbolAsync, t.to, Symbol(t.from), t.size, 0, t.kind, t.stream),
  };
  return calls;
}

std::span<const TransferCall> fill_calls() {
  static const TransferCall calls[] = {
      WITH_TWIN(hipMemset, t.to, 1, t.size),
      WITH_TWIN(hipMemsetAsync, t.to, 1, t.size, t.stream),
      WITH_TWIN(hipMemset2D, t.to, t.size / 2, 1, t.size / 2, 2),
      WITH_TWIN(hipMemset2DAsync, t.to, t.size / 2, 1, t.size / 2, 2, t.stream),
      {TRANSFER(hipMemsetD2D8, t.to, t.size / 2, 1, t.size / 2, 2)},
      {TRANSFER(hipMemsetD2D16, t.to, t.size / 2, 1, t.size / 4, 2)},
      {TRANSFER(hipMemsetD2D32, t.to, t.size / 2, 1, t.size / 8, 2)},
      {TRANSFER(hipMemsetD2D8Async, t.to, t.size / 2, 1, t.size / 2, 2, t.stream)},
      {TRANSFER(hipMemsetD2D16Async, t.to, t.size / 2, 1, t.size / 4, 2, t.stream)},
      {TRANSFER(hipMemsetD2D32Async, t.to, t.size / 2, 1, t.size / 8, 2, t.stream)},
      {TRANSFER(hipMemsetD8, t.to, 1, t.size)},
      {TRANSFER(hipMemsetD16, t.to, 1, t.size / 2)},
      {TRANSFER(hipMemsetD32, t.to, 1, t.size / 4)},
      {TRANSFER(hipMemsetD8Async, t.to, 1, t.size, t.stream)},
      {TRANSFER(hipMemsetD16Async, t.to, 1, t.size / 2, t.stream)},
      {TRANSFER(hipMemsetD32Async, t.to, 1, t.size / 4, t.stream)},
  };
  return calls;
}

namespace {

constexpr int kKinds[] = {hipMemcpyHostToHost,        hipMemcpyHostToDevice, hipMemcpyDeviceToHost,
                          hipMemcpyDeviceToDevice,    hipMemcpyDefault,      7,
                          hipMemcpyDeviceToDeviceNoCU};

void probe(const TransferCall& call, const std::string& what, Transfer transfer) {
  begin(call.name, what) && finish(call.make(transfer));
}

// `good` is a transfer that works, and has no room to spare.
void probe_common(const Fixtures& with, const TransferCall& call, const Transfer& good) {
  const auto [to, from, size, kind, stream] = good;
  probe(call, "ordinary", good);
  probe(call, "size 0", {to, from, 0, kind, stream});
  probe(call, "size 0 and null", {nullptr, nullptr, 0, kind, stream});
  probe(call, "past the end", {to, from, size + 4, kind, stream});
  probe(call, "too large", {to, from, kTooLarge, kind, stream});
  probe(call, "no target", {nullptr, from, size, kind, stream});
  if (from) probe(call, "no source", {to, nullptr, size, kind, stream});
  if (!call.takes_stream()) return;
  for_each_stream(with,
                  [&](const std::string& what, hipStream_t on) { probe(call, what, {to, from, size, kind, on}); });
}

void probe_copy(const Fixtures& with, const TransferCall& call) {
  const hipMemcpyKind kind = call.only_kind.value_or(hipMemcpyHostToDevice);
  void* to = kind == hipMemcpyDeviceToHost ? with.pageable : with.device;
  void* from = kind == hipMemcpyHostToDevice ? with.pageable : with.other_device;
  probe_common(with, call, {to, from, kSize, kind});
  probe(call, "pageable to pageable", {with.pageable, with.pageable + kSize, kSize, kind});
  probe(call, "onto itself", {with.device, with.device, kSize, call.only_kind.value_or(hipMemcpyDeviceToDevice)});
  if (call.only_kind) return;
  for (const int number : kKinds) {
    const auto said = static_cast<hipMemcpyKind>(number);
    probe(call, "pinned to device as kind " + text_of(number), {with.device, with.pinned, kSize, said});
    probe(call, "pageable to pageable as kind " + text_of(number), {with.pageable, with.pageable + kSize, kSize, said});
  }
  probe(call, "size 0 as kind 7", {to, from, 0, static_cast<hipMemcpyKind>(7)});
}

void probe_symbol_copy(const Fixtures& with, const TransferCall& call) {
  const bool writes = call.name.starts_with("hipMemcpyTo");
  const auto between = [&](const void* symbol, void* memory, hipMemcpyKind kind) {
    void* variable = const_cast<void*>(symbol);
    return Transfer{writes ? variable : memory, writes ? memory : variable, kVariableSize, kind};
  };
  const hipMemcpyKind kind = writes ? hipMemcpyHostToDevice : hipMemcpyDeviceToHost;
  probe_common(with, call, between(variable_symbol(), with.pageable, kind));
  probe(call, "not a symbol", between(with.pinned, with.pageable, kind));
  for (const int number : kKinds) {
    probe(call, "kind " + text_of(number), between(variable_symbol(), with.pinned, static_cast<hipMemcpyKind>(number)));
  }
}

void probe_fill(const Fixtures& with, const TransferCall& call) {
  probe_common(with, call, {with.device, nullptr, kSize});
  probe(call, "pinned memory", {with.pinned, nullptr, kSize});
  probe(call, "managed memory", {with.managed, nullptr, kSize});
  probe(call, "registered memory", {with.registered, nullptr, kSize});
  probe(call, "pageable memory", {with.pageable, nullptr, kSize});
}

void probe_special_cases(const Fixtures& with) {
  const hipMemcpyKind kind = hipMemcpyDeviceToDevice;
  PROBE(hipMemset, "odd address", with.device + 1, 1, 64);
  PROBE(hipMemsetD32, "odd address", with.device + 1, 1, 16);
  PROBE(hipMemcpy2D, "narrow target pitch", with.device, 8, with.other_device, 16, 16, 2, kind);
  PROBE(hipMemcpy2D, "narrow source pitch", with.device, 16, with.other_device, 8, 16, 2, kind);
  PROBE(hipMemcpy2D, "pitch 0", with.device, 0, with.other_device, 0, 16, 2, kind);
  PROBE(hipMemcpy2D, "width 0", with.device, 16, with.other_device, 16, 0, 2, kind);
  PROBE(hipMemcpy2D, "height 0", with.device, 16, with.other_device, 16, 16, 0, kind);
  PROBE(hipMemcpy2D, "last row past the end", with.device, kSize, with.other_device, 16, 16, 2, kind);
  PROBE(hipMemset2D, "narrow pitch", with.device, 8, 1, 16, 2);
  PROBE(hipMemset2D, "height 0", with.device, 16, 1, 16, 0);
  PROBE(hipMemset2D, "last row past the end", with.device, kSize, 1, 16, 2);
  PROBE(hipMemcpy, "past the end of registered memory", with.device, with.registered + 16, kSize,
        hipMemcpyHostToDevice);
  PROBE(hipMemcpyToSymbol, "offset past the end", variable_symbol(), with.pinned, 4, kVariableSize,
        hipMemcpyHostToDevice);
  PROBE(hipMemcpyFromSymbol, "offset past the end", with.pinned, variable_symbol(), 4, kVariableSize,
        hipMemcpyDeviceToHost);
  for (const auto [what, device] : kBadDevices) {
    PROBE(hipMemcpyPeer, what, with.device, device, with.other_device, 0, kSize);
    PROBE(hipMemcpyPeerAsync, what, with.device, 0, with.other_device, device, kSize, with.stream);
  }
  void* first = with.device;
  PROBE(hipMemcpyBatchAsync, "no copies", &first, &first, ignored<size_t>(), 0, nullptr, nullptr, 0, ignored<size_t>(),
        with.stream);
  PROBE(hipMemsetD2D32, "odd pitch", with.device, 18, 1, 4, 2);
  void* freed;
  must(hipMalloc(&freed, kSize));
  must(hipFree(freed));
  PROBE(hipMemcpy, undefined("freed memory"), with.pinned, freed, kSize, hipMemcpyDeviceToHost);
  PROBE(hipMemset, "freed memory", freed, 1, kSize);
}

}  // namespace

void probe_transfers() {
  const Fixtures with;
  probe_special_cases(with);
  for (const TransferCall& call : copy_calls()) probe_copy(with, call);
  for (const TransferCall& call : symbol_calls()) probe_symbol_copy(with, call);
  for (const TransferCall& call : fill_calls()) probe_fill(with, call);
}
