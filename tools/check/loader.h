// What glibc's loader goes by when it looks for a library.
#pragma once

#include <functional>
#include <optional>

#include "tools/support/files.h"

namespace hfb::tool {

// The paths that the loader's cache, /etc/ld.so.cache, gives for a library's name. A damaged cache gives fewer.
std::vector<Path> look_up_in_loader_cache(Bytes cache, std::string_view name);

// The value of a token such as ORIGIN, or nothing to leave it as it is written.
using TokenValue = std::function<std::optional<std::string>(std::string_view token)>;

// Replaces each $TOKEN and ${TOKEN} in one folder of a run path, or in the name of a library.
Path expand_tokens(std::string_view text, const TokenValue& value_of);

// LIB and PLATFORM, as this machine's loader has them.
std::optional<std::string> system_token(std::string_view token);

}  // namespace hfb::tool
