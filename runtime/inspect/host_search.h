// Finds the device code in a program, library or object.
//
// Neither way of looking is enough alone. Section names are lost when a linker script renames them or the section
// table is stripped, and an unlinked object has device code that no descriptor points at. So both are used, and what
// both find is listed once. Device code itself is never searched for a magic, which could occur inside an image.
#pragma once

#include "runtime/format/bundle/descriptors.h"

namespace hfb {

// It borrows the file's bytes.
struct DeviceCode {
  std::vector<FatBinary> fat_binaries;  // in the order of the file
  std::vector<HostPointer> wrappers;    // the pointer in each HIP wrapper
  std::vector<ImageRecord> records;     // of every OpenMP and SYCL descriptor
};

DeviceCode find_device_code(const HostBinary& host);

}  // namespace hfb
