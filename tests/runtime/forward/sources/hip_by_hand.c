/* Registers the file "outlined" through two wrappers, as two libraries of the same rdc objects do, and then through one
 * of an unknown version. */
#include "embed.h"
#include "hip_fatbin.h"

EMBED(outlined)

/* Returns whether the first two had the same handle. */
int first(int unknown_version) {
  const hfb_wrapper one = {HFB_WRAPPER_MAGIC, HFB_WRAPPER_VERSION, outlined, NULL};
  const hfb_wrapper two = one;
  const hfb_wrapper three = {HFB_WRAPPER_MAGIC, (uint32_t)unknown_version, outlined, NULL};
  void** handle = __hipRegisterFatBinary(&one);
  const int is_shared = __hipRegisterFatBinary(&two) == handle;
  __hipUnregisterFatBinary(handle);
  __hipUnregisterFatBinary(__hipRegisterFatBinary(&three));
  __hipUnregisterFatBinary(handle);
  return is_shared;
}
