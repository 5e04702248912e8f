// Device variables, named by the address of their host twin.

#include "runtime/hip/transfers.h"
#include "runtime/registry/registry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

Result<MutableBytes> find_variable(Session& session, const void* symbol, Device& device) {
  if (const auto managed = registry().managed_variable(host_symbol(symbol))) return managed->storage;
  HFB_TRY(const Loaded<MutableBytes> variable, registry().variable(host_symbol(symbol), device));
  session.allocations.lend(variable.value, Origin::device, device, variable.image);
  return variable.value;
}

// On the device of the stream that will copy it.
Result<std::byte*> find_part(Session& session, const void* symbol, size_t offset, size_t size, hipStream_t stream) {
  HFB_TRY(const auto target, session.stream(stream));
  HFB_TRY(const MutableBytes variable, find_variable(session, symbol, target->context().device()));
  if (!fits(offset, size, variable.size())) {
    return fail(Errc::invalid_argument, size, " bytes at offset ", offset, " do not fit a variable of ",
                variable.size());
  }
  return variable.data() + offset;
}

hipError_t copy_to(const char* call, const void* symbol, const void* from, size_t size, size_t offset,
                   hipMemcpyKind kind, Schedule schedule) {
  return entry(call, [&](Session& session) -> Status {
    if (kind == hipMemcpyDeviceToHost) return fail(Errc::invalid_direction, "a symbol is not on the host");
    HFB_TRY(std::byte * to, find_part(session, symbol, offset, size, schedule.stream));
    return copy_bytes(session, to, from, size, kind, schedule);
  });
}

hipError_t copy_from(const char* call, void* to, const void* symbol, size_t size, size_t offset, hipMemcpyKind kind,
                     Schedule schedule) {
  return entry(call, [&](Session& session) -> Status {
    if (kind == hipMemcpyHostToDevice) return fail(Errc::invalid_direction, "a symbol is not on the host");
    HFB_TRY(const std::byte* from, find_part(session, symbol, offset, size, schedule.stream));
    return copy_bytes(session, to, from, size, kind, schedule);
  });
}

}  // namespace

hipError_t hipGetSymbolAddress(void** pointer, const void* symbol) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const MutableBytes variable, find_variable(session, symbol, session.current().device()));
    return store(pointer, variable.data());
  });
}

hipError_t hipGetSymbolSize(size_t* size, const void* symbol) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const MutableBytes variable, find_variable(session, symbol, session.current().device()));
    return store(size, variable.size());
  });
}

hipError_t hipMemcpyToSymbol(const void* symbol, const void* from, size_t size, size_t offset, hipMemcpyKind kind) {
  return copy_to(__func__, symbol, from, size, offset, kind, blocking());
}

hipError_t hipMemcpyFromSymbol(void* to, const void* symbol, size_t size, size_t offset, hipMemcpyKind kind) {
  return copy_from(__func__, to, symbol, size, offset, kind, blocking());
}

HFB_EXPORT hipError_t hipMemcpyToSymbol_spt(const void* symbol, const void* from, size_t size, size_t offset,
                                            hipMemcpyKind kind) {
  return copy_to(__func__, symbol, from, size, offset, kind, blocking(hipStreamPerThread));
}

HFB_EXPORT hipError_t hipMemcpyFromSymbol_spt(void* to, const void* symbol, size_t size, size_t offset,
                                              hipMemcpyKind kind) {
  return copy_from(__func__, to, symbol, size, offset, kind, blocking(hipStreamPerThread));
}

hipError_t hipMemcpyToSymbolAsync(const void* symbol, const void* from, size_t size, size_t offset, hipMemcpyKind kind,
                                  hipStream_t stream) {
  return copy_to(__func__, symbol, from, size, offset, kind, queued(stream));
}

hipError_t hipMemcpyFromSymbolAsync(void* to, const void* symbol, size_t size, size_t offset, hipMemcpyKind kind,
                                    hipStream_t stream) {
  return copy_from(__func__, to, symbol, size, offset, kind, queued(stream));
}
