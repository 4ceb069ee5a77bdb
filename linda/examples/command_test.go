package examples

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"ccscheck/linda"
)

var bin string // the folder of the built programs

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "examples"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(bin) }()
	m.Run()
}

// build builds the examples and ccscheck, with the race detector if this test has it.
var build = sync.OnceValue(func() error {
	// go test caches a result until a folder that the test read changes. It does not see what go build reads.
	if err := filepath.WalkDir("../..", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return filepath.SkipDir
		}
		return err
	}); err != nil {
		return err
	}
	info, ok := debug.ReadBuildInfo()
	race := ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	command := exec.Command("go", "build", fmt.Sprint("-race=", race), "-ldflags=-w", "-o", bin, "./...", "../../cmd/ccscheck")
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	return nil
})

type outcome struct {
	stdout, stderr string
	status         int
}

func (o outcome) String() string {
	return fmt.Sprintf("exit status %d\nstandard output:\n%sstandard error:\n%s", o.status, o.stdout, o.stderr)
}

// run runs one of the built programs.
func run(t *testing.T, program string, args ...string) outcome {
	t.Helper()
	check(t, build())
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var stdout, stderr strings.Builder
	command := exec.CommandContext(ctx, filepath.Join(bin, program), args...)
	command.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	command.Stdout, command.Stderr, command.WaitDelay = &stdout, &stderr, 10*time.Second
	err := command.Run()
	if _, ran := errors.AsType[*exec.ExitError](err); !ran {
		check(t, err)
	}
	result := outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
	if strings.Contains(result.stderr, "DATA RACE") || ctx.Err() != nil {
		t.Fatalf("%s %v races or hangs: %v", program, args, result)
	}
	return result
}

// serve runs an example as separate processes against the specifications in dir. It gives the history's file too.
func serve(t *testing.T, dir, example string, args ...string) (outcome, string) {
	t.Helper()
	history := filepath.Join(t.TempDir(), "history.jsonl")
	command := []string{"linda", "run", "--history", history, dir, "master", "--", filepath.Join(bin, example)}
	return run(t, "ccscheck", append(command, args...)...), history
}

func readHistory(t *testing.T, name string) (events []linda.Event) {
	t.Helper()
	text, err := os.ReadFile(name)
	check(t, err)
	history := linda.NewHistoryReader(name, strings.NewReader(string(text)))
	for {
		event, err := history.Read()
		if errors.Is(err, io.EOF) {
			return events
		}
		check(t, err)
		events = append(events, event)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
