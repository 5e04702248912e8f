// A language model that is small enough for the simulator.
#pragma once

#include <string>

namespace hfb::test {

// A GGUF file of the llama architecture with two layers of seeded random weights, in single precision. Whatever it is
// asked, it answers in words of the form " t123", and never ends its text.
std::string tiny_llama_model();

}  // namespace hfb::test
