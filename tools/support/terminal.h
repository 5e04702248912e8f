// Output for people. Colour and progress appear only on a terminal.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hfb::tool {

enum class Style { plain, bold, good, warning, bad, faint };

// For standard output. NO_COLOR and TERM=dumb switch the colours off.
std::string styled(Style style, std::string_view text);

// On standard error, after the name of the command.
void print_error(std::string_view message);

// "1 image", "7 images".
std::string counted(std::uint64_t count, std::string_view one, std::string_view many = {});

// "812 B", "1.6 MiB".
std::string byte_size(std::uint64_t bytes);

// Columns that line up. The text must be printable already.
class Table {
 public:
  struct Cell {
    Cell(std::string text, Style style = Style::plain) : text(std::move(text)), style(style) {}
    Cell(const char* text) : text(text) {}

    std::string text;
    Style style = Style::plain;
  };

  // `alignment` has an 'l' or an 'r' for each column.
  Table(std::string alignment, const std::vector<std::string>& headings);

  void add(std::vector<Cell> row) { rows_.push_back(std::move(row)); }
  void print(std::string_view indent = "  ") const;

 private:
  std::string alignment_;
  std::vector<std::vector<Cell>> rows_;
};

// One line on standard error that is rewritten in place, and erased at the end. Of nested ones, the outer shows.
class Progress {
 public:
  Progress(std::string activity, std::size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance();

  // Call before writing to the standard output.
  void erase() const;

 private:
  std::string activity_;
  std::size_t total_;
  std::size_t done_ = 0;
  bool is_shown_;
};

}  // namespace hfb::tool
