#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "runtime/base/os/shared_segment.h"

namespace hfb {

std::uint32_t process_id() { return static_cast<std::uint32_t>(getpid()); }

bool SharedSegment::exists() { return true; }

// Linux lets a segment that is marked for removal be attached for as long as it lasts.
Result<std::unique_ptr<SharedSegment>> SharedSegment::create() {
  const int segment = shmget(IPC_PRIVATE, kSize, S_IRUSR | S_IWUSR);
  if (segment < 0) return fail(Errc::out_of_memory, "cannot make a shared memory segment: ", std::strerror(errno));
  auto page = open(Number{segment});
  shmctl(segment, IPC_RMID, nullptr);
  return page;
}

Result<std::unique_ptr<SharedSegment>> SharedSegment::open(Number number) {
  const int segment = static_cast<int>(number);
  shmid_ds status{};
  const bool fits = shmctl(segment, IPC_STAT, &status) == 0 && status.shm_segsz == kSize;
  void* start = fits ? shmat(segment, nullptr, 0) : MAP_FAILED;
  if (start == MAP_FAILED)
    return fail(Errc::not_found, "there is no shared memory segment ", segment, " for this user");
  madvise(start, kSize, MADV_DONTFORK);
  return std::unique_ptr<SharedSegment>(new SharedSegment(number, static_cast<std::byte*>(start)));
}

SharedSegment::~SharedSegment() { shmdt(start); }

bool SharedSegment::is_alive(Number number) {
  shmid_ds status{};
  return shmctl(static_cast<int>(number), IPC_STAT, &status) == 0;
}

}  // namespace hfb
