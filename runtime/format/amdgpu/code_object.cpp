#include "runtime/format/amdgpu/code_object.h"

#include <algorithm>
#include <array>

#include "runtime/format/amdgpu/processors.h"
#include "runtime/format/host/elf_layout.h"

namespace hfb {
namespace {

constexpr std::uint16_t kMachineAmdGpu = 224;
constexpr unsigned kVersionOfAbiZero = 2;
constexpr unsigned kXnackShift = 8;
constexpr unsigned kSrameccShift = 10;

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

bool occupies_file(const SegmentHeader&) { return true; }
bool occupies_file(const SectionHeader& section) { return section.type != kSectionWithoutBytes; }

// The end of a table and of everything that it points to.
template <class Row>
Result<std::uint64_t> reach_of_table(Bytes bytes, std::uint64_t offset, std::uint16_t count, std::string_view what) {
  HFB_TRY(const Bytes table, slice(bytes, offset, count * sizeof(Row), concat("the code object's ", what, " table")));
  std::uint64_t reach = offset + table.size();
  for (std::size_t at = 0; at < table.size(); at += sizeof(Row)) {
    HFB_TRY(const auto row, read_at<Row>(table, at, what));
    if (!occupies_file(row)) continue;
    if (!fits(row.offset, row.size, bytes.size())) {
      return out_of_bounds(concat("a ", what, " of the code object"), row.offset, row.size, bytes.size());
    }
    reach = std::max(reach, row.offset + row.size);
  }
  return reach;
}

}  // namespace

bool is_code_object(Bytes bytes) {
  if (!starts_with(bytes, kElfMagic)) return false;
  const auto machine = read_at<std::uint16_t>(bytes, offsetof(ElfHeader, machine), "the ELF header");
  return machine && *machine == kMachineAmdGpu;
}

Result<CodeObjectHeader> parse_code_object_header(Bytes bytes) {
  if (starts_with(bytes, kBitcodeMagic)) return fail(Errc::image_rejected, "LLVM bitcode that has not been linked");
  if (!is_code_object(bytes)) return fail(Errc::damaged, "not an AMD code object");
  HFB_TRY(const auto header, read_at<ElfHeader>(bytes, 0, "the code object's ELF header"));
  HFB_TRY(const auto segments,
          reach_of_table<SegmentHeader>(bytes, header.segment_table, header.segment_count, "segment"));
  HFB_TRY(const auto sections,
          reach_of_table<SectionHeader>(bytes, header.section_table, header.section_count, "section"));
  const unsigned version = header.abi_version + kVersionOfAbiZero;
  return CodeObjectHeader{version, target_of(header.flags, version),
                          std::max<std::uint64_t>({sizeof header, segments, sections})};
}

}  // namespace hfb
