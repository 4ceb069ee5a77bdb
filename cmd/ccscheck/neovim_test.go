package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

// TestNeovim has a real Neovim, set up by the manual's lines, go through testdata/neovim.lua.
// NEOVIM names the program, and keeps the test from being skipped.
func TestNeovim(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	nvim, err := exec.LookPath(cmp.Or(os.Getenv("NEOVIM"), "nvim"))
	if err != nil && os.Getenv("NEOVIM") == "" {
		t.Skip("Neovim is not installed")
	}
	check(err)
	manual, err := os.ReadFile("../../docs/editors.md")
	check(err)
	script, err := os.ReadFile("testdata/neovim.lua")
	check(err)
	home := t.TempDir()
	dir := filepath.Join(home, "my modèles")
	check(os.Mkdir(dir, 0o777))
	check(os.WriteFile(filepath.Join(dir, "script.lua"), script, 0o666))
	for _, block := range regexp.MustCompile("(?s)```lua (\\S+)\n(.*?)```").FindAllSubmatch(manual, -1) {
		check(os.WriteFile(filepath.Join(dir, string(block[1])), block[2], 0o666))
	}
	run := exec.CommandContext(t.Context(), nvim, "--headless", "--clean", "-n", "-c", "luafile script.lua", "-c", "cquit")
	run.Dir = dir
	run.Env = append(os.Environ(), "HOME="+home, "XDG_CACHE_HOME="+home, "XDG_STATE_HOME="+home, "XDG_DATA_HOME="+home)
	output, err := run.CombinedOutput()
	t.Logf("%s", output)
	check(err)
}
