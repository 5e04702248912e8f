// linux/kfd_ioctl.h includes this header, which Debian 12 leaves out, and needs only the kernel's types from it.
#pragma once

#include <linux/types.h>
