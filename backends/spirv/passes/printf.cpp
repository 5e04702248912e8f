// The passes that turn C's printf into OpenCL's.
#include <spirv/unified1/OpenCL.std.h>
#include <algorithm>
#include <unordered_map>
#include "backends/spirv/editor.h"
#include "backends/spirv/module_facts.h"
#include "backends/spirv/passes.h"
#include "runtime/format/spirv/types.h"

namespace hfb::spirv {
namespace {

constexpr std::size_t kFormatOperand = 4;
constexpr std::string_view kAnyStorageExtension = "SPV_EXT_relaxed_printf_string_address_space";

bool is_printf(const Instruction& instruction, Id opencl_set) {
  return instruction.op == spv::OpExtInst && instruction.operands[2] == opencl_set &&
         instruction.operands[3] == OpenCLLIB::Printf;
}

// The operands through which an instruction passes on an address unchanged. None if it does anything else.
std::vector<std::size_t> forwarded_operands(const Instruction& instruction, const Types& types) {
  const bool is_constant = instruction.op == spv::OpSpecConstantOp;
  const std::size_t first = is_constant ? 3 : 2;
  const Words& operands = instruction.operands;
  if (operands.size() <= first) return {};
  switch (is_constant ? operands[2] : Word{instruction.op}) {
    case spv::OpBitcast:
    case spv::OpPtrCastToGeneric:
    case spv::OpPtrAccessChain:
    case spv::OpInBoundsPtrAccessChain: {
      const auto is_zero = [&](Id index) { return types.integer(index) == 0U; };
      if (std::ranges::all_of(std::span(operands).subspan(first + 1), is_zero)) return {first};
      return {};
    }
    case spv::OpSelect: return is_constant ? std::vector<std::size_t>{} : std::vector<std::size_t>{3, 4};
    case spv::OpPhi: {
      std::vector<std::size_t> values;
      for (std::size_t at = first; !is_constant && at < operands.size(); at += 2) values.push_back(at);
      return values;
    }
    default: return {};
  }
}

bool is_choice(const Instruction& instruction) {
  return instruction.op == spv::OpSelect || instruction.op == spv::OpPhi;
}

class PrintfStrings {
 public:
  explicit PrintfStrings(Module& module) : module_(module), types_(module), editor_(module) {
    const std::unordered_map<Id, Word> constant = find_decorated(module, spv::DecorationConstant);
    for (const Instruction& global : module.globals) {
      if (global.op == spv::OpConstantComposite) {
        composites_[global.result()].assign(global.operands.begin() + 2, global.operands.end());
      } else if (global.op != spv::OpVariable) {
        note_sources(global);
      } else if (global.operands[2] == spv::StorageClassCrossWorkgroup && global.operands.size() > 3 &&
                 constant.contains(global.result())) {
        if (const auto pointer = types_.pointer(global.operands[0])) {
          literals_[global.result()] = {pointer->pointee, global.operands[3]};
        }
      }
    }
  }

  // Returns whether every format is now a constant string.
  bool move_in(Function& function, const std::vector<Instruction*>& calls) {
    for (const Instruction& instruction : function.body) note_sources(instruction);
    prologue_.clear();
    moved_.clear();
    bool all_formats = true;
    for (Instruction* call : calls) {
      for (std::size_t at = kFormatOperand; at < call->operands.size(); ++at) {
        Id& argument = call->operands[at];
        if (is_literal(argument, 0)) {
          argument = moved(argument, at == kFormatOperand ? Role::format : Role::text);
        } else if (at == kFormatOperand) {
          all_formats = false;
        }
      }
    }
    repeat_choices(function);
    prepend(function, prologue_);
    return all_formats;
  }

  const std::vector<Id>& new_variables() const { return new_variables_; }

 private:
  enum class Role { format, text };
  using Use = std::pair<Id, Role>;

  struct Literal {
    Id type;
    Id initializer;
  };

  struct Forwarder {
    std::vector<Id> sources;
    bool chooses;
    std::optional<bool> is_literal;
  };

  void note_sources(const Instruction& instruction) {
    Forwarder forwarder{.chooses = is_choice(instruction)};
    for (const std::size_t at : forwarded_operands(instruction, types_)) {
      forwarder.sources.push_back(instruction.operands[at]);
    }
    if (!forwarder.sources.empty()) forwarders_[instruction.result()] = std::move(forwarder);
  }

  // Whether `id` can only be the address of a literal. A value that goes round a loop is not followed.
  bool is_literal(Id id, unsigned depth) {
    constexpr unsigned kLongestChain = 64;
    if (literals_.contains(id)) return true;
    const auto found = forwarders_.find(id);
    if (found == forwarders_.end() || depth > kLongestChain) return false;
    Forwarder& forwarder = found->second;
    if (!forwarder.is_literal) {
      forwarder.is_literal = false;
      forwarder.is_literal =
          std::ranges::all_of(forwarder.sources, [&](Id source) { return is_literal(source, depth + 1); });
    }
    return *forwarder.is_literal;
  }

  Id string_type() { return editor_.pointer_type(spv::StorageClassUniformConstant, editor_.integer_type(8)); }

  // The value that stands for a literal `id` in constant memory. For a choice it is defined later.
  Id moved(Id id, Role role) {
    while (!literals_.contains(id) && !forwarders_.at(id).chooses) id = forwarders_.at(id).sources.front();
    Id& value = moved_[{id, role}];
    if (value != 0) return value;
    value = editor_.new_id();
    if (literals_.contains(id)) {
      prologue_.push_back({spv::OpBitcast, {string_type(), value, copy_of(id, role)}});
    } else {
      pending_choices_.emplace_back(id, role);
    }
    return value;
  }

  Id copy_of(Id variable, Role role) {
    Id& copy = copies_[{variable, role}];
    if (copy == 0) {
      constexpr auto kStorage = spv::StorageClassUniformConstant;
      const Literal& literal = literals_.at(variable);
      const Id content = role == Role::format ? respelt(literal) : literal.initializer;
      copy = editor_.add_global(spv::OpVariable, editor_.pointer_type(kStorage, literal.type), {kStorage, content});
      module_.annotations.push_back({spv::OpDecorate, {copy, spv::DecorationConstant}});
      new_variables_.push_back(copy);
    }
    return copy;
  }

  Id respelt(const Literal& format) {
    std::string original;
    for (const Id letter : composites_[format.initializer]) {
      original += static_cast<char>(types_.integer(letter).value_or(0));
    }
    std::string text = opencl_format(original);
    if (text == original) return format.initializer;
    text.resize(original.size());
    Words letters;
    for (const char letter : text) letters.push_back(editor_.constant(8, static_cast<unsigned char>(letter)));
    return editor_.add_global(spv::OpConstantComposite, format.type, letters);
  }

  void repeat_choices(Function& function) {
    while (!pending_choices_.empty()) {
      const auto [choice, role] = pending_choices_.back();
      pending_choices_.pop_back();
      for (const Id source : forwarders_.at(choice).sources) moved(source, role);
    }
    Instructions body;
    for (Instruction& instruction : function.body) {
      for (const Role role : {Role::format, Role::text}) {
        if (!is_choice(instruction) || !moved_.contains({instruction.result(), role})) continue;
        Instruction& twin = body.emplace_back(instruction);
        twin.operands[0] = string_type();
        twin.operands[1] = moved_.at({instruction.result(), role});
        for (const std::size_t at : forwarded_operands(twin, types_))
          twin.operands[at] = moved(twin.operands[at], role);
      }
      body.push_back(std::move(instruction));
    }
    function.body = std::move(body);
  }

  Module& module_;
  Types types_;
  Editor editor_;
  std::unordered_map<Id, Literal> literals_;
  std::unordered_map<Id, Forwarder> forwarders_;
  std::unordered_map<Id, Words> composites_;
  std::map<Use, Id> copies_;
  std::vector<Id> new_variables_;

  // For the function at hand.
  Instructions prologue_;
  std::map<Use, Id> moved_;
  std::vector<Use> pending_choices_;
};

class FloatNarrowing {
 public:
  explicit FloatNarrowing(Module& module) : module_(module), facts_(module), editor_(module) {
    for (const Instruction& global : module.globals) {
      if (global.op == spv::OpTypeFloat) widths_[global.result()] = global.operands[1];
      if (global.op != spv::OpConstant || width_of(global.operands[0]) != 64 || global.operands.size() != 4) continue;
      constants_[global.result()] = std::bit_cast<double>(std::array{global.operands[2], global.operands[3]});
    }
  }

  void run() {
    std::unordered_set<Id> removed;
    for (Function& function : module_.functions) {
      std::unordered_map<Id, Id> promotions;
      for (Instruction& instruction : function.body) {
        if (is_promotion(instruction)) promotions[instruction.result()] = instruction.operands[2];
        if (is_printf(instruction, facts_.opencl_set)) narrow_arguments(instruction, promotions);
      }
      for (const Instruction& instruction : function.body) {
        // A literal that happens to equal an id only keeps a promotion that could have gone.
        const std::size_t first = instruction.op == spv::OpFConvert ? 2 : 0;
        for (const Word word : std::span(instruction.operands).subspan(first)) promotions.erase(word);
      }
      std::erase_if(function.body, [&](const Instruction& other) { return promotions.contains(other.result()); });
      for (const auto& [promoted, original] : promotions) removed.insert(promoted);
    }
    strip_annotations(module_, removed);
  }

 private:
  Word width_of(Id type) const { return widths_.contains(type) ? widths_.at(type) : 0; }

  bool is_promotion(const Instruction& instruction) const {
    if (instruction.op != spv::OpFConvert || width_of(instruction.operands[0]) != 64) return false;
    const auto type = facts_.value_types.find(instruction.operands[2]);
    return type != facts_.value_types.end() && width_of(type->second) == 32;
  }

  void narrow_arguments(Instruction& call, const std::unordered_map<Id, Id>& promotions) {
    for (Id& argument : std::span(call.operands).subspan(4)) {
      if (const auto promotion = promotions.find(argument); promotion != promotions.end()) {
        argument = promotion->second;
      } else if (const auto constant = constants_.find(argument); constant != constants_.end()) {
        const auto narrow = static_cast<float>(constant->second);
        if (narrow != constant->second) continue;
        argument =
            editor_.add_global(spv::OpConstant, editor_.type(spv::OpTypeFloat, {32}), {std::bit_cast<Word>(narrow)});
      }
    }
  }

  Module& module_;
  ModuleFacts facts_;
  Editor editor_;
  std::unordered_map<Id, Word> widths_;  // of the floating-point types
  std::unordered_map<Id, double> constants_;
};

}  // namespace

std::string opencl_format(std::string_view format) {
  const auto take_while = [&](std::string_view letters) {
    const std::string_view taken = format.substr(0, format.find_first_not_of(letters));
    format.remove_prefix(taken.size());
    return taken;
  };
  std::string out;
  for (bool in_conversion = false; !format.empty(); format.remove_prefix(1)) {
    if (in_conversion) {
      out += take_while("-+ #0123456789.*");
      const bool is_wide = !take_while("lzjtL").empty();
      if (format.empty()) break;
      if (is_wide && std::string_view("diouxX").find(format.front()) != std::string_view::npos) out += 'l';
    }
    out += format.front();
    in_conversion = !in_conversion && format.front() == '%';
  }
  return out;
}

bool calls_printf(const Module& module) {
  const Id opencl_set = opencl_instruction_set(module);
  return has_instruction(module, [&](const Instruction& one) { return is_printf(one, opencl_set); });
}

// OpenCL's printf wants its strings in constant memory, and HIP's literals are in global memory. So printf is pointed
// at constant copies. The optimiser merges calls that differ only in their text, so a choice between literals is
// repeated as a choice between their copies. The copy of a format is respelt for OpenCL.
Status move_printf_strings(Module& module) {
  const Id opencl_set = opencl_instruction_set(module);
  std::optional<PrintfStrings> strings;
  bool all_formats = true;
  for (Function& function : module.functions) {
    std::vector<Instruction*> calls;
    for (Instruction& instruction : function.body) {
      if (is_printf(instruction, opencl_set)) calls.push_back(&instruction);
    }
    if (calls.empty()) continue;
    if (!strings) strings.emplace(module);
    all_formats &= strings->move_in(function, calls);
  }
  if (!strings) return {};
  for (Instruction& entry : module.entry_points) list_in_interface(module, entry, strings->new_variables());
  // Drivers that lack the extension refuse a module that names it. A format chosen at run time does need it.
  if (all_formats) {
    std::erase_if(module.extensions, [](const Instruction& used) { return used.text(0) == kAnyStorageExtension; });
  }
  return {};
}

// C promotes the floats that printf is given to doubles, which some GPUs lack. OpenCL's printf takes a float as it is,
// so the promotion is undone.
void narrow_printf_floats(Module& module) {
  if (calls_printf(module)) FloatNarrowing(module).run();
}

}  // namespace hfb::spirv
