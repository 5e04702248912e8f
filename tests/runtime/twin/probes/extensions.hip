// Cooperative launches, words, masks, libraries, links, and the attributes of ranges.

#include "probe.h"

namespace {

Label label;
void* label_only[] = {&label};
const void* const kPlain = reinterpret_cast<const void*>(plain);

void probe_cooperation(const Fixtures& with) {
  hipDeviceProp_t device;
  int on_each = 0;
  must(hipGetDeviceProperties(&device, 0));
  must(hipOccupancyMaxActiveBlocksPerMultiprocessor(&on_each, kPlain, 256, 0));
  const unsigned most = on_each * device.multiProcessorCount;
  const auto sizes = [&](auto probe) {
    probe("the largest grid", most, 256, 0);
    probe("one block more", most + 1, 256, 0);
    probe("no blocks", 0, 256, 0);
    probe("no threads", 1, 0, 0);
    probe("too large a block", 1, 2048, 0);
    probe("too much shared memory", 1, 64, 1 << 20);
  };
  const auto launches = [&](auto probe) {
    sizes([&](const char* what, unsigned grid, unsigned block, unsigned shared) {
      probe(what, kPlain, dim3(grid), dim3(block), +label_only, shared, with.stream);
    });
    probe("no kernel", kNull<const void>, dim3(1), dim3(1), +label_only, 0U, with.stream);
  };
  WITH_TWIN(launches, hipLaunchCooperativeKernel);
  sizes([&](const char* what, unsigned grid, unsigned block, unsigned shared) {
    PROBE(hipModuleLaunchCooperativeKernel, what, with.function, grid, 1, 1, block, 1, 1, shared, with.stream,
          label_only);
  });
  PROBE(hipModuleLaunchCooperativeKernel, "no function", nullptr, 1, 1, 1, 1, 1, 1, 0, with.stream, label_only);

  hipStream_t elsewhere;
  must(hipSetDevice(1));
  must(hipStreamCreate(&elsewhere));
  must(hipSetDevice(0));
  const auto on_devices = [&](auto probe) {
    const auto on = [&](hipStream_t stream) {
      return hipLaunchParams{const_cast<void*>(kPlain), 1, 64, label_only, 0, stream};
    };
    hipLaunchParams two[] = {on(with.stream), on(elsewhere)}, alike[] = {two[0], two[0]}, bare[] = {on(nullptr)};
    probe("ordinary", +two, 2, 0U);
    probe("one device twice", +alike, 2, 0U);
    probe("no stream", +bare, 1, 0U);
    probe("unknown flags", +two, 2, kUnknownFlag);
    probe("no launches", +two, 0, 0U);
    probe("no list", kNull<hipLaunchParams>, 1, 0U);
  };
  on_devices([](const char* what, hipLaunchParams* list, int count, unsigned flags) {
    PROBE(hipLaunchCooperativeKernelMultiDevice, what, list, count, flags);
    PROBE(hipExtLaunchMultiKernelMultiDevice, what, list, count, flags);
  });
  hipFunctionLaunchParams one{with.function, 1, 1, 1, 64, 1, 1, 0, with.stream, label_only};
  PROBE(hipModuleLaunchCooperativeKernelMultiDevice, "ordinary", &one, 1, 0);
  PROBE(hipModuleLaunchCooperativeKernelMultiDevice, "no launches", &one, 0, 0);
  PROBE(hipModuleLaunchCooperativeKernelMultiDevice, "no list", nullptr, 1, 0);
  must(hipDeviceSynchronize());
}

// Every wait is one that any word meets.
void probe_words(const Fixtures& with) {
  const std::pair<const char*, char*> places[] = {{"device memory", with.device},
                                                  {"pinned memory", with.pinned},
                                                  {"pageable memory", with.pageable},
                                                  {"no pointer", nullptr},
                                                  {"misaligned", with.pinned + 1}};
  for (const auto& [what, word] : places) {
    PROBE(hipStreamWriteValue32, what, with.stream, word, 1, 0);
    PROBE(hipStreamWriteValue64, what, with.stream, word, 1, 0);
    PROBE(hipStreamWaitValue32, what, with.stream, word, 0, hipStreamWaitValueGte, ~0U);
    PROBE(hipStreamWaitValue64, what, with.stream, word, 0, hipStreamWaitValueGte, ~0UL);
  }
  PROBE(hipStreamWaitValue32, "unknown condition", with.stream, with.pinned, 0, 9, ~0U);
  PROBE(hipStreamWriteValue32, "unknown flags", with.stream, with.pinned, 0, kUnknownFlag);
  hipStreamBatchMemOpParams write{};
  write.writeValue.operation = hipStreamMemOpWriteValue32;
  write.writeValue.address = with.pinned;
  PROBE(hipStreamBatchMemOp, "ordinary", with.stream, 1, &write, 0);
  PROBE(hipStreamBatchMemOp, "no list", with.stream, 1, nullptr, 0);
  PROBE(hipStreamBatchMemOp, "no operations", with.stream, 0, &write, 0);
  PROBE(hipStreamBatchMemOp, "too many", with.stream, 257, &write, 0);
  PROBE(hipStreamBatchMemOp, "unknown flags", with.stream, 1, &write, kUnknownFlag);
  must(hipDeviceSynchronize());

  hipGraph_t graph;
  hipGraphExec_t exec;
  hipGraphNode_t node;
  hipBatchMemOpNodeParams batch{nullptr, 1, &write, 0}, read{};
  must(hipCtxGetCurrent(&batch.ctx));
  must(hipGraphCreate(&graph, 0));
  PROBE(hipGraphAddBatchMemOpNode, "no parameters", &node, graph, nullptr, 0, nullptr);
  PROBE(hipGraphAddBatchMemOpNode, "ordinary", &node, graph, nullptr, 0, &batch);
  PROBE(hipGraphNodeGetType, "a batch", node, out<hipGraphNodeType>());
  PROBE(hipGraphBatchMemOpNodeGetParams, "ordinary", node, &read);
  OBSERVE(hipGraphBatchMemOpNodeGetParams, "the count", read.count);
  PROBE(hipGraphBatchMemOpNodeGetParams, "no result", node, nullptr);
  PROBE(hipGraphBatchMemOpNodeSetParams, "ordinary", node, &batch);
  PROBE(hipGraphBatchMemOpNodeSetParams, "no parameters", node, nullptr);
  must(hipGraphInstantiateWithFlags(&exec, graph, 0));
  PROBE(hipGraphExecBatchMemOpNodeSetParams, "ordinary", exec, node, &batch);
  PROBE(hipGraphExecBatchMemOpNodeSetParams, "no parameters", exec, node, nullptr);
}

void probe_drivers_nodes(const Fixtures& with) {
  hipCtx_t context;
  hipGraph_t graph;
  hipGraphExec_t exec;
  hipGraphNode_t copy, fill, allocation;
  must(hipCtxGetCurrent(&context));
  must(hipGraphCreate(&graph, 0));
  HIP_MEMCPY3D box{}, read{};
  box.srcMemoryType = box.dstMemoryType = hipMemoryTypeDevice;
  box.srcDevice = with.device, box.dstDevice = with.other_device;
  box.srcPitch = box.dstPitch = 64, box.srcHeight = box.dstHeight = 4, box.srcY = 1;
  box.WidthInBytes = 16, box.Height = 2, box.Depth = 2;
  const hipMemsetParams rows{with.device, 4, 2, 64, 7, 8};
  PROBE(hipDrvGraphAddMemcpyNode, "no parameters", &copy, graph, nullptr, 0, nullptr, context);
  PROBE(hipDrvGraphAddMemcpyNode, "ordinary", &copy, graph, nullptr, 0, &box, context);
  PROBE(hipDrvGraphMemcpyNodeGetParams, "ordinary", copy, &read);
  OBSERVE(hipDrvGraphMemcpyNodeGetParams, "the first row", read.srcY);
  PROBE(hipDrvGraphMemcpyNodeGetParams, "no result", copy, nullptr);
  PROBE(hipDrvGraphMemcpyNodeSetParams, "ordinary", copy, &box);
  PROBE(hipDrvGraphMemcpyNodeSetParams, "no parameters", copy, nullptr);
  PROBE(hipDrvGraphAddMemsetNode, "no parameters", &fill, graph, nullptr, 0, nullptr, context);
  PROBE(hipDrvGraphAddMemsetNode, "ordinary", &fill, graph, nullptr, 0, &rows, context);
  must(hipGraphInstantiateWithFlags(&exec, graph, 0));
  PROBE(hipDrvGraphExecMemcpyNodeSetParams, "ordinary", exec, copy, &box, context);
  PROBE(hipDrvGraphExecMemcpyNodeSetParams, "no graph", nullptr, copy, &box, context);
  PROBE(hipDrvGraphExecMemsetNodeSetParams, "ordinary", exec, fill, &rows, context);
  PROBE(hipDrvGraphExecMemsetNodeSetParams, "no parameters", exec, fill, nullptr, context);
  hipMemAllocNodeParams memory{{hipMemAllocationTypePinned, hipMemHandleTypeNone, {hipMemLocationTypeDevice, 0}}};
  memory.bytesize = kSize;
  must(hipGraphCreate(&graph, 0));
  must(hipGraphAddMemAllocNode(&allocation, graph, nullptr, 0, &memory));
  PROBE(hipDrvGraphAddMemFreeNode, "no memory", &fill, graph, &allocation, 1, nullptr);
  PROBE(hipDrvGraphAddMemFreeNode, "ordinary", &fill, graph, &allocation, 1, memory.dptr);
}

void probe_masks(const Fixtures& with) {
  const auto read_mask = [](const std::string& what, hipStream_t stream) {
    uint32_t words[16] = {};
    PROBE(hipExtStreamGetCUMask, what, stream, 16, words);
    OBSERVE(hipExtStreamGetCUMask, what + ", its first word", words[0]);
  };
  for (const uint32_t mask : {0b101U, 0U}) {
    hipStream_t stream = nullptr;
    PROBE(hipExtStreamCreateWithCUMask, "mask " + std::to_string(mask), &stream, 1, &mask);
    read_mask("mask " + std::to_string(mask), stream);
  }
  read_mask("the null stream", nullptr);
  read_mask("an ordinary stream", with.stream);
  uint32_t word = 1;
  PROBE(hipExtStreamCreateWithCUMask, "no result", nullptr, 1, &word);
  PROBE(hipExtStreamCreateWithCUMask, "no words", out<hipStream_t>(), 0, &word);
  PROBE(hipExtStreamCreateWithCUMask, "no mask", out<hipStream_t>(), 1, nullptr);
  PROBE(hipExtStreamGetCUMask, "no room", with.stream, 0, &word);
  PROBE(hipExtStreamGetCUMask, "no result", with.stream, 16, nullptr);
}

void probe_libraries(const Fixtures& with) {
  const auto loads = [](auto probe, const auto* source) {
    const auto from = [&](const char* what, hipLibrary_t* library, decltype(source) given) {
      probe(what, library, given, kNull<hipJitOption>, kNull<void*>, 0U, kNull<hipLibraryOption>, kNull<void*>, 0U);
    };
    from("ordinary", out<hipLibrary_t>(), source);
    from("no result", nullptr, source);
    from("no source", out<hipLibrary_t>(), nullptr);
    from("not device code", out<hipLibrary_t>(), "/there/is/nothing/of/this/name, and it is long enough for a header");
  };
  loads(CALL(hipLibraryLoadData), module_bytes().data());
  loads(CALL(hipLibraryLoadFromFile), module_path);

  hipLibrary_t library;
  hipKernel_t kernel, all[2];
  must(hipLibraryLoadFromFile(&library, module_path, kNull<hipJitOption>, nullptr, 0, nullptr, nullptr, 0));
  PROBE(hipLibraryGetKernelCount, "ordinary", out<unsigned>(), library);
  PROBE(hipLibraryGetKernelCount, "no library", out<unsigned>(), nullptr);
  PROBE(hipLibraryGetKernel, "an unknown name", &kernel, library, "absent");
  PROBE(hipLibraryGetKernel, "no name", &kernel, library, nullptr);
  PROBE(hipLibraryGetKernel, "no library", &kernel, nullptr, "plain");
  PROBE(hipLibraryGetKernel, "no result", nullptr, library, "plain");
  PROBE(hipLibraryGetKernel, "ordinary", &kernel, library, "plain");
  PROBE(hipLibraryEnumerateKernels, "fewer than there are", all, 2, library);
  PROBE(hipLibraryEnumerateKernels, "no list", nullptr, 2, library);
  PROBE(hipLibraryEnumerateKernels, "no library", all, 2, nullptr);
  PROBE(hipKernelGetName, "ordinary", out<const char*>(), kernel);
  PROBE(hipKernelGetName, "no kernel", out<const char*>(), nullptr);
  PROBE(hipKernelGetLibrary, "ordinary", out<hipLibrary_t>(), kernel);
  PROBE(hipKernelGetLibrary, "no kernel", out<hipLibrary_t>(), nullptr);
  PROBE(hipLaunchKernel, "a library's kernel", static_cast<const void*>(kernel), 1, 1, label_only, 0, with.stream);
  must(hipDeviceSynchronize());
  PROBE(hipLibraryUnload, "ordinary", library);
  PROBE(hipLibraryUnload, "no library", nullptr);
}

void probe_links() {
  for (int attribute = 0; attribute <= 4; ++attribute) {
    PROBE(hipDeviceGetP2PAttribute, "attribute " + std::to_string(attribute), out<int>(),
          static_cast<hipDeviceP2PAttr>(attribute), 0, 1);
  }
  for (const int peer : {0, 1, 2}) {
    const std::string what = "device " + std::to_string(peer);
    PROBE(hipDeviceGetP2PAttribute, what, out<int>(), hipDevP2PAttrAccessSupported, 0, peer);
    PROBE(hipExtGetLinkTypeAndHopCount, what, 0, peer, out<uint32_t>(), out<uint32_t>());
  }
  PROBE(hipDeviceGetP2PAttribute, "no result", nullptr, hipDevP2PAttrAccessSupported, 0, 1);
  PROBE(hipExtGetLinkTypeAndHopCount, "no result", 0, 1, nullptr, nullptr);
  PROBE(hipProfilerStart, "ordinary");
  PROBE(hipProfilerStop, "ordinary");
}

void probe_ranges(const Fixtures& with) {
  const auto read_all = [&](const std::string& what, const void* start) {
    for (const int attribute : {1, 2, 3, 4, 100}) {
      PROBE(hipMemRangeGetAttribute, what + ", attribute " + std::to_string(attribute), out<int>(), sizeof(int),
            static_cast<hipMemRangeAttribute>(attribute), start, kSize);
    }
  };
  read_all("as allocated", with.managed);
  for (const auto advice : {hipMemAdviseSetReadMostly, hipMemAdviseSetPreferredLocation, hipMemAdviseSetAccessedBy,
                            hipMemAdviseSetCoarseGrain}) {
    must(hipMemAdvise(with.managed, kSize, advice, 1));
  }
  must(hipMemPrefetchAsync(with.managed, kSize, 0, with.stream));
  must(hipDeviceSynchronize());
  read_all("advised", with.managed);
  constexpr hipMemRangeAttribute kCoherence = hipMemRangeAttributeCoherencyMode;
  PROBE(hipMemRangeGetAttribute, "device memory", out<int>(), sizeof(int), kCoherence, with.device, kSize);
  PROBE(hipMemRangeGetAttribute, "pinned memory", out<int>(), sizeof(int), kCoherence, with.pinned, kSize);
  PROBE(hipMemRangeGetAttribute, "pageable memory", out<int>(), sizeof(int), kCoherence, with.pageable, kSize);
  PROBE(hipMemRangeGetAttribute, "size 0", out<int>(), sizeof(int), kCoherence, with.managed, 0);
  PROBE(hipMemRangeGetAttribute, "a short value", out<int>(), 1, hipMemRangeAttributeReadMostly, with.managed, kSize);
  PROBE(hipMemRangeGetAttribute, "no result", nullptr, sizeof(int), kCoherence, with.managed, kSize);
  PROBE(hipMemRangeGetAttribute, "unknown attribute", out<int>(), sizeof(int), static_cast<hipMemRangeAttribute>(9),
        with.managed, kSize);
  // AMD's runtime looks at as many values as the first has bytes.
  hipMemRangeAttribute attributes[] = {hipMemRangeAttributeReadMostly, hipMemRangeAttributePreferredLocation};
  size_t sizes[] = {sizeof(int), sizeof(int)};
  void* values[] = {out<int>(), out<int>(), ignored<int>(), ignored<int>()};
  PROBE(hipMemRangeGetAttributes, "ordinary", values, sizes, attributes, 2, with.managed, kSize);
  PROBE(hipMemRangeGetAttributes, "no attributes", values, sizes, attributes, 0, with.managed, kSize);

  hipPointer_attribute asked[] = {HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL, HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR};
  void* answers[] = {out<int>(), out<void*>()};
  PROBE(hipDrvPointerGetAttributes, "ordinary", 2, asked, answers, with.device + 8);
  PROBE(hipDrvPointerGetAttributes, "pageable memory", 2, asked, answers, with.pageable);
  PROBE(hipDrvPointerGetAttributes, "no attributes", 0, asked, answers, with.device);
  const unsigned yes = 1;
  PROBE(hipPointerSetAttribute, "ordinary", &yes, HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS, with.device);
  PROBE(hipPointerGetAttribute, "after it was set", out<bool>(), HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS, with.device);
  PROBE(hipPointerSetAttribute, "another attribute", &yes, HIP_POINTER_ATTRIBUTE_IS_MANAGED, with.device);
  PROBE(hipPointerSetAttribute, "pageable memory", &yes, HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS, with.pageable);
  PROBE(hipPointerSetAttribute, "no value", nullptr, HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS, with.device);
  probe_blocking("hipMemset", "with HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS", nullptr,
                 [&] { return hipMemset(with.device, 0, kSize); });

  PROBE(hipStreamAttachMemAsync, "ordinary", with.stream, with.managed, 0, hipMemAttachSingle);
  PROBE(hipStreamAttachMemAsync, "part of it", with.stream, with.managed, 8, hipMemAttachSingle);
  PROBE(hipStreamAttachMemAsync, "to the null stream", nullptr, with.managed, 0, hipMemAttachSingle);
  PROBE(hipStreamAttachMemAsync, "pageable memory", with.stream, with.pageable, kSize, hipMemAttachGlobal);
  PROBE(hipStreamAttachMemAsync, "unknown flags", with.stream, with.managed, 0, kUnknownFlag);
}

}  // namespace

void probe_extensions() {
  const Fixtures with;
  probe_cooperation(with);
  probe_words(with);
  probe_drivers_nodes(with);
  probe_masks(with);
  probe_libraries(with);
  probe_links();
  probe_ranges(with);
}
