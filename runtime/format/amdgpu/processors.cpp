#include "runtime/format/amdgpu/processors.h"

#include <algorithm>
#include <charconv>

namespace hfb {
namespace {

using enum AmdHardware::Quirk;

constexpr unsigned kXnack = 1;
constexpr unsigned kSramecc = 2;

// A wave's scratch is stated in units of 256 bytes, and the compiler keeps 64 bytes of each thread's for itself.
constexpr std::uint32_t stack_limit(unsigned size_bits, std::uint32_t wave_size) {
  return ((1U << size_bits) - 1) * 256 / wave_size - 64;
}

constexpr std::uint32_t kAnyYz = UINT32_MAX;
constexpr std::uint32_t kPackedYz = 1 << 16;  // from gfx12 on, a block's y and z share one register
constexpr unsigned kOrderedEitherWay = kOrderedByHdpFlush | kOrderedByReadBack;

// CDNA 1 counts as late GCN here, and RDNA 3 with the smaller register file as RDNA 2.
// clang-format off
//                                CUs   VGPRs granule  limit  SGPRs waves   LDS  stack                blocks  quirks
constexpr AmdHardware kGcn       {  1,    256,      4,   256,   800,    8,  512, stack_limit(15, 64), kAnyYz, 0};
constexpr AmdHardware kLateGcn   {  1,    256,      4,   256,   800,    8,  512, stack_limit(15, 64), kAnyYz,
                                  kOrderedByHdpFlush};
constexpr AmdHardware kCdna2     {  1,    512,      8,   512,   800,    8,  512, stack_limit(15, 64), kAnyYz,
                                  kOrderedEitherWay};
constexpr AmdHardware kCdna3     {  1,    512,      8,   512,   800,    8,  512, stack_limit(15, 64), kAnyYz,
                                  kOrderedEitherWay | kWantsKernargsInVram};
constexpr AmdHardware kCdna4     {  1,    512,      8,   512,   800,    8, 1280, stack_limit(15, 64), kAnyYz,
                                  kOrderedEitherWay | kWantsKernargsInVram};
constexpr AmdHardware kRdna1     {  2,   1024,      8,   256,     0,   16,  512, stack_limit(15, 32), kAnyYz, 0};
constexpr AmdHardware kRdna2     {  2,   1024,     16,   256,     0,   16,  512, stack_limit(15, 32), kAnyYz,
                                  kOrderedByHdpFlush};
constexpr AmdHardware kLargeRdna3{  2,   1536,     24,   256,     0,   16,  512, stack_limit(15, 32), kAnyYz,
                                  kOrderedByHdpFlush};
constexpr AmdHardware kRdna4     {  2,   1536,     24,   256,     0,   16,  512, stack_limit(18, 32), kPackedYz,
                                  kOrderedByHdpFlush | kAcquiresFromSystem};
// clang-format on

// In the order of their versions, and then the generic targets.
constexpr AmdProcessor kProcessors[] = {
    {"gfx600", 0x20, "", 0, kGcn},
    {"gfx601", 0x21, "", 0, kGcn},
    {"gfx602", 0x3a, "", 0, kGcn},
    {"gfx700", 0x22, "", 0, kGcn},
    {"gfx701", 0x23, "", 0, kGcn},
    {"gfx702", 0x24, "", 0, kGcn},
    {"gfx703", 0x25, "", 0, kGcn},
    {"gfx704", 0x26, "", 0, kGcn},
    {"gfx705", 0x3b, "", 0, kGcn},
    {"gfx801", 0x28, "", kXnack, kGcn},
    {"gfx802", 0x29, "", 0, kGcn},
    {"gfx803", 0x2a, "", 0, kGcn},
    {"gfx805", 0x3c, "", 0, kGcn},
    {"gfx810", 0x2b, "", kXnack, kGcn},
    {"gfx900", 0x2c, "gfx9-generic", kXnack, kGcn},
    {"gfx902", 0x2d, "gfx9-generic", kXnack, kGcn},
    {"gfx904", 0x2e, "gfx9-generic", kXnack, kGcn},
    {"gfx906", 0x2f, "gfx9-generic", kXnack | kSramecc, kGcn},
    {"gfx908", 0x30, "", kXnack | kSramecc, kLateGcn},
    {"gfx909", 0x31, "gfx9-generic", kXnack, kLateGcn},
    {"gfx90a", 0x3f, "", kXnack | kSramecc, kCdna2},
    {"gfx90c", 0x32, "gfx9-generic", kXnack, kLateGcn},
    {"gfx940", 0x40, "", kXnack | kSramecc, kCdna3},
    {"gfx941", 0x4b, "", kXnack | kSramecc, kCdna3},
    {"gfx942", 0x4c, "gfx9-4-generic", kXnack | kSramecc, kCdna3},
    {"gfx950", 0x4f, "gfx9-4-generic", kXnack | kSramecc, kCdna4},
    {"gfx1010", 0x33, "gfx10-1-generic", kXnack, kRdna1},
    {"gfx1011", 0x34, "gfx10-1-generic", kXnack, kRdna1},
    {"gfx1012", 0x35, "gfx10-1-generic", kXnack, kRdna1},
    {"gfx1013", 0x42, "gfx10-1-generic", kXnack, kRdna1},
    {"gfx1030", 0x36, "gfx10-3-generic", 0, kRdna2},
    {"gfx1031", 0x37, "gfx10-3-generic", 0, kRdna2},
    {"gfx1032", 0x38, "gfx10-3-generic", 0, kRdna2},
    {"gfx1033", 0x39, "gfx10-3-generic", 0, kRdna2},
    {"gfx1034", 0x3e, "gfx10-3-generic", 0, kRdna2},
    {"gfx1035", 0x3d, "gfx10-3-generic", 0, kRdna2},
    {"gfx1036", 0x45, "gfx10-3-generic", 0, kRdna2},
    {"gfx1100", 0x41, "gfx11-generic", 0, kLargeRdna3},
    {"gfx1101", 0x46, "gfx11-generic", 0, kLargeRdna3},
    {"gfx1102", 0x47, "gfx11-generic", 0, kRdna2},
    {"gfx1103", 0x44, "gfx11-generic", 0, kRdna2},
    {"gfx1150", 0x43, "gfx11-generic", 0, kRdna2},
    {"gfx1151", 0x4a, "gfx11-generic", 0, kLargeRdna3},
    {"gfx1152", 0x55, "gfx11-generic", 0, kRdna2},
    {"gfx1153", 0x58, "gfx11-generic", 0, kRdna2},
    {"gfx1200", 0x48, "gfx12-generic", 0, kRdna4},
    {"gfx1201", 0x4e, "gfx12-generic", 0, kRdna4},
    {"gfx1250", 0x49, "", kXnack | kSramecc, kRdna4},
    {"gfx1251", 0x5a, "", kXnack | kSramecc, kRdna4},
    {"gfx9-generic", 0x51, "gfx9-generic", kXnack, kGcn},
    {"gfx9-4-generic", 0x5f, "gfx9-4-generic", kXnack | kSramecc, kCdna3},
    {"gfx10-1-generic", 0x52, "gfx10-1-generic", kXnack, kRdna1},
    {"gfx10-3-generic", 0x53, "gfx10-3-generic", 0, kRdna2},
    {"gfx11-generic", 0x54, "gfx11-generic", 0, kRdna2},
    {"gfx12-generic", 0x59, "gfx12-generic", 0, kRdna4},
};

// Those that LLVM's AMDGPU.td gives one and the same set of features, from GCN 3 on. Each row is in order of
// preference.
constexpr std::array<std::string_view, 7> kSiblings[] = {
    {"gfx802", "gfx805"},   {"gfx900", "gfx902", "gfx909", "gfx90c"},
    {"gfx1011", "gfx1012"}, {"gfx1030", "gfx1031", "gfx1032", "gfx1033", "gfx1034", "gfx1035", "gfx1036"},
    {"gfx1150", "gfx1152"}, {"gfx1200", "gfx1201"},
};

// A processor, then others with its register file whose code uses no instruction that it lacks, and works around all
// its bugs that bear on compute kernels.
constexpr std::array<std::string_view, 4> kStandIns[] = {
    {"gfx1011", "gfx1010"},
    {"gfx1012", "gfx1010"},
    {"gfx1013", "gfx1010"},
    {"gfx1101", "gfx1100"},
    {"gfx1103", "gfx1102"},
    {"gfx1150", "gfx1153", "gfx1102", "gfx1103"},
    {"gfx1151", "gfx1100", "gfx1101"},
    {"gfx1152", "gfx1153", "gfx1102", "gfx1103"},
    {"gfx1153", "gfx1150", "gfx1102", "gfx1103"},
};

const AmdProcessor* find_by(auto field, auto value) {
  const auto* found = std::ranges::find(kProcessors, value, field);
  return found == std::end(kProcessors) ? nullptr : found;
}

bool has_feature(std::string_view name, unsigned feature) {
  const AmdProcessor* processor = find_amd_processor(name);
  return !processor || (processor->features & feature) != 0;
}

}  // namespace

std::span<const AmdProcessor> amd_processors() { return kProcessors; }
const AmdProcessor* find_amd_processor(std::string_view name) { return find_by(&AmdProcessor::name, name); }
const AmdProcessor* find_amd_machine(std::uint8_t machine) { return find_by(&AmdProcessor::machine, machine); }

bool has_sramecc(std::string_view processor) { return has_feature(processor, kSramecc); }
bool has_xnack(std::string_view processor) { return has_feature(processor, kXnack); }

bool are_siblings(std::string_view first, std::string_view second) {
  return first != second && !first.empty() && !second.empty() && std::ranges::any_of(kSiblings, [&](const auto& row) {
           return std::ranges::count(row, first) > 0 && std::ranges::count(row, second) > 0;
         });
}

std::string_view stand_in_for(std::string_view processor, std::span<const std::string> available) {
  const auto is_available = [&](std::string_view other) {
    return !other.empty() && other != processor && std::ranges::count(available, other) > 0;
  };
  for (const auto& row : kSiblings) {
    const auto* found = std::ranges::find_if(row, is_available);
    if (found != row.end() && are_siblings(processor, *found)) return *found;
  }
  for (const auto& row : kStandIns) {
    const auto* found = std::ranges::find_if(row, is_available);
    if (found != row.end() && row.front() == processor) return *found;
  }
  return {};
}

// The last two characters are hexadecimal digits.
std::array<int, 3> amd_version(std::string_view processor) {
  std::array<int, 3> version{};
  if (processor.size() < std::size("gfx90")) return version;
  const char* last_two = processor.data() + processor.size() - 2;
  std::from_chars(processor.data() + 3, last_two, version[0]);
  std::from_chars(last_two, last_two + 1, version[1], 16);
  std::from_chars(last_two + 1, last_two + 2, version[2], 16);
  return version;
}

bool syncs_grids_by_gws(std::string_view processor) {
  const auto [major, minor, stepping] = amd_version(processor);
  return major == 10 || (major == 9 && minor < 4);
}

const AmdHardware& amd_hardware(std::string_view processor) {
  if (const AmdProcessor* known = find_amd_processor(processor)) return known->hardware;
  const auto* later = std::ranges::find_if(std::begin(kProcessors) + 1, std::end(kProcessors), [&](const auto& other) {
    return other.name == other.family || amd_version(other.name) > amd_version(processor);
  });
  return std::prev(later)->hardware;
}

}  // namespace hfb
