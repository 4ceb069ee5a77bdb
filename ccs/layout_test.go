package ccs_test

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"ccscheck/ccs"
)

// Test data is left as it was typed, since odd spelling is part of what it tests.
func TestOwnModelsAreFormatted(t *testing.T) {
	project, seen := os.DirFS(".."), 0
	err := fs.WalkDir(project, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == "testdata" || entry.Name() == "node_modules" || entry.Name() == ".git") {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".ccs" {
			return err
		}
		seen++
		text, err := fs.ReadFile(project, name)
		if err != nil {
			return err
		}
		formatted, err := ccs.Format(t.Context(), name, string(text), ccs.Options{Files: project})
		if err == nil && formatted != string(text) {
			t.Errorf("run `ccscheck fmt -w %s`", name)
		}
		return err
	})
	if err != nil || seen < 30 {
		t.Errorf("after %d models: %v", seen, err)
	}
}

func TestFormatKeepsSpelling(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
			return encoded
		}
	}
	for name, spell := range map[string]func(string) string{
		"CRLF":     strings.NewReplacer("\n", "\r\n").Replace,
		"CR":       strings.NewReplacer("\n", "\r").Replace,
		"mark":     func(text string) string { return "\ufeff" + text },
		"Latin-1":  strings.NewReplacer("é", "\xe9\xa0").Replace,
		"both":     func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "é", "\xe9") },
		"UTF-16LE": utf16(unicode.LittleEndian),
		"UTF-16BE": utf16(unicode.BigEndian),
	} {
		got, err := ccs.Format(t.Context(), "m.ccs", spell("/* 𝛕\n */\nP=a.P // café\n"), ccs.Options{})
		if want := spell("/* 𝛕\n */\nP = a.P;   // café\n"); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
	const halfAPair = "\xff\xfe*\x00\x00\xd8\n\x00"
	if _, err := ccs.Format(t.Context(), "m.ccs", halfAPair, ccs.Options{}); err == nil || !strings.Contains(err.Error(), "would lose") {
		t.Errorf("got %v", err)
	}
}

func TestFormatReadsFieldsFromImports(t *testing.T) {
	files := fstest.MapFS{"lib/state.ccs": {Data: []byte("enum State = {state(msgs)};")}}
	got, err := ccs.Format(t.Context(), "lib/m.ccs", `import "state.ccs"; P(s)=sum m in s.msgs. a . 0`, ccs.Options{Files: files})
	if want := "import \"state.ccs\";\nP(s) = sum m in s.msgs . a.0;\n"; got != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestFormatRefusesAResultPastTheLimit(t *testing.T) {
	text := "P=a.P // " + strings.Repeat("x", 8<<20-10)
	if _, err := ccs.Format(t.Context(), "m.ccs", text, ccs.Options{}); err == nil || !strings.Contains(err.Error(), "the formatted file is larger") {
		t.Errorf("got %v", err)
	}
}
