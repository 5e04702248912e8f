#include <algorithm>
#include <array>
#include <limits>

#include "runtime/base/os/paths.h"
#include "runtime/base/os/system_windows.h"
#include "runtime/base/settings.h"
#include "runtime/store/user_files.h"

// These need windows.h first.
#include <aclapi.h>
#include <sddl.h>

namespace hfb {
namespace {

struct LocalFreer {
  void operator()(void* memory) const { LocalFree(memory); }
};
using LocalMemory = std::unique_ptr<void, LocalFreer>;

constexpr ACCESS_MASK kAnyChange =
    FILE_ADD_FILE | FILE_ADD_SUBDIRECTORY | FILE_DELETE_CHILD | WRITE_DAC | WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL;

// Empty on failure.
std::wstring to_text(PSID account) {
  wchar_t* text = nullptr;
  if (!ConvertSidToStringSidW(account, &text)) return {};
  const LocalMemory owner(text);
  return text;
}

std::wstring this_user() {
  HANDLE token = nullptr;
  if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) return {};
  const windows::Handle owner(token);
  struct {
    TOKEN_USER user;
    std::array<std::byte, SECURITY_MAX_SID_SIZE> account;
  } answer{};
  DWORD size = 0;
  return GetTokenInformation(token, TokenUser, &answer, sizeof answer, &size) ? to_text(answer.user.User.Sid) : L"";
}

// The system and its administrators can take any file anyway.
bool is_trusted(PSID account, const std::wstring& user) {
  constexpr std::array kAboveUsers = {WinLocalSystemSid, WinBuiltinAdministratorsSid, WinCreatorOwnerSid,
                                      WinCreatorOwnerRightsSid};
  return account && (to_text(account) == user ||
                     std::ranges::any_of(kAboveUsers, [&](auto kind) { return IsWellKnownSid(account, kind); }));
}

bool is_private_folder(HANDLE folder, const std::wstring& user) {
  BY_HANDLE_FILE_INFORMATION status{};
  GetFileInformationByHandle(folder, &status);
  if ((status.dwFileAttributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT)) !=
      FILE_ATTRIBUTE_DIRECTORY) {
    return false;
  }
  PSID owner = nullptr;
  ACL* rules = nullptr;
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  GetSecurityInfo(folder, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner, nullptr,
                  &rules, nullptr, &descriptor);
  const LocalMemory storage(descriptor);
  // No list at all lets everybody in.
  if (!rules || !is_trusted(owner, user)) return false;
  void* entry = nullptr;
  for (DWORD index = 0; GetAce(rules, index, &entry); ++index) {
    auto* rule = static_cast<ACCESS_ALLOWED_ACE*>(entry);
    const bool lets_write = rule->Header.AceType == ACCESS_ALLOWED_ACE_TYPE && (rule->Mask & kAnyChange) != 0;
    if (lets_write && !is_trusted(&rule->SidStart, user)) return false;
  }
  return true;
}

// It inherits no rule from its parent, and hands the one that it has down to its files.
bool create_folder_for(const std::wstring& user, const std::filesystem::path& folder) {
  SECURITY_ATTRIBUTES attributes{sizeof attributes};
  const std::wstring rules = L"D:P(A;OICI;FA;;;" + user + L")";
  if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(rules.c_str(), SDDL_REVISION_1,
                                                            &attributes.lpSecurityDescriptor, nullptr)) {
    return false;
  }
  const LocalMemory storage(attributes.lpSecurityDescriptor);
  return CreateDirectoryW(windows::unlimited_path(folder).c_str(), &attributes) ||
         GetLastError() == ERROR_ALREADY_EXISTS;
}

}  // namespace

std::optional<std::filesystem::path> user_cache_folder() {
  const std::optional<std::string> folder = setting("LOCALAPPDATA");
  return folder ? std::optional(to_path(*folder)) : std::nullopt;
}

Status make_private_folder(const std::filesystem::path& folder) {
  const std::string name = printable(folder.string());
  std::error_code reported_below;
  std::filesystem::create_directories(folder.parent_path(), reported_below);
  const std::wstring user = this_user();
  const windows::Handle opened = create_folder_for(user, folder)
                                     ? windows::open_file(folder, READ_CONTROL | FILE_READ_ATTRIBUTES, OPEN_EXISTING,
                                                          FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT)
                                     : nullptr;
  if (!opened) return fail(Errc::file, "cannot create ", name, ": ", windows::error_text(GetLastError()));
  if (!is_private_folder(opened.get(), user)) {
    return fail(Errc::file, name, " is not a folder that only this user can write to");
  }
  return {};
}

std::uint64_t largest_writable_file() { return std::numeric_limits<std::uint64_t>::max(); }

}  // namespace hfb
