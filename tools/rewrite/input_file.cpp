#include "tools/rewrite/input_file.h"

#include "runtime/format/host/archive.h"
#include "runtime/format/host/coff_file.h"
#include "runtime/format/host/host_binary.h"
#include "runtime/inspect/inventory.h"
#include "tools/rewrite/rewriters.h"
#include "tools/support/terminal.h"

namespace hfb::tool {
namespace {

bool is_host_file(Bytes bytes) { return is_coff(bytes) || detect_format(bytes) == ImageFormat::elf; }

// A file that the linker takes as it is, such as LTO bitcode, is copied unless it has device code.
Status check_other_file(Bytes bytes, bool is_member) {
  HFB_TRY(const Inventory inventory, take_inventory(bytes));
  if (inventory.fat_binaries.empty() && (is_member || detect_format(bytes) == ImageFormat::bitcode)) return {};
  if (!inventory.fat_binaries.empty() && inventory.fat_binaries[0].problem) return *inventory.fat_binaries[0].problem;
  if (is_member) return {};
  return fail(Errc::unsupported, "not an object, an archive, a program or a library",
              inventory.fat_binaries.empty() ? "" : "; `hip-fatbin wrap` makes an object of device code");
}

}  // namespace

Result<InputFile> InputFile::read(Bytes file) {
  InputFile input(file);
  input.is_archive_ = starts_with(file, kArchiveMagic);
  HFB_CHECK(input.is_archive_ ? input.add_members() : input.add_part("", file));
  return input;
}

bool InputFile::may_hold_payloads(Bytes file) { return is_host_file(file) || starts_with(file, kArchiveMagic); }

Status InputFile::add_members() {
  const Bytes first_name = file_.subspan(kArchiveMagic.size());
  if (starts_with(first_name, "#1/") || starts_with(first_name, "__.SYMDEF")) {
    return fail(Errc::unsupported, "it is an archive in BSD's format; make it with `ar --format=gnu`");
  }
  HFB_TRY(const std::vector<ArchiveMember> members, read_archive(file_));
  for (const ArchiveMember& member : members) {
    if (const Status added = add_part(member.name, member.bytes); !added)
      return about(printable(member.name), added.error());
  }
  return {};
}

Status InputFile::add_part(std::string member, Bytes bytes) {
  if (!is_host_file(bytes)) return check_other_file(bytes, is_archive_);
  Part part{std::move(member), bytes};
  HFB_TRY(part.host, is_coff(bytes) ? read_host_coff(bytes) : read_host_elf(bytes));
  HFB_TRY(part.payloads, find_payloads(part.host));
  if (part.payloads.list.empty() && part.payloads.unlinked + part.payloads.unregistered == 0) return {};
  if (is_coff(bytes)) {
    HFB_TRY(const CoffFile coff, CoffFile::open(bytes));
    if (coff.is_linked) {
      return fail(Errc::unsupported, "a linked PE file cannot be rewritten; give its objects instead, before the link");
    }
  } else {
    HFB_TRY(part.elf, ElfFile::read(bytes));
    is_linked_ = !part.elf->header.is_relocatable();
    if (is_linked_ && is_archive_) return fail(Errc::unsupported, "it is linked already; give it by itself");
  }
  parts_.push_back(std::move(part));
  return {};
}

std::vector<Payload*> InputFile::payloads() {
  std::vector<Payload*> all;
  for (Part& part : parts_) {
    for (Payload& payload : part.payloads.list) all.push_back(&payload);
  }
  return all;
}

Result<std::size_t> InputFile::leave_described() {
  std::size_t count = 0;
  for (Part& part : parts_) {
    for (const Payload& payload : part.payloads.list) {
      if (payload.is_described && std::ranges::any_of(payload.images, &Image::is_elsewhere)) {
        return fail(Errc::unsupported, "its OpenMP or SYCL images are in packs; use `hip-fatbin outline`");
      }
    }
    count += std::erase_if(part.payloads.list, [](const Payload& payload) { return payload.is_described; });
    part.payloads.envelopes.clear();
  }
  return count;
}

std::vector<std::string> InputFile::warnings() const {
  if (parts_.empty()) return {"it has no device code, and is copied as it is"};
  std::size_t unlinked = 0;
  std::size_t unregistered = 0;
  for (const Part& part : parts_) {
    unlinked += part.payloads.unlinked;
    unregistered += part.payloads.unregistered;
  }
  std::vector<std::string> warnings;
  if (unlinked > 0) {
    warnings.push_back(concat("the device linker has yet to read ", counted(unlinked, "image"),
                              " in it, left in place; give what the device link makes (the linked file, or the "
                              "object from -r or `hip-fatbin cc --device-link`)"));
  }
  if (unregistered > 0) {
    warnings.push_back(concat("no descriptor in it points at ", counted(unregistered, "image"), ", left in place"));
  }
  return warnings;
}

std::vector<std::string> InputFile::warnings_about(const Rewrite& rewrite) const {
  constexpr std::uint64_t kWorthTelling = std::uint64_t{1} << 20;
  if (!is_linked_ || rewrite.zeros() < kWorthTelling) return {};
  return {concat(byte_size(rewrite.zeros()), " could not be cut out of it and became zeros; giving its objects ",
                 "before the link would save that too")};
}

Result<Rewrite> InputFile::rewrite_part(const Part& part) {
  Rewrite rewrite(part.bytes);
  if (part.payloads.list.empty()) return rewrite;
  HFB_CHECK(!part.elf                           ? rewrite_coff_object(part.host, part.payloads, rewrite)
            : part.elf->header.is_relocatable() ? rewrite_elf_object(*part.elf, part.host, part.payloads, rewrite)
                                                : rewrite_linked_elf(*part.elf, part.host, part.payloads, rewrite));
  return rewrite;
}

Result<Rewrite> InputFile::rewrite() const {
  if (!is_archive_ && !parts_.empty()) return rewrite_part(parts_.front());
  std::vector<Rewrite> members;
  for (const Part& part : parts_) {
    Result<Rewrite> member = rewrite_part(part);
    if (!member) return about(printable(part.member), member.error());
    members.push_back(*std::move(member));
  }
  Rewrite whole(file_);
  HFB_CHECK(rewrite_archive(std::move(members), whole));
  return whole;
}

}  // namespace hfb::tool
