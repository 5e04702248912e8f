// The packs that go with one output: one for each target, and one named "shared" for bundles that are stored whole.
//
//   for a linked file         OUTPUT.TARGET.hfbpack
//   for an object or archive  OUTPUT.TARGET.DIGEST.hfbpack
//
// The packs of objects that share a name may meet beside one binary, so half of the digest stands for the images. The
// other half stands for the way from the packs' folder to the output, and so tells which old packs were its own.
// A folder outside the output's may serve other linked files of the same name, so there their packs get that half too.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "runtime/format/pack/pack_reference.h"
#include "runtime/format/pack/pack_writer.h"
#include "tools/rewrite/image_reader.h"
#include "tools/support/output_file.h"

namespace hfb::tool {

struct PackSettings {
  Path output;
  Path folder;  // relative to the output's; both must exist
  bool is_unlinked;
  bool strip_debug;
  std::optional<bool> compress;
};

class PackSet {
 public:
  struct Member {
    Member(OutputFile opened, PackVersion version);
    Member(const Member&) = delete;
    Member& operator=(const Member&) = delete;

    OutputFile file;
    PackWriter writer;
    std::set<ContentHash> images;
  };

  explicit PackSet(PackSettings settings);

  // Where an image has been put.
  struct Entry {
    std::string id, member;
    std::uint64_t size;
    ContentHash hash;
  };

  // Stores the payload's images. Unless told not to compress, it gives a compressed bundle no more room than it had.
  Result<std::vector<Entry>> add(const Payload& payload);

  // Completes and names the packs, which then only need committing.
  Status finish();
  std::map<std::string, Member>& members() { return members_; }

  // Only after finish().
  ReferenceRow row(const Entry& entry) const;

  // The packs that an earlier run made for this output, and that are not in this set. Ask before committing.
  std::vector<Path> leftovers() const;

 private:
  Path folder() const { return settings_.output.parent_path() / settings_.folder; }
  Path path_of(std::string_view middle) const;
  bool is_own(std::string_view name) const;
  Result<Member*> member(const std::string& name, PackVersion version);
  Result<bool> fit_apart(std::span<const Image> images);
  Result<std::vector<Entry>> add_apart(std::span<const Image> images, bool compress);
  Result<std::vector<Entry>> add_whole(const Payload& payload);

  PackSettings settings_;
  std::string owner_digest_;               // empty if the names have no digest
  std::map<std::string, Member> members_;  // by their targets, as their names spell them
  ImageReader reader_{settings_.strip_debug, settings_.output};
};

}  // namespace hfb::tool
