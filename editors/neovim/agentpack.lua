-- For Neovim 0.11 or later. Add this to init.lua, or save it under plugin/.
vim.lsp.config("agentpack", {
  cmd = { "agentpack", "lsp" },
  filetypes = { "markdown" },
  root_markers = { ".git", ".agentpack.toml", "AGENTS.md" },
})
vim.lsp.enable("agentpack")
