// The library calls. Their options for a compiler are of no use, since nothing here is compiled from text.

#include "runtime/core/library.h"
#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

Status add_library(Session& session, hipLibrary_t* handle, ModuleCode code) {
  HFB_CHECK(require_outputs(handle));
  if (code.binary.problem && !code.binary.kpack_reference) {
    return fail(code.binary.problem->code, code.name, ": ", code.binary.problem->message);
  }
  const auto library = std::make_shared<Library>(std::move(code));
  return store(handle, library->handle = session.libraries.add(library));
}

// Turns a body that takes the Session, a Library and the current device into one that takes the Session.
auto on_library(hipLibrary_t handle, auto body) {
  return [handle, body](Session& session) -> Status {
    HFB_CHECK(require(handle, "the library is null"));
    HFB_TRY(const auto library, session.libraries.find(handle));
    return body(session, *library, session.current().device());
  };
}

auto on_library_kernel(hipKernel_t handle, auto body) {
  return [handle, body](Session& session) -> Status {
    HFB_CHECK(require(handle, "the kernel is null"));
    HFB_TRY(const auto kernel, session.library_kernels.find(handle));
    return body(*kernel);
  };
}

}  // namespace

hipError_t hipLibraryLoadData(hipLibrary_t* library, const void* image, hipJitOption*, void**, unsigned,
                              hipLibraryOption* options, void**, unsigned option_count) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const auto given, list_of(options, option_count));
    HFB_TRY(ModuleCode code, ModuleCode::in_memory_at(image));
    if (std::ranges::count(given, hipLibraryBinaryIsPreserved) == 0) code.copy_images();
    return add_library(session, library, std::move(code));
  });
}

hipError_t hipLibraryLoadFromFile(hipLibrary_t* library, const char* path, hipJitOption*, void**, unsigned,
                                  hipLibraryOption*, void**, unsigned) {
  return entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(ModuleCode code, ModuleCode::in_file(path));
    code.copy_images();  // since the file may be rewritten before another device needs it
    return add_library(session, library, std::move(code));
  });
}

hipError_t hipLibraryUnload(hipLibrary_t library) {
  return cleanup_entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const auto found, session.libraries.find(library));
    HFB_CHECK(session.libraries.remove(library));
    found->close(session);
    return {};
  });
}

hipError_t hipLibraryGetKernel(hipKernel_t* kernel, hipLibrary_t library, const char* name) {
  const auto body = [&](Session& session, Library& found, Device& device) -> Status {
    HFB_CHECK(require(kernel && name && *name, "the name is null or empty, or the pointer for the result is null"));
    HFB_TRY(*kernel, found.kernel_handle(session, device, name));
    return {};
  };
  return entry(__func__, on_library(library, body));
}

hipError_t hipLibraryGetKernelCount(unsigned* count, hipLibrary_t library) {
  const auto body = [&](Session& session, Library& found, Device& device) -> Status {
    HFB_TRY(const auto names, found.kernel_names(session, device));
    return store(count, static_cast<unsigned>(names.size()));
  };
  return entry(__func__, on_library(library, body));
}

hipError_t hipLibraryEnumerateKernels(hipKernel_t* kernels, unsigned count, hipLibrary_t library) {
  const auto body = [&](Session& session, Library& found, Device& device) -> Status {
    HFB_CHECK(require_outputs(kernels));
    HFB_TRY(const auto names, found.kernel_names(session, device));
    for (size_t index = 0; index < std::min<size_t>(count, names.size()); ++index) {
      HFB_TRY(kernels[index], found.kernel_handle(session, device, names[index]));
    }
    return {};
  };
  return entry(__func__, on_library(library, body));
}

hipError_t hipKernelGetLibrary(hipLibrary_t* library, hipKernel_t kernel) {
  const auto body = [&](const LibraryKernel& found) { return store(library, found.library->handle); };
  return entry(__func__, on_library_kernel(kernel, body));
}

// The text lasts until the library is unloaded.
hipError_t hipKernelGetName(const char** name, hipKernel_t kernel) {
  const auto body = [&](const LibraryKernel& found) { return store(name, found.name.c_str()); };
  return entry(__func__, on_library_kernel(kernel, body));
}
