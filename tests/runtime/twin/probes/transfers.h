// Every call that copies or fills, behind one signature, so that all can be put to the same probes.
#pragma once

#include <optional>
#include <span>

#include "probe.h"

struct Transfer {
  void* to;
  void* from;
  size_t size;
  hipMemcpyKind kind;
  hipStream_t stream;
};

struct TransferCall {
  std::string name;
  hipError_t (*make)(Transfer);
  std::optional<hipMemcpyKind> only_kind = {};

  bool takes_stream() const { return name.find("Async") != name.npos || name.ends_with("WithStream"); }

  // Where the call puts its work when it is given no stream.
  hipStream_t default_stream() const { return name.ends_with("_spt") ? hipStreamPerThread : nullptr; }
};

// A symbol is passed as `to` or `from`. A fill ignores `from` and `kind`.
std::span<const TransferCall> copy_calls();
std::span<const TransferCall> symbol_calls();
std::span<const TransferCall> fill_calls();
