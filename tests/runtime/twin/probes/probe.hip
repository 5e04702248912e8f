// probes BUNDLE GROUP [PROBE...]
// Writes the file "answers". The probes that are named have ended an earlier run, and are left out.

#include "probe.h"

#include <dlfcn.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <vector>

const char* module_path;

namespace {

constexpr unsigned kSecondsUntilHung = 120;
constexpr char kUndefinedMark = '?';

struct Range {
  std::string name;
  const char* start;
  size_t size;
};

const bool is_amd = !dlsym(RTLD_DEFAULT, "hfb_version");
std::FILE* const answers = std::fopen("answers", "w");  // the runtimes write to standard output themselves
std::set<std::string> fatal;
std::vector<Range> ranges;
std::vector<std::function<std::string()>> results;

}  // namespace

std::string undefined(const std::string& what) { return kUndefinedMark + what; }

bool begin(const std::string& call, const std::string& what) {
  const bool is_undefined = what.starts_with(kUndefinedMark);
  const std::string name = call + ": " + what.substr(is_undefined);
  std::fprintf(answers, "%s\t", name.c_str());
  if (is_undefined && is_amd) return !answer("undefined");
  if (fatal.contains(name)) return !answer("crashes");
  alarm(kSecondsUntilHung);
  (void)hipGetLastError();
  return true;
}

bool answer(const std::string& text) {
  std::fprintf(answers, "%s\n", text.c_str());
  results.clear();
  return true;
}

bool finish(hipError_t result) {
  std::string text = hipGetErrorName(result);
  if (const hipError_t last = hipGetLastError(); last != result) text += std::string(", last ") + hipGetErrorName(last);
  if (result == hipSuccess && !results.empty()) {
    text.clear();
    for (const auto& read : results) text += (text.empty() ? "" : " ") + read();
  }
  return answer(text);
}

void add_result(std::function<std::string()> read) { results.push_back(std::move(read)); }

void must(hipError_t result, int line, const char* file) {
  if (result == hipSuccess) return;
  std::fprintf(stderr, "%s:%d: %s\n", file, line, hipGetErrorName(result));
  _exit(1);
}

void name_range(const std::string& name, const void* start, size_t size) {
  ranges.push_back({name, static_cast<const char*>(start), size});
}

std::string text_of_address(const void* address) {
  for (const Range& range : ranges) {
    const size_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(range.start);
    if (offset < range.size) return range.name + '+' + std::to_string(offset);
  }
  if (reinterpret_cast<uintptr_t>(address) == 0x1111111111111111) return "untouched";
  return address ? "set" : "null";
}

const std::string& module_bytes() {
  static const std::string bytes = (std::ostringstream() << std::ifstream(module_path).rdbuf()).str();
  return bytes;
}

Fixtures::Fixtures() {
  must(hipMalloc(&device, kSize));
  must(hipMalloc(&other_device, kSize));
  must(hipHostMalloc(&pinned, kSize));
  must(hipMallocManaged(&managed, kSize));
  registered = static_cast<char*>(std::aligned_alloc(kSize, 2 * kSize));
  pageable = static_cast<char*>(std::aligned_alloc(kSize, 2 * kSize));
  must(hipHostRegister(registered, kSize, hipHostRegisterDefault));
  name_range("device", device, kSize);
  name_range("pinned", pinned, kSize);
  name_range("managed", managed, kSize);
  name_range("registered", registered, kSize);
  must(hipStreamCreate(&stream));
  must(hipEventCreate(&event));
  must(hipModuleLoad(&module, module_path));
  must(hipModuleGetFunction(&function, module, "plain"));
}

hipStream_t destroyed_stream() {
  hipStream_t stream;
  must(hipStreamCreate(&stream));
  must(hipStreamDestroy(stream));
  return stream;
}

hipEvent_t destroyed_event() {
  hipEvent_t event;
  must(hipEventCreate(&event));
  must(hipEventDestroy(event));
  return event;
}

void for_each_stream(const Fixtures& with, const std::function<void(const std::string&, hipStream_t)>& probe) {
  probe("null stream", nullptr);
  probe("legacy stream", hipStreamLegacy);
  probe("thread's stream", hipStreamPerThread);
  probe("created stream", with.stream);
  static const hipStream_t destroyed = destroyed_stream();
  probe(undefined("destroyed stream"), destroyed);
}

int main(int count, char** arguments) {
  const std::map<std::string, void (*)()> groups = {
      {"devices", probe_devices},           {"properties", probe_properties}, {"memory", probe_memory},
      {"transfers", probe_transfers},       {"streams", probe_streams},       {"kernels", probe_kernels},
      {"launches", probe_launches},         {"packets", probe_packets},       {"waits", probe_waits},
      {"registration", probe_registration}, {"volumes", probe_volumes},       {"pools", probe_pools},
      {"captures", probe_captures},         {"graphs", probe_graphs},         {"sharing", probe_sharing},
      {"extensions", probe_extensions},     {"commands", probe_commands},     {"arrays", probe_arrays},
      {"textures", probe_textures},
  };
  if (count < 3) return 2;
  module_path = arguments[1];
  fatal.insert(arguments + 3, arguments + count);
  const rlimit no_core_files{};
  setrlimit(RLIMIT_CORE, &no_core_files);
  std::setvbuf(answers, nullptr, _IONBF, 0);
  groups.at(arguments[2])();
  // What a runtime does at exit, after all this misuse, is not compared.
  _exit(0);
}
