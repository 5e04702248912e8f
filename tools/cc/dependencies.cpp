#include "tools/cc/dependencies.h"

namespace hfb::tool::cc {

// The defaults are clang's.
Dependencies::Dependencies(const Build& build, const Input& source) : build_(build) {
  const Options& options = build.options;
  const bool is_the_output = options.lists_dependencies();
  rule_target_ = options.output.empty() || is_the_output ? source.renamed(".o") : options.output;
  if (!is_the_output && !options.dependencies.wants_file) return;
  if (!options.dependencies.file.empty()) {
    destination_ = options.dependencies.file;
  } else if (is_the_output) {
    destination_ = options.output.empty() ? "-" : options.output;
  } else {
    destination_ = Path(rule_target_).replace_extension(".d");
  }
}

Arguments Dependencies::flags_for_next_pass() {
  if (destination_.empty()) return {};
  const DependencyRequest& request = build_.options.dependencies;
  parts_.push_back(build_.scratch.file("pass.d"));
  const Arguments targets = request.targets.empty() ? Arguments{"-MQ", rule_target_} : request.targets;
  return request.flags + targets + Arguments{"-MF", parts_.back()};
}

Status Dependencies::write(SharedOutputs& outputs) const {
  std::string rules;
  for (const Path& part : parts_) {
    if (!exists(part)) continue;  // plain assembly has no dependencies
    HFB_TRY(const std::string rule, read_file(part));
    rules += rule;
  }
  return rules.empty() ? Status() : outputs.append(destination_, rules);
}

}  // namespace hfb::tool::cc
