#include "tests/runtime/kernels/fragment.h"

#include "runtime/base/text.h"

namespace hfb::test::kernels {
namespace {

void add(Accesses& accesses, const Accesses& more) { accesses.insert(accesses.end(), more.begin(), more.end()); }

bool conflict(const Accesses& some, const Accesses& others) {
  for (const Access& a : some) {
    for (const Access& b : others) {
      if (a.array == b.array && (a.writes || b.writes) && (a.rule.empty() || a.rule != b.rule)) return true;
    }
  }
  return false;
}

// Any one of the paths runs, or none.
Fragment one_of(const std::string& text, const std::vector<Fragment>& paths) {
  Fragment whole = statement(text);
  for (const Fragment& path : paths) {
    add(whole.first, path.first);
    add(whole.last, path.last);
    add(whole.at_jumps, path.at_jumps);
    whole.jumps |= path.jumps;
  }
  return whole;
}

}  // namespace

Fragment statement(const std::string& text, const Accesses& accesses) {
  return {.text = text + '\n', .first = accesses, .last = accesses};
}

Fragment barrier(const std::string& text) { return {.text = text + '\n', .has_barrier = true}; }

bool may_race(const Fragment& before, const Fragment& after) { return conflict(before.last, after.first); }

Fragment operator+(const Fragment& before, const Fragment& after) {
  if (may_race(before, after)) return before + barrier() + after;
  Fragment both = before;
  both.text += after.text;
  if (!before.has_barrier) add(both.first, after.first);
  if (after.has_barrier) both.last.clear();
  add(both.last, after.last);
  if (after.jumps) add(both.at_jumps, before.last);
  add(both.at_jumps, after.at_jumps);
  both.has_barrier |= after.has_barrier;
  both.jumps |= after.jumps;
  return both;
}

Fragment loop(const std::string& header, Fragment body, bool barrier_leads) {
  if (conflict(body.at_jumps, body.first)) {
    body = barrier() + body;
  } else if (may_race(body, body)) {
    body = barrier_leads ? barrier() + body : body + barrier();
  }
  Fragment whole = statement(concat(header, ' ', braced(body.text)));
  whole.first = body.first;
  whole.last = body.last;
  add(whole.last, body.at_jumps);
  return whole;
}

Fragment branch(const std::string& condition, const Fragment& taken, const Fragment& otherwise) {
  const std::string rest = otherwise.text.empty() ? "" : " else " + braced(otherwise.text);
  return one_of(concat("if (", condition, ") ", braced(taken.text), rest), {taken, otherwise});
}

Fragment selection(const std::string& value, const std::vector<Fragment>& cases) {
  std::string text;
  for (std::size_t i = 0; i < cases.size(); ++i) text += concat("case ", i, ": ", braced(cases[i].text), " break;\n");
  return one_of(concat("switch (", value, ") ", braced(text)), cases);
}

std::string braced(const std::string& text) {
  std::string result = "{\n";
  for (const std::string_view line : split(text, '\n')) {
    if (!line.empty()) result += concat("  ", line, '\n');
  }
  return result + '}';
}

}  // namespace hfb::test::kernels
