package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func spinReport(errors, states, transitions string) string {
	return `Depth=      10 States=       62 Transitions=      130 Memory=     1.195
State-vector 20 byte, depth reached 67, errors: ` + errors + `
    ` + states + ` states, stored
	   73728 nominal states (stored-atomic)
   405505 states, matched
   ` + transitions + ` transitions (= stored+matched)
        0 atomic steps
`
}

func TestCheckSpin(t *testing.T) {
	small := size{73728, 479232}
	for _, c := range []struct {
		name, output string
		want         size
		agree        bool
	}{
		{"equal", spinReport("0", "73728", "479233"), small, true},
		{"eight digits", spinReport("0", "66060288", "7.2666317e+08"), size{66060288, 726663168}, true},
		{"a state more", spinReport("0", "73729", "479233"), small, false},
		{"a transition fewer", spinReport("0", "73728", "479232"), small, false},
		{"deadlock", spinReport("1", "73728", "479233"), small, false},
		{"unfinished", "Warning: Search not completed\n" + spinReport("0", "73728", "479233"), small, false},
		{"no report", "pan: out of memory", small, false},
	} {
		if err := checkSpin(c.output, c.want); (err == nil) != c.agree {
			t.Errorf("%s: error is %v", c.name, err)
		}
	}
}

func TestHashBits(t *testing.T) {
	for states, want := range map[int64]int{1: 10, 1 << 20: 20, 1<<20 + 1: 21} {
		if got := hashBits(states); got != want {
			t.Errorf("hashBits(%d) = %d, want %d", states, got, want)
		}
	}
}

func TestCheckQuotient(t *testing.T) {
	for _, c := range []struct {
		aut   string
		by    relation
		agree bool
	}{
		{"des (3,20,7)\n(0,\"a\",1)\n", strong, true},
		{"des (3, 20, 7)   \r\n", strong, true},
		{"des (3,19,7)\n", strong, false},
		{"des (3,19,7)\n", weak, false},
		{"des (3,19,7)\n", branching, true},
		{"des (3,20,8)\n", branching, false},
		{"digraph\n", weak, false},
		{"", weak, false},
	} {
		path := filepath.Join(t.TempDir(), "peer.aut")
		if err := os.WriteFile(path, []byte(c.aut), 0o644); err != nil {
			t.Fatal(err)
		}
		if err := checkQuotient(path, c.by, size{7, 20}); (err == nil) != c.agree {
			t.Errorf("%q by %s: error is %v", c.aut, c.by.name, err)
		}
	}
}

func TestCheckVerdict(t *testing.T) {
	for output, agree := range map[string]bool{"false\n": true, "true\n": false, "": false} {
		if err := checkVerdict(output, false); (err == nil) != agree {
			t.Errorf("%q: error is %v", output, err)
		}
	}
}

func TestRelabel(t *testing.T) {
	const shape = "des (0,4,2)\n(0,\"A\",1)\n(1,\"tau\",0)\n(1,\"B\",0)\n(1,\"A\",1)\n"
	plain, labels := relabel(strings.NewReplacer("A", "in(1)", "B", "'out(1)").Replace(shape))
	if want := strings.NewReplacer("A", "a0", "B", "a1").Replace(shape); plain != want {
		t.Errorf("got\n%swant\n%s", plain, want)
	}
	if !slices.Equal(labels, alphabet{"in(1)", "'out(1)"}) || labels.declaration() != "act a0, a1;\n" {
		t.Errorf("labels %q are declared as %q", labels, labels.declaration())
	}
}

func TestFormula(t *testing.T) {
	labels := alphabet{"'out(1)", "eat[10]", "eat[1]", "'out(2)"}
	for _, c := range []struct {
		claim claim
		want  string
	}{
		{claim{buffers.at(3), deadlock}, "nu Z . ((<true>true) && [true]Z)"},
		{claim{buffers.at(3), alternation}, "nu Z . ((nu X . mu Y . ([a0 || a3]X && [!(a0 || a3)]Y)) && [true]Z)"},
		{claim{philosophers.at(10), alternation}, "nu X . mu Y . ([a2]X && [!(a2)]Y)"},
		{claim{scheduler.at(3), alternation}, ""},
	} {
		if got, err := labels.formula(c.claim); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s: got %q, %v; want %q", c.claim, got, err, c.want)
		}
	}
}

func TestUnfinishedAnswersAreErrors(t *testing.T) {
	for _, output := range []string{"", `{"states": 5, "complete": false}`, `{"checks": []}`, `{"checks": [{"holds": null}]}`} {
		if _, err := parseExplore(output); err == nil {
			t.Errorf("parseExplore accepts %q", output)
		}
		if _, err := parseVerify(output); err == nil {
			t.Errorf("parseVerify accepts %q", output)
		}
	}
}

func TestCheckTLC(t *testing.T) {
	const report = "Model checking completed. No error has been found.\n  Estimates\n" +
		"232041 states generated, 70472 distinct states found, 0 states left on queue.\n"
	for _, c := range []struct {
		name, output string
		job          twin
		want         size
		agree        bool
	}{
		{"the same", report, commitTwin(1), size{70472, 232040}, true},
		{"with idle steps", report, lamportTwin(4), size{70472, 302512}, true},
		{"other states", report, commitTwin(1), size{70473, 232040}, false},
		{"other transitions", report, commitTwin(1), size{70472, 232041}, false},
		{"an error", strings.Replace(report, "No error", "An error", 1), commitTwin(1), size{70472, 232040}, false},
	} {
		if err := c.job.checkTLC(c.output, c.want); (err == nil) != c.agree {
			t.Errorf("%s: %v", c.name, err)
		}
	}
}
