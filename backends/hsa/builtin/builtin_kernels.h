// The kernels that the runtime itself runs on an AMD GPU. They are compiled with the project and embedded in it.
#pragma once

#include <variant>

#include "backends/hsa/builtin/arguments.h"
#include "backends/hsa/kernel.h"
#include "runtime/device/device.h"

namespace hfb::hsa {

// One launch of one of them, with its argument.
struct BuiltinCall {
  const HsaKernel& kernel;
  std::variant<builtin::Transfer, builtin::Wait, builtin::BeginGrid> argument;
  Launch sizes{{1, 1, 1}, {1, 1, 1}};
  Acquire acquire = Acquire::as_needed;

  // `target` is a ring or a batch.
  Status add_to(auto& target) const {
    const void* address = std::visit([](const auto& value) -> const void* { return &value; }, argument);
    Launch launch = sizes;
    launch.arguments = {&address, 1};
    return target.dispatch(kernel, launch, acquire);
  }
};

// Whether each end of a transfer is the memory of the GPU that does it.
struct Locality {
  bool to, from;
};

// Immutable.
class BuiltinKernels {
 public:
  // It loads nothing.
  static bool exist_for(const DeviceTargets& targets);

  // Null if this build has none that the driver takes.
  static Result<std::unique_ptr<BuiltinKernels>> load(Device& device);

  BuiltinCall copy(const Rows& to, const Rows& from, Shape shape, Locality locality) const;
  BuiltinCall fill(const Rows& to, Shape shape, Bytes pattern, bool is_local) const;
  BuiltinCall wait(const WordTest& test) const;

  // Goes ahead of a cooperative launch. It sets up `state`, and with `uses_gws` the chip's own barrier too.
  BuiltinCall begin_grid(const std::byte* state, const Launch& launch, bool uses_gws) const;

 private:
  BuiltinCall spread(const HsaKernel& kernel, builtin::Transfer transfer, bool is_local) const;

  std::unique_ptr<Module> module_;
  std::uint32_t compute_units_ = 0;
  const HsaKernel *copy_ = nullptr, *fill_ = nullptr, *wait_ = nullptr, *begin_grid_ = nullptr;
};

}  // namespace hfb::hsa
