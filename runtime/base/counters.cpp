#include "runtime/base/counters.h"

namespace hfb {

Counters& counters() {
  static constinit Counters totals;
  return totals;
}

}  // namespace hfb
