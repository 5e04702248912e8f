// A precondition of libstdc++ that fails in a kernel is a failed assert. keywords.h has the declaration.
#ifndef HIP_DETAIL_LIBRARY_CHECKS_H
#define HIP_DETAIL_LIBRARY_CHECKS_H

#include "output.h"

#ifdef __HIP_DEVICE_COMPILE__
namespace std {
__HFB_DEVICE __attribute__((__enable_if__(true, ""))) void __glibcxx_assert_fail(const char* __file, int __line,
                                                                                 const char* __function,
                                                                                 const char* __condition) {
  __assert_fail(__condition, __file, static_cast<unsigned>(__line), __function);
}
}  // namespace std
#endif

#endif
