// The input of `outline` or `prune`: one object, program or library, or an archive of objects.
#pragma once

#include <optional>

#include "runtime/format/host/elf_file.h"
#include "tools/rewrite/payloads.h"
#include "tools/rewrite/rewrite.h"

namespace hfb::tool {

// It borrows the file's bytes.
class InputFile {
 public:
  // Fails for any other kind of file, and for device code that is damaged or out of reach.
  static Result<InputFile> read(Bytes file);

  // Whether it is a host's file or an archive, and not device code by itself.
  static bool may_hold_payloads(Bytes file);

  bool is_linked() const { return is_linked_; }
  std::vector<Payload*> payloads();

  // Takes OpenMP's and SYCL's off that list, so that they stay where they are. Returns how many there were.
  Result<std::size_t> leave_described();

  // About device code that stays, or that there is none.
  std::vector<std::string> warnings() const;

  // Once every payload has its replacement.
  Result<Rewrite> rewrite() const;

  // About room that could not be given back.
  std::vector<std::string> warnings_about(const Rewrite& rewrite) const;

 private:
  // The file itself, or a member with device code.
  struct Part {
    std::string member;
    Bytes bytes;
    HostBinary host;
    std::optional<ElfFile> elf;  // absent for COFF
    Payloads payloads;
  };

  explicit InputFile(Bytes file) : file_(file) {}

  Status add_members();
  Status add_part(std::string member, Bytes bytes);
  static Result<Rewrite> rewrite_part(const Part& part);

  Bytes file_;
  bool is_archive_ = false;
  bool is_linked_ = false;
  std::vector<Part> parts_;
};

}  // namespace hfb::tool
