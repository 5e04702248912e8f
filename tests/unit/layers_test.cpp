// The includes of the product, against the order of its layers.
#include <gmock/gmock.h>

#include "runtime/base/text.h"
#include "tests/support/files.h"

namespace hfb::test {
namespace {

std::string_view between(std::string_view line, std::string_view start, char end) {
  if (!line.starts_with(start)) return {};
  return line.substr(start.size(), line.find(end, start.size()) - start.size());
}

// A folder includes only from itself and from those before it.
constexpr std::array<std::string_view, 15> kLayers = {
    "include/",        "runtime/base/",   "runtime/format/",  "runtime/store/",    "runtime/forward/",
    "runtime/device/", "runtime/choice/", "runtime/inspect/", "runtime/registry/", "runtime/core/",
    "runtime/hip/",    "runtime/api/",    "runtime/rtc/",     "backends/",         "tools/"};

TEST(Layers, NoFolderIncludesFromOneBelowIt) {
  const auto& layers = kLayers;
  const auto layer_of = [&](std::string_view path) {
    return std::ranges::find_if(layers, [&](std::string_view layer) { return path.starts_with(layer); });
  };
  int checked = 0;
  for (const char* folder : {"include", "runtime", "backends", "tools"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path(folder))) {
      if (entry.path().extension() != ".h" && entry.path().extension() != ".cpp") continue;
      const std::string name = entry.path().lexically_relative(source_path(""));
      ASSERT_NE(layer_of(name), layers.end()) << name << " is in no layer";
      const std::string text = read_file(entry.path());
      for (const std::string_view line : split(text, '\n')) {
        const auto included = layer_of(between(line, "#include \"", '"'));
        if (included == layers.end()) continue;
        EXPECT_LE(included, layer_of(name)) << name << ": " << line;
        ++checked;
      }
    }
  }
  EXPECT_GT(checked, 0);
}

}  // namespace
}  // namespace hfb::test
