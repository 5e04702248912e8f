// What HIP keeps for each thread.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "hip/hip_runtime_api.h"

namespace hfb::hip {

class Stream;

struct CallConfiguration {
  dim3 grid;
  dim3 block;
  std::size_t shared_size;
  hipStream_t stream;
  std::vector<std::byte> arguments;  // from hipSetupArgument
};

struct ThreadState {
  int device = 0;
  hipError_t last_error = hipSuccess;
  hipError_t last_result = hipSuccess;
  std::string explanation;  // of the latest failure
  hipStreamCaptureMode capture_mode = hipStreamCaptureModeGlobal;
  std::vector<CallConfiguration> configurations;   // a stack, since evaluating one launch's arguments can make another
  std::vector<int> outer_devices;                  // from hipCtxPushCurrent
  std::map<int, std::shared_ptr<Stream>> streams;  // hipStreamPerThread, by device
  std::vector<std::size_t> logged;                 // hashes of the last few explanations that were logged
};

// Valid even in a static destructor, which runs after the thread's own objects are gone.
ThreadState& thread_state();

}  // namespace hfb::hip
