#include "runtime/core/words.h"

namespace hfb::hip {
namespace {

constexpr std::size_t kMostOperations = 256;

// In the order of hipStreamWaitValue's flags.
constexpr std::array kRelations = {WordRelation::at_least, WordRelation::equal, WordRelation::share_a_bit,
                                   WordRelation::share_a_gap};

// A wait and a write have the same fields.
Result<UseWords::Step> step_for(Session& session, const auto& operation, std::size_t size, std::uint64_t mask) {
  const auto* word = static_cast<const std::byte*>(operation.address);
  const std::optional<Allocation> allocation = session.find_memory(word);
  if (!allocation || !allocation->device_address(word) || !contains(allocation->bytes, word + size - 1)) {
    return fail(Errc::invalid_argument, hex(word), " is not a word in memory that a device can use");
  }
  HFB_CHECK(require(is_aligned(word, size), "the word is not aligned to its size"));
  const bool is_short = size == sizeof(std::uint32_t);
  const bool host_can_read = allocation->origin != Origin::device || allocation->device->info().kind == DeviceKind::cpu;
  UseWords::Step step{allocation->device_address(word),    size,         is_short ? operation.value : operation.value64,
                      is_short ? mask & UINT32_MAX : mask, std::nullopt, host_can_read ? word : nullptr};
  step.word.row_pitch = size;
  step.word.was_allocated = true;
  return step;
}

}  // namespace

Result<UseWords> checked_words(Session& session, const hipStreamBatchMemOpParams* operations, std::size_t count,
                               unsigned flags, std::uint64_t mask) {
  HFB_CHECK(require(operations && count > 0 && count <= kMostOperations && flags == 0,
                    "there must be between 1 and 256 operations, and the flags must be 0"));
  UseWords words{.given = {operations, operations + count}};
  for (const hipStreamBatchMemOpParams& given : words.given) {
    const bool is_short = given.operation <= hipStreamMemOpWriteValue32;
    const std::size_t size = is_short ? sizeof(std::uint32_t) : sizeof(std::uint64_t);
    switch (given.operation) {
      case hipStreamMemOpWaitValue32:
      case hipStreamMemOpWaitValue64: {
        HFB_CHECK(require(given.waitValue.flags < kRelations.size(), "the condition is unknown"));
        HFB_TRY(UseWords::Step step, step_for(session, given.waitValue, size, mask));
        step.relation = kRelations.at(given.waitValue.flags);
        words.steps.push_back(step);
        break;
      }
      case hipStreamMemOpWriteValue32:
      case hipStreamMemOpWriteValue64: {
        HFB_TRY(const UseWords::Step step, step_for(session, given.writeValue, size, mask));
        words.steps.push_back(step);
        break;
      }
      // Every write and every wait is a barrier to the whole system already.
      case hipStreamMemOpBarrier:
      case hipStreamMemOpFlushRemoteWrites: break;
      default: return fail(Errc::invalid_argument, "there is no operation ", static_cast<int>(given.operation));
    }
  }
  return words;
}

}  // namespace hfb::hip
