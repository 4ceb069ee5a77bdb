-- A user's session with the language server, for TestNeovim. It quits with status 0 only if it reaches its end.

dofile(vim.fn.has("nvim-0.11") == 1 and "init.lua" or "older.lua")
vim.o.hidden = true

local function lines()
  return vim.api.nvim_buf_get_lines(0, 0, -1, false)
end

local function await(what, holds)
  if not vim.wait(60000, holds, 5) then
    error("waited in vain for " .. what .. "\n" .. table.concat(lines(), "\n") .. "\n" .. vim.inspect(vim.diagnostic.get(0)))
  end
end

local function go_to(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search("\\V" .. text, "c") > 0, "the buffer has no " .. text)
end

-- Waits until the diagnostics are as many as the given pairs of the text under one and a part of its message.
local function await_diagnostics(...)
  local wanted = { ... }
  await(vim.inspect(wanted), function()
    local shown = vim.diagnostic.get(0)
    for i, d in ipairs(shown) do
      local under = (lines()[d.lnum + 1] or ""):sub(d.col + 1, d.end_col)
      if not wanted[i] or under ~= wanted[i][1] or not d.message:find(wanted[i][2], 1, true) then
        return false
      end
    end
    return #shown == #wanted
  end)
end

local function await_line(number, text)
  await(text, function()
    return lines()[number] == text
  end)
end

local function await_file(name)
  await(name, function()
    return vim.fn.expand("%:t") == name
  end)
end

local function run_claim()
  go_to("check")
  vim.ui.select = function(choices, _, choose)
    choose(choices[1], 1)
  end
  vim.lsp.buf.code_action()
end

vim.fn.writefile({ "// Holds *one* item.", "Cell = put.'get.Cell;" }, "lib é.ccs")
vim.fn.writefile({
  '\239\187\191import "lib é.ccs";\r',
  'import "example:classic/jobshop";\r',
  "/* 😀 */ Sys=Cel + Jobshp;\r",
  'check "takes": Sys |= <put>tt;\r',
}, "main.ccs")

-- Errors, and edits after a character of two UTF-16 units, in a file with a byte-order mark and CRLF.
vim.cmd("edit main.ccs")
await_diagnostics({ "Cel", "Cell" }, { "Jobshp", "Jobshop" })
vim.cmd("3s/Cel/Cell/")
await_diagnostics({ "Jobshp", "Jobshop" })
vim.cmd("3s/Jobshp/Jobshop/")
await_diagnostics()

-- Hover.
go_to("Cell")
vim.lsp.buf.hover()
await("the hover", function()
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    if vim.tbl_contains(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false), "Holds *one* item.") then
      vim.api.nvim_win_close(window, true)
      return true
    end
  end
end)

-- Colours, which came with version 0.9.
if vim.lsp.semantic_tokens then
  go_to("Cell")
  await("colours", function()
    local token = (vim.lsp.semantic_tokens.get_at_pos() or {})[1]
    return token and token.type == "class"
  end)
end

-- The outline.
vim.lsp.buf.document_symbol()
await("the outline", function()
  return vim.inspect(vim.list_extend(vim.fn.getloclist(0), vim.fn.getqflist())):find("takes")
end)
vim.cmd("lclose | cclose")

-- Formatting.
local format = vim.lsp.buf.format or vim.lsp.buf.formatting
format()
await_line(3, "/* 😀 */ Sys = Cell + Jobshop;")

-- A verdict, which an unsaved change to an import removes.
run_claim()
await_diagnostics({ "check", "passed: takes" })
go_to("Cell")
vim.lsp.buf.definition()
await_file("lib é.ccs")
assert(vim.fn.line(".") == 2)
vim.cmd("2s/put/wait.put/")
vim.cmd("buffer main.ccs")
await_diagnostics()
run_claim()
await_diagnostics({ "check", "failed: takes" })

-- Renaming from the import.
vim.cmd("buffer lib")
go_to("Cell")
vim.lsp.buf.rename("Slot")
await_line(2, "Slot = wait.put.'get.Slot;")
vim.cmd("buffer main.ccs")
await_line(3, "/* 😀 */ Sys = Slot + Jobshop;")
await_diagnostics()

-- A built-in model.
go_to("Jobshop")
vim.lsp.buf.definition()
await_file("jobshop.ccs")
assert(vim.fn.getline("."):find("^Jobshop ="))

-- A program of threads.
vim.fn.writefile({ "var x: 0..1 = 0;", "thread T { y := 1 }", "check assertions;" }, "threads.svl")
vim.cmd("edit threads.svl")
await_diagnostics({ "y", "y" })
vim.cmd("2s/y/x/")
await_diagnostics()
run_claim()
await_diagnostics({ "check", "passed" })

vim.cmd("qall!")
