# Any release that is asked for is granted. After a refusal CMake would search on, and mix AMD's runtime into the build.
set(PACKAGE_VERSION 7.2)
set(PACKAGE_VERSION_COMPATIBLE TRUE)
