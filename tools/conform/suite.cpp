#include "tools/conform/suite.h"

#include <fnmatch.h>

#include <algorithm>

#include "tools/conform/case_context.h"

namespace hfb::tool::conform {
namespace {

bool matches(const Case& which, const std::string& pattern) {
  return fnmatch(pattern.c_str(), which.name.c_str(), 0) == 0 || fnmatch(pattern.c_str(), which.rule.c_str(), 0) == 0;
}

void must_open(const std::string& library) {
  if (const Status opened = open_runtime(library); !opened) conclude(Verdict::wrong, opened.error().message);
}

Status check_image(const Path& images, const std::string& device) {
  const TargetId target = target_of(device);
  if (exists(images / image_file(target))) return {};
  const std::string remedy = target.architecture == Architecture::amdgcn
                                 ? concat("Add ", printable(target.processor), " to HIP_FATBIN_CONFORM_PROCESSORS")
                                 : "Put the llvm-spirv-N of its clang on PATH";
  return fail(Errc::no_image, "this build has no conformance image for the device '", printable(device), "' in ",
              shown(images), ".\n  ", remedy, ", and configure and build hip-fatbin again.");
}

}  // namespace

Cases all_cases() {
  Cases all;
  for (const Cases& topic : {wrapper_cases(), bundle_cases(), selection_cases(), linking_cases(), variable_cases(),
                             unload_cases(), process_cases()}) {
    all.insert(all.end(), topic.begin(), topic.end());
  }
  return all;
}

Result<Cases> select_cases(const std::vector<std::string>& patterns) {
  Cases cases = all_cases();
  for (const std::string& pattern : patterns) {
    if (std::ranges::none_of(cases, [&](const Case& which) { return matches(which, pattern); })) {
      return fail(Errc::invalid_argument, "no case or rule matches '", printable(pattern), "'; --list shows them");
    }
  }
  std::erase_if(cases, [&](const Case& which) {
    return !patterns.empty() &&
           std::ranges::none_of(patterns, [&](const std::string& pattern) { return matches(which, pattern); });
  });
  return cases;
}

Result<RuntimeUnderTest> examine(const std::string& library, const Path& images, std::chrono::seconds limit) {
  if (!exists(images / "library.so")) {
    return fail(Errc::file, "the conformance images are missing from ", shown(images),
                ".\n  They are built only if clang 19 or later and its lld are found when hip-fatbin is configured.");
  }
  HFB_TRY(const Ending probe, isolate(limit, [&](Scratch&) {
            must_open(library);
            find_function("__hipRegisterFatBinary");
            conclude(Verdict::pass, join(device_targets(), "\n"));
          }));
  if (probe.verdict != Verdict::pass) {
    std::string message = concat("cannot test ", printable(library), ": ", printable(probe.message));
    for (const std::string_view line : split(probe.output, '\n')) {
      if (!line.empty()) message += "\n  " + printable(line);
    }
    return fail(Errc::no_device, message);
  }

  RuntimeUnderTest runtime = {library, {}, images};
  for (const std::string_view device : split(probe.message, '\n')) {
    HFB_CHECK(check_image(images, runtime.devices.emplace_back(device)));
  }
  return runtime;
}

Result<Ending> run_case(const Case& which, const RuntimeUnderTest& runtime, std::chrono::seconds limit) {
  return isolate(limit, [&](Scratch& scratch) {
    must_open(runtime.library);
    CaseContext context(runtime, scratch);
    which.body(context);
  });
}

}  // namespace hfb::tool::conform
