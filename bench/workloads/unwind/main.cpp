// A backtracking parser that gives up on an alternative by throwing, through frames with destructors.
// Debian has no C++ runtime with WebAssembly exceptions, so the little that this needs is here.
#include <stdio.h>
#include <stdlib.h>

extern "C" {
static char slot[16];
void *__cxa_allocate_exception(size_t) noexcept { return slot; }
__attribute__((noinline)) void __cxa_throw(void *thrown, void *, void *) { __builtin_wasm_throw(0, thrown); }
void *__cxa_begin_catch(void *thrown) noexcept { return thrown; }
void __cxa_end_catch() {}
const char _ZTIi = 0;
}
namespace std {
void terminate() noexcept { abort(); }
}

static unsigned seed = 1, work, unwound;
struct Scope {
  ~Scope() { unwound++; }
};

__attribute__((noinline)) static unsigned parse(int depth) {
  Scope scope;
  for (int i = 0; i < 40; i++) work += (seed = seed * 1664525 + 1013904223) >> 24;
  if (depth == 0) {
    if (seed >> 30 == 0) throw 1;
    return 1;
  }
  if (depth % 3) return parse(depth - 1) + parse(depth - 1);
  try {
    return parse(depth - 1);
  } catch (...) {
    return 0;
  }
}

int main(int, char **arguments) {
  unsigned total = 0;
  for (int round = atoi(arguments[1]); round > 0; round--) total += parse(9);
  printf("%u %u %u\n", total, work, unwound);
}
