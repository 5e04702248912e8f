// What stands in for the readers that need libelf or <elf.h>, in a build that has neither.

#include "runtime/format/amdgpu/code_object.h"
#include "runtime/format/amdgpu/code_object_symbols.h"
#include "runtime/format/host/archive.h"
#include "runtime/format/host/host_binary.h"

namespace hfb {
namespace {

Error needs_libelf(std::string_view what) {
  return fail(Errc::unsupported, what, " cannot be read by this build of hip-fatbin, which has no libelf");
}

}  // namespace

Result<std::vector<ArchiveMember>> read_archive(Bytes) { return needs_libelf("a static library"); }

Result<HostBinary> read_host_elf(Bytes) { return needs_libelf("an ELF program, library or object"); }

Result<std::vector<KernelSummary>> code_object_kernels(Bytes) { return needs_libelf("an AMD code object"); }
Result<std::vector<VariableSummary>> code_object_variables(Bytes) { return needs_libelf("an AMD code object"); }

// Such a build drives no AMD GPU, so the header is all that it goes by.
Result<CodeObjectHeader> check_code_object(Bytes code_object) { return check_code_object_header(code_object); }

}  // namespace hfb
