// Device variables, named by the address of their host twin.

#include "runtime/hip/symbols.h"

#include "runtime/core/copies.h"
#include "runtime/hip/entry.h"
#include "runtime/registry/registry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

Result<std::vector<MutableBytes>> find_copies(Session& session, const void* symbol, Device& device,
                                              Registry::Copies which) {
  if (const auto managed = registry().managed_variable(host_symbol(symbol))) return std::vector{managed->storage};
  HFB_TRY(const auto loaded, registry().copies_of_variable(host_symbol(symbol), device, which));
  std::vector<MutableBytes> copies;
  for (const Loaded<MutableBytes>& copy : loaded) {
    session.allocations.track(copy.value, Origin::device, device, copy.image);
    copies.push_back(copy.value);
  }
  return copies;
}

// The part in each copy of the variable. Usually there is one.
Result<std::vector<std::byte*>> find_parts(Session& session, const void* symbol, size_t offset, size_t size,
                                           Device& device, Registry::Copies which) {
  HFB_TRY(const std::vector<MutableBytes> copies, find_copies(session, symbol, device, which));
  if (!fits(offset, size, copies.front().size())) {
    return fail(Errc::invalid_argument, size, " bytes at offset ", offset, " do not fit a variable of ",
                copies.front().size());
  }
  std::vector<std::byte*> parts;
  parts.reserve(copies.size());
  for (const MutableBytes copy : copies) parts.push_back(copy.data() + offset);
  return parts;
}

Error several_copies(std::string_view trouble) {
  return fail(Errc::unsupported, "this variable is inline or a template's, so the kernels of each file have a copy of ",
              "their own, and ", trouble, ". Compile with -fgpu-rdc, which gives them one.");
}

Status check_copies_agree(Session& session, const std::vector<std::byte*>& parts, size_t size, hipStream_t stream) {
  std::vector<std::byte> first;
  for (const std::byte* part : parts) {
    std::vector<std::byte> value(size);
    HFB_CHECK(copy_bytes(session, value.data(), part, size, hipMemcpyDeviceToHost, blocking(stream)));
    if (part == parts.front()) first = value;
    if (value != first) return several_copies("they have made them differ");
  }
  return {};
}

hipError_t copy_to(const char* call, const void* symbol, const void* from, size_t size, size_t offset,
                   hipMemcpyKind kind, Schedule schedule) {
  return entry(call, [&](Session& session) -> Status {
    if (kind == hipMemcpyDeviceToHost) return refuse(hipErrorInvalidMemcpyDirection, "a symbol is not on the host");
    HFB_TRY(const auto stream, session.stream(schedule.stream));
    HFB_TRY(const auto parts,
            find_parts(session, symbol, offset, size, stream->context().device(), Registry::Copies::all));
    for (std::byte* to : parts) HFB_CHECK(copy_bytes(session, to, from, size, kind, schedule));
    return {};
  });
}

hipError_t copy_from(const char* call, void* to, const void* symbol, size_t size, size_t offset, hipMemcpyKind kind,
                     Schedule schedule) {
  return entry(call, [&](Session& session) -> Status {
    if (kind == hipMemcpyHostToDevice) return refuse(hipErrorInvalidMemcpyDirection, "a symbol is not on the host");
    HFB_TRY(const auto stream, session.stream(schedule.stream));
    HFB_TRY(const auto parts,
            find_parts(session, symbol, offset, size, stream->context().device(), Registry::Copies::in_use));
    if (parts.size() > 1) HFB_CHECK(check_copies_agree(session, parts, size, schedule.stream));
    return copy_bytes(session, to, parts.front(), size, kind, schedule);
  });
}

}  // namespace

Result<std::byte*> hfb::hip::symbol_address(Session& session, const void* symbol, size_t offset, size_t size) {
  HFB_TRY(const auto parts,
          find_parts(session, symbol, offset, size, session.current().device(), Registry::Copies::all));
  if (parts.size() > 1) return several_copies("no one address stands for them all");
  return parts.front();
}

hipError_t hipGetSymbolAddress(void** pointer, const void* symbol) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(std::byte * address, symbol_address(session, symbol, 0, 0));
    return store(pointer, address);
  });
}

hipError_t hipGetSymbolSize(size_t* size, const void* symbol) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const auto copies, find_copies(session, symbol, session.current().device(), Registry::Copies::own));
    return store(size, copies.front().size());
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
