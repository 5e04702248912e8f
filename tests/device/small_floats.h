// A reference for the floats of 8 and 16 bits that shares no method with the headers: it lists every value of a format,
// and rounds by searching the list.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "tests/device/harness.h"

namespace hfb::device_test {

enum Rounding { kNearest, kTowardZero, kUp, kDown };

class ReferenceFormat {
 public:
  // `count` is the number of finite magnitudes.
  [[gnu::noinline]] ReferenceFormat(int fraction_bits, int bias, int count, unsigned sign) : sign_(sign) {
    for (int code = 0; code <= count; ++code) {
      const int exponent = code >> fraction_bits, fraction = code % (1 << fraction_bits);
      magnitudes_.push_back(
          std::ldexp(fraction + (exponent ? 1 << fraction_bits : 0), std::max(exponent, 1) - bias - fraction_bits));
    }
  }

  unsigned count() const { return static_cast<unsigned>(magnitudes_.size() - 1); }
  double largest() const { return magnitudes_[count() - 1]; }

  // As in IEEE 754, where infinity follows the largest number and NaNs follow that.
  double value(unsigned code) const {
    const unsigned index = code % sign_;
    const double magnitude = index < count() ? magnitudes_[index] : index == count() ? INFINITY : NAN;
    return code >= sign_ ? -magnitude : magnitude;
  }

  // Halfway from a finite number to the next one away from zero.
  double tie_after(unsigned code) const {
    return (magnitudes_[code % sign_] + magnitudes_[code % sign_ + 1]) / (code >= sign_ ? -2 : 2);
  }

  double rounded(long double x, int rounding = kNearest) const {
    return __builtin_isfinite(x) ? value(code_of(x, rounding)) : static_cast<double>(x);
  }

  [[gnu::noinline]] unsigned code_of(long double x, int rounding = kNearest) const {
    const bool negative = __builtin_signbit(x);
    const long double size = negative ? -x : x;
    auto below = static_cast<unsigned>(std::upper_bound(magnitudes_.begin(), magnitudes_.end() - 1, size) -
                                       magnitudes_.begin() - 1);
    if (rounding == kNearest) {
      below += size > tie_after(below) || (size == tie_after(below) && below % 2);
    } else if (rounding == (negative ? kDown : kUp)) {
      below += size != magnitudes_[below];
    }
    return below + (negative ? sign_ : 0);
  }

 private:
  unsigned sign_;
  std::vector<double> magnitudes_;  // and last, what would follow with a wider exponent
};

// The signs of zeros count, and any NaN is as good as another.
inline bool same_number(double a, double b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

template <class T, size_t kCount>
struct Row {
  T at[kCount];
};

template <class In, class Out, class Function>
__global__ void map_each(const In* in, Out* out, int count, Function function) {
  if (global_index() < count) out[global_index()] = function(in[global_index()]);
}

// Optimising the many instances of these two would double the time to compile a case file.
#pragma clang optimize off
template <class In, class Function>
auto mapped_on_device(const std::vector<In>& inputs, Function function) {
  const int count = static_cast<int>(inputs.size());
  const Buffer<In> in(inputs.size(), [&](int i) { return inputs[i]; });
  const Buffer<decltype(function(inputs[0]))> out(inputs.size());
  map_each<<<(count + kBlockSize - 1) / kBlockSize, kBlockSize>>>(in.data(), out.data(), count, function);
  return out.read();
}

// `function` makes a Row of each input. On the device and on the host, is_right(input, column, result) must hold.
template <class In, class Function, class IsRight>
void check_rows(const std::vector<In>& inputs, Function function, IsRight is_right, Place place = {}) {
  const auto rows = mapped_on_device(inputs, function);
  for (size_t i = 0; i < inputs.size(); ++i) {
    const auto hosts = function(inputs[i]);
    for (int column = 0; column < static_cast<int>(std::size(hosts.at)); ++column) {
      const auto check = [&](const char* where, auto result) {
        if (is_right(inputs[i], column, result)) return;
        fail("input " + show(i) + " gives " + show(result) + " in column " + show(column) + " on the " + where, place);
      };
      check("device", rows[i].at[column]);
      if (hosts.at[column] != rows[i].at[column]) check("host", hosts.at[column]);
    }
  }
}
#pragma clang optimize on

template <class T>
std::vector<T> every_value() {
  std::vector<T> values(size_t{1} << 8 * sizeof(T));
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<T>(i);
  return values;
}

// Every number of a format, every tie with the Real on each side of it, and what lies out of range.
template <class Real>
std::vector<Real> rounding_boundaries(const ReferenceFormat& format) {
  using Limits = std::numeric_limits<Real>;
  std::vector<Real> values = {Limits::denorm_min(), Limits::min(),       Limits::max(),
                              Limits::infinity(),   Limits::quiet_NaN(), Limits::signaling_NaN()};
  for (unsigned code = 0; code < format.count(); ++code) {
    const auto tie = static_cast<Real>(format.tie_after(code));
    values.insert(values.end(), {static_cast<Real>(format.value(code)), std::nextafter(tie, Real{0}), tie,
                                 std::nextafter(tie, Limits::max())});
  }
  for (size_t i = values.size(); i-- > 0;) values.push_back(-values[i]);
  return values;
}

}  // namespace hfb::device_test
