// Modules, variables, and what can be asked about a kernel.

#include <fstream>

#include "probe.h"

namespace {

const void* const kPlain = reinterpret_cast<const void*>(plain);
const void* const kNoKernel = &module_path;

void probe_modules(const Fixtures& with) {
  const std::string& image = module_bytes();
  const std::string text(kSize, 'x');
  std::ofstream("text") << text;
  PROBE(hipModuleLoad, "no result", nullptr, module_path);
  PROBE(hipModuleLoad, "no path", out<hipModule_t>(), nullptr);
  PROBE(hipModuleLoad, "empty path", out<hipModule_t>(), "");
  PROBE(hipModuleLoad, "no such file", out<hipModule_t>(), "absent");
  PROBE(hipModuleLoad, "not code", out<hipModule_t>(), "text");
  const auto loads = [&](auto probe, auto... rest) {
    probe("ordinary", out<hipModule_t>(), image.data(), rest...);
    probe("no result", nullptr, image.data(), rest...);
    probe("no image", out<hipModule_t>(), nullptr, rest...);
    probe("not code", out<hipModule_t>(), text.data(), rest...);
  };
  loads(CALL(hipModuleLoadData));
  loads(CALL(hipModuleLoadDataEx), 0U, nullptr, nullptr);
  loads(CALL(hipModuleLoadFatBinary));

  hipModule_t unloaded;
  must(hipModuleLoad(&unloaded, module_path));
  PROBE(hipModuleUnload, "ordinary", unloaded);
  PROBE(hipModuleUnload, "twice", unloaded);
  PROBE(hipModuleUnload, "no module", nullptr);
  const auto look_up = [&](const std::string& what, hipModule_t module, const char* kernel, const char* variable) {
    PROBE(hipModuleGetFunction, what, out<hipFunction_t>(), module, kernel);
    PROBE(hipModuleGetGlobal, what, out<void*>(), out<size_t>(), module, variable);
  };
  look_up("ordinary", with.module, "plain", "variable");
  look_up("the other kind of name", with.module, "variable", "plain");
  look_up("unknown name", with.module, "absent", "absent");
  look_up("empty name", with.module, "", "");
  look_up("no name", with.module, nullptr, nullptr);
  look_up("no module", nullptr, "plain", "variable");
  look_up("unloaded module", unloaded, "plain", "variable");
  PROBE(hipModuleGetFunctionCount, "ordinary", out<unsigned>(), with.module);
  PROBE(hipModuleGetFunctionCount, "no result", nullptr, with.module);
  PROBE(hipModuleGetFunctionCount, "no module", out<unsigned>(), nullptr);
  PROBE(hipModuleGetFunctionCount, "unloaded module", out<unsigned>(), unloaded);
  PROBE(hipModuleGetFunction, "no result", nullptr, with.module, "plain");
  PROBE(hipModuleGetGlobal, "no result", nullptr, nullptr, with.module, "variable");
  PROBE(hipModuleGetGlobal, "only the size", nullptr, out<size_t>(), with.module, "variable");
  PROBE(hipModuleGetGlobal, "managed", out<void*>(), out<size_t>(), with.module, "managed_variable");
}

void probe_symbols() {
  for (const auto [what, symbol] : {std::pair("variable", variable_symbol()),
                                    {"managed", managed_symbol()},
                                    {"not a symbol", kNoKernel},
                                    {"null", nullptr}}) {
    PROBE(hipGetSymbolAddress, what, out<void*>(), symbol);
    PROBE(hipGetSymbolSize, what, out<size_t>(), symbol);
  }
  PROBE(hipGetSymbolAddress, "no result", nullptr, variable_symbol());
  PROBE(hipGetSymbolSize, "no result", nullptr, variable_symbol());
}

void probe_kernel(const Fixtures& with, const std::string& name, const void* kernel) {
  hipFunction_t function;
  must(hipModuleGetFunction(&function, with.module, name.c_str()));
  hipFuncAttributes all;
  must(hipFuncGetAttributes(&all, kernel));
#define BOTH(field, attribute)                                    \
  OBSERVE(hipFuncGetAttributes, #field " of " + name, all.field); \
  PROBE(hipFuncGetAttribute, #attribute " of " + name, out<int>(), HIP_FUNC_ATTRIBUTE_##attribute, function)
  BOTH(binaryVersion, BINARY_VERSION);
  BOTH(cacheModeCA, CACHE_MODE_CA);
  BOTH(constSizeBytes, CONST_SIZE_BYTES);
  BOTH(localSizeBytes, LOCAL_SIZE_BYTES);
  BOTH(maxDynamicSharedSizeBytes, MAX_DYNAMIC_SHARED_SIZE_BYTES);
  BOTH(maxThreadsPerBlock, MAX_THREADS_PER_BLOCK);
  BOTH(numRegs, NUM_REGS);
  BOTH(preferredShmemCarveout, PREFERRED_SHARED_MEMORY_CARVEOUT);
  BOTH(ptxVersion, PTX_VERSION);
  BOTH(sharedSizeBytes, SHARED_SIZE_BYTES);
#undef BOTH
  for (const size_t shared : {0, 20'000, 70'000}) {
    for (const int block : {0, 1, 100, 128, 256, 1024, 2048}) {
      const bool can_launch = (block ? block : 1024) <= all.maxThreadsPerBlock || all.maxThreadsPerBlock == 1024;
      const std::string what = name + (can_launch ? "" : " beyond its bounds") + ", " + text_of(block) + " threads, " +
                               text_of(shared) + " bytes";
      PROBE(hipOccupancyMaxActiveBlocksPerMultiprocessor, what, out<int>(), kernel, block, shared);
      if (block % 64 == 0)
        PROBE(hipOccupancyMaxPotentialBlockSize, what, out<int>(), out<int>(), kernel, shared, block);
    }
  }
}

void probe_occupancy_misuse(const Fixtures& with) {
  const auto active = [](auto probe, auto kernel, auto... flags) {
    probe("ordinary", out<int>(), kernel, 64, size_t{0}, flags...);
    probe("no result", nullptr, kernel, 64, size_t{0}, flags...);
    probe("no kernel", out<int>(), decltype(kernel){}, 64, size_t{0}, flags...);
    probe("negative block", out<int>(), kernel, -1, size_t{0}, flags...);
    if constexpr (sizeof...(flags)) probe("unknown flag", out<int>(), kernel, 64, size_t{0}, kUnknownFlag);
  };
  active(CALL(hipOccupancyMaxActiveBlocksPerMultiprocessor), kPlain);
  active(CALL(hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags), kPlain, 1U);
  active(CALL(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor), with.function);
  active(CALL(hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags), with.function, 1U);
  for (const auto [blocks, size] : {std::pair(0, 64), {1, 0}, {1, 64}, {2, 256}, {4, 256}, {100, 1024}, {1, 5000}}) {
    const std::string what = text_of(blocks) + " blocks of " + text_of(size);
    PROBE(hipOccupancyAvailableDynamicSMemPerBlock, what, out<size_t>(), kPlain, blocks, size);
    PROBE(hipOccupancyAvailableDynamicSMemPerBlock, what + " with shared memory", out<size_t>(),
          reinterpret_cast<const void*>(shared_memory), blocks, size);
  }
  PROBE(hipOccupancyAvailableDynamicSMemPerBlock, "no result", nullptr, kPlain, 1, 64);
  PROBE(hipOccupancyAvailableDynamicSMemPerBlock, "no kernel", out<size_t>(), kNull<const void>, 1, 64);
  const auto best = [](auto probe, auto kernel, auto... flags) {
    probe("ordinary", out<int>(), out<int>(), kernel, size_t{0}, 0, flags...);
    probe("no result", nullptr, out<int>(), kernel, size_t{0}, 0, flags...);
    probe("no kernel", out<int>(), out<int>(), decltype(kernel){}, size_t{0}, 0, flags...);
    probe("limit 100", out<int>(), out<int>(), kernel, size_t{0}, 100, flags...);
    probe("negative limit", out<int>(), out<int>(), kernel, size_t{0}, -1, flags...);
    if constexpr (sizeof...(flags)) probe("unknown flag", out<int>(), out<int>(), kernel, size_t{0}, 0, kUnknownFlag);
  };
  best(CALL(hipOccupancyMaxPotentialBlockSize), kPlain);
  best(CALL(hipModuleOccupancyMaxPotentialBlockSize), with.function);
  best(CALL(hipModuleOccupancyMaxPotentialBlockSizeWithFlags), with.function, 1U);
}

void probe_kernel_misuse(const Fixtures& with) {
  for (const auto [what, kernel] :
       {std::pair("ordinary", kPlain), {"not a kernel", kNoKernel}, {"no kernel", nullptr}}) {
    PROBE(hipFuncGetAttributes, what, ignored<hipFuncAttributes>(), kernel);
    PROBE(hipFuncSetAttribute, what, kernel, hipFuncAttributePreferredSharedMemoryCarveout, 50);
    PROBE(hipFuncSetCacheConfig, what, kernel, hipFuncCachePreferL1);
    PROBE(hipFuncSetSharedMemConfig, what, kernel, hipSharedMemBankSizeFourByte);
    PROBE(hipGetFuncBySymbol, what, out<hipFunction_t>(), kernel);
    OBSERVE(hipKernelNameRefByPtr, what, hipKernelNameRefByPtr(kernel, nullptr));
  }
  OBSERVE(hipKernelNameRef, "ordinary", hipKernelNameRef(with.function));
  OBSERVE(hipKernelNameRef, "no kernel", hipKernelNameRef(nullptr));
  PROBE(hipGetFuncBySymbol, "no result", nullptr, kPlain);
  PROBE(hipFuncGetAttributes, "no result", nullptr, kPlain);
  PROBE(hipFuncGetAttribute, "no result", nullptr, HIP_FUNC_ATTRIBUTE_NUM_REGS, with.function);
  PROBE(hipFuncGetAttribute, "no kernel", out<int>(), HIP_FUNC_ATTRIBUTE_NUM_REGS, nullptr);
  PROBE(hipFuncGetAttribute, "unknown attribute", out<int>(), HIP_FUNC_ATTRIBUTE_MAX, with.function);
  PROBE(hipFuncSetCacheConfig, "unknown setting", kPlain, static_cast<hipFuncCache_t>(4));
  PROBE(hipFuncSetSharedMemConfig, "unknown setting", kPlain, static_cast<hipSharedMemConfig>(3));
  PROBE(hipFuncSetAttribute, "unknown attribute", kPlain, static_cast<hipFuncAttribute>(15), 0);
  for (const int value : {-2, -1, 100, 101, 70'000}) {
    PROBE(hipFuncSetAttribute, "carve-out " + text_of(value), kPlain, hipFuncAttributePreferredSharedMemoryCarveout,
          value);
    PROBE(hipFuncSetAttribute, "shared size " + text_of(value), kPlain, hipFuncAttributeMaxDynamicSharedMemorySize,
          value);
  }
  hipFuncAttributes all;
  must(hipFuncGetAttributes(&all, kPlain));
  OBSERVE(hipFuncGetAttributes, "after hipFuncSetAttribute", all.maxDynamicSharedSizeBytes);
}

}  // namespace

void probe_kernels() {
  const Fixtures with;
#define PROBE_KERNEL(name) probe_kernel(with, #name, reinterpret_cast<const void*>(name));
  FOR_EACH_KERNEL(PROBE_KERNEL)
  probe_occupancy_misuse(with);
  probe_kernel_misuse(with);
  probe_symbols();
  probe_modules(with);
}
