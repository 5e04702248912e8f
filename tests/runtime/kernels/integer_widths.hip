// Code that the compiler gives integers or operations which SPIR-V lacks. Each function runs on the device and on the
// host, on the same bytes, and the program prints the name of any that differs.
#include <hip/hip_runtime.h>

#include <cstring>
#include <random>
#include <vector>

#define BOTH __host__ __device__

using Word = unsigned long long;
constexpr int kThreads = 64;

// What one thread works on.
struct Item {
  Word in[8];
  Word digest;
  unsigned char bytes[64];
};

BOTH void note(Item& item, Word value) { item.digest = (item.digest ^ value ^ value >> 29) * 0x100000001b3; }

template <int bits>
struct Integers {
  using Unsigned = unsigned _BitInt(bits);
  using Signed = _BitInt(bits);

  // Of any size and either sign.
  BOTH static Unsigned made_from(const Word* words) {
    Unsigned value = Unsigned(words[0]);
    if constexpr (bits > 64) value = value << (bits - 64) ^ Unsigned(words[1]) * Unsigned(words[2]);
    return Unsigned(Signed(value) >> int(words[3] % 2 * words[2] % bits));
  }

  BOTH static void note_all(Item& item, Unsigned value) {
    for (int low = 0; low < bits; low += 64) note(item, Word(value >> low));
  }

  BOTH static void run(Item& item) {
    const Unsigned a = made_from(item.in), b = made_from(item.in + 4);
    const int shift = int(item.in[7] % bits);
    Unsigned results[] = {a + b,
                          a - b,
                          a * b,
                          a & b,
                          a | ~b,
                          a << shift,
                          a >> shift,
                          Unsigned(Signed(a) >> shift),
                          a < b ? a : b,
                          Signed(a) > Signed(b) ? a : b,
                          a > b ? a - b : Unsigned(0),
                          a << 1 | a >> (bits - 1),
                          0,
                          0,
                          0,
                          0};
    if (b != 0 && ~b != 0) {
      results[12] = a / b;
      results[13] = a % b;
      results[14] = Unsigned(Signed(a) / Signed(b));
      results[15] = Unsigned(Signed(a) % Signed(b));
    }
    for (const Unsigned result : results) note_all(item, result);
    note(item, Word(Signed(a)) + (a == b) + 2 * (a <= b) + 4 * (Signed(a) < Signed(b)));
    note(item, __builtin_popcountg(a) + 256 * __builtin_clzg(a, bits) + 65536 * __builtin_ctzg(b, bits));
    if constexpr (bits <= 24) note(item, Word(float(a) - float(Signed(b)) + 0x1p24f) / 4 + Word(Unsigned(float(b))));

    Unsigned sum = ~Unsigned(0);
    for (Word i = 0; i < item.in[6] % 5; ++i) sum = sum * a + b;
    switch (Signed(a >> (bits - 2)) - Signed(1)) {
      case -1: sum += a; break;
      case 0: note(item, 7); break;
      case 1: sum ^= b; break;
    }
    note_all(item, sum);
  }
};

struct MaskedSwitch {
  BOTH static void run(Item& item) {
    switch (item.in[0] & 3) {
      case 1: item.digest = item.in[1] / (item.in[2] | 1); break;
      case 2: item.digest = item.bytes[item.in[1] % 64]; break;
    }
  }
};

// The bytes on either side must stay as they are.
struct ShortCopies {
  template <int size>
  BOTH static void copy(Item& item) {
    Word word = 0;
    memcpy(&word, item.bytes + item.in[0] % 50, size);
    note(item, word);
    memcpy(item.bytes + item.in[size] % 50, &item.digest, size);
  }
  BOTH static void run(Item& item) { copy<3>(item), copy<5>(item), copy<6>(item), copy<7>(item); }
};

struct BitFields {
  struct __attribute__((packed)) Packed {
    Word row : 36, column : 20;
    char between;
    long long a : 35, b : 61, c : 59, d : 13;
  };
  struct Padded {
    int low : 17, high : 7;
    char tail;
  };
  BOTH static void run(Item& item) {
    Packed& packed = *reinterpret_cast<Packed*>(item.bytes + item.in[0] % 16);
    packed.row += packed.column;
    packed.b = packed.a - packed.d;
    note(item, packed.c);
    packed.c = packed.b;
    Padded table[3] = {{-5, 9, 1}, {70, -3, 2}, {-1, -1, 3}};
    table[item.in[1] % 3].high = item.bytes[0] % 64;
    const Padded& chosen = table[item.in[2] % 3];
    note(item, chosen.low * chosen.high + chosen.tail);
  }
};

struct Reversals {
  template <int bits>
  BOTH static Word reversed(Word x) {
    Word result = 0;
#pragma unroll
    for (int i = 0; i < bits; ++i, x >>= 1) result = result << 1 | (x & 1);
    return result;
  }
  BOTH static void run(Item& item) {
    note(item, reversed<4>(item.in[0]) + reversed<8>(item.in[1]) * reversed<13>(item.in[2]));
    note(item, __builtin_bitreverse64(item.in[3]) + __builtin_bitreverse32(unsigned(item.in[4])));
  }
};

struct Overflows {
  template <class Result, class A, class B>
  BOTH static void check(Item& item) {
    const A a = A(item.in[0]) >> item.in[1] % (8 * sizeof(A));
    const B b = B(item.in[2]) >> item.in[3] % (8 * sizeof(B));
    Result sum, difference, product;
    note(item, __builtin_add_overflow(a, b, &sum) + 2 * __builtin_sub_overflow(a, b, &difference) +
                   4 * __builtin_mul_overflow(a, b, &product));
    note(item, Word(sum) + 3 * Word(difference) + 5 * Word(product));
  }
  BOTH static void run(Item& item) {
    check<unsigned, unsigned, unsigned>(item), check<int, int, int>(item), check<short, unsigned, int>(item);
    check<Word, Word, Word>(item), check<long long, long long, long long>(item), check<long long, Word, int>(item);
  }
};

struct SumsOfCounters {
  BOTH static void run(Item& item) {
    unsigned small = 0;
    for (unsigned i = 0; i < item.in[0] % 1000; ++i) small += i;
    for (Word i = 0; i < item.in[1] % 1000; ++i) item.digest += i * i;
    note(item, small);
  }
};

struct VectorsAsBits {
  using Words = unsigned __attribute__((ext_vector_type(4)));
  using Flags = bool __attribute__((ext_vector_type(4)));
  BOTH static void run(Item& item) {
    Words words;
    memcpy(&words, item.in, sizeof words);
    const auto whole = __builtin_bit_cast(unsigned _BitInt(128), words + 1) >> int(item.in[2] % 128);
    const Words back = __builtin_bit_cast(Words, whole);
    const Flags flags = __builtin_convertvector(back & 1, Flags);
    note(item, (__builtin_bit_cast(unsigned char, flags) & 15) + back.y);
  }
};

__device__ __attribute__((used)) int called_by_nothing(int x) { return x + 1; }

template <class Case>
__global__ void run_case(Item* items) {
  Case::run(items[threadIdx.x]);
}

template <class Case>
void check(const char* name) {
  std::vector<Item> expected(kThreads);
  std::mt19937_64 random(1);
  for (Item& item : expected) {
    for (Word& word : item.in) word = random();
    for (unsigned char& byte : item.bytes) byte = static_cast<unsigned char>(random());
  }
  Item* items = nullptr;
  if (hipMallocManaged(&items, kThreads * sizeof(Item)) != hipSuccess) exit(1);
  memcpy(items, expected.data(), kThreads * sizeof(Item));
  run_case<Case><<<1, kThreads>>>(items);
  if (hipGetLastError() != hipSuccess || hipDeviceSynchronize() != hipSuccess) exit(1);
  for (Item& item : expected) Case::run(item);
  if (memcmp(items, expected.data(), kThreads * sizeof(Item)) != 0) printf("%s differs\n", name);
}

#define CHECK(Case) check<Case>(#Case)

int main() {
  CHECK(Integers<3>), CHECK(Integers<24>), CHECK(Integers<56>), CHECK(Integers<65>), CHECK(Integers<128>);
  CHECK(MaskedSwitch), CHECK(ShortCopies), CHECK(BitFields), CHECK(Reversals), CHECK(Overflows);
  CHECK(SumsOfCounters), CHECK(VectorsAsBits);
  printf("checked\n");
}
