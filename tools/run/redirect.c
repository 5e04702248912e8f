/* An auditor for the dynamic loader (see rtld-audit(7)) that answers each request for libamdhip64 with ours.
 *
 * LD_LIBRARY_PATH would lose to a DT_RPATH or a full path. LD_PRELOAD would have to know beforehand which release the
 * program, its plug-ins and its children will ask for, and loading one that they do not use changes behaviour. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char kStem[] = "libamdhip64.so";

/* This library's path, up to its last slash. */
static char folder[PATH_MAX];

static const char* file_name(const char* path) {
  const char* slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

/* 5 for libamdhip64.so.5 and for libamdhip64.so.5.2.21153, 0 for libamdhip64.so, and -1 for any other library. */
static long release_of(const char* path) {
  const char* name = file_name(path);
  if (strncmp(name, kStem, sizeof kStem - 1) != 0) return -1;
  const char* version = name + sizeof kStem - 1;
  if (*version == '\0') return 0;
  const long release = *version == '.' ? strtol(version + 1, NULL, 10) : 0;
  return release > 0 ? release : -1;
}

unsigned la_version(unsigned version) {
  Dl_info self;
  if (!dladdr(folder, &self)) return 0;
  snprintf(folder, sizeof folder, "%.*s", (int)(file_name(self.dli_fname) - self.dli_fname), self.dli_fname);
  return version < LAV_CURRENT ? version : LAV_CURRENT;
}

/* The loader makes these calls one at a time, and copies the answer. */
char* la_objsearch(const char* name, uintptr_t* cookie, unsigned stage) {
  static char ours[PATH_MAX + 64];
  (void)cookie;
  long release = stage == LA_SER_ORIG ? release_of(name) : -1;
  if (release < 0) return (char*)name;

  /* A path with no version is usually a link to a file that has one. */
  if (release == 0 && file_name(name) != name && realpath(name, ours)) release = release_of(ours);
  if (release > 0) {
    snprintf(ours, sizeof ours, "%s../compat/%s.%ld", folder, kStem, release);
  } else {
    snprintf(ours, sizeof ours, "%s%s", folder, kStem);
  }
  return access(ours, F_OK) == 0 ? ours : (char*)name;
}
