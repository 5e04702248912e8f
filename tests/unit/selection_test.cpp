#include "runtime/choice/choose.h"

#include <gmock/gmock.h>

#include "runtime/choice/explain.h"

namespace hfb {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view kAmd = "amdgcn-amd-amdhsa--";

std::vector<Image> images_for(const std::vector<std::string>& targets) {
  std::vector<Image> images;
  for (const std::string& target : targets) {
    const std::string id = concat("hip-", target.starts_with("gfx") ? kAmd : "", target);
    images.push_back({id, parse_entry_id(id), 0, 1});
  }
  return images;
}

DeviceTargets amd_device(const std::vector<std::string>& isas) {
  DeviceTargets device;
  for (const std::string& isa : isas) device.accepted.push_back(parse_device_target(concat(kAmd, isa)));
  return device;
}

std::vector<std::string> ranking(const std::vector<std::string>& targets, const DeviceTargets& device) {
  const std::vector<Image> images = images_for(targets);
  std::vector<std::string> lines;
  for (const Verdict& verdict : rank_images(images, device)) {
    lines.push_back(to_string(verdict.image->target) + (verdict.suits() ? "" : " (" + verdict.objection + ")"));
  }
  return lines;
}

TEST(Selection, WholeFeatureMatrixFollowsTheRule) {
  using enum Feature;
  // An image that states a feature needs a device in just that state. Any other image runs anywhere.
  const auto runs = [](Feature image, Feature device) {
    return image == any || image == unsupported || image == device;
  };
  constexpr Feature kImageStates[] = {any, off, on, unsupported};
  constexpr Feature kDeviceStates[] = {off, on, unsupported};
  for (int combination = 0; combination < 4 * 4 * 3 * 3; ++combination) {
    const TargetId image{Architecture::amdgcn, "gfx906", kImageStates[combination % 4],
                         kImageStates[combination / 4 % 4]};
    const TargetId device{Architecture::amdgcn, "gfx906", kDeviceStates[combination / 16 % 3],
                          kDeviceStates[combination / 48]};
    const std::vector<Image> images = {{"", image, 0, 1}};
    EXPECT_EQ(rank_images(images, {{device}})[0].suits(),
              runs(image.sramecc, device.sramecc) && runs(image.xnack, device.xnack))
        << to_string(image) << " on " << to_string(device);
  }
}

TEST(Selection, SpecificBeatsPlainBeatsGenericInAnyOrder) {
  std::vector<std::string> targets = {"gfx9-generic", "gfx9-generic:xnack-", "gfx906", "gfx906:sramecc+:xnack-",
                                      "gfx906:xnack-"};
  std::ranges::sort(targets);
  do {
    EXPECT_THAT(
        ranking(targets, amd_device({"gfx906:sramecc+:xnack-", "gfx9-generic:xnack-"})),
        ElementsAre("gfx906:sramecc+:xnack-", "gfx906:xnack-", "gfx906", "gfx9-generic:xnack-", "gfx9-generic"));
  } while (std::ranges::next_permutation(targets).found);
}

TEST(Selection, AmdsSpirvComesLast) {
  DeviceTargets device = amd_device({"gfx906:xnack-", "gfx9-generic"});
  device.accepted.push_back({Architecture::amd_spirv});
  EXPECT_THAT(ranking({"spirv64-amd-amdhsa--amdgcnspirv", "gfx9-generic", "gfx906"}, device),
              ElementsAre("gfx906", "gfx9-generic", "amdgcnspirv"));
}

TEST(Selection, SiblingComesAfterGenericCodeAndBeforeAmdsSpirv) {
  DeviceTargets device = amd_device({"gfx90c:xnack-", "gfx9-generic:xnack-"});
  device.accepted.push_back({Architecture::amd_spirv});
  EXPECT_THAT(
      ranking({"spirv64-amd-amdhsa--amdgcnspirv", "gfx900:xnack-", "gfx902:xnack+", "gfx904", "gfx9-generic", "gfx90c"},
              device),
      ElementsAre("gfx90c", "gfx9-generic", "gfx900:xnack-", "amdgcnspirv",
                  "gfx902:xnack+ (needs xnack on, and the device has it off)",
                  "gfx904 (another processor (same family))"));
}

TEST(Advice, NamesAnOverrideOnlyWhereOneIsKnownToWork) {
  const std::vector<Image> images = images_for({"gfx906", "gfx1010", "gfx1100"});
  const auto advice_for = [&](const std::string& chip) {
    const DeviceTargets device = amd_device({chip});
    return advise(rank_images(images, device), DeviceKind::amd_gpu, device);
  };
  EXPECT_EQ(advice_for("gfx1101"),
            "\n  Rebuild with --offload-arch=gfx1101.\n  Or set HSA_OVERRIDE_GFX_VERSION=11.0.0, so that every GPU "
            "passes for a gfx1100.");
  EXPECT_THAT(advice_for("gfx1012"), ::testing::HasSubstr("HSA_OVERRIDE_GFX_VERSION=10.1.0"));
  for (const std::string chip : {"gfx900", "gfx1030", "gfx1102", "gfx1201"}) {
    EXPECT_EQ(advice_for(chip), "\n  Rebuild with --offload-arch=" + chip + ".");
  }
}

TEST(Selection, ChipThatWeHaveNeverHeardOfRunsWhatItsDriverLists) {
  EXPECT_THAT(ranking({"gfx12-generic", "gfx19-generic"}, amd_device({"gfx1907", "gfx19-generic"})),
              ElementsAre("gfx19-generic", "gfx12-generic (generic code for another family)"));
}

TEST(Selection, EveryLoserHasItsReason) {
  EXPECT_THAT(
      ranking({"gfx1100", "gfx906:xnack-", "gfx1101:xnack-", "gfx11-generic", "spirv64----generic",
               "spirv64-amd-amdhsa--amdgcnspirv", "spir64_gen-unknown-unknown--dg1", "nvptx64"},
              amd_device({"gfx1101"})),
      ElementsAre("amdgcnspirv (SPIR-V for an AMD GPU)", "dg1 (code for an Intel GPU)",
                  "gfx11-generic (generic code, which this driver does not offer to load)",
                  "gfx1100 (another processor (same family))",
                  "gfx1101:xnack- (needs xnack off, and the device has no xnack)", "gfx906:xnack- (another processor)",
                  "nvptx64 (an unknown target)", "spirv (SPIR-V, which this device's driver does not take)"));
}

// The verdicts when the driver answers its first offers with these errors, and takes the next.
std::vector<std::string> choice_after(std::vector<Errc> refusals) {
  const std::vector<Image> images = images_for({"gfx9-generic", "gfx906", "gfx906:xnack-"});
  const Choice choice = choose_image(images, amd_device({"gfx906:xnack-", "gfx9-generic"}), [&](const Image&) {
    if (refusals.empty()) return Status();
    const Errc code = refusals.front();
    refusals.erase(refusals.begin());
    return Status(fail(code, "no"));
  });
  std::vector<std::string> lines;
  lines.reserve(choice.verdicts.size());
  for (const Verdict& verdict : choice.verdicts) {
    lines.push_back(verdict.image == choice.chosen ? to_string(choice.chosen->target) : verdict.objection);
  }
  return lines;
}

TEST(Selection, GoesOnPastABadImageAndStopsAtAnyOtherFailure) {
  EXPECT_THAT(choice_after({Errc::image_rejected}),
              ElementsAre("no", "gfx906", "would run, but is a less exact match"));
  EXPECT_THAT(choice_after({Errc::damaged, Errc::file}), ElementsAre("damaged: no", "no", "gfx9-generic"));
  EXPECT_THAT(choice_after({Errc::out_of_memory}), ElementsAre("no", "not tried", "not tried"));
}

TEST(Advice, NamesOnlyWhatTheDriverCanLoad) {
  DeviceTargets device = amd_device({"gfx1031"});
  device.newest_code_object = 5;
  EXPECT_EQ(advise({}, DeviceKind::amd_gpu, device),
            "\n  Rebuild with --offload-arch=gfx1031 -mcode-object-version=5.");
  device.newest_code_object = 6;
  EXPECT_EQ(advise({}, DeviceKind::amd_gpu, device), "\n  Rebuild with --offload-arch=gfx1031.");
}

TEST(Advice, IsNotToRebuildForSpirvWhenTheDriverHasRefusedSpirv) {
  const std::vector<Image> images = images_for({"gfx906", "spirv64----generic"});
  const std::vector<Verdict> verdicts = {{&images[1], "refused by the driver"}, {&images[0], "for an AMD GPU"}};
  const DeviceTargets device{{{Architecture::spirv}}};
  EXPECT_THAT(advise(verdicts, DeviceKind::intel_gpu, device), HasSubstr("another target would not help"));
  EXPECT_THAT(advise(std::span(verdicts).last(1), DeviceKind::intel_gpu, device), HasSubstr("--offload-arch=spirv"));
}

TEST(Advice, NamesFromABundleAreEscapedAndDoNotUpsetTheColumns) {
  const std::vector<Image> images = images_for({"gfx906", "\x1b[2J" + std::string(100, 'x')});
  const std::string text = list_verdicts(rank_images(images, amd_device({"gfx1031"})));
  EXPECT_THAT(text, HasSubstr("\n  \\x1b[2Jxxx"));
  EXPECT_THAT(text, HasSubstr("\n  gfx906" + std::string(29, ' ') + "another processor"));
}

}  // namespace
}  // namespace hfb
