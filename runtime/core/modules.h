// Loading a module that no registration describes.
#pragma once

#include "runtime/core/session.h"

namespace hfb::hip {

// Device code that a program has handed over, to be loaded on any device.
struct ModuleCode {
  // Both only parse. The first borrows the program's memory.
  static Result<ModuleCode> in_memory_at(const void* image);
  static Result<ModuleCode> in_file(const char* path);

  // Lets the program free its memory.
  void copy_images();

  FatBinary binary;
  std::string name;
  std::filesystem::path path;         // beside which packs are looked for
  std::shared_ptr<const void> owner;  // of the images' bytes, unless they are the program's
};

Result<std::shared_ptr<ModuleSlot>> load_module(Session& session, Device& device, const ModuleCode& code);

// Gives a loaded image's managed variables storage, and runs its constructors. `owner` holds its bytes, or is null.
Result<std::shared_ptr<ModuleSlot>> adopt_module(Session& session, Device& device, LoadedImage image,
                                                 std::shared_ptr<const void> owner);

}  // namespace hfb::hip
