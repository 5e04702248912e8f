// random_numbers philox|xorwow|random123: 32-bit numbers from rocRAND, or Philox's from the reference implementation.
#define __HIP_PLATFORM_AMD__
#include <Random123/philox.h>
#include <hip/hip_runtime_api.h>
#include <rocrand/rocrand.h>

#include <cstdio>
#include <string>
#include <vector>

namespace {

constexpr std::uint64_t kSeed = 0x0123456789abcdef;
constexpr std::uint32_t kCount = 20000;

bool from_rocrand(rocrand_rng_type type, std::vector<unsigned>& numbers) {
  const std::size_t size = numbers.size() * sizeof numbers[0];
  unsigned* on_device = nullptr;
  rocrand_generator generator = nullptr;
  return hipMalloc(&on_device, size) == hipSuccess && !rocrand_create_generator(&generator, type) &&
         !rocrand_set_seed(generator, kSeed) && !rocrand_generate(generator, on_device, numbers.size()) &&
         hipMemcpy(numbers.data(), on_device, size, hipMemcpyDeviceToHost) == hipSuccess &&
         !rocrand_destroy_generator(generator);
}

void from_random123(std::vector<unsigned>& numbers) {
  const philox4x32_key_t key = {{static_cast<std::uint32_t>(kSeed), static_cast<std::uint32_t>(kSeed >> 32)}};
  for (std::uint32_t index = 0; index < kCount; ++index) {
    const philox4x32_ctr_t counter = {{index / 4, 0, 0, 0}};
    numbers[index] = philox4x32(counter, key).v[index % 4];
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::string source = argc > 1 ? argv[1] : "";
  std::vector<unsigned> numbers(kCount);
  if (source == "random123") {
    from_random123(numbers);
  } else if (!from_rocrand(source == "philox" ? ROCRAND_RNG_PSEUDO_PHILOX4_32_10 : ROCRAND_RNG_PSEUDO_XORWOW,
                           numbers)) {
    return 1;
  }
  for (const unsigned number : numbers) std::printf("%08x\n", number);
}
