package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
)

// TestNeovim drives a real Neovim with the set-up that users are given. It finds
// agentpack on the PATH that TestMain prepares.
func TestNeovim(t *testing.T) {
	nvim := os.Getenv("AGENTPACK_TEST_NVIM")
	if nvim == "" {
		t.Skip("set AGENTPACK_TEST_NVIM to the path of nvim, 0.11 or later")
	}
	dir, err := filepath.Abs(filepath.Join("editors", "neovim"))
	if err != nil {
		t.Fatal(err)
	}
	for _, encoding := range []string{"utf-16", "utf-8", "utf-32"} {
		t.Run(encoding, func(t *testing.T) {
			t.Parallel()
			repo := testrepo.Pack(t, "en")
			repo.Env = append(repo.Env, "XDG_STATE_HOME="+t.TempDir())
			if _, err := repo.Try(nvim, "--clean", "--headless", "-n", "-l", filepath.Join(dir, "test.lua"), filepath.Join(dir, "agentpack.lua"), encoding); err != nil {
				t.Fatal(err)
			}
			if status := repo.Git("status", "--porcelain"); status != "" {
				t.Errorf("the buffer was saved: %s", status)
			}
		})
	}
}
