/* hipRTC: compiling kernels while the program runs. Link with -lhiprtc. */
#ifndef HIP_HIPRTC_H
#define HIP_HIPRTC_H

#include <stdlib.h>

#include "linker_types.h"

typedef enum hiprtcResult {
  HIPRTC_SUCCESS = 0,
  HIPRTC_ERROR_OUT_OF_MEMORY = 1,
  HIPRTC_ERROR_PROGRAM_CREATION_FAILURE = 2,
  HIPRTC_ERROR_INVALID_INPUT = 3,
  HIPRTC_ERROR_INVALID_PROGRAM = 4,
  HIPRTC_ERROR_INVALID_OPTION = 5,
  HIPRTC_ERROR_COMPILATION = 6,
  HIPRTC_ERROR_BUILTIN_OPERATION_FAILURE = 7,
  HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION = 8,
  HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION = 9,
  HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID = 10,
  HIPRTC_ERROR_INTERNAL_ERROR = 11,
  HIPRTC_ERROR_LINKING = 100
} hiprtcResult;

typedef struct _hiprtcProgram* hiprtcProgram;
typedef struct ihiprtcLinkState* hiprtcLinkState;

/* hipRTC's own spellings of what linker_types.h offers. */
#define hiprtcJIT_option hipJitOption
#define hiprtcJITInputType hipJitInputType
#define HIPRTC_JIT_CACHE_MODE hipJitOptionCacheMode
#define HIPRTC_JIT_ERROR_LOG_BUFFER hipJitOptionErrorLogBuffer
#define HIPRTC_JIT_ERROR_LOG_BUFFER_SIZE_BYTES hipJitOptionErrorLogBufferSizeBytes
#define HIPRTC_JIT_FALLBACK_STRATEGY hipJitOptionFallbackStrategy
#define HIPRTC_JIT_FAST_COMPILE hipJitOptionFastCompile
#define HIPRTC_JIT_FMA hipJitOptionFma
#define HIPRTC_JIT_FTZ hipJitOptionFtz
#define HIPRTC_JIT_GENERATE_DEBUG_INFO hipJitOptionGenerateDebugInfo
#define HIPRTC_JIT_GENERATE_LINE_INFO hipJitOptionGenerateLineInfo
#define HIPRTC_JIT_GLOBAL_SYMBOL_ADDRESS hipJitOptionGlobalSymbolAddresses
#define HIPRTC_JIT_GLOBAL_SYMBOL_COUNT hipJitOptionGlobalSymbolCount
#define HIPRTC_JIT_GLOBAL_SYMBOL_NAMES hipJitOptionGlobalSymbolNames
#define HIPRTC_JIT_INFO_LOG_BUFFER hipJitOptionInfoLogBuffer
#define HIPRTC_JIT_INFO_LOG_BUFFER_SIZE_BYTES hipJitOptionInfoLogBufferSizeBytes
#define HIPRTC_JIT_INPUT_CUBIN hipJitInputCubin
#define HIPRTC_JIT_INPUT_FATBINARY hipJitInputFatBinary
#define HIPRTC_JIT_INPUT_LIBRARY hipJitInputLibrary
#define HIPRTC_JIT_INPUT_LLVM_ARCHIVES_OF_BUNDLED_BITCODE hipJitInputLLVMArchivesOfBundledBitcode
#define HIPRTC_JIT_INPUT_LLVM_BITCODE hipJitInputLLVMBitcode
#define HIPRTC_JIT_INPUT_LLVM_BUNDLED_BITCODE hipJitInputLLVMBundledBitcode
#define HIPRTC_JIT_INPUT_NVVM hipJitInputNvvm
#define HIPRTC_JIT_INPUT_OBJECT hipJitInputObject
#define HIPRTC_JIT_INPUT_PTX hipJitInputPtx
#define HIPRTC_JIT_INPUT_SPIRV hipJitInputSpirv
#define HIPRTC_JIT_IR_TO_ISA_OPT_COUNT_EXT hipJitOptionIRtoISAOptCountExt
#define HIPRTC_JIT_IR_TO_ISA_OPT_EXT hipJitOptionIRtoISAOptExt
#define HIPRTC_JIT_LOG_VERBOSE hipJitOptionLogVerbose
#define HIPRTC_JIT_LTO hipJitOptionLto
#define HIPRTC_JIT_MAX_REGISTERS hipJitOptionMaxRegisters
#define HIPRTC_JIT_MAX_THREADS_PER_BLOCK hipJitOptionMaxThreadsPerBlock
#define HIPRTC_JIT_MIN_CTA_PER_SM hipJitOptionMinCTAPerSM
#define HIPRTC_JIT_NEW_SM3X_OPT hipJitOptionSm3xOpt
#define HIPRTC_JIT_NUM_INPUT_TYPES hipJitNumInputTypes
#define HIPRTC_JIT_NUM_LEGACY_INPUT_TYPES hipJitNumLegacyInputTypes
#define HIPRTC_JIT_NUM_OPTIONS hipJitOptionNumOptions
#define HIPRTC_JIT_OPTIMIZATION_LEVEL hipJitOptionOptimizationLevel
#define HIPRTC_JIT_OVERRIDE_DIRECT_VALUES hipJitOptionOverrideDirectiveValues
#define HIPRTC_JIT_POSITION_INDEPENDENT_CODE hipJitOptionPositionIndependentCode
#define HIPRTC_JIT_PREC_DIV hipJitOptionPrecDiv
#define HIPRTC_JIT_PREC_SQRT hipJitOptionPrecSqrt
#define HIPRTC_JIT_TARGET hipJitOptionTarget
#define HIPRTC_JIT_TARGET_FROM_HIPCONTEXT hipJitOptionTargetFromContext
#define HIPRTC_JIT_THREADS_PER_BLOCK hipJitOptionThreadsPerBlock
#define HIPRTC_JIT_WALL_TIME hipJitOptionWallTime

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

const char* hiprtcGetErrorString(hiprtcResult __result);
hiprtcResult hiprtcVersion(int* __major, int* __minor);

/* The texts are copied. The name, which may be null, is only for messages. */
hiprtcResult hiprtcCreateProgram(hiprtcProgram* __program, const char* __source, const char* __name, int __count,
                                 const char* const* __headers, const char* const* __header_names);
hiprtcResult hiprtcDestroyProgram(hiprtcProgram* __program);

/* An expression such as "scale<float>" or "&table" is added before the compile. Its symbol's name can be had
 * afterwards, and is valid until the program is destroyed. */
hiprtcResult hiprtcAddNameExpression(hiprtcProgram __program, const char* __expression);
hiprtcResult hiprtcGetLoweredName(hiprtcProgram __program, const char* __expression, const char** __name);

/* With no --offload-arch among the options, the target is the current device's. */
hiprtcResult hiprtcCompileProgram(hiprtcProgram __program, int __count, const char* const* __options);

/* An empty log has the size 0. Any other's size includes its terminator. */
hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram __program, size_t* __size);
hiprtcResult hiprtcGetProgramLog(hiprtcProgram __program, char* __log);

/* The code is for hipModuleLoadData. With -fgpu-rdc there is bitcode in its place, for the calls below. */
hiprtcResult hiprtcGetCodeSize(hiprtcProgram __program, size_t* __size);
hiprtcResult hiprtcGetCode(hiprtcProgram __program, char* __code);
hiprtcResult hiprtcGetBitcodeSize(hiprtcProgram __program, size_t* __size);
hiprtcResult hiprtcGetBitcode(hiprtcProgram __program, char* __bitcode);

hiprtcResult hiprtcLinkCreate(unsigned __count, hipJitOption* __options, void** __values, hiprtcLinkState* __link);
hiprtcResult hiprtcLinkAddFile(hiprtcLinkState __link, hipJitInputType __type, const char* __path, unsigned __count,
                               hipJitOption* __options, void** __values);
hiprtcResult hiprtcLinkAddData(hiprtcLinkState __link, hipJitInputType __type, void* __image, size_t __size,
                               const char* __name, unsigned __count, hipJitOption* __options, void** __values);
/* The image is for the current device, and is valid until the link is destroyed. */
hiprtcResult hiprtcLinkComplete(hiprtcLinkState __link, void** __image, size_t* __size);
hiprtcResult hiprtcLinkDestroy(hiprtcLinkState __link);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
