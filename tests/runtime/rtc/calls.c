/* Prints what hipRTC answers to misuse that AMD's library survives. It needs no device. */
#include <hip/hiprtc.h>
#include <stdio.h>

#define SHOW(call) printf("%s: %s\n", #call, hiprtcGetErrorString(call))

int main(void) {
  hiprtcProgram program = NULL;
  hiprtcLinkState link = NULL;
  const char* source = "template <int N> __global__ void k(int* p) { *p = N; } __device__ int v;";
  const char* empty = "";
  const char* name = "name.h";
  const char* options[] = {"--offload-arch=gfx906", "--no-such-flag"};
  size_t size = 1;
  int major = 0, minor = 0;
  char byte = 0;

  SHOW(hiprtcVersion(NULL, &minor));
  SHOW(hiprtcVersion(&major, &minor));
  printf("%d.%d\n", major, minor);
  for (int code = 0; code <= 11; ++code) SHOW((hiprtcResult)code);
  SHOW(HIPRTC_ERROR_LINKING);

  SHOW(hiprtcCreateProgram(NULL, source, NULL, 0, NULL, NULL));
  SHOW(hiprtcCreateProgram(&program, "", NULL, 0, NULL, NULL));
  SHOW(hiprtcCreateProgram(&program, source, NULL, -1, NULL, NULL));
  SHOW(hiprtcCreateProgram(&program, source, NULL, 1, NULL, NULL));
  SHOW(hiprtcCreateProgram(&program, source, NULL, 1, &empty, &name));
  SHOW(hiprtcCreateProgram(&program, source, NULL, 1, &source, &empty));
  SHOW(hiprtcDestroyProgram(NULL));

  SHOW(hiprtcCreateProgram(&program, source, NULL, 0, NULL, NULL));
  SHOW(hiprtcAddNameExpression(program, NULL));
  SHOW(hiprtcAddNameExpression(program, ""));
  SHOW(hiprtcAddNameExpression(program, "k<7>"));
  SHOW(hiprtcAddNameExpression(program, "&v"));
  SHOW(hiprtcGetLoweredName(program, "k<7>", &name));
  SHOW(hiprtcGetCodeSize(program, &size));
  printf("%zu\n", size);
  SHOW(hiprtcCompileProgram(program, 1, options));
  SHOW(hiprtcGetProgramLogSize(program, &size));
  printf("%zu\n", size);
  SHOW(hiprtcGetLoweredName(program, "&k<7>", &name));
  puts(name);
  SHOW(hiprtcGetLoweredName(program, "v", &name));
  puts(name);
  SHOW(hiprtcGetLoweredName(program, "k<8>", &name));
  SHOW(hiprtcGetLoweredName(program, "k<7>", NULL));
  SHOW(hiprtcAddNameExpression(program, "k<8>"));
  SHOW(hiprtcGetLoweredName(program, "k<8>", &name));
  SHOW(hiprtcGetCode(program, NULL));
  SHOW(hiprtcGetCodeSize(program, NULL));
  SHOW(hiprtcGetProgramLog(program, NULL));
  SHOW(hiprtcGetBitcodeSize(program, &size));
  SHOW(hiprtcGetBitcode(program, &byte));
  SHOW(hiprtcDestroyProgram(&program));

  SHOW(hiprtcCreateProgram(&program, source, "second", 0, NULL, NULL));
  SHOW(hiprtcCompileProgram(program, 2, options));
  SHOW(hiprtcDestroyProgram(&program));

  SHOW(hiprtcLinkCreate(0, NULL, NULL, NULL));
  SHOW(hiprtcLinkCreate(1, NULL, NULL, &link));
  SHOW(hiprtcLinkCreate(0, NULL, NULL, &link));
  SHOW(hiprtcLinkAddData(link, HIPRTC_JIT_INPUT_LLVM_BITCODE, NULL, 1, "", 0, NULL, NULL));
  SHOW(hiprtcLinkAddData(link, HIPRTC_JIT_INPUT_PTX, &byte, 1, "", 0, NULL, NULL));
  SHOW(hiprtcLinkAddFile(link, HIPRTC_JIT_INPUT_LLVM_BITCODE, "absent.bc", 0, NULL, NULL));
  SHOW(hiprtcLinkComplete(link, NULL, &size));
  SHOW(hiprtcLinkDestroy(link));
  SHOW(hiprtcLinkDestroy(link));
  return 0;
}
