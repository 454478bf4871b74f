build() {
  local src
  src=$(deb_source lua5.4 5.4.4)/src
  # This libc has no setjmp, so a Lua error ends the run. The inputs raise none.
  touch setjmp.h
  wasi_cc -O2 -I. -I"$src" -D_WASI_EMULATED_SIGNAL -Dluai_jmpbuf=int '-DLUAI_TRY(L,c,a)=a' '-DLUAI_THROW(L,c)=abort()' \
    '-Dluai_makeseed(L)=0' '-Dl_randomizePivot()=0' "$SRC/main.c" \
    "$src"/l{api,code,ctype,debug,do,dump,func,gc,lex,mem,object,opcodes,parser,state,string,table,tm,undump,vm,zio}.c \
    "$src"/l{auxlib,baselib,mathlib,oadlib,strlib,tablib}.c
}

inputs() {
  cp -rL "$(deb_package lua-check 1.1.0)/usr/share/lua/5.1/luacheck" "$OUT"
  cp -rL "$(deb_package lua-penlight 1.13.1)/usr/share/lua/5.1/pl" "$OUT"
}
