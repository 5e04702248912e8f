#include "backends/level_zero/relay.h"

namespace hfb::level_zero {
namespace {

constexpr std::size_t kRelayStep = std::size_t{4} << 20;

}  // namespace

Status relay_copy(Gpu& writer, MutableBytes to, Gpu& reader, Bytes from) {
  std::vector<std::byte> buffer(std::min(to.size(), kRelayStep));
  for (std::size_t at = 0; at < to.size(); at += kRelayStep) {
    const MutableBytes part = std::span(buffer).first(std::min(kRelayStep, to.size() - at));
    HFB_CHECK(reader.copy_now(part, from.subspan(at, part.size())));
    HFB_CHECK(writer.copy_now(to.subspan(at, part.size()), part));
  }
  return {};
}

Status relay_fill(Gpu& writer, MutableBytes to, Bytes pattern) {
  std::vector<std::byte> buffer(std::min(to.size(), kRelayStep));
  for (std::size_t at = 0; at < buffer.size(); ++at) buffer[at] = pattern[at % pattern.size()];
  for (std::size_t at = 0; at < to.size(); at += kRelayStep) {
    const Bytes part = std::span(buffer).first(std::min(kRelayStep, to.size() - at));
    HFB_CHECK(writer.copy_now(to.subspan(at, part.size()), part));
  }
  return {};
}

}  // namespace hfb::level_zero
