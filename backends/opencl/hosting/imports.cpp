#include "backends/opencl/hosting/imports.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <span>
#include <system_error>

namespace hfb::opencl {
namespace {

bool fills_offset_table(const Elf64_Rela& relocation) {
  const auto type = ELF64_R_TYPE(relocation.r_info);
#if defined(__x86_64__)
  return type == R_X86_64_GLOB_DAT || type == R_X86_64_JUMP_SLOT;
#elif defined(__aarch64__)
  return type == R_AARCH64_GLOB_DAT || type == R_AARCH64_JUMP_SLOT;
#else
  return type != type;  // the library keeps its imports
#endif
}

class DynamicSection {
 public:
  explicit DynamicSection(const link_map& library) : library_(library) {}

  Elf64_Xword value(Elf64_Sxword tag) const {
    for (const Elf64_Dyn* entry = library_.l_ld; entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag == tag) return entry->d_un.d_val;
    }
    return 0;
  }

  // The loader has added the library's base already, unless the section is read-only.
  template <class T>
  const T* table(Elf64_Sxword tag) const {
    const Elf64_Addr address = value(tag);
    return reinterpret_cast<const T*>(address < library_.l_addr ? library_.l_addr + address : address);
  }

  std::span<const Elf64_Rela> relocations(Elf64_Sxword tag, Elf64_Sxword size_tag) const {
    return {table<Elf64_Rela>(tag), value(size_tag) / sizeof(Elf64_Rela)};
  }

 private:
  const link_map& library_;
};

// The pages that the loader made read-only once it had filled them.
struct SealedPages {
  Elf64_Addr base = 0;
  Elf64_Addr start = 0;
  Elf64_Addr end = 0;

  bool protect(int access) const {
    return start == end || mprotect(reinterpret_cast<void*>(start), end - start, access) == 0;
  }
};

SealedPages find_sealed_pages(const link_map& library) {
  SealedPages pages{library.l_addr};
  const auto visit = [](dl_phdr_info* object, std::size_t, void* result) {
    auto& found = *static_cast<SealedPages*>(result);
    if (object->dlpi_addr != found.base) return 0;
    const Elf64_Addr page_mask = ~static_cast<Elf64_Addr>(getpagesize() - 1);
    for (const Elf64_Phdr& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
      if (segment.p_type != PT_GNU_RELRO) continue;
      found.start = (found.base + segment.p_vaddr) & page_mask;
      found.end = (found.base + segment.p_vaddr + segment.p_memsz) & page_mask;
    }
    return 1;
  };
  dl_iterate_phdr(visit, &pages);
  return pages;
}

}  // namespace

const link_map* library_at(const void* address) {
  Dl_info symbol{};
  void* library = nullptr;
  return dladdr1(address, &symbol, &library, RTLD_DL_LINKMAP) ? static_cast<const link_map*>(library) : nullptr;
}

Status rebind_imports(const link_map& library, std::initializer_list<Import> imports) {
  const DynamicSection dynamic(library);
  const auto* symbols = dynamic.table<Elf64_Sym>(DT_SYMTAB);
  const char* names = dynamic.table<char>(DT_STRTAB);
  const SealedPages sealed = find_sealed_pages(library);

  static std::mutex unsealing;
  const std::lock_guard lock(unsealing);
  if (!sealed.protect(PROT_READ | PROT_WRITE)) {
    return fail(Errc::driver, "cannot rebind the imports of ", printable(library.l_name), ": ",
                std::generic_category().message(errno));
  }
  // Relative relocations, of which LLVM has a great many, come first and name nothing.
  for (const auto relocations : {dynamic.relocations(DT_RELA, DT_RELASZ).subspan(dynamic.value(DT_RELACOUNT)),
                                 dynamic.relocations(DT_JMPREL, DT_PLTRELSZ)}) {
    for (const Elf64_Rela& relocation : relocations) {
      if (!fills_offset_table(relocation)) continue;
      const Elf64_Sym& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
      if (symbol.st_shndx != SHN_UNDEF) continue;
      const Import* import = std::ranges::find(imports, std::string_view(names + symbol.st_name), &Import::name);
      if (import == imports.end()) continue;
      std::atomic_ref(*reinterpret_cast<void**>(library.l_addr + relocation.r_offset)).store(import->replacement);
    }
  }
  sealed.protect(PROT_READ);
  return {};
}

}  // namespace hfb::opencl
