// Puts the replacements in place of the payloads, in each kind of file. Each refuses what it cannot rewrite faithfully.
#pragma once

#include "runtime/format/host/elf_file.h"
#include "tools/rewrite/payloads.h"
#include "tools/rewrite/rewrite.h"

namespace hfb::tool {

// Every section and symbol keeps its number, so groups and tables of significant addresses stay true.
Status rewrite_elf_object(const ElfFile& elf, const HostBinary& host, const Payloads& payloads, Rewrite& rewrite);
Status rewrite_coff_object(const HostBinary& host, const Payloads& payloads, Rewrite& rewrite);

Status rewrite_linked_elf(const ElfFile& elf, const HostBinary& host, const Payloads& payloads, Rewrite& rewrite);

// Takes the edits of members, in the archive's order, and corrects their headers and the symbol index.
Status rewrite_archive(std::vector<Rewrite> members, Rewrite& rewrite);

}  // namespace hfb::tool
