package verify_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"ccscheck/ccs"
	"ccscheck/lts"
	"ccscheck/verify"
)

func given(name, text string) verify.Options {
	return verify.Options{Load: ccs.Options{Files: fstest.MapFS{name: {Data: []byte(text)}}}}
}

func TestCheck(t *testing.T) {
	opts := given("m.ccs", `const N = 3; C(n) = if n < N then up.C(n + 1) else done.0;
		check "ends": C(0) |= Inevitably({done}); check "slowly": C(0) |= [up.up.done]ff;`)
	if err := verify.Check(t.Context(), "m.ccs", opts); err != nil {
		t.Error(err)
	}
	opts.Load.Constants = map[string]string{"N": "2"}
	err := verify.Check(t.Context(), "m.ccs", opts)
	if !errors.Is(err, verify.ErrFailed) || !strings.HasPrefix(err.Error(), `"slowly" failed: it is false`) || !strings.Contains(err.Error(), "after 3 steps:") {
		t.Errorf("got %v", err)
	}
	opts.Only = regexp.MustCompile("ends")
	if err := verify.Check(t.Context(), "m.ccs", opts); err != nil {
		t.Error(err)
	}
	opts.Explore.MaxStates = 2
	if err := verify.Check(t.Context(), "m.ccs", opts); !errors.Is(err, lts.ErrMaxStates) {
		t.Errorf("at a bound, got %v", err)
	}
	opts.Only = regexp.MustCompile("nothing")
	if verify.Check(t.Context(), "m.ccs", opts) == nil {
		t.Error("no claims at all passed")
	}
	if _, ok := errors.AsType[*ccs.Error](verify.Check(t.Context(), "m.ccs", given("m.ccs", "check 'a(1 / 0).0 |= DeadlockFree;"))); !ok {
		t.Error("a fault in the model was lost")
	}
}

func TestStrictFailsOnAWarning(t *testing.T) {
	opts := given("m.ccs", "P = a.P; check P |= Never({typo});")
	if err := verify.Check(t.Context(), "m.ccs", opts); err != nil {
		t.Error(err)
	}
	opts.Strict = true
	if err := verify.Check(t.Context(), "m.ccs", opts); err == nil || !strings.Contains(err.Error(), "typo") {
		t.Errorf("got %v", err)
	}
}

func TestAReductionIsNoFormula(t *testing.T) {
	opts := given("m.svl", "var x, y: 0..40; program par(a: while x > 0 do x := x - 1, b: y := 1); check reduces;")
	results, err := verify.File(t.Context(), "m.svl", opts)
	if err != nil || results[len(results)-1].Status() != verify.Passed || results[len(results)-1].Size().States != 0 {
		t.Fatalf("got %+v, %v", results, err)
	}
	opts.Explore.MaxStates, opts.Only = 5, regexp.MustCompile("reduces")
	if err := verify.Check(t.Context(), "m.svl", opts); !errors.Is(err, lts.ErrMaxStates) {
		t.Errorf("at a bound, got %v", err)
	}
	// A program that knows only formulas still gets the answer.
	model, err := ccs.Load(t.Context(), "m.svl", opts.Load)
	if err != nil {
		t.Fatal(err)
	}
	claims := model.Claims()
	claim := claims[slices.IndexFunc(claims, func(c ccs.Claim) bool { return c.Decide != nil })]
	asFormula := verify.Satisfies("", verify.Subject{Agent: claim.Left}, claim.Formula)
	results = slices.Collect(verify.Run(t.Context(), []verify.Claim{asFormula}, verify.Options{}))
	if results[0].Verdict != lts.True {
		t.Errorf("as a formula, got %+v", results[0])
	}
}

// The test follows docs/go.md to the letter, in a module of its own.
func TestAnotherModuleImportsIt(t *testing.T) {
	page, err := os.ReadFile("../docs/go.md")
	if err != nil {
		t.Fatal(err)
	}
	clone, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	block := func(kind string) string {
		return string(regexp.MustCompile("(?s)```" + kind + "\n(.*?)```").FindSubmatch(page)[1])
	}
	dir := t.TempDir()
	err = os.CopyFS(dir, fstest.MapFS{
		"queue_test.go": {Data: []byte(block("go"))},
		"queue.ccs":     {Data: []byte(`Queue = in.'out.0; check "goes on": Queue |= DeadlockFree;`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	run := func(ctx context.Context, words ...string) (string, error) {
		command := exec.CommandContext(ctx, words[0], words[1:]...)
		command.Dir, command.Env = dir, append(os.Environ(), "GOSUMDB=off", "GOWORK=off", "GOFLAGS=")
		output, err := command.CombinedOutput()
		return string(output), err
	}
	for line := range strings.Lines("go mod init example.com/queue\n" + block("sh")) {
		words := strings.Fields(line)
		for i := range words {
			words[i] = strings.Replace(words[i], "../ccscheck", clone, 1)
		}
		if output, err := run(t.Context(), words...); err != nil {
			t.Fatalf("%s%v\n%s", line, err, output)
		}
	}
	output, err := run(t.Context(), "go", "test", "-vet=off")
	if err == nil || !strings.Contains(output, `"goes on" failed`) || !strings.Contains(output, "after 2 steps:") {
		t.Errorf("got %v and\n%s", err, output)
	}
}
