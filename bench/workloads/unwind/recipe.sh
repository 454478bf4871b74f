build() {
  wasi_cc -O2 -fwasm-exceptions -nostdinc++ "$SRC/main.cpp"
}

inputs() {
  :
}
