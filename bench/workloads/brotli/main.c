// brotli FILE QUALITY...: compresses at each quality, checks the way back, and prints the size and a hash.
#include <brotli/decode.h>
#include <brotli/encode.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t fnv1a(const uint8_t *bytes, size_t size) {
  uint32_t hash = 2166136261u;
  for (size_t i = 0; i < size; i++) hash = (hash ^ bytes[i]) * 16777619u;
  return hash;
}

int main(int argc, char **argv) {
  FILE *file = argc > 1 ? fopen(argv[1], "rb") : NULL;
  if (!file || fseek(file, 0, SEEK_END) != 0) return 2;
  size_t size = ftell(file), bound = BrotliEncoderMaxCompressedSize(size);
  uint8_t *plain = malloc(size), *packed = malloc(bound), *unpacked = malloc(size);
  rewind(file);
  if (!plain || !packed || !unpacked || fread(plain, 1, size, file) != size) return 2;
  for (int i = 2; i < argc; i++) {
    int quality = atoi(argv[i]);
    size_t packed_size = bound, unpacked_size = size;
    memset(unpacked, 0, size);
    if (!BrotliEncoderCompress(quality, BROTLI_DEFAULT_WINDOW, BROTLI_MODE_GENERIC, size, plain, &packed_size, packed) ||
        BrotliDecoderDecompress(packed_size, packed, &unpacked_size, unpacked) != BROTLI_DECODER_RESULT_SUCCESS ||
        unpacked_size != size || memcmp(plain, unpacked, size) != 0) {
      fprintf(stderr, "quality %d does not round-trip\n", quality);
      return 1;
    }
    printf("quality %d: %zu -> %zu bytes, %08x\n", quality, size, packed_size, fnv1a(packed, packed_size));
  }
  return 0;
}
