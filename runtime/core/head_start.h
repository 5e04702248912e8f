// Inflating a program's device code while the driver starts.
#pragma once

namespace hfb::hip {

// Call it before the driver is opened. If the executable has only a few fat binaries, it will hardly do without them,
// so a thread puts those that are compressed into the cache. A launch finds them there, or waits for the cache's lock.
void start_inflating_ahead();

}  // namespace hfb::hip
