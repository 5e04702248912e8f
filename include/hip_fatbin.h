/* hip-fatbin's C API, and the means to embed a bundle by hand. Valid as C99 and as C++. Every function is safe to call
 * from any thread. */
#ifndef HIP_FATBIN_H
#define HIP_FATBIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HFB_API __attribute__((visibility("default")))

/* ---- The library ---- */

/* Such as "0.1.0". */
HFB_API const char* hfb_version(void);

/* The full explanation of this thread's latest failure, in a HIP call or in this API; empty if there has been none.
 * It stays valid until the thread's next failure. */
HFB_API const char* hfb_last_error(void);

typedef enum hfb_status { HFB_OK = 0, HFB_FAILED = 1 /* hfb_last_error says why */ } hfb_status;

/* Structs that the library fills can grow in later releases. The caller sets `struct_size` to the size that it was
 * compiled with, and no byte beyond it is written. */

/* Totals since the process started. */
typedef struct hfb_counters {
  size_t struct_size;
  uint64_t register_calls;            /* of __hipRegisterFatBinary */
  uint64_t fat_binaries_registered;   /* those calls that brought a fat binary that was not yet registered */
  uint64_t fat_binaries_unregistered; /* fat binaries whose last reference went */
  uint64_t modules_loaded;            /* images that a driver accepted; one for each device */
  uint64_t modules_built;             /* SPIR-V images that were handed to a driver to compile */
  uint64_t bytes_mapped;              /* image bytes that were used where they lay */
  uint64_t bytes_copied;              /* image bytes that had to be inflated or copied first */
} hfb_counters;

HFB_API hfb_status hfb_get_counters(hfb_counters* counters);

/* An image on a device. Its pointers stay valid until the fat binary is unregistered or the device is reset. */
typedef struct hfb_loaded_image {
  size_t struct_size;
  const char* backend; /* as HIP_FATBIN_BACKEND spells it */
  const char* target;  /* such as "gfx906:xnack-" */
  const void* code;    /* the bytes that the backend was given */
  uint64_t size;
} hfb_loaded_image;

/* The image from which `kernel` runs on a device. This loads it, as a first launch would. */
HFB_API hfb_status hfb_get_kernel_image(const void* kernel, int device, hfb_loaded_image* image);

/* ---- The registration ABI ---- */

#define HFB_WRAPPER_MAGIC 0x48495046u
#define HFB_WRAPPER_VERSION 1u

/* Its address is the fat binary's identity. It, the bundle and every registered name must stay valid until the fat
 * binary is unregistered. */
typedef struct hfb_wrapper {
  uint32_t magic;
  uint32_t version;
  const void* binary; /* a bundle, a compressed bundle or one bare image; best aligned to 4096 */
  const void* reserved;
} hfb_wrapper;

/* These only record: they read no byte of the bundle and open no driver. The unnamed parameters are ignored. */
HFB_API void** __hipRegisterFatBinary(const void* wrapper);
HFB_API void __hipUnregisterFatBinary(void** handle);
HFB_API int __hipRegisterFunction(void** handle, const void* kernel, const char*, const char* name, int, void*, void*,
                                  void*, void*, int*);
HFB_API void __hipRegisterVar(void** handle, void* variable, const char*, const char* name, int, size_t size, int, int);

/* ---- The once-only guard ----
 *
 * Several files can share one hand-embedded bundle, as they share one under -fgpu-rdc. Each of them writes
 *
 *   HFB_DEFINE_FAT_BINARY(blur, blur_bundle)
 *
 * at file scope, and then, whenever and from whichever thread it likes,
 *
 *   __hipRegisterFunction(HFB_FAT_BINARY(blur), &blur_kernel, NULL, "blur_kernel", -1, NULL, NULL, NULL, NULL, NULL);
 *
 * The files of one program or shared library get one wrapper and one guard between them. Both are hidden, so another
 * library that uses the same name has its own. The fat binary is unregistered when its module is unloaded. */

typedef struct hfb_guard {
  hfb_wrapper wrapper;
  void** handle;
} hfb_guard;

/* Registers the guard's wrapper unless that has been done, and returns its handle. However many threads race here,
 * there is one registration. */
HFB_API void** hfb_guard_acquire(hfb_guard* guard);

/* Unregisters it if it is registered. */
HFB_API void hfb_guard_release(hfb_guard* guard);

#define HFB_DEFINE_FAT_BINARY(name, bundle)                                     \
  __attribute__((weak, visibility("hidden"))) hfb_guard hfb_guard_of_##name = { \
      {HFB_WRAPPER_MAGIC, HFB_WRAPPER_VERSION, (bundle), NULL}, NULL};          \
  __attribute__((destructor)) static void hfb_release_##name(void) { hfb_guard_release(&hfb_guard_of_##name); }

#define HFB_FAT_BINARY(name) hfb_guard_acquire(&hfb_guard_of_##name)

#ifdef __cplusplus
}
#endif

#endif
