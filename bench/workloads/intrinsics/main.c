// Hand-written SIMD: blends two images, compares them, scans for a byte, and multiplies matrices.
#include <stdio.h>
#include <stdlib.h>
#include <wasm_simd128.h>

enum { PIXELS = 1 << 16, SIDE = 64 };
static unsigned char first[PIXELS], second[PIXELS], blended[PIXELS];
static float a[SIDE][SIDE], b[SIDE][SIDE], product[SIDE][SIDE];

__attribute__((noinline)) static void blend(int alpha) {
  v128_t x = wasm_i16x8_splat(alpha), y = wasm_i16x8_splat(256 - alpha);
  for (int i = 0; i < PIXELS; i += 8) {
    v128_t sum = wasm_i16x8_add(wasm_i16x8_mul(wasm_u16x8_load8x8(first + i), x), wasm_i16x8_mul(wasm_u16x8_load8x8(second + i), y));
    sum = wasm_u16x8_shr(sum, 8);
    wasm_v128_store64_lane(blended + i, wasm_u8x16_narrow_i16x8(sum, sum), 0);
  }
}

__attribute__((noinline)) static unsigned difference(void) {
  v128_t sum = wasm_i32x4_splat(0);
  for (int i = 0; i < PIXELS; i += 16) {
    v128_t x = wasm_v128_load(first + i), y = wasm_v128_load(blended + i);
    v128_t apart = wasm_v128_or(wasm_u8x16_sub_sat(x, y), wasm_u8x16_sub_sat(y, x));
    sum = wasm_i32x4_add(sum, wasm_u32x4_extadd_pairwise_u16x8(wasm_u16x8_extadd_pairwise_u8x16(apart)));
  }
  return sum[0] + sum[1] + sum[2] + sum[3];
}

__attribute__((noinline)) static unsigned occurrences(int byte) {
  unsigned count = 0;
  for (int i = 0; i < PIXELS; i += 16)
    count += __builtin_popcount(wasm_i8x16_bitmask(wasm_i8x16_eq(wasm_v128_load(blended + i), wasm_i8x16_splat(byte))));
  return count;
}

__attribute__((noinline)) static void multiply(void) {
  for (int row = 0; row < SIDE; row++)
    for (int column = 0; column < SIDE; column += 4) {
      v128_t sum = wasm_f32x4_splat(0);
      for (int k = 0; k < SIDE; k++) sum = wasm_f32x4_add(sum, wasm_f32x4_mul(wasm_v128_load32_splat(&a[row][k]), wasm_v128_load(&b[k][column])));
      wasm_v128_store(&product[row][column], sum);
    }
}

int main(int count, char **arguments) {
  for (int i = 0; i < PIXELS; i++) first[i] = rand() >> 9, second[i] = rand() >> 9;
  for (int i = 0; i < SIDE * SIDE; i++) a[i / SIDE][i % SIDE] = first[i], b[i / SIDE][i % SIDE] = second[i] / 8.0f;
  unsigned total = 0;
  for (int round = atoi(arguments[1]); round > 0; round--) {
    blend(round & 255);
    a[round % SIDE][0] = round;
    multiply();
    total = total * 31 + difference() + occurrences(round) + (unsigned)product[round % SIDE][round / 7 % SIDE];
  }
  printf("%u\n", total);
}
