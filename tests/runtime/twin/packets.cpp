#include "tests/runtime/twin/packets.h"

#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/format/amdgpu/code_object_metadata.h"
#include "runtime/format/bundle/bundle.h"

namespace hfb::test {
namespace {

using Fields = std::map<std::string, std::string>;

constexpr unsigned long kDispatchPacket = 2;

template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

std::vector<KernelMetadata> kernels_of(Bytes bundle, const std::string& gpu) {
  for (const Image& image : must(parse_bundle(bundle)).images) {
    if (image.target.processor == gpu) return must(read_all_kernel_metadata(image.stored));
  }
  throw std::runtime_error("the bundle has no code for " + gpu);
}

Fields fields_of(std::string_view line) {
  Fields fields;
  for (const std::string_view word : split(line, ' ')) {
    if (const std::size_t sign = word.find('='); sign != word.npos)
      fields.emplace(word.substr(0, sign), word.substr(sign + 1));
  }
  return fields;
}

std::string label_of(const std::string& kernarg) {
  std::string label;
  for (std::size_t at = 0; kernarg.compare(at, 2, "00") != 0; at += 2) {
    label += static_cast<char>(std::stoi(kernarg.substr(at, 2), nullptr, 16));
  }
  return label;
}

Fields arguments_of(const KernelMetadata& kernel, const std::string& kernarg) {
  Fields fields;
  for (const ArgumentMetadata& argument : kernel.arguments) {
    std::string value = kernarg.substr(std::size_t{2} * argument.offset, std::size_t{2} * argument.size);
    if (!argument.is_hidden()) {
      fields["arguments"] += value + ' ';
      continue;
    }
    const bool is_address = argument.size == sizeof(void*) && !argument.kind.starts_with("hidden_global_offset");
    if (is_address) value = value.find_first_not_of('0') == value.npos ? "null" : "set";
    fields.emplace(argument.kind, value);
  }
  return fields;
}

Fields header_fields(unsigned long header) {
  constexpr std::array kScopes = {"none", "agent", "system", "reserved"};
  return {{"barrier", concat(header >> 8 & 1)},
          {"acquire", kScopes[header >> 9 & 3]},
          {"release", kScopes[header >> 11 & 3]}};
}

}  // namespace

Answers read_packets(std::string_view trace, const std::string& bundle, const std::string& gpu) {
  const std::vector<KernelMetadata> kernels = kernels_of(as_bytes(bundle), gpu);
  Answers answers;
  Fields dispatch;  // its packet's own line follows it
  for (const std::string_view line : split(trace, '\n')) {
    Fields fields = fields_of(line);
    if (line.starts_with("dispatch ")) dispatch = fields;
    if (!line.starts_with("packet ")) continue;
    const unsigned long header = std::stoul(fields.at("header"), nullptr, 16);
    const auto kernel = std::ranges::find(kernels, dispatch["kernel"], &KernelMetadata::name);
    if ((header & 0xff) != kDispatchPacket || kernel == kernels.end()) continue;

    const std::string kernarg = dispatch.extract("kernarg").mapped();
    dispatch.merge(arguments_of(*kernel, kernarg));
    dispatch.merge(header_fields(header));
    dispatch["setup"] = fields.at("setup");
    for (const auto& [name, value] : std::exchange(dispatch, {}))
      answers[concat("packet ", name, ": ", label_of(kernarg))] = value;
  }
  return answers;
}

}  // namespace hfb::test
