// A device whose images are text, for testing what lies above the backends.
#pragma once

#include <atomic>
#include <map>

#include "runtime/device/device.h"

namespace hfb::test {

// An image is a list of the names that it defines. "reject" and "exhaust" are refused.
class FakeDevice final : public Device {
 public:
  explicit FakeDevice(const std::string& processor)
      : Device({DeviceKind::amd_gpu, "fake", {{TargetId{Architecture::amdgcn, processor}}}}) {}

  std::atomic<int> attempts = 0;
  std::atomic<int> live_modules = 0;
  std::function<void()> during_load = [] {};

  Result<std::unique_ptr<Module>> load(const ModuleSource& source) override {
    ++attempts;
    during_load();
    if (as_text(source.code) == "reject") return fail(Errc::image_rejected, "not to my taste");
    if (as_text(source.code) == "exhaust") return fail(Errc::out_of_memory, "full");
    return std::make_unique<FakeModule>(*this, as_text(source.code));
  }

  Result<std::unique_ptr<Queue>> create_queue(Priority) override { return unused(); }
  Result<std::unique_ptr<Memory>> allocate(const MemoryRequest&) override { return unused(); }
  Result<std::unique_ptr<Memory>> pin(MutableBytes, Coherence) override { return unused(); }

  Status write_now(MutableBytes to, Bytes from) override {
    std::ranges::copy(from, to.begin());
    return {};
  }

 private:
  static Error unused() { return fail(Errc::unsupported, "the registry has no use for this"); }

  class FakeModule final : public Module {
   public:
    FakeModule(FakeDevice& device, std::string_view names) : device_(device) {
      ++device_.live_modules;
      for (const std::string_view name : split(names, ' '))
        symbols_.try_emplace(std::string(name), Symbol{Kernel({std::string(name)})});
    }
    ~FakeModule() override { --device_.live_modules; }

    Result<Kernel*> kernel(const std::string& name) override {
      if (!symbols_.contains(name)) return Error{Errc::not_found};
      return &symbols_.at(name).kernel;
    }

    std::size_t kernel_count() const override { return symbols_.size(); }

    Result<MutableBytes> variable(const std::string& name) override {
      if (!symbols_.contains(name)) return Error{Errc::not_found};
      return writable_bytes_of(symbols_.at(name).value);
    }

    Status initialize() override { return {}; }

   private:
    struct Symbol {
      Kernel kernel;
      std::uintptr_t value = 0;
    };
    FakeDevice& device_;
    std::map<std::string, Symbol> symbols_;
  };
};

}  // namespace hfb::test
