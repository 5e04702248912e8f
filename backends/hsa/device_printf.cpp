#include "backends/hsa/device_printf.h"
#include <algorithm>
#include <atomic>
#include <bit>
#include <charconv>
#include <cstdio>
#include <optional>
#include "runtime/base/bytes.h"
#include "runtime/base/log.h"

namespace hfb::hsa {
namespace {

// The first word of every slot describes the other seven.
constexpr std::uint64_t kBegins = 1;
constexpr std::uint64_t kEnds = 2;
constexpr unsigned kLengthShift = 5;
constexpr std::uint64_t kLengthMask = 7;
constexpr unsigned kIdShift = 8;

constexpr std::uint64_t kToStandardError = 1;

class Arguments {
 public:
  explicit Arguments(std::span<const std::uint64_t> words) : words_(words) {}

  std::optional<std::uint64_t> number() {
    if (words_.empty()) return std::nullopt;
    return std::exchange(words_, words_.subspan(1)).front();
  }

  std::optional<std::string> text() {
    if (words_.empty()) return std::nullopt;
    const std::string_view all = as_text(std::as_bytes(words_));
    std::string text(all.substr(0, all.find('\0')));
    words_ = words_.subspan(std::min(words_.size(), text.size() / sizeof(std::uint64_t) + 1));
    return text;
  }

 private:
  std::span<const std::uint64_t> words_;
};

std::string print(const std::string& specification, auto value) {
  const int size = std::snprintf(nullptr, 0, specification.c_str(), value);
  std::string text(static_cast<std::size_t>(std::max(size, 0)), '\0');
  std::snprintf(text.data(), text.size() + 1, specification.c_str(), value);
  return text;
}

// A star whose argument is rubbish would otherwise ask for gigabytes of padding.
bool has_huge_number(std::string_view options) {
  constexpr int kWidest = 65535;
  int number = 0;
  for (const char letter : options) {
    number = letter >= '0' && letter <= '9' ? number * 10 + (letter - '0') : 0;
    if (number > kWidest) return true;
  }
  return false;
}

// Flags, width and precision, with each star replaced by its argument. Only what is safe to hand to the C library.
std::optional<std::string> read_options(std::string_view& format, Arguments& arguments) {
  std::string options = "%";
  for (; !format.empty() && std::string_view("-+ #0123456789.*").find(format[0]) != std::string_view::npos;
       format.remove_prefix(1)) {
    if (format[0] != '*') {
      options += format[0];
      continue;
    }
    const auto star = arguments.number();
    if (!star) return std::nullopt;
    if (const auto value = static_cast<int>(*star); value < 0 && options.ends_with('.')) {
      options.pop_back();  // a negative precision means none
    } else {
      options += std::to_string(value);
    }
  }
  return has_huge_number(options) ? std::nullopt : std::optional(options);
}

// `format` starts just after the percent sign, and is advanced past the conversion.
std::optional<std::string> convert(std::string_view& format, Arguments& arguments) {
  const std::optional<std::string> options = read_options(format, arguments);
  const std::size_t end = format.find_first_not_of("hljztL");
  if (!options || end == std::string_view::npos) return std::nullopt;
  const std::string_view length = format.substr(0, end);
  const char conversion = format[end];
  format.remove_prefix(end + 1);
  const auto is_one_of = [conversion](std::string_view set) { return set.find(conversion) != std::string_view::npos; };

  if (conversion == '%') return "%";
  if (conversion == 's') {
    const auto text = arguments.text();
    return text ? std::optional(print(*options + 's', text->c_str())) : std::nullopt;
  }
  const auto word = arguments.number();
  if (!word) return std::nullopt;
  if (conversion == 'n') return "";
  if (conversion == 'c') return print(*options + 'c', static_cast<int>(*word));
  if (conversion == 'p') return print(*options + 'p', reinterpret_cast<const void*>(*word));
  if (is_one_of("fFeEgGaA")) return print(*options + conversion, std::bit_cast<double>(*word));
  if (!is_one_of("diouxX")) return std::nullopt;
  if (length.empty() || length == "h" || length == "hh") {
    return print(concat(*options, length, conversion), static_cast<unsigned>(*word));
  }
  return print(concat(*options, "ll", conversion), static_cast<unsigned long long>(*word));
}

// Once, since every thread of a kernel may make the same call.
void report_cut_short(std::string_view format) {
  static constinit std::atomic_flag has_spoken;
  if (has_spoken.test_and_set()) return;
  log(LogLevel::error, "a kernel's printf(\"", printable(format),
      "\") was cut short at a conversion that is unknown, has no argument, or is wider than 65535");
}

// Returns how many bytes that made.
std::size_t print_device_printf(std::span<const std::uint64_t> words, std::FILE* stream) {
  const std::string text = format_device_printf(words);
  std::fwrite(text.data(), 1, text.size(), stream);
  return text.size();
}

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

std::string format_device_printf(std::span<const std::uint64_t> words) {
  Arguments arguments(words);
  const std::string whole_format = arguments.text().value_or("");
  std::string_view format = whole_format;
  std::string out;
  for (;;) {
    const std::size_t percent = format.find('%');
    out += format.substr(0, percent);
    if (percent == std::string_view::npos) return out;
    format.remove_prefix(percent + 1);
    const std::optional<std::string> converted = convert(format, arguments);
    if (!converted) {
      report_cut_short(whole_format);
      return out;
    }
    out += *converted;
  }
}

void PrintfService::serve(HostcallSlot& slot) {
  const std::uint64_t descriptor = slot[0];
  const std::uint64_t id = descriptor & kBegins ? next_id_++ : descriptor >> kIdShift;
  std::vector<std::uint64_t>& words = unfinished_[id];
  const auto part = std::span(slot).subspan(1, descriptor >> kLengthShift & kLengthMask);
  words.insert(words.end(), part.begin(), part.end());
  // The lane passes this back with its next part.
  slot[0] = id << kIdShift;
  if (!(descriptor & kEnds)) return;

  if (!words.empty())
    slot[0] = print_device_printf(std::span(words).subspan(1), words[0] & kToStandardError ? stderr : stdout);
  unfinished_.erase(id);
}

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
