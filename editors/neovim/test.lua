-- Run by TestNeovim, in a clean pack: nvim -l test.lua SETUP ENCODING
local setup, encoding = arg[1], arg[2]

local function await(what, condition)
  assert(vim.wait(30000, condition, 10), "never saw " .. what .. ": " .. vim.inspect(vim.diagnostic.get(0)))
end

local function expect(got, want)
  assert(vim.deep_equal(got, want), "got " .. vim.inspect(got) .. ", want " .. vim.inspect(want))
end

vim.lsp.config("*", { capabilities = { general = { positionEncodings = { encoding } } } })
dofile(setup)
vim.cmd.edit("AGENTS.md")
await("the server", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
local client = vim.lsp.get_clients()[1]
expect(client.offset_encoding, encoding)

-- The path is typed into the middle of the line, so the change has columns too.
local before, path = "潮汐 🌊 lives in `", "model/Level.go"
vim.api.nvim_buf_set_lines(0, 1, 1, true, { "", before .. "`." })
vim.api.nvim_buf_set_text(0, 2, #before, 2, #before, { path })
await("a diagnostic", function() return #vim.diagnostic.get(0) == 1 end)
local found = vim.diagnostic.get(0)[1]
expect({ found.code, found.lnum, found.col, found.end_col }, { "path-missing", 2, #before, #before + #path })

vim.api.nvim_win_set_cursor(0, { 3, found.col })
vim.lsp.buf.code_action({ apply = true })
await("it clear", function() return #vim.diagnostic.get(0) == 0 end)
expect(vim.api.nvim_get_current_line(), before .. "model/level.go`.")

client:stop()
await("the server stop", function() return #vim.lsp.get_clients() == 0 end)
