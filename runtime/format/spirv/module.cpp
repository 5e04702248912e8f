#include "runtime/format/spirv/module.h"
#include <algorithm>
#include <span>
#include <unordered_set>
#include <vector>
#include "runtime/format/spirv/image.h"

namespace hfb::spirv {
namespace {

struct Row {
  std::uint32_t opcode;
  const char* shape;
};

constexpr Row kCore[] = {
#include "spirv_core_shapes.inc"
};

constexpr Row kOpenCl[] = {
#include "spirv_opencl_shapes.inc"
};

class Table {
 public:
  explicit Table(std::span<const Row> rows) : shapes_(std::ranges::max(rows, {}, &Row::opcode).opcode + 1) {
    for (const Row& row : rows) shapes_[row.opcode] = row.shape;
  }

  std::optional<std::string_view> find(std::uint32_t opcode) const {
    if (opcode >= shapes_.size() || !shapes_[opcode]) return std::nullopt;
    return shapes_[opcode];
  }

 private:
  std::vector<const char*> shapes_;
};

constexpr Id kLargestBound = 0x3fffff;  // one of the format's universal limits
constexpr std::size_t kLongestInstruction = 0xffff;

std::size_t result_position(spv::Op op) { return core_shape(op).value_or("").substr(0, 2).find('r'); }

bool has_required_operands(const Instruction& instruction) {
  const std::string_view shape = core_shape(instruction.op).value_or("");
  std::size_t at = 0;
  for (std::size_t letter = 0; letter < shape.size(); ++letter) {
    if (letter + 1 < shape.size() && (shape[letter + 1] == '?' || shape[letter + 1] == '*')) break;
    at += shape[letter] == 's' ? instruction.text(at).size() / sizeof(Word) + 1 : 1;
  }
  // The name and the linkage type are parameters of the enumerant, which shapes leave out.
  if (at <= instruction.operands.size() && instruction.decorates_with(spv::DecorationLinkageAttributes)) {
    at += instruction.text(at).size() / sizeof(Word) + 2;
  }
  return at <= instruction.operands.size();
}

Instructions& section_for(Module& module, spv::Op op) {
  switch (op) {
    case spv::OpCapability: return module.capabilities;
    case spv::OpExtension: return module.extensions;
    case spv::OpExtInstImport:
    case spv::OpMemoryModel: return module.imports;
    case spv::OpEntryPoint: return module.entry_points;
    case spv::OpExecutionMode:
    case spv::OpExecutionModeId: return module.execution_modes;
    case spv::OpString:
    case spv::OpSource:
    case spv::OpSourceContinued:
    case spv::OpSourceExtension:
    case spv::OpName:
    case spv::OpMemberName:
    case spv::OpModuleProcessed: return module.debug;
    case spv::OpDecorate:
    case spv::OpDecorateId:
    case spv::OpDecorateString:
    case spv::OpMemberDecorate:
    case spv::OpMemberDecorateString:
    case spv::OpDecorationGroup:
    case spv::OpGroupDecorate:
    case spv::OpGroupMemberDecorate: return module.annotations;
    default: return module.globals;
  }
}

// Sorts a stream of instructions into a module.
class Assembler {
 public:
  explicit Assembler(const Header& header) : module_{header}, defined_(header.bound) {}

  Status add(Instruction instruction) {
    if (!has_required_operands(instruction)) return fail(Errc::damaged, "lacks an operand");
    if (result_position(instruction.op) != std::string_view::npos) {
      const Id id = instruction.result();
      if (id == 0 || id >= defined_.size() || defined_[id])
        return fail(Errc::damaged, "defines an id twice or out of bounds");
      defined_[id] = true;
    }
    if (in_function_) return add_to_function(std::move(instruction));
    if (instruction.op == spv::OpFunction) {
      module_.functions.push_back({std::move(instruction)});
      in_function_ = true;
    } else if (module_.functions.empty()) {
      section_for(module_, instruction.op).push_back(std::move(instruction));
    } else if (!is_line(instruction)) {
      return fail(Errc::damaged, "lies between functions");
    }
    return {};
  }

  Result<Module> finish() && {
    if (in_function_) return fail(Errc::damaged, "the SPIR-V ends inside a function");
    return std::move(module_);
  }

 private:
  // Those outside a block say where a function starts in the source, and are dropped.
  static bool is_line(const Instruction& instruction) {
    return instruction.op == spv::OpLine || instruction.op == spv::OpNoLine;
  }

  Status add_to_function(Instruction instruction) {
    Function& function = module_.functions.back();
    if (instruction.op == spv::OpFunctionEnd) {
      in_function_ = false;
    } else if (!function.body.empty() || instruction.op == spv::OpLabel) {
      function.body.push_back(std::move(instruction));
    } else if (instruction.op == spv::OpFunctionParameter) {
      function.parameters.push_back(std::move(instruction));
    } else if (!is_line(instruction)) {
      return fail(Errc::damaged, "comes before its function's first block");
    }
    return {};
  }

  Module module_;
  std::vector<bool> defined_;
  bool in_function_ = false;
};

Status check_kernels(const Module& module) {
  const auto model = std::ranges::find(module.imports, spv::OpMemoryModel, &Instruction::op);
  if (model == module.imports.end()) return fail(Errc::damaged, "the SPIR-V has no memory model");
  if (model->operands[0] != spv::AddressingModelPhysical64) {
    return fail(Errc::image_rejected, "SPIR-V for shaders or 32-bit addresses, not for 64-bit kernels");
  }
  std::unordered_set<Id> defined;
  for (const Function& function : module.functions) {
    if (!function.body.empty()) defined.insert(function.id());
  }
  for (const Instruction& entry : module.entry_points) {
    if (defined.contains(entry.operands[1])) continue;
    return fail(Errc::damaged, "the SPIR-V has no code for its kernel ", demangle(entry.text(2)));
  }
  return {};
}

}  // namespace

// The tables are never destroyed, since a static destructor may still load a module.
std::optional<std::string_view> core_shape(std::uint32_t opcode) {
  static const Table& table = *new Table(kCore);
  return table.find(opcode);
}

std::optional<std::string_view> opencl_shape(std::uint32_t number) {
  static const Table& table = *new Table(kOpenCl);
  return table.find(number);
}

Id Instruction::result() const {
  const std::size_t at = result_position(op);
  return at < operands.size() ? operands[at] : 0;
}

std::string_view Instruction::text(std::size_t first) const {
  if (first >= operands.size()) return {};
  const std::string_view rest = as_text(std::as_bytes(std::span(operands).subspan(first)));
  return rest.substr(0, rest.find('\0'));
}

void append_text(Words& operands, std::string_view text) {
  const std::size_t first = operands.size();
  operands.resize(first + text.size() / sizeof(Word) + 1);
  std::ranges::copy(text, reinterpret_cast<char*>(&operands[first]));
}

Result<Module> parse(Bytes bytes) {
  if (!is_spirv(bytes)) return fail(Errc::damaged, "not SPIR-V");
  HFB_TRY(const auto header, read_at<Header>(bytes, 0, "the SPIR-V header"));
  if (header.bound == 0 || header.bound > kLargestBound) {
    return fail(Errc::damaged, "the SPIR-V header claims ", header.bound, " ids");
  }
  Assembler assembler(header);
  for (std::uint64_t offset = sizeof header; offset < bytes.size();) {
    HFB_TRY(const auto first, read_at<Word>(bytes, offset, "a SPIR-V instruction"));
    const Word length = first >> spv::WordCountShift;
    if (length == 0) return fail(Errc::damaged, "the SPIR-V instruction at offset ", offset, " has no length");
    HFB_TRY(const Bytes whole, slice(bytes, offset, length * sizeof(Word), "a SPIR-V instruction"));
    Instruction instruction{static_cast<spv::Op>(first & spv::OpCodeMask), Words(length - 1)};
    std::ranges::copy(whole.subspan(sizeof first), std::as_writable_bytes(std::span(instruction.operands)).begin());
    if (const Status added = assembler.add(std::move(instruction)); !added) {
      return fail(Errc::damaged, "the SPIR-V instruction at offset ", offset, " ", added.error().message);
    }
    offset += whole.size();
  }
  HFB_TRY(Module module, std::move(assembler).finish());
  HFB_CHECK(check_kernels(module));
  return module;
}

Result<Words> encode(const Module& module) {
  const Header& header = module.header;
  Words words{header.magic, header.version, header.generator, header.bound, header.schema};
  bool too_long = false;
  const auto put = [&](const Instruction& instruction) {
    const std::size_t length = instruction.operands.size() + 1;
    too_long |= length > kLongestInstruction;
    words.push_back(static_cast<Word>(length) << spv::WordCountShift | instruction.op);
    words.insert(words.end(), instruction.operands.begin(), instruction.operands.end());
  };
  for (const Instructions* section : {&module.capabilities, &module.extensions, &module.imports, &module.entry_points,
                                      &module.execution_modes, &module.debug, &module.annotations, &module.globals}) {
    std::ranges::for_each(*section, put);
  }
  for (const Function& function : module.functions) {
    put(function.definition);
    std::ranges::for_each(function.parameters, put);
    std::ranges::for_each(function.body, put);
    put({spv::OpFunctionEnd});
  }
  if (too_long || header.bound > kLargestBound) return fail(Errc::image_rejected, "too large for the SPIR-V format");
  return words;
}

}  // namespace hfb::spirv
