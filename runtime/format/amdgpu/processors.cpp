#include "runtime/format/amdgpu/processors.h"

#include <algorithm>

namespace hfb {
namespace {

constexpr AmdProcessor kProcessors[] = {
    {"gfx600", 0x20, ""},
    {"gfx601", 0x21, ""},
    {"gfx602", 0x3a, ""},
    {"gfx700", 0x22, ""},
    {"gfx701", 0x23, ""},
    {"gfx702", 0x24, ""},
    {"gfx703", 0x25, ""},
    {"gfx704", 0x26, ""},
    {"gfx705", 0x3b, ""},
    {"gfx801", 0x28, ""},
    {"gfx802", 0x29, ""},
    {"gfx803", 0x2a, ""},
    {"gfx805", 0x3c, ""},
    {"gfx810", 0x2b, ""},
    {"gfx900", 0x2c, "gfx9-generic"},
    {"gfx902", 0x2d, "gfx9-generic"},
    {"gfx904", 0x2e, "gfx9-generic"},
    {"gfx906", 0x2f, "gfx9-generic"},
    {"gfx908", 0x30, ""},
    {"gfx909", 0x31, "gfx9-generic"},
    {"gfx90a", 0x3f, ""},
    {"gfx90c", 0x32, "gfx9-generic"},
    {"gfx940", 0x40, ""},
    {"gfx941", 0x4b, ""},
    {"gfx942", 0x4c, "gfx9-4-generic"},
    {"gfx950", 0x4f, "gfx9-4-generic"},
    {"gfx1010", 0x33, "gfx10-1-generic"},
    {"gfx1011", 0x34, "gfx10-1-generic"},
    {"gfx1012", 0x35, "gfx10-1-generic"},
    {"gfx1013", 0x42, "gfx10-1-generic"},
    {"gfx1030", 0x36, "gfx10-3-generic"},
    {"gfx1031", 0x37, "gfx10-3-generic"},
    {"gfx1032", 0x38, "gfx10-3-generic"},
    {"gfx1033", 0x39, "gfx10-3-generic"},
    {"gfx1034", 0x3e, "gfx10-3-generic"},
    {"gfx1035", 0x3d, "gfx10-3-generic"},
    {"gfx1036", 0x45, "gfx10-3-generic"},
    {"gfx1100", 0x41, "gfx11-generic"},
    {"gfx1101", 0x46, "gfx11-generic"},
    {"gfx1102", 0x47, "gfx11-generic"},
    {"gfx1103", 0x44, "gfx11-generic"},
    {"gfx1150", 0x43, "gfx11-generic"},
    {"gfx1151", 0x4a, "gfx11-generic"},
    {"gfx1152", 0x55, "gfx11-generic"},
    {"gfx1153", 0x58, "gfx11-generic"},
    {"gfx1200", 0x48, "gfx12-generic"},
    {"gfx1201", 0x4e, "gfx12-generic"},
    {"gfx1250", 0x49, ""},
    {"gfx1251", 0x5a, ""},
    {"gfx9-generic", 0x51, "gfx9-generic"},
    {"gfx9-4-generic", 0x5f, "gfx9-4-generic"},
    {"gfx10-1-generic", 0x52, "gfx10-1-generic"},
    {"gfx10-3-generic", 0x53, "gfx10-3-generic"},
    {"gfx11-generic", 0x54, "gfx11-generic"},
    {"gfx12-generic", 0x59, "gfx12-generic"},
};

const AmdProcessor* find_by(auto field, auto value) {
  const auto* found = std::ranges::find(kProcessors, value, field);
  return found == std::end(kProcessors) ? nullptr : found;
}

}  // namespace

std::span<const AmdProcessor> amd_processors() { return kProcessors; }
const AmdProcessor* find_amd_processor(std::string_view name) { return find_by(&AmdProcessor::name, name); }
const AmdProcessor* find_amd_machine(std::uint8_t machine) { return find_by(&AmdProcessor::machine, machine); }

}  // namespace hfb
