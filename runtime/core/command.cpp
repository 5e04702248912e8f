#include "runtime/core/command.h"

#include <atomic>

#include "runtime/base/os/lifecycle.h"
#include "runtime/base/spin_mutex.h"

namespace hfb::hip {
namespace {

Status run_transfer(Stream& stream, const auto& transfer) {
  return transfer.does_nothing() ? Status() : stream.submit([&](Queue& queue) { return transfer.give_to(queue); });
}

// An event on each side makes whoever sees the word see the work before it too, and see the word itself at once.
Status write_word(Stream& stream, const UseWords::Step& step) {
  HFB_CHECK(stream.order());
  HFB_CHECK(stream.tail());
  HFB_CHECK(stream.submit([&](Queue& queue) {
    return step.size == sizeof(std::uint32_t)
               ? queue.fill(step.word, {step.size}, bytes_of(step.value).first(step.size))
               : queue.copy(step.word, &step.value, {step.size});
  }));
  HFB_CHECK(stream.tail());
  return {};
}

template <class Word>
std::uint64_t load_word(const std::byte* address) {
  return std::atomic_ref(*reinterpret_cast<Word*>(const_cast<std::byte*>(address))).load(std::memory_order_acquire);
}

void watch_word(const WordTest& test) {
  for (unsigned tries = 0;; tries += tries < UINT16_MAX) {
    back_off(tries);
    const auto delay = delay_driver_shutdown();  // which may take the memory with it
    if (process_stage() == Stage::driver_gone) return;
    const std::byte* address = test.word.data();
    const bool is_short = test.word.size() == sizeof(std::uint32_t);
    const std::uint64_t word = is_short ? load_word<std::uint32_t>(address) : load_word<std::uint64_t>(address);
    if (holds(test.relation, word, test.value, test.mask)) return;
  }
}

Status wait_for_word(Stream& stream, const UseWords::Step& step, WordRelation relation) {
  WordTest test{{step.word.start, step.size}, relation, step.value, step.mask};
  if (stream.context().device().info().waits_for_words) {
    return stream.submit([&](Queue& queue) { return queue.wait_until(test); });
  }
  if (!step.on_host) {
    return fail(Errc::unsupported, "this device can wait only for a word that the host can read. Allocate it with ",
                "hipMallocSignalMemory or hipHostMalloc.");
  }
  test.word = {step.on_host, step.size};
  const auto watch = [test](const Status& reached) {
    if (reached) watch_word(test);
  };
  return stream.call_on_host(watch, Stream::Failures::fatal);
}

}  // namespace

Status run(Stream& stream, const Copy& copy) { return run_transfer(stream, copy); }
Status run(Stream& stream, const Fill& fill) { return run_transfer(stream, fill); }

Status run(Stream& stream, const UseWords& words) {
  for (const UseWords::Step& step : words.steps) {
    HFB_CHECK(step.relation ? wait_for_word(stream, step, *step.relation) : write_word(stream, step));
  }
  return {};
}

Status run(Stream& stream, const HostCall& call) {
  return stream.call_on_host(
      [call](const Status& reached) {
        if (reached) call.function(call.data);
      },
      Stream::Failures::fatal);
}

Status run(Stream& stream, const RecordEvent& record) { return record.event->record(stream); }
Status run(Stream& stream, const WaitForEvent& wait) { return wait.event->get().hold_up(stream); }

}  // namespace hfb::hip
