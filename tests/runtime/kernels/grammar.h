// Random text from patterns. What the patterns spell is defined for every input, and the same on every device.
#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace hfb::test::kernels {

// In a pattern, `$` and a letter stand for one of that letter's alternatives, which are patterns too.
//
//   $e  an unsigned expression    $u  one that the whole block agrees on    $w  one of 64 bits
//   $c  a condition               $b  one that the whole block agrees on    $v  a variable
//   $k  a number from 1 to 7      $s  one from 1 to 31                      $K  any number
//   $o  an assignment operator    $a  a statement that touches only what the thread owns
//
// The caller defines $f, a field of the struct Record; $p, a place in the private array; and any others that it wants.
class Grammar {
 public:
  explicit Grammar(std::uint64_t seed);

  // The standard's distributions differ between libraries, and a seed must mean one kernel everywhere.
  unsigned below(std::size_t limit) { return static_cast<unsigned>(random_() % limit); }
  bool one_in(unsigned odds) { return below(odds) == 0; }
  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

  std::vector<std::string>& operator[](char letter) { return alternatives_[letter]; }

  std::string expand(std::string_view pattern, unsigned depth = 0);

 private:
  std::mt19937_64 random_;
  std::map<char, std::vector<std::string>> alternatives_;
};

}  // namespace hfb::test::kernels
