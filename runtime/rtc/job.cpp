// A message is the magic and then the fields. A text is its size and its bytes, and a list its count and its texts.
#include "runtime/rtc/job.h"

#include <algorithm>
#include <cstdint>

#include "runtime/base/bytes.h"

namespace hfb::rtc {
namespace {

// Its number changes with the fields, since a running program may meet the command of a later release.
constexpr std::string_view kMessageMagic = "\x7fhip-fatbin rtc 1\n";

void put(std::string& out, std::uint64_t number) { out += as_text(bytes_of(number)); }

void put(std::string& out, const std::string& text) {
  put(out, text.size());
  out += text;
}

void put(std::string& out, const Texts& texts) {
  put(out, texts.size());
  for (const std::string& text : texts) put(out, text);
}

Status take(Bytes& rest, std::uint64_t& number) {
  HFB_TRY(number, read_at<std::uint64_t>(rest, 0, "a size"));
  rest = rest.subspan(sizeof number);
  return {};
}

Status take(Bytes& rest, std::string& text) {
  std::uint64_t size = 0;
  HFB_CHECK(take(rest, size));
  HFB_TRY(const Bytes bytes, slice(rest, 0, size, "a text"));
  text = as_text(bytes);
  rest = rest.subspan(size);
  return {};
}

Status take(Bytes& rest, Texts& texts) {
  std::uint64_t count = 0;
  HFB_CHECK(take(rest, count));
  while (texts.size() < count) HFB_CHECK(take(rest, texts.emplace_back()));
  return {};
}

std::string message_of(const auto&... fields) {
  std::string message(kMessageMagic);
  (put(message, fields), ...);
  return message;
}

Status read_message(std::string_view message, auto&... fields) {
  const std::size_t start = message.find(kMessageMagic);
  if (start == std::string_view::npos) return fail(Errc::damaged, "the message is not from this release's hipRTC");
  Bytes rest = as_bytes(message.substr(start + kMessageMagic.size()));
  Status status;
  static_cast<void>((... && static_cast<bool>(status = take(rest, fields))));
  return status;
}

}  // namespace

bool Job::has_option(std::string_view option) const { return std::ranges::count(options, option) != 0; }

std::string encode(const Job& job) {
  return message_of(job.name, job.source, job.header_names, job.headers, job.expressions, job.options, job.targets,
                    job.bitcode);
}

std::string encode(const Product& product) { return message_of(product.code, product.log, product.lowered_names); }

Result<Job> decode_job(std::string_view message) {
  Job job;
  HFB_CHECK(read_message(message, job.name, job.source, job.header_names, job.headers, job.expressions, job.options,
                         job.targets, job.bitcode));
  HFB_CHECK(require(job.headers.size() == job.header_names.size(), "a header has no name"));
  return job;
}

Result<Product> decode_product(std::string_view message) {
  Product product;
  HFB_CHECK(read_message(message, product.code, product.log, product.lowered_names));
  return product;
}

}  // namespace hfb::rtc
