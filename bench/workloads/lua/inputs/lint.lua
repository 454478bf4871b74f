-- Prints all that Luacheck finds in each file, with each function's cyclomatic complexity.
package.path = "/?.lua;/?/init.lua"

-- Luacheck looks at these as it loads, and the driver leaves them out.
io, os, debug = {}, {}, {}

local luacheck = require "luacheck"
local arguments = {...}
for i = 1, #arguments, 2 do
  local report = luacheck.check_strings({arguments[i + 1]}, {std = "none", max_cyclomatic_complexity = 0})
  for _, issue in ipairs(report[1]) do
    print(("%s:%d:%d: %s"):format(arguments[i], issue.line, issue.column, luacheck.get_message(issue)))
  end
end
