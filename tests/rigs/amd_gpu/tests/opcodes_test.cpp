// Single instructions on a bare wave, with no driver. LLVM's assembler is the authority on what each chip has.
#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <set>
#include <sstream>

#include "runtime/base/text.h"
#include "tests/rigs/amd_gpu/gfx9/arithmetic.h"
#include "tests/rigs/amd_gpu/gfx9/interpreter.h"
#include "tests/support/process.h"
#include "tests/support/tools.h"

// With no driver, only the page at 0x10000 is mapped.
std::optional<hfb::sim::Window> hfb::sim::find_window(Node, Address address) {
  static std::array<u8, kPageSize> page;
  const Window window{.address = 0x10000, .size = page.size(), .storage = page.data()};
  return window.holds(address, 1) ? std::optional(window) : std::nullopt;
}

namespace hfb::sim::gfx9 {
namespace {

using Words = std::vector<u32>;

const std::map<std::string, Chip> kChipsByName = {{"gfx900", Chip::kGfx900}, {"gfx904", Chip::kGfx904},
                                                  {"gfx906", Chip::kGfx906}, {"gfx908", Chip::kGfx908},
                                                  {"gfx90a", Chip::kGfx90a}, {"gfx942", Chip::kGfx942}};

test::Path llvm_mc() { return test::llvm_tool(22, "llvm-mc"); }

test::Outcome run_llvm_mc(const std::string& chip, const std::string& action, const std::string& input) {
  const test::TempDir folder;
  test::write_file(folder / "input", input);
  return test::run({llvm_mc(), "-triple=amdgcn-amd-amdhsa", "-mcpu=" + chip, action, "input"},
                   {.directory = folder.path()});
}

Words assemble(const std::string& chip, const std::string& text) {
  const test::Outcome outcome = run_llvm_mc(chip, "-show-encoding", text);
  EXPECT_TRUE(outcome.ok()) << outcome;
  std::vector<u8> bytes;
  for (const std::string_view line : split(outcome.out, '\n')) {
    const std::size_t start = line.find("[0x");
    if (start == std::string_view::npos) continue;
    for (const std::string_view byte : split(line.substr(start + 1), ',')) {
      bytes.push_back(static_cast<u8>(std::stoul(std::string(byte), nullptr, 16)));
    }
  }
  Words words;
  for (std::size_t i = 0; i < bytes.size(); i += sizeof(u32)) words.push_back(read_as<u32>(&bytes[i]));
  return words;
}

// A wave with zeros in its registers, a little LDS and private memory, and that page.
class BareWave {
 public:
  explicit BareWave(const std::string& chip) {
    wave.chip = kChipsByName.at(chip);
    wave.first_agpr = 32;
    wave.private_memory.resize(std::size_t{64} * kLanes);
    wave.vgpr.fill({});
  }

  // Returns why the code could not be run, or nothing.
  std::string execute(Words code) {
    constexpr u32 kEndProgram = 0xbf810000;
    code.push_back(kEndProgram);
    wave.code_window = {.size = code.size() * sizeof(u32), .storage = reinterpret_cast<u8*>(code.data())};
    wave.pc = 0;
    wave.state = Wave::State::kRunning;
    try {
      run(wave, static_cast<u32>(code.size()));
      return "";
    } catch (const UnknownInstruction& unknown) {
      return unknown.reason;
    }
  }

 private:
  GpuView memory_{1};
  std::array<u8, 64> lds_{};

 public:
  Wave wave{memory_, lds_};
};

class SimulatedOpcodes : public testing::Test {
 protected:
  void SetUp() override { REQUIRE_TOOL(llvm_mc()); }
};

// The disassembler wants zeros in the fields that an opcode does not use, so each is tried in several forms.
std::map<std::string, std::vector<Words>> every_vector_opcode() {
  constexpr u32 kNop = 0xbf800000;  // also serves as a literal
  std::map<std::string, std::vector<Words>> forms;
  const auto add = [&](const char* encoding, u32 opcode, u32 first, const Words& seconds) {
    for (const u32 second : seconds) forms[concat(encoding, ' ', opcode)].push_back({first, second});
  };
  // v2 alone; with v4; with v4 and v6; with v4 and s4; with s4; s4 twice.
  const Words sources = {0x102, 0x20902, 0x41a0902, 0x120902, 0x902, 0x804};
  for (u32 opcode = 0; opcode < 896; ++opcode) add("VALU", opcode, 0xd0000008 | opcode << 16, sources);
  for (u32 opcode = 896; opcode < 1024; ++opcode) {
    add("VALU", opcode, 0xd0004008 | opcode << 16, {0x18000102, 0x18020902, 0x1c1a0902});
  }
  for (u32 opcode = 0; opcode < 62; ++opcode) add("VALU", 256 + opcode, 0x00100902 | opcode << 25, {kNop});
  for (u32 opcode = 0; opcode < 128; ++opcode) {
    add("VALU", 320 + opcode, 0x7e100102 | opcode << 9, {kNop});
    add("VALU", 320 + opcode, 0x7e000000 | opcode << 9, {kNop});
    add("FLAT", opcode, 0xdc000000 | opcode << 18, {0x08000002, 0x402});
    add("SCRATCH", opcode, 0xdc004000 | opcode << 18, {0x08020000, 0x20400});
    add("GLOBAL", opcode, 0xdc008000 | opcode << 18, {0x087f0002, 0x7f0402});
    add("MUBUF", opcode, 0xe0000000 | opcode << 18, {0x80010400, 0});
    add("MIMG", opcode, 0xf0000100 | opcode << 18, {0x00410400, 0x00010400});
    if (opcode >= 64) add("GLOBAL with a result", opcode, 0xdc018000 | opcode << 18, {0x087f0402});
  }
  for (u32 opcode = 0; opcode < 256; ++opcode) {
    add("DS", opcode, 0xd8000000 | opcode << 17, {0x08060402, 0x08000402, 0x08000002, 0x60402, 0x402});
  }
  return forms;
}

std::set<std::string> known_to_llvm(const std::string& chip, const std::map<std::string, std::vector<Words>>& opcodes) {
  std::ostringstream input;
  std::map<int, std::string> opcode_by_line;
  for (const auto& [opcode, forms] : opcodes) {
    for (const Words& form : forms) {
      input << '[';
      for (const std::byte byte : std::as_bytes(std::span(form))) input << ' ' << std::to_integer<int>(byte);
      input << " ]\n";
      opcode_by_line.emplace(opcode_by_line.size() + 1, opcode);
    }
  }
  const std::string complaints = run_llvm_mc(chip, "-disassemble", input.str()).err;
  for (const std::string_view line : split(complaints, '\n')) {
    if (line.starts_with("input:")) opcode_by_line.erase(std::stoi(std::string(split(line, ':')[1])));
  }
  std::set<std::string> known;
  for (const auto& [line, opcode] : opcode_by_line) known.insert(opcode);
  return known;
}

TEST_F(SimulatedOpcodes, RunOnExactlyTheChipsThatHaveThem) {
  std::map<std::string, std::vector<Words>> simulated;
  std::map<std::string, std::set<std::string>> running;
  const auto opcodes = every_vector_opcode();
  for (const auto& [chip, ignored] : kChipsByName) {
    BareWave bare(chip);
    for (const auto& [opcode, forms] : opcodes) {
      const auto runs = [&](const Words& form) {
        bare.wave.set_pair(kExec, 0);  // so that no memory is touched
        return bare.execute(form).empty();
      };
      if (std::ranges::none_of(forms, runs)) continue;
      running[chip].insert(opcode);
      simulated[opcode] = forms;
    }
  }
  EXPECT_GT(simulated.size(), 700U);
  for (const auto& [chip, ignored] : kChipsByName) {
    const std::set<std::string> known = known_to_llvm(chip, simulated);
    for (const auto& [opcode, forms] : simulated) {
      EXPECT_EQ(running[chip].contains(opcode), known.contains(opcode)) << opcode << " on " << chip;
    }
  }
}

TEST_F(SimulatedOpcodes, RefusalSaysWhy) {
  const auto refusal = [](const char* chip, const char* text) {
    return BareWave(chip).execute(assemble("gfx942", text));
  };
  const char* const product = "v_mfma_f32_4x4x1_16b_f32 a[0:3], v0, v1, a[0:3]";
  EXPECT_EQ(refusal("gfx942", product), "the matrix unit is not simulated");
  EXPECT_EQ(refusal("gfx942", "v_cvt_f32_fp8 v0, v1"), "it is not simulated");
  for (const char* text : {product, "v_mov_b64 v[0:1], 0", "ds_read_b32 a0, v0", "global_load_dword a0, v[0:1], off",
                           "v_mov_b32 v0, v1 row_newbcast:1", "s_getreg_b32 s0, hwreg(HW_REG_XCC_ID)"}) {
    EXPECT_EQ(refusal("gfx906", text), "this chip does not have it") << text;
  }
}

// Code that takes v[2:3], v[4:5] and v[6:7], and leaves its result in v[6:7]. v0 is the lane's number.
struct Example {
  std::string chip;
  std::string code;
  std::array<u64, 3> inputs;
  u64 result;
};

u64 pair_of(u32 low, u32 high) { return u64{high} << 32 | low; }
u64 floats(float low, float high = 0) { return pair_of(to_bits(low), to_bits(high)); }
u64 halves(float low, float high) { return to_bits(Half(low)) | u32{to_bits(Half(high))} << 16; }
u64 bfloats(float low, float high) { return to_bits(low) >> 16 | (to_bits(high) & 0xffff0000); }

void expect_results(const std::vector<Example>& examples, u64 lanes = ~u64{0}) {
  for (const Example& example : examples) {
    SCOPED_TRACE(example.code + " on " + example.chip);
    BareWave bare(example.chip);
    Wave& wave = bare.wave;
    wave.set_pair(kExec, lanes);
    for_each_lane(lanes, [&](u32 lane) { wave.vgpr[0][lane] = lane; });
    for (u32 i = 0; i < 6; ++i) wave.vgpr[2 + i].fill(bits(example.inputs[i / 2], i % 2 * 32, 32));
    EXPECT_EQ(bare.execute(assemble(example.chip, example.code)), "");
    EXPECT_EQ(pair_of(wave.vgpr[6][0], wave.vgpr[7][0]), example.result);
  }
}

TEST_F(SimulatedOpcodes, OneNumberMeansWhatTheChipMakesOfIt) {
  // The square of this, less one, shows whether the product was rounded.
  constexpr float kNearOne = 1 + 0x1p-13F;
  const u64 x = floats(kNearOne);
  const u64 rounded = floats(0x1p-12F);
  const u64 fused = floats(std::fma(kNearOne, kNearOne, -1.0F));
  ASSERT_NE(rounded, fused);
  expect_results({
      {"gfx90a", "v_madak_f32 v6, v2, v4, 0xbf800000", {x, x}, rounded},
      {"gfx942", "v_fmaak_f32 v6, v2, v4, 0xbf800000", {x, x}, fused},
      {"gfx90a", "v_madmk_f32 v6, v2, 0x3f800400, v4", {x, floats(-1)}, rounded},
      {"gfx942", "v_fmamk_f32 v6, v2, 0x3f800400, v4", {x, floats(-1)}, fused},
      {"gfx900", "v_mad_mix_f32 v6, v2, v4, v6", {x, x, floats(-1)}, rounded},
      {"gfx904", "v_fma_mix_f32 v6, v2, v4, v6", {x, x, floats(-1)}, fused},
      {"gfx908", "v_mul_legacy_f32 v6, v2, v4", {0, floats(INFINITY), 1}, 0},
      {"gfx90a", "v_mul_legacy_f32 v6, v2, v4", {0, floats(INFINITY), 1}, 0},
      {"gfx90a", "v_fmac_f64 v[6:7], v[2:3], v[4:5]", {to_bits(1.5), to_bits(3.0), to_bits(0.25)}, to_bits(4.75)},
  });
}

TEST_F(SimulatedOpcodes, WorkOnPairsOfRegisters) {
  const std::array inputs = {floats(2, 3), floats(5, 7), floats(11, 13)};
  expect_results({
      {"gfx90a", "v_pk_fma_f32 v[6:7], v[2:3], v[4:5], v[6:7]", inputs, floats(2 * 5 + 11, 3 * 7 + 13)},
      {"gfx90a", "v_pk_mul_f32 v[6:7], v[6:7], 2.0 op_sel:[1,0] op_sel_hi:[0,0]", inputs, floats(26, 22)},
      {"gfx942", "v_pk_add_f32 v[6:7], v[2:3], v[4:5] neg_lo:[1,0] neg_hi:[0,1]", inputs, floats(5 - 2, 3 - 7)},
      {"gfx942", "v_pk_mov_b32 v[6:7], v[2:3], v[4:5] op_sel:[1,0]", inputs, floats(3, 5)},
      {"gfx942", "v_mov_b64 v[6:7], v[4:5]", inputs, floats(5, 7)},
      {"gfx942", "v_mov_b64 v[6:7], -2", {}, ~u64{1}},
      {"gfx942", "v_mov_b64 v[6:7], 0x80000000", inputs, 0x80000000},
      {"gfx942", "v_mov_b64 v[6:7], 1.0", {}, to_bits(1.0)},
      {"gfx942", "v_add_u32 v1, 9, v0\n v_mov_b64 v[6:7], v[0:1] row_newbcast:5", {}, pair_of(5, 14)},
      {"gfx942", "v_lshl_add_u64 v[6:7], v[2:3], 3, v[4:5]", {0x1'f0000001, 0x80000000}, 0x1'f0000001 * 8 + 0x80000000},
  });
}

TEST_F(SimulatedOpcodes, MultiplyTheElementsOfARegister) {
  const std::array pairs = {halves(1.5, -2), halves(4, 0.25), floats(100)};
  expect_results({
      {"gfx906", "v_dot2_f32_f16 v6, v2, v4, v6", pairs, floats(105.5)},
      {"gfx908", "v_dot2c_f32_f16 v6, v2, v4", pairs, floats(105.5)},
      {"gfx908", "v_pk_fmac_f16 v6, v2, v4", {pairs[0], pairs[1], halves(1, 8)}, halves(7, 7.5)},
      {"gfx908", "v_dot2c_i32_i16 v6, v2, v4", {0xfffe'0003, 0x0005'0007, 100}, 100 - 2 * 5 + 3 * 7},
      {"gfx90a", "v_dot4c_i32_i8 v6, v2, v4", {0xff'02'03'04, 0x05'06'07'08, 100}, 100 - 5 + 2 * 6 + 3 * 7 + 4 * 8},
      {"gfx942", "v_dot8c_i32_i4 v6, v2, v4", {0xf0000023, 0x50000067, 100}, 100 - 5 + 2 * 6 + 3 * 7},
  });
}

TEST_F(SimulatedOpcodes, AccumulationRegistersAreApartFromTheOthers) {
  const std::string fill = "v_accvgpr_write_b32 a6, v2\n";
  const std::string read = "\n v_accvgpr_read_b32 v7, a4";
  const std::array<u64, 3> inputs = {21, 22, 23};
  const u64 result = pair_of(23, 21);
  expect_results({
      {"gfx908", "v_accvgpr_write_b32 a4, v2" + read, inputs, result},
      {"gfx90a", fill + "v_accvgpr_mov_b32 a4, a6" + read, inputs, result},
      {"gfx90a", fill + "ds_write_b32 v1, a6\n ds_read_b32 a4, v1" + read, inputs, result},
      {"gfx942", fill + "scratch_store_dword off, a6, off\n scratch_load_dword a4, off, off" + read, inputs, result},
      {"gfx90a",
       fill + "s_mov_b32 s1, 0x80000000\n buffer_store_dword a6, off, s[0:3], 0\n" +
           "buffer_load_dword a4, off, s[0:3], 0" + read,
       inputs, result},
  });
}

TEST_F(SimulatedOpcodes, ScratchAddressIsTheSumOfItsParts) {
  // v0 is not zero in the load, so it shows if it is added where the address has no vector part.
  const std::string store = "s_mov_b32 s2, 8\n v_mov_b32 v0, 16\n scratch_store_dword off, v2, s2 offset:20\n";
  expect_results({
      {"gfx906", store + "scratch_load_dword v6, v0, off offset:12", {77}, 77},
      {"gfx942", store + "scratch_load_dword v6, v0, off offset:12", {77}, 77},
      {"gfx942", store + "scratch_load_dword v6, off, off offset:28", {77}, 77},
      {"gfx942", store + "scratch_load_dword v6, v0, s2 offset:4", {77}, 77},
  });
}

TEST_F(SimulatedOpcodes, BufferFormatsConvertRecordsWithinTheBuffer) {
  // Three records of two shorts. v[4:5] is stored as signed at the index in v2, and the record at v3 is loaded.
  const auto round_trip = [](u32 number_format) {
    const auto read_as = [](u32 number) { return concat("s_mov_b32 s3, ", 5 << 15 | number << 12 | 5 << 3 | 4, '\n'); };
    return "s_mov_b32 s0, 0x10000\n s_mov_b32 s1, 0x40000\n s_mov_b32 s2, 3\n" + read_as(5) +
           "buffer_store_format_xy v[4:5], v2, s[0:3], 0 idxen\n" + read_as(number_format) +
           "buffer_load_format_xy v[6:7], v3, s[0:3], 0 idxen";
  };
  const u64 stored = pair_of(~0U, 0x3c00);
  expect_results(
      {
          {"gfx906", round_trip(5), {pair_of(2, 2), stored}, stored},
          {"gfx906", round_trip(4), {pair_of(2, 2), stored}, pair_of(0xffff, 0x3c00)},
          {"gfx90a", round_trip(0), {pair_of(1, 1), stored}, floats(1, 0x3c00 / 65535.0F)},
          {"gfx942", round_trip(7), {pair_of(0, 0), pair_of(0x4000, 0x3c00)}, floats(2, 1)},
          {"gfx906", round_trip(5), {pair_of(3, 3), stored, 9}, 0},
      },
      1);
}

TEST_F(SimulatedOpcodes, TiledImageIsRefused) {
  BareWave bare("gfx906");
  bare.wave.set_pair(kExec, 1);
  EXPECT_EQ(
      bare.execute(assemble(
          "gfx906", "s_mov_b32 s1, 0x1c400000\n s_mov_b32 s3, 0x91900000\n image_load v0, v[0:1], s[0:7] dmask:1")),
      "tiled images are not simulated");
}

TEST_F(SimulatedOpcodes, AtomicsOnFloats) {
  // v[2:3] goes into LDS, which v[8:9] points at, and is read back after one lane's update.
  const auto update = [](const std::string& instruction) {
    return "s_mov_b64 s[0:1], src_shared_base\n v_mov_b32 v9, s1\n ds_write_b64 v8, v[2:3]\n" + instruction +
           "\n ds_read_b64 v[6:7], v8";
  };
  const std::array<u64, 3> doubles = {to_bits(1.5), to_bits(-4.0)};
  const std::array<u64, 3> f16 = {halves(1.5, -2), halves(4, 0.25)};
  // Both sums lie halfway between two values, and go to the even one.
  const std::array<u64, 3> bf16 = {bfloats(256, 258), bfloats(1, 1)};
  expect_results(
      {
          {"gfx90a", update("flat_atomic_add_f64 v[8:9], v[4:5]"), doubles, to_bits(-2.5)},
          {"gfx90a", update("flat_atomic_min_f64 v[8:9], v[4:5]"), doubles, to_bits(-4.0)},
          {"gfx90a", update("flat_atomic_max_f64 v[8:9], v[4:5]"), doubles, to_bits(1.5)},
          {"gfx90a", update("ds_add_f64 v8, v[4:5]"), doubles, to_bits(-2.5)},
          {"gfx942", update("flat_atomic_add_f32 v[8:9], v4"), {floats(1.5), floats(2)}, floats(3.5)},
          {"gfx942", update("flat_atomic_pk_add_f16 v[8:9], v4"), f16, halves(5.5, -1.75)},
          {"gfx942", update("flat_atomic_pk_add_bf16 v[8:9], v4"), bf16, bfloats(256, 260)},
          {"gfx942", update("ds_pk_add_f16 v8, v4"), f16, halves(5.5, -1.75)},
          {"gfx942", update("ds_pk_add_bf16 v8, v4"), bf16, bfloats(256, 260)},
          {"gfx942", "ds_write_b32 v8, v2\n ds_pk_add_rtn_f16 v6, v8, v4", f16, f16[0]},
      },
      1);
}

}  // namespace
}  // namespace hfb::sim::gfx9
