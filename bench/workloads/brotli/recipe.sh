build() {
  local c
  c=$(deb_source brotli 1.0.9)/c
  wasi_cc -O2 -I"$c/include" "$c"/{common,dec,enc}/*.c "$SRC/main.c"
}

inputs() {
  local acorn lodash three
  acorn=$(npm_package acorn@8.14.0)
  lodash=$(npm_package lodash@4.17.21)
  three=$(npm_package three@0.170.0)
  cp "$acorn/LICENSE" "$OUT/start.dat"
  head -c 60000 "$acorn/dist/acorn.js" >"$OUT/train.dat"
  { head -c 250000 "$lodash/lodash.js"; cat "$three/examples/fonts/optimer_regular.typeface.json"; } >"$OUT/ref.dat"
}
