build() {
  prepare_one "$SRC/.." sqlite
  "$(binaryen)/wasm-opt" --enable-bulk-memory --enable-sign-ext --enable-nontrapping-float-to-int \
    --enable-reference-types -O3 -g "$DIR/sqlite/module.wasm" -o "$OUT/module.wasm"
}

inputs() {
  cp "$DIR"/sqlite/*.sql "$OUT"
}
