// What cc has to know about clang's own flags. Those that are named nowhere go to every run of clang.
#pragma once

#include <optional>
#include <string>

#include "tools/support/process.h"

namespace hfb::tool::cc {

enum class FlagUse {
  everywhere,
  host,       // a device has nothing to support it
  report,     // it asks for a second file beside the object, which only one pass may write
  link,       // its place among the inputs matters
  query,      // clang answers it and compiles nothing
  redundant,  // cc does that anyway
};
FlagUse use_of(std::string_view flag);

// Whether the next word is this flag's value, and so neither a file nor a flag.
bool takes_next_word(std::string_view flag);

// The usual spelling of a flag that has several: {"-o", "x"} for --output=x. Empty if it is that already.
Arguments usual_spelling(std::string_view flag);

// Why cc cannot honour a flag, if it cannot.
std::optional<std::string_view> objection_to(std::string_view flag);

// As -x spells it. Empty for what goes to the linker.
std::string language_of(const Path& file);

}  // namespace hfb::tool::cc
