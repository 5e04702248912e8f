// An amdgcnspirv image becomes a code object, which comes from the cache or else from comgr.
#include "backends/hsa/amd_spirv/comgr.h"
#include "backends/hsa/device.h"
#include "runtime/base/counters.h"
#include "runtime/base/settings.h"
#include "runtime/format/host/elf_file.h"
#include "runtime/format/spirv/image.h"
#include "runtime/store/disk_cache.h"
#include "runtime/store/fetch.h"

namespace hfb::hsa {
namespace {

constexpr std::string_view kCompiledCache = "amdgcnspirv";

// Change it whenever comgr is asked for something else.
constexpr std::string_view kRecipe = "1";

constexpr std::uint32_t kBuildIdNote = 3;  // NT_GNU_BUILD_ID

// comgr's version number is the same from ROCm 6.4 to 7.2, so its file stands for it.
std::optional<DiskCache::Key> key_for(Bytes spirv, const TargetId& target,
                                      const std::optional<std::filesystem::path>& compiler) {
  if (!compiler) return std::nullopt;
  const auto file = MappedFile::open(*compiler);
  if (!file) return std::nullopt;
  Bytes build = (*file)->bytes();
  if (const Result<ElfFile> elf = ElfFile::read(build)) {
    if (const std::vector<Bytes> ids = elf->notes("GNU", kBuildIdNote); !ids.empty()) build = ids.front();
  }
  // These can give it other device libraries or options.
  std::string settings;
  for (const char* name : {"LLVM_PATH", "HIP_DEVICE_LIB_PATH", "AMD_COMGR_DRIVER_OPTIONS_APPEND"}) {
    settings += setting(name).value_or("") + '\0';
  }
  return DiskCache::key_of({as_bytes(kRecipe), spirv, as_bytes(to_string(target)), build, as_bytes(settings)});
}

Result<ImageBytes> code_object_of(Bytes spirv, const TargetId& target) {
  // LLVM's translator may end the process on a module that breaks off.
  HFB_CHECK(measure_spirv(spirv));

  const std::optional<DiskCache> cache = DiskCache::open(kCompiledCache);
  std::optional<DiskCache::Key> key;
  const auto look_up = [&](const std::optional<std::filesystem::path>& compiler) -> std::optional<ImageBytes> {
    if (cache) key = key_for(spirv, target, compiler);
    const std::optional<DiskCache::Entry> entry = key ? cache->find(*key) : std::nullopt;
    if (!entry) return std::nullopt;
    return ImageBytes{entry->content, entry->file, entry->hash, true};
  };
  if (auto found = look_up(comgr::find_file())) return *std::move(found);
  // The loader may take another file than the one that was expected, and an entry is stored under the one that ran.
  HFB_CHECK(comgr::open());
  if (auto found = look_up(comgr::loaded_file())) return *std::move(found);

  HFB_TRY(std::string compiled, comgr::compile(spirv, target));
  ++counters().modules_built;
  const auto owner = std::make_shared<const std::string>(std::move(compiled));
  if (key) cache->store(*key, as_bytes(*owner));
  return ImageBytes{as_bytes(*owner), owner};
}

}  // namespace

Result<std::unique_ptr<Module>> HsaDevice::load_spirv(Bytes spirv) {
  HFB_TRY(ImageBytes code, code_object_of(spirv, info().targets.accepted.front()));
  HFB_TRY(std::unique_ptr<Module> module,
          load({.architecture = Architecture::amdgcn, .code = code.bytes, .may_change = code.is_file_mapping}));
  module->retain(std::move(code.owner));
  return module;
}

Status HsaDevice::check_compiler() {
  HFB_CHECK(comgr::open());
  return comgr::check_takes_spirv(info().targets.accepted.front());
}

}  // namespace hfb::hsa
