// JSON for scripts.
#pragma once

#include <nlohmann/json.hpp>

namespace hfb::tool {

using Json = nlohmann::ordered_json;

// All in ASCII, so that no name can act on a terminal.
inline std::string json_text(const Json& value) { return value.dump(2, ' ', true, Json::error_handler_t::replace); }

}  // namespace hfb::tool
