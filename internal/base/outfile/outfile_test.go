package outfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func writing(text string, result error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return errors.Join(err, result)
	}
}

func expect(t *testing.T, path, want string, entries int) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
	if list, err := os.ReadDir(filepath.Dir(path)); err != nil || len(list) != entries {
		t.Errorf("the folder holds %v (%v)", list, err)
	}
}

func TestAFailureLeavesTheEarlierFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out file.aut")
	if err := Write(path, writing("first", nil)); err != nil {
		t.Fatal(err)
	}
	if err := Write(path, writing("sec", io.ErrShortWrite)); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v", err)
	}
	expect(t, path, "first", 1)
}

func TestALinkIsFollowedAndPermissionsAreKept(t *testing.T) {
	folder := t.TempDir()
	path, link := filepath.Join(folder, "real.aut"), filepath.Join(folder, "link.aut")
	if err := errors.Join(os.WriteFile(path, []byte("old"), 0o600), os.Symlink(path, link)); err != nil {
		t.Skip(err)
	}
	if err := Write(link, writing("new", nil)); err != nil {
		t.Fatal(err)
	}
	expect(t, path, "new", 2)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v (%v)", info, err)
	}
}

func TestAFullDeviceIsAnError(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip(err)
	}
	if err := Write("/dev/full", writing("text", nil)); err == nil {
		t.Error("the write succeeded")
	}
}

func TestAReadOnlyFileIsLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "kept.aut")
	if err := os.WriteFile(path, []byte("old"), 0o444); err != nil {
		t.Fatal(err)
	}
	if err := Write(path, writing("new", nil)); !errors.Is(err, errReadOnly) {
		t.Errorf("Write gave %v", err)
	}
	if _, err := Create(path); !errors.Is(err, errReadOnly) {
		t.Errorf("Create gave %v", err)
	}
	expect(t, path, "old", 1)
}

func TestADanglingLinkGetsItsFile(t *testing.T) {
	t.Chdir(t.TempDir())
	err := errors.Join(os.MkdirAll("deep/inner", 0o777), os.Symlink("deep/inner", "short"),
		os.Symlink("second", "short/first"), os.Symlink("../real.aut", "short/second"), os.Symlink("loop", "loop"))
	if err != nil {
		t.Skip(err)
	}
	if err := Write("short/first", writing("new", nil)); err != nil {
		t.Fatal(err)
	}
	expect(t, "deep/real.aut", "new", 2)
	if err := Write("loop", writing("new", nil)); err == nil {
		t.Error("a link to itself was written")
	}
	for _, link := range []string{"short/first", "short/second", "loop"} {
		if _, err := os.Readlink(link); err != nil {
			t.Error(err)
		}
	}
}

func TestTheDraftOfAPrivateFileIsPrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "secret.aut")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil || runtime.GOOS == "windows" {
		t.Skip(err)
	}
	err := Write(path, func(w io.Writer) error {
		info, err := w.(*os.File).Stat()
		if err == nil && info.Mode().Perm() != 0o600 {
			t.Errorf("the draft has the mode %v", info.Mode())
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}
