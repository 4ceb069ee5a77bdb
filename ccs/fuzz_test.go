package ccs_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"ccscheck/ccs"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/lang/ground"
)

func fuzzContext(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(limit.WithMemory(t.Context(), 1<<30), 200*time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}

// wantPlaced fails unless err is nil, a bound, or a fault on one of the user's own lines.
func wantPlaced(t *testing.T, err error, name, text string) {
	t.Helper()
	if err == nil || limit.Reached(err) {
		return
	}
	fault, ok := errors.AsType[*ccs.Error](err)
	switch {
	case !ok || fault.Line == 0 || fault.Message == "":
		t.Fatalf("the error has no position: %v", err)
	case fault.File == name && !strings.Contains(text, fault.Text):
		t.Fatalf("the error shows a line that is not in the file: %v", err)
	case strings.Contains(fault.Message, "wanted <") || strings.HasSuffix(fault.Message, "wanted "):
		t.Fatalf("the error is in the parser's words: %v", err)
	}
}

var inputCommand = regexp.MustCompile(`input\b`)

// readsOtherFiles holds of a text that may reach outside the test, or whose bytes are not its characters.
func readsOtherFiles(text string) bool {
	return strings.Contains(text, "import") || inputCommand.MatchString(text) || strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff")
}

func fuzzModels(f *testing.F, name, prefix string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if text = prefix + text; readsOtherFiles(text) {
			t.Skip()
		}
		ctx := fuzzContext(t)
		model, err := ccs.Parse(ctx, name, text, ccs.Options{})
		if wantPlaced(t, err, name, text); err != nil {
			return
		}
		for _, warning := range model.Warnings() {
			wantPlaced(t, warning, name, text)
		}
		named, _ := model.Agent(ctx, "P") // the text need not define it
		agents := []*ccs.Agent{named}
		for _, claim := range model.Claims() {
			f, err := claim.Formula(ctx)
			if runs, ok := errors.AsType[*ground.RunsError](err); ok {
				_, err = runs.Expand(ctx)
			}
			wantPlaced(t, err, name, text)
			agents = append(agents, claim.Left, claim.Right)
			if f != nil && f.Observer() != nil {
				agents = append(agents, claim.Left.For(f))
			}
		}
		for _, agent := range agents {
			if agent != nil {
				_, err := agent.Explore(ctx, ccs.ExploreOptions{Workers: 1, MaxStates: 20})
				wantPlaced(t, err, name, text)
			}
		}
	})
}

func FuzzModel(f *testing.F) {
	fuzzModels(f, "m.ccs", "",
		`P = (a.P + 'b.0 | tau.nil)[c/a, tau/b] \ {c} / L; set L = {a[_], 'b}; check "t": P ~~ P; refute P <= 0 by trace`,
		`const N = 2; enum E = {x, y}; fun f(n) = if n < 1 then [] else f(n - 1) + [n]; chan c: 0..N, E;
		P = sum i in 1..N . c(v, w: {x}).'d[i](f(v)[0], 'q', bag{w}).if v in {k * 2 for k in 0..3 if k != 1} then P else par j in E . e[j].0;`,
		`prop A[n](F, K) = nu X[m = n] . val(m > 0) and [K*.-a, "b"|(c)+]X[m - 1] => F; /* c */ check a.0 |= forall i in {1} . A[i](not <<>>tt, {a}) // d`,
		"X max= [a]Y and Z; Y MAX= <<b>>X; Z min= Always(Z) or [[-]]F; * c\nP = a.b.P\ncheck P |= X",
		`enum M = {k(f: 0..2, g: {true}), n}; enum R = {r(f, h)}; const A = 1, B = map{1: [n], 2: []}; chan c: M;
		P = Q(y = r(0, B), x = 1); Q(x, y) = c(k(=x, _)).let r(f, h) = y, z = y.h . 'd(y with (f = f + 1), update(z, 1, 0, n)).Q(x = 0)
		+ c(=n).sum [i, "s"] in {[1, "s"], -1} . if y is r(j, _) and j < i then par e in keys(y.h - {1}) . 'e[e].0;`,
		`const N = 2, S = subsets(1..N) * {{}}; fun drop(xs) = take(1, xs); enum M = {k(f)};
		check "t" with N in 1..2, i in S: 0 |= let [a] = drop([1, 2]) . val(forall x in map{j: 0 for j in 1..N} . exists k(y) in {k(a)} . subset(i, {y}) => total([x]) > 0);
		refute with N = N + 1: 'c(k([1, 2])).0 |= forall k(b) in {k(2)} . ['c(k([_, b]))]ff`,
		`const let = [1], map = 2, is = 3, with = 4; P = sum forall in let.with.let(x: {map - is, let[0] * with}).0; check with.0 ~ 0`,
		`P = Q(1, {2}) | Q(2, {}); Q(i, s) = a[i].Q(i, s + {i}); prop A[i] = @Q(i, _) or not @P;
		check P |= Always(forall i in 1..2 . A[i] and val(size(@Q) > 1 => forall q in @Q, x in q.s . x > 0 and @Q(x, {_})))`,
		`P = a[1].P + tau.Q(1); Q(i) = 'b.P; set L = {'b}; check P |= ltl forall i in 1..2 . @Q(i) leads to next (not {a} until {L}) fairly;
		refute P |= ltl always eventually val(size(@P) == 1) => ff assuming strongly fair {a[i]} for i in 1..2, fair processes`)
}

func FuzzCAAL(f *testing.F) {
	fuzzModels(f, "m.caal", "",
		caalProject("* c\nagent P = (a.P | 'a.0)[tau/b]\\L;\nset L = {a};", caalFormula("P", "X max= [[a, 'b]]Y and T;\nY min= < <-> >Y or (F);", "<a>X;")),
		`{"ccs": "P = \u0061.0; * \ud83d\ude00", "properties": [{"className": "Simulation", "options": {"type": "weak", "firstProcess": "P", "secondProcess": "P", "comment": null}}]}`)
}

func FuzzWorkbench(f *testing.F) {
	fuzzModels(f, "m.cwb", "",
		`agent C(i, Q, S) = (i.'i.C('i, Q, S) + Q)\S; relabel R = [b/a, 'c/'d]; set S = {a}; agent P = C(a, tau.0 | 0, {b})[R]\a; * c
		strongeq(P, C(b, P, S)); agent P = 0; eq(P, a.0); sort P; echo "x";`,
		`prop A(Q, m) = max(X. Q & [m]X | ~<<-eps>>T => min(Y. <-m>Y)); set S = {a}; checkprop(a.0, A([[a]]F, {-a, b}) & A(T, -S) & A(F, a)); clear; min(X, 0); quit;`)
}

func FuzzNewCentury(f *testing.F) {
	fuzzModels(f, "m.ccs", "proc ", "P = (t.Q | 'a.nil + b.P)[c/a, t/b] \\ S * c\nset S = {a, c}\nproc Q = a.Q \\ {b}")
}

func FuzzMu(f *testing.F) {
	f.Add(`prop p = min X = [-a, 'b]ff \/ <<t>>X /\ not q * c` + "\nprop q = AG E(<>tt W A(tt U [[-]]ff))")
	name := filepath.Join(f.TempDir(), "f.mu")
	f.Fuzz(func(t *testing.T, text string) {
		if readsOtherFiles(text) || strings.ContainsRune(text, 0) {
			t.Skip()
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		ctx := fuzzContext(t)
		all, err := ccs.LoadPropositions(ctx, name)
		wantPlaced(t, err, name, text)
		for _, p := range all {
			_, err := p.Formula(ctx)
			wantPlaced(t, err, name, text)
		}
	})
}

func FuzzMCF(f *testing.F) {
	for formula := range mcfVerdicts {
		f.Add(formula)
	}
	name := filepath.Join(f.TempDir(), "f.mcf")
	f.Fuzz(func(t *testing.T, text string) {
		if readsOtherFiles(text) {
			t.Skip()
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := ccs.LoadFormula(fuzzContext(t), name)
		wantPlaced(t, err, name, text)
	})
}
