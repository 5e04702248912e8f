// Finds the libraries that a program needs, as glibc's loader would, without running the program.
#pragma once

#include "tools/support/opened_file.h"

namespace hfb::tool {

struct MissingLibrary {
  std::string name;
  Path needed_by;
};

struct NeededLibraries {
  std::vector<OpenedFile> found;  // in the order that they would be loaded
  std::vector<MissingLibrary> missing;
  std::vector<Error> unreadable;
};

// It goes by DT_RPATH, LD_LIBRARY_PATH, DT_RUNPATH, the loader's cache and the default folders, in that order. The HIP
// runtime itself is left out: it holds no fat binary, and `hip-fatbin run` supplies it.
NeededLibraries find_needed_libraries(const OpenedFile& program);

}  // namespace hfb::tool
