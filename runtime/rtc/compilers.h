// The two compilers behind hipRTC, and the choice between them.
#pragma once

#include "runtime/rtc/job.h"

namespace hfb::rtc {

// Takes the job with its options as the program gave them. Whatever goes wrong is in the product's log.
Product carry_out(Job job);

// With AMD's libhiprtc. It fails only if that library cannot take the job, so that the other compiler may.
Result<Product> run_amd_library(const Job& job);

// With clang, through the hip-fatbin command.
Result<Product> run_worker(const Job& job);

}  // namespace hfb::rtc
