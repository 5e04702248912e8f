#include "runtime/core/texture/tables.h"

namespace hfb::hip {

textureReference* TextureTables::reference_in(Module& module, Device& device, std::byte* variable) {
  const std::lock_guard lock(mutex_);
  std::erase_if(in_modules_, [](const auto& entry) { return entry.second.expired(); });
  for (const auto& [reference, weak] : in_modules_) {
    const std::shared_ptr<TextureBinding> known = weak.lock();
    if (known && known->variable == variable) return &known->twin;
  }
  const auto binding = std::make_shared<TextureBinding>(device);
  binding->variable = variable;
  in_modules_[&binding->twin] = binding;
  module.retain(binding);
  return &binding->twin;
}

std::shared_ptr<TextureBinding> TextureTables::find_binding(const textureReference* reference, const Device& current) {
  const std::lock_guard lock(mutex_);
  if (const auto found = in_modules_.find(reference); found != in_modules_.end()) return found->second.lock();
  const auto& bindings = registered_[&current];
  const auto found = bindings.find(reference);
  return found == bindings.end() ? nullptr : found->second;
}

std::shared_ptr<TextureBinding> TextureTables::add_binding(const textureReference* reference, Device& current) {
  const std::lock_guard lock(mutex_);
  return registered_[&current].emplace(reference, std::make_shared<TextureBinding>(current)).first->second;
}

void TextureTables::forget(const Device& device) {
  objects.remove_if([&](const TextureObject& texture) { return &texture.device == &device; });
  surfaces.remove_if([&](const TextureObject& surface) { return &surface.device == &device; });
  arrays.remove_if([&](const Array& array) { return &array.device() == &device; });
  std::unique_lock lock(mutex_);
  const auto bindings = registered_.extract(&device);
  lock.unlock();
}

}  // namespace hfb::hip
