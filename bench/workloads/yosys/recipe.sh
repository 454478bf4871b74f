build() {
  cp "$(npm_package @yowasp/yosys@0.37.647)/gen/yosys.core.wasm" "$OUT/module.wasm"
}

inputs() {
  :
}
