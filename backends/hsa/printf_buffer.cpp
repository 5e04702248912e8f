#include "backends/hsa/printf_buffer.h"

#include <algorithm>
#include <charconv>

#include "backends/hsa/device_printf.h"
#include "runtime/base/log.h"

namespace hfb::hsa {
namespace {

constexpr std::size_t kPrintfBufferSize = std::size_t{4} << 20;

// With less room left than this, a record has probably been turned away.
constexpr std::size_t kLargeRecord = 4096;

struct PrintfHeader {
  std::uint32_t used;
  std::uint32_t capacity;
};
constexpr std::uint32_t kPrintfCapacity = kPrintfBufferSize - sizeof(PrintfHeader);

// A control word. The size counts the word itself.
constexpr std::uint32_t kRecordIsForStandardError = 1;
constexpr std::uint32_t kRecordHasHashedFormat = 2;
constexpr unsigned kRecordSizeShift = 2;

void append_words(std::vector<std::uint64_t>& words, Bytes bytes) {
  const std::size_t start = words.size();
  words.resize(start + (bytes.size() + sizeof(std::uint64_t) - 1) / sizeof(std::uint64_t));
  std::ranges::copy(bytes, std::as_writable_bytes(std::span(words).subspan(start)).begin());
}

}  // namespace

PrintfFormats::PrintfFormats(std::span<const std::string_view> entries) {
  constexpr std::string_view kPrefix = "0:0:";
  for (const std::string_view entry : entries) {
    const std::size_t comma = entry.find(',');
    if (!entry.starts_with(kPrefix) || comma == std::string_view::npos) continue;
    std::uint64_t hash = 0;
    std::from_chars(entry.data() + kPrefix.size(), entry.data() + comma, hash, 16);
    by_hash_.emplace(hash, entry.substr(comma + 1));
  }
}

void PrintfFormats::print(Bytes records) const {
  std::uint32_t control = 0;
  while (records.size() >= sizeof control) {
    std::memcpy(&control, records.data(), sizeof control);
    const std::size_t size = control >> kRecordSizeShift;
    std::uint64_t hash = 0;
    if (size < sizeof control + sizeof hash || size > records.size()) return;
    Bytes rest = records.subspan(sizeof control, size - sizeof control);
    records = records.subspan(size);

    std::vector<std::uint64_t> words;
    if (control & kRecordHasHashedFormat) {
      std::memcpy(&hash, rest.data(), sizeof hash);
      rest = rest.subspan(sizeof hash);
      const auto format = by_hash_.find(hash);
      if (format == by_hash_.end()) continue;
      append_words(words, as_bytes(std::string_view(format->second.c_str(), format->second.size() + 1)));
    }
    append_words(words, rest);
    print_device_printf(words, control & kRecordIsForStandardError ? stderr : stdout);
  }
}

// Coarse-grained, so that the GPU does the atomics on the header in its own cache.
Result<std::unique_ptr<PrintfBuffer>> PrintfBuffer::create(const Gpu& gpu) {
  HFB_TRY(auto memory,
          PoolMemory::allocate(gpu.host.pools.coarse.value_or(gpu.host.memory), kPrintfBufferSize, {gpu.agent}));
  return std::make_unique<PrintfBuffer>(std::move(memory));
}

PrintfBuffer::PrintfBuffer(std::unique_ptr<Memory> memory) : memory_(std::move(memory)) {
  new (memory_->bytes().data()) PrintfHeader{0, kPrintfCapacity};
}

void PrintfBuffer::drain(const PrintfFormats& formats) {
  auto& header = *reinterpret_cast<PrintfHeader*>(memory_->bytes().data());
  const MutableBytes records = memory_->bytes().subspan(sizeof header, std::min(header.used, kPrintfCapacity));
  header.used = 0;
  formats.print(records);
  // A kernel that traps can have taken room for a record and not filled it.
  std::ranges::fill(records, std::byte{0});
  if (kPrintfCapacity - records.size() < kLargeRecord) {
    log(LogLevel::error, "warning: a kernel filled the ", kPrintfBufferSize >> 20, " MiB of its printf buffer, and ",
        "its later output is lost. -mprintf-kind=hostcall has no such limit.");
  }
}

}  // namespace hfb::hsa
