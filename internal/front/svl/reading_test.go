package svl_test

import (
	"slices"
	"strings"
	"testing"

	"ccscheck/internal/analysis/verify"
)

// wantPassed verifies a program's claims, and gives their titles.
func wantPassed(t *testing.T, text string, constants map[string]string) (titles []string) {
	t.Helper()
	model, err := load(t.Context(), text, constants)
	if err != nil {
		t.Errorf("%s\n%v", text, err)
		return nil
	}
	for claim, o := range verify.Run(t.Context(), verify.Claims(model), verify.Options{}) {
		if titles = append(titles, claim.Title); !o.Passed(claim) {
			t.Errorf("%s\n%s: got %v (fault: %v)", text, claim.Title, o.Verdict, o.Fault)
		}
	}
	if titles == nil {
		t.Errorf("%s\nhas no claims", text)
	}
	return titles
}

// The words of CCS, of its formulas and of the translation are all free.
func TestNamesOfOtherLanguages(t *testing.T) {
	const claims = "check terminates; refute exclusive cs; check go leads to cs fairly; check |= <<go>>tt; check terminates fairly;"
	for name := range strings.FieldsSeq(`size count tau sum nil val T F Main Cell Dirty Memory Safety Threads Inner Never Always
		tt ff mu nu min max update set prop forall let import by mod read write halt turn end ended q_2 _x k X Y Bool wait
		always eventually ltl until next assuming fair memory cells held place row`) {
		programs := []string{
			"const @ = 1; var q: 0..3; thread P(i in 1..2) { sig(go); q := @; assert q == 1; sig(cs) } check with @ = 0 + 1: assertions;",
			"var @: 0..3 dirty; thread P(i in 1..2) { sig(go); @ := min(@, 1); sig(cs) }",
			"var q: 0..3; thread P(i in 1..2) { sig(go); local @ = q; q := 0; q := max(@, 2); assert @ < 3; sig(cs) }",
			"var q: 0..3; thread P(@ in 1..2) { sig(go); q := @; assert q > 0; sig(cs) }",
			"var q: 0..3; thread @(i in 1..2) { sig(go); atomic q := 1; sig(cs) } refute never cs[@, 2];",
		}
		if name[0] >= 'a' && name != "tau" {
			programs = append(programs, "var q: bool; thread P(i in 1..2) { sig(go); sig(@); q := 1; sig(cs) } refute never @; check @ leads to cs fairly;")
		}
		for _, program := range programs {
			wantPassed(t, strings.ReplaceAll(program, "@", name)+claims, nil)
		}
	}
}

func TestWordsOfTimeAreNotReserved(t *testing.T) {
	wantPassed(t, `var x: bool; macro always(v) { x := v } macro eventually { x := 1 } context C { par reads x }
		check always(1) equals eventually in C; check eventually refines always((1)) in C`, nil)
	wantPassed(t, `var always, eventually, memory, cells, v, held: bool; thread P { always := 1; atomic eventually := 1 }
		check always eventually <= always; check eventually always; check always eventually eventually; check eventually always always
		check always leads to eventually; check always (always + memory + cells + v + held) <= 1`, nil)
	// The name of both a signal and a variable is the signal.
	wantPassed(t, `var go: bool; thread P { sig(go); sig(done) } refute go leads to go == 1; check go == 1 leads to false; check go leads to done`, nil)
}

func TestSettingsReachLinearFormulas(t *testing.T) {
	got := wantPassed(t, `const N = 1, Last = N; thread P(i in 1..N) iter sig(cs)
		check "each" with N = 2, k in 1..2: |= /* first */ ltl always eventually {cs[P, k]} fairly
		check "last" with N = 3: |= ltl always eventually {cs[P, 3]} assuming fair {cs[P, Last]}`, nil)
	if want := []string{"each (k = 1)", "each (k = 2)", "last"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFairlyAfterALinearFormulaIsAboutThreads(t *testing.T) {
	const code = `{ sig(go); x := 1 }`
	const waiter = `{ while x == 0 do skip; atomic { x := 0; x := 1 }; sig(done) }`
	const claims = `
		check |= ltl eventually {done} // a comment
			fairly
		check with k in 1..2: |= ltl (eventually {go} and val(k > 0))fairly;
		refute |= ltl always eventually {done} fairly
		refute |= ltl eventually {done}`
	wantPassed(t, "var x: bool; thread A "+code+" thread B "+waiter+claims, nil)
	wantPassed(t, "var x: bool; program par("+code+", "+waiter+");"+claims, nil)
}

func TestTitles(t *testing.T) {
	got := wantPassed(t, `const N = 1; thread P sig(a)
		refute "C:\new\": never a
		refute "a /\ b; // c": never a
		refute never /* not this */   a[P]
		refute "swept" with N in {2, N + 2}: never a
		refute with N = 2: never a`, nil)
	want := []string{`C:\new\`, `a /\ b; // c`, "never a[P]", "swept (N = 2)", "swept (N = N + 2)", "never a (N = 2)"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestGivenConstants(t *testing.T) {
	const text = `enum Slow, Fast; const Mode = Slow, Twice = 2 * Mode, Flag = false
		thread P assert Mode == 1 && Twice == 2 && Flag
		check assertions
		refute with Mode = Slow: assertions`
	wantPassed(t, text, map[string]string{"Mode": "Fast", "Flag": "true"})
}

// These are laid out as on slides, with few of the optional marks.
const slides = `const N = 2, K = 4
var ch[1..N]: bool
var num[1..N]: 0..K
macro EACH(S) { j := 1; while j <= N do { S; j := j+1 } }
macro WAIT { if j >= i then { while num[j] > 0 && num[j] <  num[i] do skip }
                       else { while num[j] > 0 && num[j] <= num[i] do skip } }
macro INC { num[i] := num[i]+1 }
macro MAX { EACH(m := num[j]; if m > num[i] then num[i] := m); INC }
thread Original(i in 1..N) {
  local j, m
  iter { ch[i] := 1; MAX; ch[i] := 0;
         EACH(while ch[j] do skip; WAIT); sig(cs); num[i] := 0 }
}

var b[1..2]: bool, t: 1..2 = 1
thread Hyman(i in 1..2) iter { b[i] := 1;
                 while t != i do { while b[3-i] do skip; t := i };
                 sig(inside); b[i] := 0 }

check exclusive cs
check |= <<cs>>tt  // the end of a line ends a formula too
refute exclusive inside
`

func TestLayouts(t *testing.T) {
	for name, text := range map[string]string{
		"clean": slides, "CRLF": strings.ReplaceAll(slides, "\n", "\r\n"), "tabs": strings.ReplaceAll(slides, " ", "\t"),
		"no last newline": strings.TrimSpace(slides), "blanks at the ends": strings.ReplaceAll(slides, "\n", " \n"),
		"comments": strings.ReplaceAll(slides, "\n", " // ; }\n"), "comments in front": strings.ReplaceAll(slides, "\n", "\n/* 1 */ "),
	} {
		if got := wantPassed(t, text, nil); len(got) != 3 {
			t.Errorf("%s: got the claims %q", name, got)
		}
	}
}
