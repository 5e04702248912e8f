// The includes of the product, against the table of layers in docs/architecture.md.
#include <gmock/gmock.h>

#include "runtime/base/text.h"
#include "tests/support/files.h"

namespace hfb::test {
namespace {

std::string_view between(std::string_view line, std::string_view start, char end) {
  if (!line.starts_with(start)) return {};
  return line.substr(start.size(), line.find(end, start.size()) - start.size());
}

std::vector<std::string> documented_layers() {
  const std::string page = read_file(source_path("docs/architecture.md"));
  std::vector<std::string> layers;
  for (const std::string_view line : split(page, '\n')) {
    if (const std::string_view name = between(line, "| `", '`'); name.ends_with('/')) layers.emplace_back(name);
  }
  return layers;
}

TEST(Layers, NoFolderIncludesFromOneBelowIt) {
  const std::vector<std::string> layers = documented_layers();
  const auto layer_of = [&](std::string_view path) {
    return std::ranges::find_if(layers, [&](const std::string& layer) { return path.starts_with(layer); });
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
