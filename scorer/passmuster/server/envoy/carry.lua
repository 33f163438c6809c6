-- Bytes go from one script to another in dynamic metadata, where a string ends at its first NUL.
local function packed(bytes)
  if not (bytes:find("\0", 1, true) or bytes:find("\1", 1, true)) then return bytes end
  return (bytes:gsub("[%z\1]", {["\0"] = "\1\2", ["\1"] = "\1\3"}))
end

local function unpacked(text)
  if not text:find("\1", 1, true) then return text end
  return (text:gsub("\1.", {["\1\2"] = "\0", ["\1\3"] = "\1"}))
end
