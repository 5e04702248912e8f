// What a case builds its fat binaries from. Each case has one CaseContext, in its own process, for use by one thread.
#pragma once

#include <span>

#include "runtime/format/target_id.h"
#include "tools/conform/bundles.h"
#include "tools/conform/cases.h"
#include "tools/conform/isolation.h"
#include "tools/conform/runtime.h"

namespace hfb::tool::conform {

// A device that is not AMD's is given portable SPIR-V.
TargetId target_of(const std::string& device);
std::string image_file(const TargetId& target, std::string_view flavour = "v4");

class CaseContext {
 public:
  CaseContext(const RuntimeUnderTest& runtime, Scratch& scratch);

  // Its processor alone.
  const TargetId& device(std::size_t index = 0) const { return devices_.at(index); }
  bool is_amd() const { return device().architecture == Architecture::amdgcn; }

  // These end the case as not applicable unless the machine is so.
  void need_amd() const;
  void need_two_devices() const;
  TargetId device_with_features() const;

  // In every image, the kernel read_mark gives `mark`. A flavour is part of a file name in images.cmake.
  Entry entry(int mark, std::string_view flavour = "v4") const { return entry_for(device(), mark, flavour); }
  Entry entry_for(const TargetId& target, int mark, std::string_view flavour = "v4") const;
  Entry generic_entry(int mark) const;

  // Entries that no device here can run; at least one.
  Entries foreign_entries() const;

  // Adds entries for the machine's other processors, so that only the cases about it meet a device without code.
  Entries for_every_device(Entries entries) const;

  // As a compiler would write it, with the host entry first.
  Blob bundle(Entries entries) const;
  Blob bundle(int mark) const { return bundle({entry(mark)}); }

  // Maps the bytes read-only from a file, as the dynamic loader would, `skew` bytes into a page. The page after them
  // cannot be read. With `over`, they replace an earlier mapping that is no smaller. They stay until the process ends.
  std::span<const char> map(const Blob& bytes, std::size_t skew = 0, std::span<const char> over = {});

  // Makes the pages unreadable, as unloading their library would, or readable again.
  static void hide(std::span<const char> mapped);
  static void reveal(std::span<const char> mapped);

  // A wrapper that stays until the process ends.
  static hfb_wrapper* wrap(std::span<const char> mapped);
  hfb_wrapper* embed(const Blob& bytes) { return wrap(map(bytes)); }
  hfb_wrapper* embed(int mark) { return embed(bundle(mark)); }

  // A new copy of the library that clang built, with this bundle in it.
  Path library(const Blob& bundle);

 private:
  Blob read_image(const std::string& name) const;
  Path save(std::string_view name, const Blob& content);

  Path images_;
  std::string first_device_;
  std::vector<TargetId> devices_;
  Scratch& scratch_;
};

}  // namespace hfb::tool::conform
