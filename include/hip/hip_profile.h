/* Markers for a profiler. They do nothing, as with AMD's header. */
#ifndef HIP_HIP_PROFILE_H
#define HIP_HIP_PROFILE_H

#define HIP_SCOPED_MARKER(name, group)
#define HIP_BEGIN_MARKER(name, group)
#define HIP_END_MARKER()

#endif
