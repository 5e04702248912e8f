// Target IDs as people type them.
#pragma once

#include "runtime/base/result.h"
#include "runtime/format/target_id.h"

namespace hfb {

// Takes any letter case, features in any order, and the ID alone, after a triple or as a whole bundle entry ID.
// A bare name must be a processor that we know, and the error suggests one. After a triple any name is taken, so that a
// chip newer than this release can be named.
Result<TargetId> parse_typed_target(std::string_view text);

// Says that there is no such target, and suggests a name that is near.
std::string unknown_target_note(std::string_view name);

}  // namespace hfb
