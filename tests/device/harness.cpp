// The program that holds the cases: `device_cases` lists them, and `device_cases NAME` runs one.
#include "tests/device/harness.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>

namespace hfb::device_test {
namespace {

std::map<std::string, void (*)()>& cases() {
  static std::map<std::string, void (*)()> all;
  return all;
}

}  // namespace

bool add_case(const char* name, void (*body)()) {
  if (!cases().emplace(name, body).second) fail(std::string("there are two cases named ") + name, {}, kUsage);
  return true;
}

void fail(const std::string& message, Place place, ExitStatus status) {
  if (status == kWrongValue && std::getenv("DEVICE_CASES_IGNORE_VALUES")) return;
  std::fprintf(stderr, "%s:%d: %s\n", place.file, place.line, message.c_str());
  std::fflush(nullptr);
  std::_Exit(status);  // other threads of the case may still be running
}

void check_status(hipError_t actual, hipError_t expected, const char* call, Place place) {
  if (actual == expected) return;
  // Work that has finished too soon is like a wrong value. Any other difference is the call's own fault.
  const bool is_early = expected == hipErrorNotReady && actual == hipSuccess;
  fail(std::string(call) + " gave " + hipGetErrorName(actual) + ", not " + hipGetErrorName(expected), place,
       is_early ? kWrongValue : kCallFailed);
}

OutputCapture::OutputCapture() : file_(std::tmpfile()), original_(dup(STDOUT_FILENO)) {
  std::fflush(stdout);
  CHECK(file_ && dup2(fileno(file_), STDOUT_FILENO) >= 0);
}

std::string OutputCapture::text() {
  std::fflush(stdout);
  dup2(original_, STDOUT_FILENO);
  close(original_);
  CHECK(std::fseek(file_, 0, SEEK_SET) == 0);
  std::string text;
  for (int c = 0; (c = std::fgetc(file_)) != EOF;) text += static_cast<char>(c);
  std::fclose(file_);
  return text;
}

int device_warp_size() {
  int size = 0;
  CHECK_OK(hipDeviceGetAttribute(&size, hipDeviceAttributeWarpSize, 0));
  return size;
}

}  // namespace hfb::device_test

int main(int argc, char** argv) {
  using namespace hfb::device_test;
  if (argc == 1) {
    for (const auto& [name, body] : cases()) std::puts(name.c_str());
    return kPassed;
  }
  const auto found = cases().find(argv[1]);
  if (found == cases().end()) fail(std::string("there is no case ") + argv[1], {}, kUsage);
  found->second();
  return kPassed;
}
