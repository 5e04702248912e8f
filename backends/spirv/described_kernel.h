// A kernel whose arguments are known from SPIR-V, and go to the driver one by one.
#pragma once

#include "backends/common/assert_flag.h"
#include "runtime/device/queue.h"
#include "runtime/format/spirv/interface.h"

namespace hfb::spirv {

// Neither driver can run a last block that is smaller than the others.
Status check_whole_blocks(const Launch& launch);

// Both drivers refuse a size of 0.
inline std::uint32_t shared_size_to_ask(const Launch& launch) { return std::max(launch.dynamic_shared_size, 1U); }

class DescribedKernel : public Kernel {
 public:
  DescribedKernel(KernelInfo info, Signature signature, std::shared_ptr<AssertFlag> flag)
      : Kernel(std::move(info)), signature_(std::move(signature)), assert_flag_(std::move(flag)) {}

  // Null unless the module asserts.
  const std::shared_ptr<AssertFlag>& assert_flag() const { return assert_flag_; }

 protected:
  const Signature& signature() const { return signature_; }

  // Calls set_pointer(index, pointer) or set_bytes(index, size, bytes) for each. Shared memory has no bytes.
  Status for_each_argument(const Launch& launch, const auto& set_pointer, const auto& set_bytes) const {
    for (std::uint32_t index = 0; index < signature_.arguments.size(); ++index) {
      const Argument& argument = signature_.arguments[index];
      if (argument.kind == ArgumentKind::value) {
        HFB_CHECK(set_bytes(index, argument.size, launch.arguments[index]));
      } else if (argument.kind == ArgumentKind::pointer) {
        const void* pointer = nullptr;  // it need not be aligned in a buffer that the program packed
        std::memcpy(static_cast<void*>(&pointer), launch.arguments[index], sizeof pointer);
        HFB_CHECK(set_pointer(index, pointer));
      } else {
        HFB_CHECK(set_bytes(index, shared_size_to_ask(launch), nullptr));
      }
    }
    return {};
  }

 private:
  Signature signature_;
  std::shared_ptr<AssertFlag> assert_flag_;  // it owns the driver's module, and so outlives a subclass's handle
};

}  // namespace hfb::spirv
