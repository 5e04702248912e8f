// Pieces of a kernel, and the rules for joining them without a race.
//
// A piece knows how it touches the block's arrays before its first barrier and after its last. Two pieces get a barrier
// between them only if those accesses could race, so a kernel has few to spare and a lost one shows in its results.
#pragma once

#include <string>
#include <vector>

namespace hfb::test::kernels {

struct Access {
  std::string array;
  bool writes = false;
  // Accesses under the same rule never race: it gives each cell to one thread, say, or names one commutative atomic.
  // Empty if there is none.
  std::string rule;
};
using Accesses = std::vector<Access>;

struct Fragment {
  std::string text;
  Accesses first;            // those that may come before any barrier
  Accesses last;             // those that may come after every barrier
  Accesses at_jumps;         // those that may be the last before a `break` or `continue`
  bool has_barrier = false;  // on every path
  bool jumps = false;
};

Fragment statement(const std::string& text, const Accesses& accesses = {});
Fragment barrier(const std::string& text = "__syncthreads();");

// Whether these need a barrier between them.
bool may_race(const Fragment& before, const Fragment& after);

// Each adds a barrier if there would be a race.
Fragment operator+(const Fragment& before, const Fragment& after);
Fragment loop(const std::string& header, Fragment body, bool barrier_leads);

Fragment branch(const std::string& condition, const Fragment& taken, const Fragment& otherwise = {});

// The cases are numbered from 0, and do not fall through.
Fragment selection(const std::string& value, const std::vector<Fragment>& cases);

// `text` in braces, indented.
std::string braced(const std::string& text);

}  // namespace hfb::test::kernels
