/* Up to HIP 6, AMD's libamdhip64 holds a copy of hipRTC, and programs bind to that. These pass each call on to AMD's
 * libhiprtc. They are not in libhip_fatbin, where they would displace a libhiprtc that the program links itself. */
#include <stddef.h>

#include "runtime/core/drop_in_hooks.h"

typedef enum { HIPRTC_ERROR_INTERNAL_ERROR = 11 } hiprtcResult;
typedef struct Program* Program;
typedef struct Linker* Linker;

#define FORWARD_OR(otherwise, Result, name, parameters, arguments)                                            \
  __attribute__((visibility("default"))) Result name parameters {                                             \
    Result(*const theirs) parameters = (Result(*) parameters)__hfb_find_rtc_function(HFB_HIP_RELEASE, #name); \
    return theirs ? theirs arguments : otherwise;                                                             \
  }
#define FORWARD(...) FORWARD_OR(HIPRTC_ERROR_INTERNAL_ERROR, hiprtcResult, __VA_ARGS__)

/* clang-format off */
FORWARD_OR("hip-fatbin could not open AMD's libhiprtc", const char*, hiprtcGetErrorString, (hiprtcResult code), (code))
FORWARD(hiprtcVersion, (int* major, int* minor), (major, minor))

FORWARD(hiprtcCreateProgram,
        (Program* program, const char* source, const char* name, int count, const char** headers, const char** names),
        (program, source, name, count, headers, names))
FORWARD(hiprtcDestroyProgram, (Program* program), (program))
FORWARD(hiprtcAddNameExpression, (Program program, const char* expression), (program, expression))
FORWARD(hiprtcCompileProgram, (Program program, int count, const char** options), (program, count, options))
FORWARD(hiprtcGetLoweredName, (Program program, const char* expression, const char** name), (program, expression, name))
FORWARD(hiprtcGetProgramLog, (Program program, char* log), (program, log))
FORWARD(hiprtcGetProgramLogSize, (Program program, size_t* size), (program, size))
FORWARD(hiprtcGetCode, (Program program, char* code), (program, code))
FORWARD(hiprtcGetCodeSize, (Program program, size_t* size), (program, size))
FORWARD(hiprtcGetBitcode, (Program program, char* bitcode), (program, bitcode))
FORWARD(hiprtcGetBitcodeSize, (Program program, size_t* size), (program, size))

FORWARD(hiprtcLinkCreate, (unsigned count, int* options, void** values, Linker* linker),
        (count, options, values, linker))
FORWARD(hiprtcLinkAddFile, (Linker linker, int type, const char* path, unsigned count, int* options, void** values),
        (linker, type, path, count, options, values))
FORWARD(hiprtcLinkAddData,
        (Linker linker, int type, void* image, size_t size, const char* name, unsigned count, int* options,
         void** values),
        (linker, type, image, size, name, count, options, values))
FORWARD(hiprtcLinkComplete, (Linker linker, void** image, size_t* size), (linker, image, size))
FORWARD(hiprtcLinkDestroy, (Linker linker), (linker))
/* clang-format on */
