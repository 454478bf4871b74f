// Splits text into words, and hands them to the host in alphabetical order.
//
// Rebuild ../wasm/words.wasm with:
//   clang --target=wasm32-wasi -O2 -mexec-model=reactor -Wl,--export=malloc,--export=free,--strip-debug \
//     -o ../wasm/words.wasm words.c
#include <stdlib.h>
#include <string.h>

__attribute__((import_module("host"), import_name("on_word"))) void on_word(const char *word);

static int alphabetically(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

__attribute__((export_name("each_word"))) int each_word(char *text) {
  char **words = malloc((strlen(text) / 2 + 1) * sizeof *words);
  if (!words) return -1;
  int count = 0;
  for (char *word = strtok(text, " ,.\n"); word; word = strtok(NULL, " ,.\n")) words[count++] = word;
  qsort(words, count, sizeof *words, alphabetically);
  for (int i = 0; i < count; i++) on_word(words[i]);
  free(words);
  return count;
}
