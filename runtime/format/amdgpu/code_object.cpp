#include "runtime/format/amdgpu/code_object.h"

#include <array>

#include "runtime/format/amdgpu/processors.h"

namespace hfb {
namespace {

constexpr std::uint16_t kMachineAmdGpu = 224;
constexpr unsigned kVersionOfAbiZero = 2;

Feature feature_at(std::uint32_t flags, unsigned shift) {
  constexpr std::array kStates = {Feature::unsupported, Feature::any, Feature::off, Feature::on};
  return kStates[flags >> shift & 3];
}

TargetId target_of(std::uint32_t flags, unsigned version) {
  const AmdProcessor* processor = find_amd_machine(static_cast<std::uint8_t>(flags));
  TargetId target{Architecture::amdgcn, std::string(processor ? processor->name : "")};
  if (version >= kOldestCodeObjectVersion) {
    target.sramecc = feature_at(flags, kSrameccShift);
    target.xnack = feature_at(flags, kXnackShift);
  }
  return target;
}

}  // namespace

bool is_code_object(Bytes bytes) {
  if (!starts_with(bytes, kElfMagic)) return false;
  const auto machine = read_at<std::uint16_t>(bytes, offsetof(ElfHeader, e_machine), "the ELF header");
  return machine && *machine == kMachineAmdGpu;
}

Result<CodeObjectHeader> parse_code_object_header(Bytes bytes) {
  if (starts_with(bytes, kBitcodeMagic)) return fail(Errc::image_rejected, "LLVM bitcode that has not been linked");
  if (!is_code_object(bytes)) return fail(Errc::damaged, "not an AMD code object");
  HFB_TRY(const ElfFile elf, read_code_object(bytes));
  const unsigned version = elf.header.ei_abiversion + kVersionOfAbiZero;
  return CodeObjectHeader{version, target_of(elf.header.e_flags, version), elf.size()};
}

Result<CodeObjectHeader> check_code_object_header(Bytes code_object) {
  HFB_TRY(CodeObjectHeader header, parse_code_object_header(code_object));
  if (header.version >= kOldestCodeObjectVersion) return header;
  return fail(Errc::image_rejected, "code object v", header.version, ", which is too old: v", kOldestCodeObjectVersion,
              " is the oldest that runs here");
}

std::vector<std::byte> relabel_code_object(Bytes code_object, std::string_view processor) {
  std::vector<std::byte> copy(code_object.begin(), code_object.end());
  copy[offsetof(ElfHeader, e_flags)] = std::byte{find_amd_processor(processor)->machine};
  return copy;
}

Error version_too_new(const CodeObjectHeader& header) {
  return fail(Errc::image_rejected, "code object v", header.version, ", which this driver rejects");
}

Error target_differs(const CodeObjectHeader& header) {
  return fail(Errc::image_rejected, "holds code for ", to_string(header.target), ", which the driver rejects");
}

}  // namespace hfb
