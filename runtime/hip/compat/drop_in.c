/* What every libamdhip64 of ours holds. Its version script defines the nodes that programs ask for, and the symbols in
 * them come from libhip_fatbin, so a process has one registry whichever of them it loads. */
#include "runtime/core/drop_in_hooks.h"

__attribute__((constructor)) static void announce(void) { __hfb_announce_release(HFB_HIP_RELEASE); }
