//go:build unix

package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestInterruptLeavesClaimsUndecided(t *testing.T) {
	model := filepath.Join(t.TempDir(), "counter.ccs")
	text := `C(n) = up.C(n + 1);
		check "first": 0 |= tt;
		check "endless": C(0) |= DeadlockFree;
		check "last": a.0 |= tt;`
	if err := os.WriteFile(model, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	// On a busy machine the signal can come before the first state, so wait longer and try again.
	progress := regexp.MustCompile(`interrupted after [\d,]+ states? and [\d,]+ transitions?`)
	var output string
	for pause := 50 * time.Millisecond; pause < 10*time.Second && !progress.MatchString(output); pause *= 2 {
		output = interruptAfterFirstRow(t, model, pause)
	}
	for _, want := range []string{progress.String(), `\? +undecided +endless`, `\? +undecided +last`, `3 claims: 1 passed, 0 failed, 2 undecided`} {
		if !regexp.MustCompile(want).MatchString(output) {
			t.Errorf("no match for %s in:\n%s", want, output)
		}
	}
}

// interruptAfterFirstRow verifies a model, and gives what is printed after the first row.
// That row shows that the command has begun to listen for the signal.
func interruptAfterFirstRow(t *testing.T, model string, pause time.Duration) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "ccscheck", "verify", model)
	pipe, err := command.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	stdout := bufio.NewReader(pipe)
	for line := ""; !strings.HasPrefix(line, "pass"); {
		if line, err = stdout.ReadString('\n'); err != nil {
			t.Fatalf("no row was printed: %v", err)
		}
	}
	time.Sleep(pause)
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	rest, err := io.ReadAll(stdout)
	if err != nil {
		t.Fatal(err)
	}
	if err := command.Wait(); command.ProcessState.ExitCode() != 3 {
		t.Fatalf("got %v, want exit status 3:\n%s", err, rest)
	}
	return string(rest)
}

func TestServePrintsItsAddressAndEndsOnInterrupt(t *testing.T) {
	command := exec.CommandContext(t.Context(), "ccscheck", "serve", "--port", "0", "--timeout", "1ns")
	pipe, err := command.StdoutPipe()
	if err := errors.Join(err, command.Start()); err != nil {
		t.Fatal(err)
	}
	address, _ := bufio.NewReader(pipe).ReadString('\n')
	response, err := http.Get(strings.TrimSpace(address))
	if err != nil {
		t.Fatal(err)
	}
	page, err := io.ReadAll(response.Body)
	if err := errors.Join(err, response.Body.Close(), command.Process.Signal(os.Interrupt), command.Wait()); err != nil || !strings.Contains(string(page), "main.js") {
		t.Errorf("got %q, %v", page, err)
	}
}

func TestAHangUpLeavesNoInstanceAndNoSocket(t *testing.T) {
	folder, scratch := t.TempDir(), t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "main.spec"), []byte("spec Main; process main = NIL endspec"), 0o666); err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "ccscheck", "linda", "run", folder, "main", "--", "sh", "-c", "echo $$; exec sleep 600")
	command.Env = append(os.Environ(), "TMPDIR="+scratch)
	pipe, err := command.StdoutPipe()
	if err := errors.Join(err, command.Start()); err != nil {
		t.Fatal(err)
	}
	var instance int
	if _, err := fmt.Fscanln(pipe, &instance); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if err := command.Process.Signal(syscall.SIGHUP); err != nil {
			t.Fatal(err)
		}
		time.Sleep(20 * time.Millisecond) // or the two would be delivered as one
	}
	if err := command.Wait(); command.ProcessState.ExitCode() != 3 {
		t.Errorf("got %v, want exit status 3", err)
	}
	if syscall.Kill(instance, syscall.SIGKILL) == nil {
		t.Error("the instance was left running")
	}
	if left, err := os.ReadDir(scratch); err != nil || len(left) > 0 {
		t.Errorf("%v was left (%v)", left, err)
	}
}
