// Every property, attribute and limit of a device.

#include "probe.h"

// This needs the types of the main header.
#include <hip/hip_deprecated.h>

// The header maps the plain names to the newest layout.
#undef hipGetDeviceProperties
#undef hipChooseDevice
extern "C" {
hipError_t hipGetDeviceProperties(hipDeviceProp_tR0000*, int);
hipError_t hipGetDevicePropertiesR0000(hipDeviceProp_tR0000*, int);
hipError_t hipChooseDevice(int*, const hipDeviceProp_tR0000*);
hipError_t hipChooseDeviceR0000(int*, const hipDeviceProp_tR0000*);
}

namespace {

// The compiler lists a struct's fields, so that none can be forgotten. It calls this with a format and, for a field,
// its indentation, type, name and value. What it cannot print comes as a pointer.
struct FieldLister {
  std::string call;

  void operator()(auto...) const {}

  template <class T>
  void operator()(const char*, const char*, const char*, const char* name, T value) const {
    if (!std::strstr(name, "eserved") || std::strstr(name, "Shared")) begin(call, name) && answer(text_of_field(value));
  }

  template <class T>
  static std::string text_of_field(T value) {
    return text_of(value);
  }

  template <class T, size_t N>
  static std::string text_of_field(T (*array)[N]) {
    if constexpr (sizeof(T) == 1) return {*array, strnlen(*array, N)};
    std::string text;
    for (const auto element : *array) text += (text.empty() ? "" : " ") + std::to_string(element);
    return text;
  }
};

template <class Properties>
void probe_layout(const std::string& name, hipError_t (*get)(Properties*, int), auto choose) {
  Properties properties;
  std::memset(&properties, 0x11, sizeof properties);
  must(get(&properties, 1));
  const FieldLister list{name};
  __builtin_dump_struct(&properties, list);
  begin(name, "no result") && finish(get(nullptr, 0));
  for (const auto [what, device] : kBadDevices) {
    begin(name, what) && finish(get(&properties, device));
    begin(name, what + std::string(" and no result")) && finish(get(nullptr, device));
  }
  choose("its own properties", out<int>(), &properties);
  properties.major = 99;
  choose("more than there is", out<int>(), &properties);
  choose("no result", nullptr, &properties);
  choose("no properties", out<int>(), nullptr);
}

#define ATTRIBUTE(name) {#name, hipDeviceAttribute##name},
constexpr std::pair<const char*, hipDeviceAttribute_t> kAttributes[] = {
#include "attributes.inc"  // the test makes it from the header
};

void probe_attributes() {
  for (const auto [name, attribute] : kAttributes) {
    if (attribute == hipDeviceAttributeHdpMemFlushCntl || attribute == hipDeviceAttributeHdpRegFlushCntl) {
      PROBE(hipDeviceGetAttribute, name, reinterpret_cast<int*>(out<void*>()), attribute, 1);
    } else {
      PROBE(hipDeviceGetAttribute, name, out<int>(), attribute, 1);
    }
  }
  PROBE(hipDeviceGetAttribute, "unknown attribute", out<int>(), static_cast<hipDeviceAttribute_t>(5000), 0);
  PROBE(hipDeviceGetAttribute, "no result", nullptr, hipDeviceAttributeWarpSize, 0);
}

void probe_limits() {
#define LIMIT(name) std::pair(std::string(#name), name)
  for (const auto& [name, limit] :
       {LIMIT(hipLimitStackSize), LIMIT(hipLimitPrintfFifoSize), LIMIT(hipLimitMallocHeapSize),
        LIMIT(hipExtLimitScratchMin), LIMIT(hipExtLimitScratchMax), LIMIT(hipExtLimitScratchCurrent),
        LIMIT(hipLimitRange), std::pair(std::string("limit 7"), static_cast<hipLimit_t>(7))}) {
    PROBE(hipDeviceGetLimit, name, out<size_t>(), limit);
    PROBE(hipDeviceGetLimit, name + " and no result", nullptr, limit);
    for (const size_t value :
         {size_t{0}, size_t{1001}, size_t{100'000}, size_t{200'000}, size_t{16} << 20, kTooLarge}) {
      PROBE(hipDeviceSetLimit, name + " of " + text_of(value), limit, value);
      PROBE(hipDeviceGetLimit, name + " after " + text_of(value), out<size_t>(), limit);
    }
  }
}

char* text_out() {
  char* text = new char[256]{};
  add_result([text] { return std::string(text); });
  return text;
}

void probe_identity() {
  for (const int length : {-1, 0, 1, 5, 12, 13, 256}) {
    PROBE(hipDeviceGetName, "length " + text_of(length), text_out(), length, 1);
    PROBE(hipDeviceGetPCIBusId, "length " + text_of(length), text_out(), length, 1);
  }
  PROBE(hipDeviceGetName, "no result", nullptr, 256, 0);
  PROBE(hipDeviceGetPCIBusId, "no result", nullptr, 256, 0);
  PROBE(hipDeviceGetUuid, "device 1", reinterpret_cast<hipUUID*>(text_out()), 1);
  PROBE(hipDeviceGetUuid, "no result", nullptr, 0);
  PROBE(hipDeviceTotalMem, "device 1", out<size_t>(), 1);
  PROBE(hipDeviceTotalMem, "no result", nullptr, 0);
  PROBE(hipDeviceComputeCapability, "device 1", out<int>(), out<int>(), 1);
  PROBE(hipDeviceComputeCapability, "no result", out<int>(), nullptr, 0);
  for (const auto [what, device] : kBadDevices) {
    PROBE(hipDeviceGetAttribute, what, out<int>(), hipDeviceAttributeWarpSize, device);
    PROBE(hipDeviceGetName, what, text_out(), 256, device);
    PROBE(hipDeviceGetPCIBusId, what, text_out(), 256, device);
    PROBE(hipDeviceGetUuid, what, ignored<hipUUID>(), device);
    PROBE(hipDeviceTotalMem, what, out<size_t>(), device);
    PROBE(hipDeviceComputeCapability, what, out<int>(), out<int>(), device);
  }

  char id[32];
  must(hipDeviceGetPCIBusId(id, sizeof id, 1));
  PROBE(hipDeviceGetByPCIBusId, "device 1", out<int>(), id);
  PROBE(hipDeviceGetByPCIBusId, "no result", nullptr, id);
  PROBE(hipDeviceGetByPCIBusId, "no ID", out<int>(), nullptr);
  PROBE(hipDeviceGetByPCIBusId, "empty slot", out<int>(), "0000:7f:1f.0");
  PROBE(hipDeviceGetByPCIBusId, "not an ID", out<int>(), "first");
  id[11] = '5';
  PROBE(hipDeviceGetByPCIBusId, "another function", out<int>(), id);
  id[10] = 0;
  PROBE(hipDeviceGetByPCIBusId, "no function", out<int>(), id);
}

}  // namespace

void probe_properties() {
  probe_layout("hipGetDevicePropertiesR0600", hipGetDevicePropertiesR0600, CALL(hipChooseDeviceR0600));
  probe_layout("hipGetDevicePropertiesR0000", hipGetDevicePropertiesR0000, CALL(hipChooseDeviceR0000));
  probe_layout("hipGetDeviceProperties", hipGetDeviceProperties, CALL(hipChooseDevice));
  probe_attributes();
  probe_identity();
  probe_limits();
}
