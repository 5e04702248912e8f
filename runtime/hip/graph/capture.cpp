// The stream capture calls.

#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const auto found, session.stream(stream));
    return session.captures.begin(found, mode);
  });
}

hipError_t hipStreamBeginCaptureToGraph(hipStream_t stream, hipGraph_t graph, const hipGraphNode_t* after,
                                        const hipGraphEdgeData* edge_data, size_t after_count,
                                        hipStreamCaptureMode mode) {
  return entry(__func__, [&](Session& session) -> Status {
    if (edge_data) return fail(Errc::unsupported, "an edge cannot have data");
    HFB_CHECK(require(graph, "the graph is null"));
    HFB_TRY(const auto nodes, list_of(after, after_count));
    HFB_TRY(const auto found, session.stream(stream));
    return session.captures.begin(found, mode, graph, nodes);
  });
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t* graph) {
  return entry(__func__, [&](Session& session) -> Status {
    if (graph) *graph = nullptr;
    HFB_TRY(const auto found, session.stream(stream));
    HFB_TRY(hipGraph_t captured, session.captures.end(*found, graph != nullptr));
    return graph ? store(graph, captured) : Status();
  });
}

hipError_t hipStreamGetCaptureInfo_v2(hipStream_t stream, hipStreamCaptureStatus* status, unsigned long long* id,
                                      hipGraph_t* graph, const hipGraphNode_t** last_nodes, size_t* last_count) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const auto found, session.stream(stream));
    HFB_CHECK(require(!last_nodes || last_count, "the nodes are asked for, and not their count"));
    HFB_TRY(const CaptureInfo info, session.captures.info(*found));
    if (id) *id = info.id;
    if (graph) *graph = info.graph;
    if (last_nodes) *last_nodes = info.last_nodes.data();
    if (last_count) *last_count = info.last_nodes.size();
    return store(status, info.status);
  });
}

hipError_t hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus* status, unsigned long long* id) {
  return hipStreamGetCaptureInfo_v2(stream, status, id);
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus* status) {
  return hipStreamGetCaptureInfo_v2(stream, status);
}

hipError_t hipStreamUpdateCaptureDependencies(hipStream_t stream, hipGraphNode_t* nodes, size_t count, unsigned flags) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const auto found, session.stream(stream));
    HFB_CHECK(require(flags <= hipStreamSetCaptureDependencies, "unknown flags"));
    HFB_TRY(const auto given, list_of(nodes, count));
    return session.captures.set_last_nodes(*found, given, flags == hipStreamAddCaptureDependencies);
  });
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode* mode) {
  return entry(__func__, [&]() -> Status {
    HFB_CHECK(require(mode && *mode <= hipStreamCaptureModeRelaxed, "the mode is null or unknown"));
    std::swap(*mode, thread_state().capture_mode);
    return {};
  });
}
