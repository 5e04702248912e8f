// The forms in which results are shown. Text that came from the runtime stays text in each of them.
#pragma once

#include <span>

#include "tools/conform/suite.h"

namespace hfb::tool::conform {

struct Finding {
  Case which;
  Ending ending;
};
using Findings = std::span<const Finding>;

// The table comes in pieces, so that each row can be shown as its case ends.
std::string table_heading(const RuntimeUnderTest& runtime);
std::string table_row(const Finding& finding);
std::string table_summary(Findings findings);

std::string to_json(const RuntimeUnderTest& runtime, Findings findings);
std::string to_junit(const RuntimeUnderTest& runtime, Findings findings);

std::string list_as_table(const Cases& cases);
std::string list_as_json(const Cases& cases);

}  // namespace hfb::tool::conform
