#include "runtime/format/host/archive.h"

#include <libelf.h>

#include <memory>

namespace hfb {

Result<std::vector<ArchiveMember>> read_archive(Bytes archive) {
  using Handle = std::unique_ptr<Elf, decltype(&elf_end)>;
  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  const Handle whole(elf_memory(const_cast<char*>(as_text(archive).data()), archive.size()), &elf_end);
  if (!whole || elf_kind(whole.get()) != ELF_K_AR) return fail(Errc::damaged, "not an archive");

  std::vector<ArchiveMember> members;
  std::uint64_t end = kArchiveMagic.size();
  for (Elf_Cmd command = ELF_C_READ_MMAP; command != ELF_C_NULL;) {
    const Handle member(elf_begin(-1, command, whole.get()), &elf_end);
    const Elf_Arhdr* header = member ? elf_getarhdr(member.get()) : nullptr;
    if (!header) break;
    const auto offset = static_cast<std::uint64_t>(elf_getbase(member.get()));
    HFB_TRY(const Bytes bytes, slice(archive, offset, static_cast<std::uint64_t>(header->ar_size), "a member"));
    const std::string_view name = header->ar_name;
    if (name != "/" && name != "//" && name != "/SYM64/") members.push_back({std::string(name), bytes});
    end = align_up(offset + bytes.size(), 2);
    command = elf_next(member.get());
  }
  // libelf ends the walk in the same way at the last member and at a broken one.
  if (end < archive.size()) return fail(Errc::damaged, "the archive's member at offset ", end, " cannot be read");
  return members;
}

}  // namespace hfb
