build() {
  wasi_cc -O2 -mtail-call "$SRC/main.c"
}

inputs() {
  :
}
