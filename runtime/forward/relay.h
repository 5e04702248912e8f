// What passing registrations on needs for any programming model: who gets them, and what they were given.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <set>

#include "runtime/base/attempt.h"
#include "runtime/base/log.h"
#include "runtime/forward/vendor.h"
#include "runtime/store/fetch.h"
#include "runtime/store/side_files.h"

namespace hfb::forward {

// What a vendor's runtime is given in place of a record that leads to pack references. It owns the images.
class Substitute {
 public:
  virtual ~Substitute() = default;

  virtual const void* record() const = 0;

  // Called before the runtime hears of the last unregistration.
  virtual void take_leave() const {}
};

struct Passage {
  Vendor vendor;
  std::shared_ptr<const Substitute> substitute;  // null if the record goes on untouched

  const void* record(const void* original) const { return substitute ? substitute->record() : original; }
};

// Safe from any thread. Its lock is never held across a call to the loader or to a vendor.
class Relay {
 public:
  explicit Relay(VendorNames names) : names_(names) {}

  const VendorNames& names() const { return names_; }

  std::optional<Vendor> vendor_for(const void* record);

  // Counts a registration of `source`. For the first, `resolve` gives the substitute, or null if none is needed.
  using Resolve = std::function<std::shared_ptr<const Substitute>()>;
  Passage open(const void* source, const Vendor& vendor, const Resolve& resolve);

  // Counts an unregistration. Absent if `source` is not registered.
  std::optional<Passage> close(const void* source);

  // Holds a substitute that its runtime has been told to forget. Embedded code outlives its unregistration at exit, and
  // runtimes and profilers may count on that. So one is freed by the next registration, which shows that this was no
  // exit, or else never.
  void keep_for_now(std::shared_ptr<const Substitute> substitute);
  void keep_for_ever(std::shared_ptr<const Substitute> substitute);

  // An image that a reference of this process names.
  Result<ImageBytes> fetch(Image image);

  // Says why an image was not passed on. A library has many references to one pack, so it speaks once for each pack.
  void report(LogLevel level, const Image& image, const Error& error);

  std::mutex& mutex() { return mutex_; }

 private:
  struct Entry {
    Passage passage;
    std::uint64_t registrations = 0;
  };

  // An answer about the module that was last asked about. One module registers many times in a row.
  template <class T>
  struct Latest {
    std::filesystem::path module;
    T answer;
  };
  template <class T>
  T per_module(std::optional<Latest<T>>& latest, const void* address, const std::function<T()>& ask);

  VendorNames names_;
  std::mutex mutex_;
  std::map<const void*, Entry> entries_;
  std::optional<Latest<std::optional<Vendor>>> vendor_;
  std::optional<Latest<HomeFolders>> home_;
  std::vector<std::shared_ptr<const Substitute>> for_now_;
  std::vector<std::shared_ptr<const Substitute>> for_ever_;
  std::set<std::string> reported_;
};

// Says that nobody is there to take a registration. It speaks once in a process.
void report_no_runtime(const char* model, const void* record) noexcept;

}  // namespace hfb::forward
