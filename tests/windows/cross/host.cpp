// Loads, calls and frees DLLs, one step for each argument. It does not itself depend on hip_fatbin.dll.
//
//   load:DLL   free:DLL   is_loaded:DLL   call:DLL:FUNCTION[:TEXT]   counters
//   start:DLL:FUNCTION    calls it on a new thread
//   join                  waits for that thread
//   sleep                 for a moment
#include <windows.h>

#include <string>
#include <thread>
#include <vector>

#include "runtime/base/os/system_windows.h"
#include "runtime/base/text.h"
#include "tests/windows/sources/say.h"

namespace {

using namespace hfb;

std::wstring wide(std::string_view text) { return windows::from_code_page(text, CP_UTF8); }

template <class Function>
Function* find(std::string_view library, std::string_view name) {
  void* found = reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(wide(library).c_str()), concat(name).c_str()));
  CHECK(found);
  return reinterpret_cast<Function*>(found);
}

void take_step(const std::vector<std::string_view>& words, std::thread*& thread) {
  using Entry = void(const char*);
  const std::string_view verb = words[0];
  if (verb == "load") CHECK(LoadLibraryW(windows::unlimited_path(wide(words[1])).c_str()));
  if (verb == "free") CHECK(FreeLibrary(GetModuleHandleW(wide(words[1]).c_str())));
  if (verb == "is_loaded") say(GetModuleHandleW(wide(words[1]).c_str()) ? "loaded\n" : "not loaded\n");
  if (verb == "call") find<Entry>(words[1], words[2])(words.size() > 3 ? concat(words[3]).c_str() : nullptr);
  if (verb == "start") thread = new std::thread(find<Entry>(words[1], words[2]), nullptr);
  if (verb == "join") thread->join();
  if (verb == "sleep") Sleep(50);
  if (verb == "counters") {
    hfb_counters totals{sizeof totals};
    find<decltype(hfb_get_counters)>("hip_fatbin.dll", "hfb_get_counters")(&totals);
    say("calls %d, registered %d, unregistered %d\n", static_cast<int>(totals.register_calls),
        static_cast<int>(totals.fat_binaries_registered), static_cast<int>(totals.fat_binaries_unregistered));
  }
}

}  // namespace

extern "C" int wmain(int count, wchar_t** arguments) {
  std::thread* thread = nullptr;  // it may still be running at exit
  for (int index = 1; index < count; ++index) take_step(split(windows::to_utf8(arguments[index]), ':'), thread);
  return 0;
}
