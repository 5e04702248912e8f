#include "tests/runtime/twin/answers.h"

#include <regex>
#include <set>

#include "runtime/base/text.h"
#include "tests/runtime/twin/packets.h"

namespace hfb::test {
namespace {

constexpr std::array kGroups = {"devices",      "properties", "memory",     "transfers", "streams",  "volumes",
                                "pools",        "captures",   "graphs",     "kernels",   "launches", "waits",
                                "registration", "sharing",    "extensions", "arrays",    "textures"};

// So that the probes cannot miss one.
std::string list_attributes(const std::string& header) {
  const std::regex enumerator(R"(\n +hipDeviceAttribute(\w+))");
  std::set<std::string> lines;
  for (std::sregex_iterator found(header.begin(), header.end(), enumerator); found != std::sregex_iterator(); ++found) {
    lines.insert(concat("ATTRIBUTE(", found->str(1), ')'));
  }
  return join({lines.begin(), lines.end()}, "\n");
}

}  // namespace

Path ProbeProgram::compiler() { return llvm_tool(22, "clang++"); }

ProbeProgram::ProbeProgram(const std::vector<std::string>& gpus) {
  // The root's other headers are not for this machine's compiler.
  std::filesystem::create_directory_symlink(stack_prefix(Stack::rocr_7_2) / "include/hip", folder_ / "hip");
  write_file(folder_ / "attributes.inc", list_attributes(read_file(folder_ / "hip/hip_runtime_api.h")));
  const RunOptions here{.directory = folder_.path()};
  const Command compile = {compiler(), "-std=c++20", "-nogpuinc", "-nogpulib", "-D__HIP_PLATFORM_AMD__",
                           "-isystem", "."};
  const Command for_gpus = compile + Command{"-O1", "--offload-arch=" + join(gpus, ",")};
  // AMD's library wants the root's C library, which it gets when the program runs.
  Command link = {"g++", "-o", "probes", "-Wl,--unresolved-symbols=ignore-in-shared-libs"};
  for (const Path& source : std::filesystem::directory_iterator(source_path("tests/runtime/twin/probes"))) {
    if (source.extension() != ".hip") continue;
    const bool has_kernels = source.stem() == "kernels";
    link.push_back(source.stem().string() + ".o");
    must_run((has_kernels ? for_gpus : compile + Command{"--offload-host-only"}) + Command{"-c", source}, here);
    if (has_kernels) must_run(for_gpus + Command{"--offload-device-only", source, "-o", "kernels.co"}, here);
  }
  must_run(link + Command{amd_hip_library(Stack::rocr_7_2)}, here);
}

void ProbeProgram::ask_group(Hip runtime, const std::string& group, const Environment& machine, Answers& answers) {
  for (Command& fatal = fatal_[runtime];;) {
    const Command probes = Command{folder_ / "probes", "kernels.co", group} + fatal;
    const Outcome outcome = run(on_stack(Stack::rocr_7_2, probes, {runtime, machine}),
                                {.directory = folder_.path(), .time_limit = std::chrono::minutes(15)});
    const std::string text = read_file(folder_ / "answers");
    std::filesystem::remove(folder_ / "answers");
    const std::vector<std::string_view> lines = split(text, '\n');
    if (outcome.ok()) {
      for (const std::string_view line : lines) {
        if (line.empty()) continue;
        const std::size_t tab = line.find('\t');
        if (tab == line.npos || !answers.emplace(line.substr(0, tab), line.substr(tab + 1)).second) {
          throw std::runtime_error(concat("not the answer to a new probe: ", line));
        }
      }
      return;
    }
    // Only a probe that has begun and not answered can be blamed.
    if (!text.ends_with('\t')) throw std::runtime_error(::testing::PrintToString(outcome));
    fatal.emplace_back(lines.back().substr(0, lines.back().size() - 1));
  }
}

Answers ProbeProgram::ask(Hip runtime, const std::string& gpu) {
  Environment machine = {{"SIM_GPUS", concat(gpu, ',', gpu)}, {"SIM_EXECUTE", "0"}, {"HIP_FATBIN_LOG", "off"}};
  Answers answers;
  for (const char* group : kGroups) ask_group(runtime, group, machine, answers);

  const Path trace = folder_ / "trace";
  std::filesystem::remove(trace);
  machine.insert({{"SIM_TRACE", trace}, {"SIM_TRACE_PACKETS", "1"}});
  ask_group(runtime, "packets", machine, answers);
  answers.merge(read_packets(read_file(trace), read_file(folder_ / "kernels.co"), gpu));
  return answers;
}

// Each transfer stands between two kernels that mark it, and its answer is its place in that order.
std::map<std::string, std::size_t> ProbeProgram::count_commands(Hip runtime, const std::string& gpu) {
  const Path trace = folder_ / "trace";
  std::filesystem::remove(trace);
  Answers places;
  ask_group(runtime, "commands",
            {{"SIM_GPUS", gpu}, {"SIM_EXECUTE", "0"}, {"SIM_TRACE", trace}, {"SIM_TRACE_PACKETS", "1"}}, places);
  std::vector<std::size_t> counts;
  bool is_inside = false;
  const std::string text = read_file(trace);
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with("dispatch gpu=0 kernel=plain ")) counts.emplace_back(), is_inside = true;
    if (line.starts_with("dispatch gpu=0 kernel=bounded ")) is_inside = false;
    if (is_inside && (line.starts_with("packet ") || line.starts_with("engine "))) ++counts.back();
  }
  std::map<std::string, std::size_t> by_name;
  for (const auto& [name, place] : places) by_name[name] = counts.at(std::stoul(place));
  return by_name;
}

}  // namespace hfb::test
