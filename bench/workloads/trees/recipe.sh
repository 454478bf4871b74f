build() {
  "$(binaryen)/wasm-opt" --enable-gc --enable-reference-types -O2 -g "$SRC/main.wat" -o "$OUT/module.wasm"
}

inputs() {
  :
}
