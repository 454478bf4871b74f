// lua SCRIPT FILE...: runs SCRIPT with the name and the text of each FILE as its arguments.
#include <stdio.h>

#include "lauxlib.h"
#include "lualib.h"

static const luaL_Reg LIBRARIES[] = {
    {LUA_GNAME, luaopen_base},        {LUA_LOADLIBNAME, luaopen_package}, {LUA_TABLIBNAME, luaopen_table},
    {LUA_STRLIBNAME, luaopen_string}, {LUA_MATHLIBNAME, luaopen_math},    {NULL, NULL}};

static int push_text(lua_State *lua, const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) return 0;
  luaL_Buffer text;
  luaL_buffinit(lua, &text);
  for (size_t count; (count = fread(luaL_prepbuffer(&text), 1, LUAL_BUFFERSIZE, file)) > 0;) luaL_addsize(&text, count);
  luaL_pushresult(&text);
  return fclose(file) == 0;
}

int main(int argc, char **argv) {
  if (argc < 2) return 2;
  lua_State *lua = luaL_newstate();
  for (const luaL_Reg *library = LIBRARIES; library->name; library++) {
    luaL_requiref(lua, library->name, library->func, 1);
    lua_pop(lua, 1);
  }
  luaL_checkstack(lua, 2 * argc + LUA_MINSTACK, NULL);
  if (luaL_loadfile(lua, argv[1]) != LUA_OK) {
    fprintf(stderr, "%s\n", lua_tostring(lua, -1));
    return 1;
  }
  for (int i = 2; i < argc; i++) {
    lua_pushstring(lua, argv[i]);
    if (!push_text(lua, argv[i])) {
      perror(argv[i]);
      return 1;
    }
  }
  lua_call(lua, 2 * (argc - 2), 0);
  lua_close(lua);
  return 0;
}
