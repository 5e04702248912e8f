/* What Microsoft's start-up code does for a program or a DLL that uses the shared C runtime: it runs the constructors,
 * and keeps a DLL's exit handlers to itself where a program's go to ucrtbase.dll. */
typedef void (*Function)(void);

__attribute__((section(".CRT$XCA"))) const Function first_constructor[1] = {0};
__attribute__((section(".CRT$XCZ"))) const Function last_constructor[1] = {0};
__attribute__((section(".CRT$XTA"))) const Function first_terminator[1] = {0};
__attribute__((section(".CRT$XTZ"))) const Function last_terminator[1] = {0};
int _fltused;

static void run_all(const Function* volatile next, const Function* last) {
  for (; next != last; ++next) {
    if (*next) (*next)();
  }
}

#ifdef IS_DLL

static Function handlers[64];
static int count;

int atexit(Function handler) {
  handlers[count++] = handler;
  return 0;
}

int start(void* module, unsigned reason, void* reserved) {
  (void)module, (void)reserved;
  if (reason == 1) run_all(first_constructor, last_constructor);
  if (reason != 0) return 1;
  while (count > 0) handlers[--count]();
  run_all(first_terminator, last_terminator);
  return 1;
}

#else

__declspec(dllimport) int _crt_atexit(Function handler);
__declspec(dllimport) void exit(int status);
int main(void);

int atexit(Function handler) { return _crt_atexit(handler); }

static void run_terminators(void) { run_all(first_terminator, last_terminator); }

void start(void) {
  atexit(run_terminators);
  run_all(first_constructor, last_constructor);
  exit(main());
}

#endif
