// Checking the words that a stream is to write or wait for.
#pragma once

#include "runtime/core/session.h"

namespace hfb::hip {

// `mask` holds for every wait.
Result<UseWords> checked_words(Session& session, const hipStreamBatchMemOpParams* operations, std::size_t count,
                               unsigned flags, std::uint64_t mask = UINT64_MAX);

}  // namespace hfb::hip
