// The bundle is a table in anonymous memory, followed by the images' own mappings. AMD's runtime looks up the file
// behind a bundle's address from release 6 on, and must find none: offsets in the table are not offsets in a pack.
//
// A packager may leave out the packs of some targets, and which GPUs matter is not known before the runtime starts.
// Such an image gets a blank page as its stand-in. Release 5 then fails the launches that need it, where it would
// otherwise abort at the first call of any library. And only if the page has been read does the user need to hear of
// the pack.

#include "runtime/forward/hip_bundle.h"

#include <algorithm>

#include "runtime/base/os/address_space.h"
#include "runtime/format/amdgpu/processors.h"
#include "runtime/format/bundle/bundle_writer.h"
#include "runtime/format/pack/pack_reference.h"
#include "runtime/forward/joined_bytes.h"

namespace hfb::forward {
namespace {

struct Absent {
  Image image;
  Error reason;
};

struct RebuiltBundle final : Substitute {
  RebuiltBundle(Relay& relay, const hfb_wrapper& original) : relay(relay), wrapper(original) {}

  const void* record() const override { return &wrapper; }

  void take_leave() const override {
    for (std::size_t index = 0; index < stand_ins.size(); ++index) {
      const auto& [image, reason] = stand_ins[index];
      if (bundle->was_read(index)) relay.report(LogLevel::error, image, reason);
    }
  }

  Relay& relay;
  hfb_wrapper wrapper;
  std::unique_ptr<const JoinedBytes> bundle;
  std::vector<Absent> stand_ins;  // in the order of the bundle's blanks
};

// A runtime prefers a processor's own image, so a stand-in for that would hide a generic one that is there.
bool may_stand_in(const TargetId& target, std::span<const BundleEntry> present) {
  const AmdProcessor* processor = find_amd_processor(target.processor);
  return target.architecture == Architecture::amdgcn && std::ranges::none_of(present, [&](const BundleEntry& entry) {
           const TargetId other = parse_entry_id(entry.id);
           return other.architecture == Architecture::amd_spirv ||
                  (processor && other.is_generic() && other.processor == processor->family);
         });
}

Result<std::shared_ptr<const Substitute>> rebuild(Relay& relay, const hfb_wrapper& wrapper) {
  HFB_TRY(const auto rows, read_pack_reference(readable_from(wrapper.binary)));
  if (!rows) return nullptr;

  std::vector<BundleEntry> entries;
  std::vector<ImageBytes> pieces(1);  // the table comes first
  std::vector<Absent> absent;
  for (const Image& row : *rows) {
    if (Result<ImageBytes> code = relay.fetch(row)) {
      entries.push_back({row.id, code->bytes});
      pieces.push_back(*std::move(code));
    } else {
      absent.push_back({row, code.error()});
    }
  }

  auto rebuilt = std::make_shared<RebuiltBundle>(relay, wrapper);
  const std::size_t present = entries.size();
  const std::vector<std::byte> blank(JoinedBytes::alignment());
  for (const Absent& each : absent) {
    const bool may_be_meant = present > 0 && each.reason.code == Errc::file;
    relay.report(may_be_meant ? LogLevel::info : LogLevel::error, each.image, each.reason);
    const TargetId& target = each.image.target;
    if (!may_stand_in(target, std::span(entries).first(present))) continue;
    // Under the older "hip-" prefix, a runtime reads the image to learn its target.
    entries.push_back({entry_id(target), blank});
    rebuilt->stand_ins.push_back(each);
  }

  const std::vector<std::byte> table = write_bundle_table(entries, JoinedBytes::alignment());
  pieces.front().bytes = table;
  HFB_TRY(rebuilt->bundle, JoinedBytes::join(std::move(pieces), rebuilt->stand_ins.size()));
  rebuilt->wrapper.binary = rebuilt->bundle->bytes().data();
  return rebuilt;
}

}  // namespace

std::shared_ptr<const Substitute> rebuild_bundle(Relay& relay, const hfb_wrapper& wrapper) {
  Result<std::shared_ptr<const Substitute>> rebuilt = rebuild(relay, wrapper);
  if (rebuilt) return *std::move(rebuilt);
  log(LogLevel::error, "a fat binary of ", describe_owner(wrapper.binary),
      " is passed on as it is: ", rebuilt.error().message);
  return nullptr;
}

}  // namespace hfb::forward
