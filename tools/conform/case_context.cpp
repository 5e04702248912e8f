#include "tools/conform/case_context.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <deque>

#include "runtime/format/amdgpu/code_object.h"
#include "runtime/format/amdgpu/processors.h"
#include "runtime/format/bundle/bundle_writer.h"

namespace hfb::tool::conform {
namespace {

// The first value of `mark` in kernels.hip, and the filling that images.cmake gives the library.
constexpr std::string_view kUnsetMark = "MARK";
constexpr std::string_view kPlaceholder = "<bundle>";

constexpr int kForeignMark = -1;
constexpr int kOtherDeviceMark = -2;

constexpr std::size_t kElfFlagsOffset = offsetof(ElfHeader, e_flags);

std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

// Code that runs with a feature on or off is also right for one of the two, so only its header has to change.
Blob with_features(const Blob& image, const TargetId& target) {
  std::uint32_t flags = *read_at<std::uint32_t>(as_bytes(image), kElfFlagsOffset, "the ELF flags");
  for (const auto& [shift, state] : {std::pair{kXnackShift, target.xnack}, std::pair{kSrameccShift, target.sramecc}}) {
    if (state != Feature::any) flags = (flags & ~(3U << shift)) | (state == Feature::on ? 3U : 2U) << shift;
  }
  return overwritten(image, kElfFlagsOffset, flags);
}

void protect(std::span<const char> mapped, int access) {
  const std::size_t skew = address_of(mapped.data()) % page_size();
  insist(mprotect(const_cast<char*>(mapped.data()) - skew, skew + mapped.size(), access) == 0, "mprotect failed");
}

}  // namespace

TargetId target_of(const std::string& device) {
  if (!device.starts_with("gfx")) return {Architecture::spirv};
  return {Architecture::amdgcn, device.substr(0, device.find(':'))};
}

std::string image_file(const TargetId& target, std::string_view flavour) {
  return target.architecture == Architecture::amdgcn ? concat(target.processor, '.', flavour, ".hsaco")
                                                     : "portable.spv";
}

CaseContext::CaseContext(const RuntimeUnderTest& runtime, Scratch& scratch)
    : images_(runtime.images), first_device_(runtime.devices.front()), scratch_(scratch) {
  for (const std::string& device : runtime.devices) devices_.push_back(target_of(device));
}

TargetId CaseContext::device_with_features() const {
  TargetId target = parse_target("amdgcn-amd-amdhsa--" + first_device_);
  if (target.xnack == Feature::any && target.sramecc == Feature::any) {
    conclude(Verdict::not_applicable, "the device has neither xnack nor sramecc");
  }
  return target;
}

void CaseContext::need_amd() const {
  if (!is_amd()) conclude(Verdict::not_applicable, "it needs an AMD GPU");
}

void CaseContext::need_two_devices() const {
  if (devices_.size() < 2) conclude(Verdict::not_applicable, "it needs two devices");
}

Blob CaseContext::read_image(const std::string& name) const {
  Result<Blob> image = read_file(images_ / name);
  if (!image) conclude(Verdict::not_applicable, image.error().message);
  return *std::move(image);
}

Entry CaseContext::entry_for(const TargetId& target, int mark, std::string_view flavour) const {
  const std::string name = image_file(target, flavour);
  Blob image = read_image(name);
  const std::size_t place = image.find(kUnsetMark);
  insist(place != Blob::npos && place == image.rfind(kUnsetMark), concat("the image ", name, " is damaged"));
  if (target.architecture == Architecture::amdgcn) image = with_features(image, target);
  return {entry_id(target), overwritten(image, place, mark)};
}

Entry CaseContext::generic_entry(int mark) const {
  need_amd();
  const AmdProcessor* processor = find_amd_processor(device().processor);
  if (!processor || processor->family.empty()) conclude(Verdict::not_applicable, "the device has no generic target");
  return entry_for({Architecture::amdgcn, std::string(processor->family)}, mark, "v6");
}

Entries CaseContext::foreign_entries() const {
  Entries entries;
  for (const AmdProcessor& processor : amd_processors()) {
    const TargetId target = {Architecture::amdgcn, std::string(processor.name)};
    const auto may_run_it = [&](const TargetId& device) {
      return device == target || are_siblings(device.processor, target.processor);
    };
    if (std::ranges::none_of(devices_, may_run_it) && exists(images_ / image_file(target))) {
      entries.push_back(entry_for(target, kForeignMark));
    }
  }
  if (entries.empty()) conclude(Verdict::not_applicable, "the build has no image for a processor that is absent");
  return entries;
}

Entries CaseContext::for_every_device(Entries entries) const {
  for (const TargetId& other : devices_) {
    if (other != device() && std::ranges::count(entries, entry_id(other), &Entry::id) == 0) {
      entries.push_back(entry_for(other, kOtherDeviceMark));
    }
  }
  return entries;
}

Blob CaseContext::bundle(Entries entries) const {
  entries.insert(entries.begin(), host_entry());
  return pack(for_every_device(std::move(entries)));
}

Path CaseContext::save(std::string_view name, const Blob& content) {
  Path path = scratch_.file(name);
  if (const Status written = write_file(path, as_bytes(content)); !written) insist(false, written.error().message);
  return path;
}

std::span<const char> CaseContext::map(const Blob& bytes, std::size_t skew, std::span<const char> over) {
  const std::size_t size = align_up(skew + bytes.size(), page_size());
  void* place = const_cast<char*>(over.data());
  if (!place) place = mmap(nullptr, size + page_size(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const int file = open(save("bundle", Blob(skew, '\0') + bytes).c_str(), O_RDONLY | O_CLOEXEC);
  insist(place != MAP_FAILED && mmap(place, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, file, 0) == place,
         "cannot map a bundle");
  close(file);
  return {static_cast<const char*>(place) + skew, bytes.size()};
}

void CaseContext::hide(std::span<const char> mapped) { protect(mapped, PROT_NONE); }
void CaseContext::reveal(std::span<const char> mapped) { protect(mapped, PROT_READ); }

hfb_wrapper* CaseContext::wrap(std::span<const char> mapped) {
  static auto& wrappers = *new std::deque<hfb_wrapper>;
  return &wrappers.emplace_back(HFB_WRAPPER_MAGIC, HFB_WRAPPER_VERSION, mapped.data(), nullptr);
}

Path CaseContext::library(const Blob& bundle) {
  Blob library = read_image("library.so");
  const std::size_t start = library.find(kPlaceholder);
  insist(start != Blob::npos && library.rfind(kPlaceholder) - start >= bundle.size(),
         "a bundle is too large for the library");
  return save("library.so", library.replace(start, bundle.size(), bundle));
}

}  // namespace hfb::tool::conform
