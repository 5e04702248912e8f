#include "runtime/forward/relay.h"

#include <atomic>

#include "runtime/base/os/address_space.h"

namespace hfb::forward {

template <class T>
T Relay::per_module(std::optional<Latest<T>>& latest, const void* address, const std::function<T()>& ask) {
  const std::optional<std::filesystem::path> module = owning_module(address);
  if (!module) return ask();
  if (const std::lock_guard lock(mutex_); latest && latest->module.native() == module->native()) return latest->answer;
  T answer = ask();
  const std::lock_guard lock(mutex_);
  latest = {*module, answer};
  return answer;
}

std::optional<Vendor> Relay::vendor_for(const void* record) {
  const auto find = [&] { return find_vendor(names_, record); };
  const auto vendor = per_module<std::optional<Vendor>>(vendor_, record, find);
  return vendor ? vendor : find();  // the program may have opened one since it last asked
}

Passage Relay::open(const void* source, const Vendor& vendor, const Resolve& resolve) {
  std::unique_lock lock(mutex_);
  for_now_.clear();
  auto entry = entries_.find(source);
  if (entry == entries_.end()) {
    lock.unlock();
    Passage passage{vendor, vendor.is_core ? nullptr : resolve()};
    lock.lock();
    entry = entries_.try_emplace(source, Entry{std::move(passage)}).first;
  }
  ++entry->second.registrations;
  return entry->second.passage;
}

std::optional<Passage> Relay::close(const void* source) {
  std::unique_lock lock(mutex_);
  // The module may be on its way out, and the next one of its name may be another file.
  vendor_.reset();
  home_.reset();
  const auto entry = entries_.find(source);
  if (entry == entries_.end()) return std::nullopt;
  Passage passage = entry->second.passage;
  if (--entry->second.registrations > 0) return passage;
  entries_.erase(entry);
  lock.unlock();
  if (passage.substitute) attempt(names_.remove, [&] { passage.substitute->take_leave(); });
  return passage;
}

void Relay::keep_for_now(std::shared_ptr<const Substitute> substitute) {
  const std::lock_guard lock(mutex_);
  if (substitute) for_now_.push_back(std::move(substitute));
}

void Relay::keep_for_ever(std::shared_ptr<const Substitute> substitute) {
  const std::lock_guard lock(mutex_);
  if (substitute) for_ever_.push_back(std::move(substitute));
}

Result<ImageBytes> Relay::fetch(Image image) {
  const void* reference = image.stored.data();
  image.home = per_module<HomeFolders>(home_, reference, [&] { return home_of_address(reference); });
  return ImageFetcher(Purpose::load_embedded).fetch(image);
}

void Relay::report(LogLevel level, const Image& image, const Error& error) {
  if (!log_enabled(level)) return;
  const std::string owner = describe_owner(image.stored.data());
  if (const std::lock_guard lock(mutex_); !reported_.insert(concat(owner, '/', image.pack)).second) return;
  log(level, owner, " has no ", printable(to_string(image.target)), " code for the ", names_.model,
      " runtime: ", error.message);
}

void report_no_runtime(const char* model, const void* record) noexcept {
  static constinit std::atomic_flag has_spoken;
  if (has_spoken.test_and_set()) return;
  attempt(model, [&] {
    log(LogLevel::error, describe_owner(record), " registers ", model, " code, and no ", model,
        " runtime is loaded\n  ", kLinkAdvice);
  });
}

}  // namespace hfb::forward
