// One run of a compiler for hipRTC, and how it travels between the library and the command that does the work.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/result.h"

namespace hfb::rtc {

// The subcommand that reads a Job from its standard input and writes a Product. It is not for users.
inline constexpr std::string_view kWorkerCommand = "rtc-worker";

using Texts = std::vector<std::string>;

// It compiles `source` or, if there is none, links `bitcode`.
struct Job {
  std::string name;
  std::string source;
  Texts header_names;
  Texts headers;      // one for each name
  Texts expressions;  // each gives the address of a kernel or a variable
  Texts options;      // without the targets
  Texts targets;
  Texts bitcode;

  bool has_option(std::string_view option) const;
  bool wants_bitcode() const { return has_option("-fgpu-rdc"); }
};

struct Product {
  std::string code;  // or bitcode; empty if the job failed
  std::string log;
  Texts lowered_names;  // one for each expression
};

std::string encode(const Job& job);
std::string encode(const Product& product);

// Both skip what comes before the message, such as a warning from the dynamic loader.
Result<Job> decode_job(std::string_view message);
Result<Product> decode_product(std::string_view message);

}  // namespace hfb::rtc
