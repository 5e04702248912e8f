#include "tools/support/terminal.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iostream>

#include "runtime/base/settings.h"
#include "runtime/base/text.h"

namespace hfb::tool {
namespace {

constexpr std::string_view kEraseLine = "\r\033[K";

// One very long name should not push the other columns off the screen.
constexpr std::size_t kMaxColumnWidth = 60;

bool is_progress_shown = false;

bool is_terminal(int descriptor) { return isatty(descriptor) == 1 && setting("TERM") != "dumb"; }

// In characters, of which UTF-8 spells some with several bytes.
std::size_t width_of(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; }));
}

}  // namespace

std::string styled(Style style, std::string_view text) {
  static const bool has_colour = is_terminal(STDOUT_FILENO) && setting("NO_COLOR").value_or("").empty();
  constexpr std::array<std::string_view, 6> kCodes = {"0", "1", "32", "33", "31", "2"};
  if (!has_colour || style == Style::plain) return std::string(text);
  return concat("\033[", kCodes[static_cast<std::size_t>(style)], 'm', text, "\033[0m");
}

void print_error(std::string_view message) {
  std::cerr << (is_progress_shown ? kEraseLine : "") << "hip-fatbin: " << message << '\n';
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  return concat(count, ' ', count == 1 ? std::string(one) : many.empty() ? concat(one, 's') : std::string(many));
}

std::string byte_size(std::uint64_t bytes) {
  constexpr std::array<std::string_view, 6> kUnits = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  if (bytes < 1024) return concat(bytes, " B");
  const auto unit = static_cast<std::size_t>(std::bit_width(bytes) - 1) / 10 - 1;
  const double value = static_cast<double>(bytes) / static_cast<double>(std::uint64_t{1024} << 10 * unit);
  const auto tenths = std::lround(value * 10);
  return concat(tenths / 10, '.', tenths % 10, ' ', kUnits[unit]);
}

Table::Table(std::string alignment, const std::vector<std::string>& headings) : alignment_(std::move(alignment)) {
  std::vector<Cell>& row = rows_.emplace_back();
  for (const std::string& heading : headings) row.emplace_back(heading, Style::faint);
}

void Table::print(std::string_view indent) const {
  std::vector<std::size_t> widths(alignment_.size());
  for (const std::vector<Cell>& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::clamp(width_of(row[column].text), widths[column], kMaxColumnWidth);
    }
  }
  for (const std::vector<Cell>& row : rows_) {
    std::string line(indent);
    for (std::size_t column = 0; column < row.size(); ++column) {
      const Cell& cell = row[column];
      const std::string padding(widths[column] - std::min(widths[column], width_of(cell.text)), ' ');
      const std::string text = cell.text.empty() ? "" : styled(cell.style, cell.text);
      line += alignment_[column] == 'r' ? concat(padding, text, "  ") : concat(text, padding, "  ");
    }
    line.erase(line.find_last_not_of(' ') + 1);
    std::cout << line << '\n';
  }
}

Progress::Progress(std::string activity, std::size_t total)
    : activity_(std::move(activity)),
      total_(total),
      is_shown_(total > 1 && !is_progress_shown && is_terminal(STDERR_FILENO)) {
  is_progress_shown |= is_shown_;
}

Progress::~Progress() {
  erase();
  if (is_shown_) is_progress_shown = false;
}

void Progress::advance() {
  ++done_;
  if (is_shown_) std::cerr << concat(kEraseLine, activity_, ' ', done_, " of ", total_);
}

void Progress::erase() const {
  if (is_shown_) std::cerr << kEraseLine;
}

}  // namespace hfb::tool
