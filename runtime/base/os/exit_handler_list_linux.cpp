#include <gnu/libc-version.h>
#include <link.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <functional>
#include <span>

#include "runtime/base/bytes.h"
#include "runtime/base/os/exit_handler_list.h"

namespace hfb {
namespace {

struct HandlerBlock {
  HandlerBlock* older;
  std::size_t used;
  std::array<ExitHandler, 32> handlers;
};

// Enough for two million handlers. It ends a walk through memory that only looks like the list.
constexpr int kMostBlocks = 1 << 16;

// Through the kernel, since `address` may be anything.
bool read_block(const HandlerBlock* address, HandlerBlock& copy) {
  const iovec to{&copy, sizeof copy};
  const iovec from{const_cast<HandlerBlock*>(address), sizeof copy};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == sizeof copy && copy.used <= copy.handlers.size();
}

bool leads_to(const HandlerBlock* block, const void* module) {
  const auto is_known = [module](const ExitHandler& handler) {
    return handler.kind == ExitHandler::Kind::cxa && handler.module == module;
  };
  HandlerBlock copy{};
  for (int count = 0; block && count < kMostBlocks && read_block(block, copy) && copy.older != block;
       ++count, block = copy.older) {
    if (std::ranges::any_of(std::span(copy.handlers).first(copy.used), is_known)) return true;
  }
  return false;
}

// The list's head is one of these words.
std::span<HandlerBlock* const> initialised_data_of_libc() {
  std::span<HandlerBlock* const> words;
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t, void* out) {
        const std::span headers(module->dlpi_phdr, module->dlpi_phnum);
        const auto holds_version = [&](const auto& header) {
          return header.p_type == PT_LOAD &&
                 address_of(gnu_get_libc_version()) - module->dlpi_addr - header.p_vaddr < header.p_memsz;
        };
        if (std::ranges::none_of(headers, holds_version)) return 0;
        std::uintptr_t start = 0;
        std::uintptr_t end = 0;
        for (const auto& header : headers) {
          const bool is_data = header.p_type == PT_LOAD && (header.p_flags & PF_W) != 0;
          if (is_data) end = header.p_vaddr + header.p_filesz;
          if (is_data) start = std::max(start, header.p_vaddr);
          if (header.p_type == PT_GNU_RELRO) start = std::max(start, header.p_vaddr + header.p_memsz);
        }
        start = align_up(start, sizeof(void*));
        *static_cast<decltype(words)*>(out) = {reinterpret_cast<HandlerBlock* const*>(module->dlpi_addr + start),
                                               (std::max(start, end) - start) / sizeof(void*)};
        return 1;
      },
      &words);
  return words;
}

HandlerBlock* const* find_head(const void* known_module) {
  for (HandlerBlock* const& word : initialised_data_of_libc()) {
    if (is_aligned(word, alignof(HandlerBlock)) && leads_to(word, known_module)) return &word;
  }
  return nullptr;
}

// From the newest on, until `visit` returns false.
void walk_handlers(const void* known_module, const std::function<bool(ExitHandler&)>& visit) {
  static HandlerBlock* const* const head = find_head(known_module);
  for (HandlerBlock* block = head ? *head : nullptr; block; block = block->older) {
    for (std::size_t index = block->used; index-- > 0;) {
      if (block->handlers[index].kind != ExitHandler::Kind::free && !visit(block->handlers[index])) return;
    }
  }
}

}  // namespace

std::vector<ExitHandler*> pending_exit_handlers(const void* known_module) {
  std::vector<ExitHandler*> pending;
  walk_handlers(known_module, [&](ExitHandler& handler) {
    pending.push_back(&handler);
    return true;
  });
  std::ranges::reverse(pending);
  return pending;
}

std::optional<ExitHandler> newest_exit_handler(const void* known_module) {
  std::optional<ExitHandler> newest;
  walk_handlers(known_module, [&](const ExitHandler& handler) {
    newest = handler;
    return false;
  });
  return newest;
}

}  // namespace hfb
