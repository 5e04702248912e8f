#include "tools/conform/cases.h"

namespace hfb::tool::conform {

Cases all_cases() {
  Cases all;
  for (const Cases& topic : {wrapper_cases(), bundle_cases(), selection_cases(), linking_cases(), variable_cases(),
                             unload_cases(), process_cases()}) {
    all.insert(all.end(), topic.begin(), topic.end());
  }
  return all;
}

}  // namespace hfb::tool::conform
