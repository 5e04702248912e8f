// Which image of a bundle runs.

#include "tools/conform/cases.h"
#include "tools/conform/module.h"

namespace hfb::tool::conform {
namespace {

Feature opposite(Feature state) {
  if (state == Feature::any) return state;
  return state == Feature::on ? Feature::off : Feature::on;
}

// An entry for each way of disagreeing with the device in one feature.
Entries with_a_wrong_feature(const CaseContext& context) {
  const TargetId device = context.device_with_features();
  Entries entries;
  for (Feature TargetId::* feature : {&TargetId::xnack, &TargetId::sramecc}) {
    TargetId wrong = device;
    wrong.*feature = opposite(device.*feature);
    if (wrong != device) entries.push_back(context.entry_for(wrong, -1));
  }
  return entries;
}

void expect_winner_anywhere(CaseContext& context, const Entry& winner, const Entries& losers) {
  for (const std::ptrdiff_t position : {std::ptrdiff_t{0}, std::ssize(losers) / 2, std::ssize(losers)}) {
    Entries entries = losers;
    entries.insert(entries.begin() + position, winner);
    expect_mark(context.embed(context.bundle(entries)), 1);
  }
}

void among_other_processors(CaseContext& context) {
  expect_winner_anywhere(context, context.entry(1), context.foreign_entries());
}

void among_unknown_targets(CaseContext& context) {
  const Blob unknown(100, 'x');
  expect_winner_anywhere(context, context.entry(1),
                         {{"hipv4-amdgcn-amd-amdhsa--gfx9999", unknown}, {"hip-nvptx64-nvidia-cuda--sm_90", unknown}});
}

void matching_features(CaseContext& context) {
  expect_winner_anywhere(context, context.entry_for(context.device_with_features(), 1), with_a_wrong_feature(context));
}

void each_device_its_own_image(CaseContext& context) {
  context.need_two_devices();
  const bool alike = context.device(0) == context.device(1);
  Entries entries = {host_entry(), context.entry(1)};
  if (!alike) entries.push_back(context.entry_for(context.device(1), 2));
  const Module module(context.embed(pack(context.for_every_device(entries))));
  Symbol kernel = module.kernel("read_mark");
  hip::set_device.must(1);
  expect_mark(kernel, alike ? 1 : 2);
  hip::set_device.must(0);
  expect_mark(kernel, 1);
}

void stated_features_win(CaseContext& context) {
  expect_winner_anywhere(context, context.entry_for(context.device_with_features(), 1), {context.entry(2)});
}

void exact_beats_generic(CaseContext& context) {
  expect_winner_anywhere(context, context.entry(1), {context.generic_entry(2)});
}

void generic_runs_or_is_refused(CaseContext& context) {
  const Module module(context.embed(context.bundle({context.generic_entry(1)})));
  Symbol kernel = module.kernel("read_mark");
  if (Cell().launch(kernel) == hipSuccess) expect_mark(kernel, 1);
  expect_mark(context.embed(2), 2);
}

void no_matching_processor(CaseContext& context) {
  expect_to_fail_alone(context, context.embed(context.bundle(context.foreign_entries())));
}

void no_matching_features(CaseContext& context) {
  expect_to_fail_alone(context, context.embed(context.bundle(with_a_wrong_feature(context))));
}

void no_image_at_all(CaseContext& context) { expect_to_fail_alone(context, context.embed(pack({host_entry()}))); }

void other_device_without_code(CaseContext& context) {
  context.need_two_devices();
  if (context.device(0) == context.device(1)) conclude(Verdict::not_applicable, "it needs two different processors");
  const Module module(context.embed(pack({host_entry(), context.entry(1)})));
  Symbol kernel = module.kernel("read_mark");
  hip::set_device.must(1);
  expect_refusal(kernel, "a kernel that has no code for the device");
  hip::set_device.must(0);
  expect_mark(kernel, 1);
}

}  // namespace

Cases selection_cases() {
  return {
      {"selection/among-other-processors", "C10", among_other_processors},
      {"selection/among-unknown-targets", "C10", among_unknown_targets},
      {"selection/each-device-its-own-image", "C10", each_device_its_own_image},
      {"selection/matching-features", "C11", matching_features},
      {"selection/stated-features-win", "R6", stated_features_win},
      {"selection/exact-beats-generic", "R6", exact_beats_generic},
      {"selection/generic-runs-or-is-refused", "R4", generic_runs_or_is_refused},
      {"selection/no-matching-processor", "R4", no_matching_processor},
      {"selection/no-matching-features", "R4", no_matching_features},
      {"selection/no-image-at-all", "R4", no_image_at_all},
      {"selection/other-device-without-code", "R4", other_device_without_code},
  };
}

}  // namespace hfb::tool::conform
