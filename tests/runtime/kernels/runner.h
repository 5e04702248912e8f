// What the runner and its caller agree on.
#pragma once

namespace hfb::test::kernels {

// The runner's exit status if the module did not load, so that no one kernel can be blamed.
inline constexpr int kModuleRefused = 3;

}  // namespace hfb::test::kernels
