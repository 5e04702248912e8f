#include "tests/rigs/amd_gpu/boards.h"

namespace hfb::sim {
namespace {

// clang-format off
//                            target  device family dies SEs CUs waves MHz  bus  MHz   caches             line xGMI
constexpr Board kRadeonVii  { 90006, 0x66af, 141,   1,    4,  60, 10, 1800, 4096, 1000, {16, 4096,      0},  64,  0};
constexpr Board kMi210      { 90010, 0x740f, 141,   1,    8, 104,  8, 1700, 4096, 1600, {16, 8192,      0}, 128,  0};
constexpr Board kMi300x     { 90402, 0x74a1, 141,   8,   32, 304,  8, 2100, 8192, 1300, {32, 4096, 262144}, 128, 14};
constexpr Board kRx6900Xt   {100300, 0x73bf, 143,   1,    4,  80, 16, 2250,  256, 1000, {16, 4096, 131072}, 128,  0};
constexpr Board kRx7900Xtx  {110000, 0x744c, 145,   1,    6,  96, 16, 2500,  384, 1250, {32, 6144,  98304}, 128,  0};
constexpr Board kRx9070Xt   {120001, 0x7550, 152,   1,    4,  64, 16, 2970,  256, 1258, {32, 8192,  65536}, 256,  0};
// clang-format on

}  // namespace

const Board& board_like(u32 major, u32 minor, u32 stepping) {
  switch (major) {
    case 9: return minor >= 4 ? kMi300x : stepping == 0xa ? kMi210 : kRadeonVii;
    case 10: return kRx6900Xt;
    case 11: return kRx7900Xtx;
    default: return kRx9070Xt;
  }
}

}  // namespace hfb::sim
