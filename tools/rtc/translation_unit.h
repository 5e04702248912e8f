// A hipRTC program as files that clang can read. No text of the user's becomes the name of a real file.
#pragma once

#include "runtime/rtc/job.h"
#include "tools/support/process.h"

namespace hfb::tool::rtc {

using hfb::rtc::Job;

// With this macro, the source also defines a variable that points at what each name expression names.
inline constexpr const char* kNamingFlag = "-D__HFB_RTC_NAMING";

// The program, followed by what makes clang emit the kernels and variables of its name expressions.
std::string source_text(const Job& job);

// Writes the headers, and gives the flags with which clang finds them by their names.
Result<Arguments> write_headers(const Job& job, Scratch& scratch);

// Reads them from the LLVM assembly that kNamingFlag gave.
Result<Arguments> lowered_names(const Job& job, std::string_view assembly);

}  // namespace hfb::tool::rtc
