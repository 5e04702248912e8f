/* Compiled twice for one module, as C and as C++. */
#include "say.h"

static const char bundle[] = "never read";
HFB_DEFINE_FAT_BINARY(blur, bundle)

#ifdef __cplusplus
extern "C" void** handle_in_cpp() { return HFB_FAT_BINARY(blur); }

// This would register it again, for good, if the guard were released ahead of the destructors.
static struct LastUser {
  ~LastUser() { CHECK(HFB_FAT_BINARY(blur)); }
} last_user;
#else
void** handle_in_cpp(void);

EXPORTED void run(void) { CHECK(HFB_FAT_BINARY(blur) && HFB_FAT_BINARY(blur) == handle_in_cpp()); }
#endif
