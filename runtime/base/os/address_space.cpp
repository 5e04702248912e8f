#include "runtime/base/os/address_space.h"

namespace hfb {

std::string describe_owner(const void* address) {
  const auto module = owning_module(address);
  return module ? printable(module->filename().string()) : concat("the fat binary at ", hex(address));
}

}  // namespace hfb
