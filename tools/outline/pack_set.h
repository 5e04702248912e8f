// The packs that go with one output: one for each target.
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
#include "runtime/store/fetch.h"
#include "tools/support/output_file.h"

namespace hfb::tool {

struct PackSettings {
  Path output;
  Path folder;  // relative to the output's; both must exist
  bool is_unlinked;
  bool compress;
};

class PackSet {
 public:
  struct Member {
    explicit Member(OutputFile opened);
    Member(const Member&) = delete;
    Member& operator=(const Member&) = delete;

    OutputFile file;
    PackWriter writer;
    std::set<ContentHash> images;
  };

  explicit PackSet(PackSettings settings);

  // Stores the image, inflated.
  Result<ContentHash> add(const Image& image);

  // Completes and names the packs, which then only need committing.
  Status finish();
  std::map<std::string, Member>& members() { return members_; }

  // After finish(): the row for an image that was added.
  ReferenceRow row(const Image& image, const ContentHash& hash) const;

  // The packs that an earlier run made for this output, and that are not in this set. Ask before committing.
  std::vector<Path> leftovers() const;

 private:
  Path folder() const { return settings_.output.parent_path() / settings_.folder; }
  Path path_of(std::string_view middle) const;
  bool is_own(std::string_view name) const;
  Result<ContentHash> add_through_file(Member& pack, const Image& image) const;

  PackSettings settings_;
  std::string owner_digest_;               // empty if the names have no digest
  std::map<std::string, Member> members_;  // by their targets, as their names spell them
  ImageFetcher fetcher_;
};

}  // namespace hfb::tool
