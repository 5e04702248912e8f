// Finds the runtime that a registration would have reached without us.
#pragma once

#include <optional>

namespace hfb::forward {

struct VendorNames {
  const char* model;    // such as "OpenMP", for messages
  const char* library;  // how its file's name starts, after any "lib"
  const char* add;      // the function that registers
  const char* remove;   // the one that unregisters
};

struct Vendor {
  using Function = void();  // each model's code knows the real type

  Function* add;
  Function* remove;
  bool is_core = false;  // it is libhip_fatbin, which reads references itself
};

// For the program or library that holds `record`. It loads nothing that the program would not, and keeps what it finds
// from being unloaded. It takes the dynamic loader's lock, so call it with none held.
std::optional<Vendor> find_vendor(const VendorNames& names, const void* record);

// What to tell the user if there is none.
extern const char* const kLinkAdvice;

}  // namespace hfb::forward
