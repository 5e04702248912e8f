#include "tests/rigs/amd_gpu/settings.h"

#include <cerrno>
#include <charconv>
#include <cstdarg>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>

namespace hfb::sim {
namespace {

std::optional<u32> parse_number(std::string_view text, int base) {
  u32 value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return value;
}

u32 number_setting(const char* name, u32 fallback) {
  const char* text = std::getenv(name);
  if (!text || !*text) return fallback;
  const auto value = parse_number(text, 10);
  if (!value) fatal("%s=%s is not a number", name, text);
  return *value;
}

GpuModel parse_gpu(std::string_view entry) {
  const std::string_view name = entry.substr(0, entry.find(':'));
  const std::string_view feature = entry.substr(name.size());
  if (name.starts_with("gfx") && name.size() >= 6 &&
      (feature.empty() || feature == ":sramecc+" || feature == ":sramecc-")) {
    // The last two characters are one hexadecimal digit each, as in gfx90a.
    const auto major = parse_number(name.substr(3, name.size() - 5), 10);
    const auto rest = parse_number(name.substr(name.size() - 2), 16);
    if (major && rest && *major >= 9) {
      return {*major, *rest / 16, *rest % 16, feature == ":sramecc+", board_like(*major, *rest / 16, *rest % 16)};
    }
  }
  fatal("SIM_GPUS has '%s', which is not a GPU from gfx900 on, such as gfx906 or gfx906:sramecc+",
        std::string(entry).c_str());
}

}  // namespace

std::vector<Node> Settings::gpu_nodes() const {
  std::vector<Node> nodes(gpus.size());
  std::iota(nodes.begin(), nodes.end(), 1);
  return nodes;
}

bool Settings::delay_has_passed(u64& started_ns) const {
  if (delay_ns == 0) return true;
  if (started_ns == 0) started_ns = now_ns();
  return now_ns() - started_ns >= delay_ns;
}

Settings read_settings(bool svm_by_default) {
  Settings settings;
  const char* gpus = std::getenv("SIM_GPUS");
  for (std::string_view list = gpus ? gpus : "gfx906"; !list.empty();) {
    const std::string_view entry = list.substr(0, list.find(','));
    settings.gpus.push_back(parse_gpu(entry));
    list.remove_prefix(std::min(entry.size() + 1, list.size()));
  }
  settings.execute = number_setting("SIM_EXECUTE", 1) != 0;
  settings.large_bar = number_setting("SIM_LARGE_BAR", 0) != 0;
  settings.strict_order = number_setting("SIM_STRICT_ORDER", 0) != 0;
  settings.naps = number_setting("SIM_NAPS", 1) != 0;
  settings.pcie_atomics = number_setting("SIM_PCIE_ATOMICS", 1) != 0;
  settings.shared_virtual_memory = number_setting("SIM_SVM", svm_by_default ? 1 : 0) != 0;
  settings.vram_size = u64{number_setting("SIM_VRAM_MIB", 8192)} << 20;
  settings.delay_ns = u64{number_setting("SIM_DELAY_US", 0)} * 1000;
  if (const char* path = std::getenv("SIM_TRACE"); path && *path) {
    settings.trace.reset(std::fopen(path, "ae"));
    if (!settings.trace) fatal("cannot open SIM_TRACE=%s: %s", path, std::strerror(errno));
    settings.traces_packets = number_setting("SIM_TRACE_PACKETS", 0) != 0;
    settings.traces_driver = number_setting("SIM_TRACE_DRIVER", 0) != 0;
    settings.traces_calls = number_setting("SIM_TRACE_CALLS", 0) != 0;
  }
  return settings;
}

void trace(const char* format, ...) {
  std::FILE* file = the<Settings>().trace.get();
  va_list arguments;
  va_start(arguments, format);
  flockfile(file);
  std::vfprintf(file, format, arguments);
  std::fputc('\n', file);
  std::fflush(file);
  funlockfile(file);
  va_end(arguments);
}

}  // namespace hfb::sim
