// Keeping the driver alive for the program's static destructors and exit handlers.
//
// Those run newest first. AMD's runtime is linked to its driver, whose static objects are therefore older than the
// program's. We open a driver at the first HIP call, so its objects would be destroyed first, and a global object that
// then copies a result back would call into their remains. When exit begins we therefore move the driver's handlers to
// where they would have been had it been linked: behind all others, to run as the loader finalises its libraries.
#pragma once

#include <set>

namespace hfb {

// Made before a call into the driver that may load more of it.
class DriverLoading {
 public:
  DriverLoading();

  // Once the call has succeeded: the libraries that were loaded meanwhile are the driver's.
  void count_new_libraries() const;

 private:
  std::set<const void*> loaded_before_;
};

// For a driver that is a single library, which the program may have loaded before we did. `address` lies in it.
void count_as_driver(const void* address);

// For a library that another thread may have loaded during such a call, and that is known to use the driver.
void count_as_program(const void* address);

// Registers `announce` to run just before the first of the driver's exit handlers, wherever those come to be. Call it
// once, right after the driver has started.
void before_drivers_exit(void (*announce)());

// Only on the thread that is exiting. Call it again whenever the driver may have registered more. It leaves the order
// as it is if the program had started the driver itself, so that its libraries are not known, or if the C library
// keeps its list in a way that we do not recognise.
void postpone_drivers_exit();

}  // namespace hfb
