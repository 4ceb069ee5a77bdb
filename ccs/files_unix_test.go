//go:build unix

package ccs_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"ccscheck/ccs"
)

// loadFromPipe loads a named pipe, whose other end is given to write.
func loadFromPipe(ctx context.Context, t *testing.T, write func(*os.File)) (*ccs.Model, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Skip(err)
	}
	go func() {
		if f, err := os.OpenFile(path, os.O_WRONLY, 0); err == nil {
			write(f)
			_ = f.Close()
		}
	}()
	return ccs.Load(ctx, path, ccs.Options{})
}

func TestLoadReadsAProjectFromAPipe(t *testing.T) {
	model, err := loadFromPipe(t.Context(), t, func(f *os.File) { _, _ = f.WriteString(savedSamples["m.caal"]) })
	if err != nil {
		t.Fatal(err)
	}
	if states := exploreText(t, model, "P").States(); states != 3 {
		t.Errorf("got %d states, wanted 3", states)
	}
}

func TestLoadStopsWaitingForAPipe(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := loadFromPipe(ctx, t, func(*os.File) {
		cancel()
		<-t.Context().Done()
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, wanted a cancellation", err)
	}
}
