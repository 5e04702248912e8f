/* hip-fatbin's C API, and the means to embed a bundle by hand. Valid as C99 and as C++. Every function is safe to call
 * from any thread. */
#ifndef HIP_FATBIN_H
#define HIP_FATBIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef _WIN32
#define HFB_API /* the DLL's exports are listed in hip_fatbin.def, and calls go through the import library */
#else
#define HFB_API __attribute__((visibility("default")))
#endif

/* ---- The library ---- */

/* Such as "0.2.0". */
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

/* An image on a device. For a registered fat binary, its pointers and handles stay valid until that is unregistered or
 * the device is reset. The handles belong to the library: use them, and do not destroy them. */
typedef struct hfb_loaded_image {
  size_t struct_size;
  const char* backend; /* as HIP_FATBIN_BACKEND spells it */
  const char* target;  /* such as "gfx906:xnack-" */
  const void* code;    /* the bytes that the backend was given */
  uint64_t size;
  uint64_t native_module;  /* the `handle` of an hsa_executable_t, or a ze_module_handle_t; 0 on OpenCL */
  uint64_t native_device;  /* the `handle` of an hsa_agent_t, or a ze_device_handle_t; 0 on OpenCL */
  uint64_t native_context; /* a ze_context_handle_t; 0 elsewhere */
} hfb_loaded_image;

/* The image from which `kernel` runs on a device. This loads it, as a first launch would. */
HFB_API hfb_status hfb_get_kernel_image(const void* kernel, int device, hfb_loaded_image* image);

/* ---- Files ----
 *
 * None of these but hfb_load_image opens a driver. */

/* The device code in a program, library, object, archive, bundle or image: whatever `hip-fatbin list` reads. */
typedef struct hfb_file hfb_file;

/* Both read only headers and tables. A file with no device code opens, and has no images. The memory is not copied,
 * and must stay valid until the file is closed. */
HFB_API hfb_status hfb_open_file(const char* path, hfb_file** file);
HFB_API hfb_status hfb_open_memory(const void* bytes, size_t size, hfb_file** file);

/* Ends every pointer and handle that came from the file, and unloads its images. No other call on it may be under way,
 * and no kernel of its images. NULL is ignored. */
HFB_API void hfb_close_file(hfb_file* file);

/* A fat binary is a set of images of the same code. Both are numbered from 0 across the file, in its order. */
HFB_API size_t hfb_fat_binary_count(const hfb_file* file);
HFB_API size_t hfb_image_count(const hfb_file* file);

typedef struct hfb_image {
  size_t struct_size;
  size_t fat_binary;
  const char* kind;      /* "hip", "openmp", "sycl", "cuda" or "unknown" */
  const char* target;    /* such as "gfx906:xnack-" or "spirv"; it comes from the file, so it may hold any byte */
  const char* format;    /* "code-object", "spirv", "intel-native", "intel-archive", "bitcode", "elf" or "unknown" */
  const void* code;      /* where it lies in the file, memory or pack; NULL if compressed or its pack is missing */
  uint64_t size;         /* without compression */
  uint64_t offset;       /* in the file or pack, of the image or of the compressed data that holds it */
  uint64_t page_aligned; /* 1 if a program would find it at a multiple of 4096 */
} hfb_image;

HFB_API hfb_status hfb_get_image(const hfb_file* file, size_t index, hfb_image* image);

/* Inflates or copies an image. `capacity` must be at least its size. */
HFB_API hfb_status hfb_read_image(const hfb_file* file, size_t index, void* buffer, size_t capacity);

#define HFB_NO_IMAGE ((size_t)-1)

typedef struct hfb_selection {
  size_t struct_size;
  size_t image;        /* its index in the file, or HFB_NO_IMAGE */
  const char* reasons; /* a line for each image, and advice if none suits; valid until the file is closed */
} hfb_selection;

/* The image that a device would get, by the rules of `hip-fatbin check --target`. That none suits is an answer, and no
 * failure. A fat binary that is too damaged to list has no images, and here is where it fails and says why. */
HFB_API hfb_status hfb_select_image(const hfb_file* file, size_t fat_binary, const char* target,
                                    hfb_selection* selection);

/* Fields beyond `struct_size` count as zero. */
typedef struct hfb_load_options {
  size_t struct_size;
  int64_t device; /* as hipSetDevice numbers it */
  /* Set both to load into your own Level Zero context, which must outlive the file. `device` is then ignored, and the
   * image's variables and kernels are yours to manage. */
  uint64_t level_zero_context; /* a ze_context_handle_t */
  uint64_t level_zero_device;  /* a ze_device_handle_t */
} hfb_load_options;

/* Loads an image until the file is closed; asking again gives the same module. It is a module of its own, with its own
 * variables, even if the image is registered too. NULL options mean device 0. An OpenMP or SYCL image reaches the
 * driver unchanged, and none of its code is run. */
HFB_API hfb_status hfb_load_image(hfb_file* file, size_t index, const hfb_load_options* options,
                                  hfb_loaded_image* loaded);

/* ---- What is registered in this process ---- */

typedef struct hfb_registration {
  size_t struct_size; /* set by the library: read no field beyond it */
  const void* id;     /* what was passed to __hipRegisterFatBinary, __tgt_register_lib or __sycl_register_lib */
  const char* owner;  /* the path of the program or library that holds it; empty if none does */
  const char* kind;   /* "hip", "openmp" or "sycl" */
} hfb_registration;

/* Calls `visit` for each fat binary, in the order of registration, until it returns other than 0. It holds no lock
 * meanwhile, so `visit` may call anything. The struct is valid during that call. No device code is read. */
HFB_API hfb_status hfb_walk_registered(int (*visit)(const hfb_registration* registration, void* data), void* data);

/* A registered fat binary as a file, in place. Close the file before its owner is unloaded. */
HFB_API hfb_status hfb_open_registered(const void* id, hfb_file** file);

/* Loads a HIP fat binary's image on a device now, so that its first launch need not. `loaded` may be NULL. */
HFB_API hfb_status hfb_preload(const void* id, int device, hfb_loaded_image* loaded);

/* ---- Sharing a driver with SYCL, or with your own code ----
 *
 * Once you have called any of these, HIP's copies, fills, pointer queries and launches also take memory that you
 * allocate from the driver in HIP's context. It stays yours to free. */

struct ihipStream_t; /* a hipStream_t points to one */
struct ihipEvent_t;  /* and a hipEvent_t */

/* A handle that a call does not deal with is 0. */
typedef struct hfb_native {
  size_t struct_size;
  const char* backend; /* "hsa"                        "level-zero"                   "opencl" */
  uint64_t context;    /* 0                            ze_context_handle_t            cl_context */
  uint64_t device;     /* an hsa_agent_t's `handle`    ze_device_handle_t             cl_device_id */
  uint64_t queue;      /* hsa_queue_t*                 an immediate command list      cl_command_queue */
  uint64_t event;      /* an hsa_signal_t's `handle`   ze_event_handle_t              cl_event */
} hfb_native;

/* Starts HIP in your context, which you keep for the rest of the process. HIP numbers the devices as you list them,
 * and reads no setting that chooses a backend or devices. Call it before any HIP call; later it succeeds only if HIP
 * already has that context and one of the devices. `started`, if not NULL, is told whether this call started HIP. */
HFB_API hfb_status hfb_start_on(const char* backend, uint64_t context, const uint64_t* devices, size_t count,
                                int* started);

/* These three fill in the backend, context and device too. Every handle stays HIP's: do not destroy, release, reset or
 * signal it. The context and device last as long as the process. */
HFB_API hfb_status hfb_get_native_device(int device, hfb_native* native);

/* The queue lasts until the stream is destroyed, and your commands in it must have finished by then. They run in order
 * with the stream's own. hipEventRecord and hipStreamSynchronize cover them; other waits and queries may not.
 *
 * Level Zero's lists take commands from one thread at a time, so while you append, let no other thread use the stream
 * or wait for its device. There, work behind a host function is kept from the list until that has run; this call waits
 * until the list has it all. On HSA, other streams may use the queue too: reserve slots atomically. */
HFB_API hfb_status hfb_get_native_stream(struct ihipStream_t* stream, hfb_native* native);

/* Of the latest recording. It lasts until the event is recorded again or destroyed, and your commands that wait for it
 * must have finished by then. On Level Zero this call waits for the host functions ahead of the event. */
HFB_API hfb_status hfb_get_native_event(struct ihipEvent_t* event, hfb_native* native);

/* With HFB_BORROW the handle stays yours. Keep a queue until hipStreamDestroy, which waits for HIP's work in it. Keep
 * an event, and do not reset it, until hipEventDestroy and until the work that waits for it has finished. With
 * HFB_TAKE_OVER, HIP destroys or releases the handle when it is done with it, unless the call fails. */
#define HFB_BORROW 0
#define HFB_TAKE_OVER 1

/* Makes a non-blocking stream of your queue, under the rules of hfb_get_native_stream. An OpenCL queue must be in
 * order, and its events can be timed only if it profiles. `native` names the backend, context, device and queue. */
HFB_API hfb_status hfb_wrap_queue(const hfb_native* native, int ownership, struct ihipStream_t** stream);

/* Makes an event that streams and the host can wait for, and that cannot be timed. The command that signals it must
 * have been submitted. `native` names the backend, context, device and event. */
HFB_API hfb_status hfb_wrap_event(const hfb_native* native, int ownership, struct ihipEvent_t** event);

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
 * The files of one program or shared library get one wrapper and one guard between them. Another library or DLL
 * that uses the same name has its own. The fat binary is unregistered when its module is unloaded, after the module's
 * C++ destructors. */

typedef struct hfb_guard {
  hfb_wrapper wrapper;
  void** handle;
} hfb_guard;

/* Registers the guard's wrapper unless that has been done, and returns its handle. However many threads race here,
 * there is one registration. */
HFB_API void** hfb_guard_acquire(hfb_guard* guard);

/* Unregisters it if it is registered. */
HFB_API void hfb_guard_release(hfb_guard* guard);

/* Macros that end in an underscore are not part of the API. */
#ifndef _WIN32
#define HFB_ONE_PER_MODULE_(...) __attribute__((weak, visibility("hidden"))) __VA_ARGS__;
#elif defined(__cplusplus) /* Microsoft's ABI mangles the names of variables */
#define HFB_ONE_PER_MODULE_(...)     \
  extern "C" {                       \
  __declspec(selectany) __VA_ARGS__; \
  }
#else
#define HFB_ONE_PER_MODULE_(...) __declspec(selectany) __VA_ARGS__;
#endif

/* The release comes after the module's C++ destructors, which may still use the guard. On Windows that takes an
 * initialiser that calls atexit ahead of the module's constructors. */
#ifdef _WIN32
int __cdecl atexit(void(__cdecl*)(void));
#endif

#ifdef _MSC_VER
#pragma section(".CRT$XCT", read)
#define HFB_RELEASE_AT_UNLOAD_(name)                                                                               \
  static void __cdecl hfb_release_##name(void) { hfb_guard_release(&hfb_guard_of_##name); }                        \
  static void __cdecl hfb_arm_##name(void) { atexit(hfb_release_##name); }                                         \
  HFB_ONE_PER_MODULE_(__declspec(allocate(".CRT$XCT")) void(__cdecl * hfb_start_of_##name)(void) = hfb_arm_##name) \
  __pragma(comment(linker, "/include:hfb_start_of_" #name))
#elif defined(_WIN32)
#define HFB_RELEASE_AT_UNLOAD_(name)                                                \
  static void hfb_release_##name(void) { hfb_guard_release(&hfb_guard_of_##name); } \
  __attribute__((constructor(101))) static void hfb_arm_##name(void) { atexit(hfb_release_##name); }
#else
#define HFB_RELEASE_AT_UNLOAD_(name) \
  __attribute__((destructor(101))) static void hfb_release_##name(void) { hfb_guard_release(&hfb_guard_of_##name); }
#endif

#define HFB_GUARD_OF_(bundle) {{HFB_WRAPPER_MAGIC, HFB_WRAPPER_VERSION, (bundle), NULL}, NULL}

#define HFB_DEFINE_FAT_BINARY(name, bundle)                                  \
  HFB_ONE_PER_MODULE_(hfb_guard hfb_guard_of_##name = HFB_GUARD_OF_(bundle)) \
  HFB_RELEASE_AT_UNLOAD_(name)

#define HFB_FAT_BINARY(name) hfb_guard_acquire(&hfb_guard_of_##name)

#ifdef __cplusplus
}
#endif

#endif
