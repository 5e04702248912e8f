#include "tools/rewrite/rewrite.h"

#include <algorithm>

namespace hfb::tool {

Status Rewrite::replace(Bytes old, Content content, std::uint64_t zeros) {
  if (!replacements_.empty() && old.data() < end_of(replacements_.back().old)) {
    return fail(Errc::damaged, "its parts overlap at offset ", offset_of(old.data()));
  }
  const std::uint64_t new_end = moved(offset_of(old.data())) + content.bytes().size() + zeros;
  replacements_.push_back({old, std::move(content), zeros, new_end});
  return {};
}

void Rewrite::overwrite(const std::byte* place, Content content) {
  changes_.erase(changes_.lower_bound(place), changes_.lower_bound(place + content.bytes().size()));
  changes_[place] = std::move(content);
}

Status Rewrite::absorb(Rewrite part) {
  for (Replacement& each : part.replacements_) HFB_CHECK(replace(each.old, std::move(each.content), each.zeros));
  changes_.merge(part.changes_);
  return {};
}

std::uint64_t Rewrite::moved(std::uint64_t offset) const {
  const auto end = [&](const Replacement& each) { return offset_of(end_of(each.old)); };
  const auto next = std::ranges::upper_bound(replacements_, offset, {}, end);
  const std::uint64_t shifted =
      next == replacements_.begin() ? offset : std::prev(next)->new_end + (offset - end(*std::prev(next)));
  return next == replacements_.end() ? shifted : std::min(shifted, next->new_end);
}

std::uint64_t Rewrite::zeros() const {
  std::uint64_t count = 0;
  for (const Replacement& each : replacements_) count += each.old.empty() ? 0 : each.zeros;
  return count;
}

template <class Take>
Status Rewrite::copy(Bytes range, const Take& take) const {
  const std::byte* done = range.data();
  for (auto change = changes_.lower_bound(done); change != changes_.lower_bound(end_of(range)); ++change) {
    const auto& [place, content] = *change;
    if (place < done) return fail(Errc::damaged, "the input's tables overlap at offset ", offset_of(place));
    HFB_CHECK(take(Bytes(done, place)));
    const Bytes part = content.bytes().first(std::min(content.bytes().size(), Bytes(place, end_of(range)).size()));
    HFB_CHECK(take(part));
    done = place + part.size();
  }
  return take(Bytes(done, end_of(range)));
}

std::string Rewrite::edited(Bytes range) const {
  std::string text(as_text(range));
  for (auto change = changes_.lower_bound(range.data()); change != changes_.lower_bound(end_of(range)); ++change) {
    const auto at = static_cast<std::size_t>(change->first - range.data());
    as_text(change->second.bytes()).copy(text.data() + at, text.size() - at);
  }
  return text;
}

Status Rewrite::write(OutputFile& output) const {
  // The headers of an object's sections are thousands of small changes.
  constexpr std::size_t kBufferSize = std::size_t{64} << 10;
  std::string buffer;
  const auto flush = [&] { return output.write(as_bytes(std::exchange(buffer, {}))); };
  const auto take = [&](Bytes bytes) -> Status {
    if (buffer.size() + bytes.size() > kBufferSize) HFB_CHECK(flush());
    if (bytes.size() > kBufferSize) return output.write(bytes);
    buffer += as_text(bytes);
    return {};
  };

  const std::byte* done = input_.data();
  for (const Replacement& each : replacements_) {
    HFB_CHECK(copy(Bytes(done, each.old.data()), take));
    HFB_CHECK(take(each.content.bytes()));
    HFB_CHECK(flush());
    HFB_CHECK(output.write_zeros(each.zeros));
    done = end_of(each.old);
  }
  HFB_CHECK(copy(Bytes(done, end_of(input_)), take));
  return flush();
}

}  // namespace hfb::tool
