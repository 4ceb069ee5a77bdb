package ccs_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestWorkbenchVerdicts(t *testing.T) {
	for name, c := range map[string]struct{ script, want string }{
		"relations": {`agent A = a.tau.b.0; agent B = a.b.0;
			strongeq(A, B); eq(A, B); branchingeq(A, B); eq(tau.B, B); cong(tau.B, B); cong(A, B);
			eq(a.(b.0 + c.0), a.b.0 + a.c.0); mayeq(tau.a.(b.0 + c.0), a.b.0 + a.c.0); mayeq(a.0, B);
			branchingeq(a.(tau.b.0 + c.0) + a.b.0, a.(tau.b.0 + c.0))`, "FTTTFTFTFF"},
		"restriction and relabelling": {`set S = {a, 'b}; relabel R = [x/a, 'y/'b];
			strongeq((a.0 + b.0 + c.0)\S, c.0); strongeq(a.0\a, a.0); strongeq((a.0 | 'a.0)\a, tau.0);
			strongeq((a.b.'a.0)[R], x.y.'x.0); strongeq((a.b.0)[b/a][c/b], c.c.0);`, "TTTTT"},
		"action parameters": {`agent Cell(i, o) = i.'o.Cell(i, o); agent Turn(a, b) = a.Turn(b, a); agent L = a.'b.L; agent M = 'a.b.M;
			strongeq(Cell(a, b), L); strongeq(Cell('a, 'b), M); strongeq(Turn(a, 'b), L); strongeq(Turn('b, a), L);
			checkprop(Turn(tau, a), <tau><a>T);`, "TTTFT"},
		"agent and set parameters": {`agent Hide(P, S) = P\S; agent Loop(P) = a.Loop(P) + P; agent P = c.0; set S = {c};
			agent Both(P, Q) = Hide(P | Q, S); agent Ren(P, R) = P[R]; relabel Up = [d/c];
			strongeq(Hide(a.0 + b.0, {a}), b.0); strongeq(Both('c.0, P), tau.0); checkprop(Loop(b.0), <a><a><b>T & ~<c>T);
			strongeq(Ren(P, Up), d.0);`, "TTTT"},
		"rebinding": {`agent A = a.B; agent B = b.0; set S = {a}; prop P = <S><b>T;
			checkprop(A, P); agent B = c.0; checkprop(A, P); prop P = <S><c>T; checkprop(A, P); set S = {z}; checkprop(A, P);`, "TFTF"},
		"weak modalities": {`agent A = tau.a.tau.b.0;
			checkprop(A, <<a>><b>T); checkprop(A, <<eps>><a>T); checkprop(A, <<eps>><tau>T); checkprop(A, [[-a, eps]]F);
			checkprop(A, <-a>T); checkprop(A, [-tau]F); checkprop(0, <<-eps>>T); checkprop(0, <<->>T);`, "TTTTTTFT"},
		"precedence": {`checkprop(0, F & F | T); checkprop(0, T | F & F); checkprop(0, (F & F) | T); checkprop(0, F & T | T => F);
			checkprop(0, F => F => F); checkprop(0, ~T | T); checkprop(0, T & F | T & F | T); checkprop(0, max(X. F) | T);`, "FTTTTTTT"},
		"modality parameters": {`set S = {a}; prop Can(m) = <m>T; prop Ever(P, m) = min(X. P | <m>X);
			cp(a.0, Can(a)); cp(a.0, Can(-a)); cp(a.0, Can(S)); cp(a.0, Can(-S)); cp(a.0, Can({-b, c})); cp(a.0, Can({b, c}));
			cp(b.a.0, Ever(Can(a), -));`, "TFTFTFT"},
		"no parameter after a minus": {`prop Other(k) = <-k>T; prop Can(m) = <m>T; prop Else(k) = Can(-k);
			cp(a.0, Other(a)); cp(k.0, Other(a)); cp(a.0, Else(a));`, "TFT"},
		"a fixpoint binds the names of an argument": {`prop Box(P) = max(X. P & [-]X); agent A = a.A; prop Via = <a>X;
			cp(A, min(X. Box(<a>X))); cp(A, min(Y. Box(<a>Y))); cp(A, max(Y. Box(<a>Y))); cp(A, Box(Via)); cp(A, Box(min(X. <a>X)));`, "TFTTF"},
		"a fixpoint binds the names of a definition": {`agent A = a.A; prop Step(m) = <m>X; prop Twice = Step(a) & Step(-b);
			cp(A, max(X. Twice)); cp(A, min(X. Twice)); prop X = F; cp(A, max(X. Twice)); cp(A, Twice); cp(A, max(Y. Twice));`, "TFTFF"},
		"no fixpoint hides a parameter": {`prop P(X) = max(X. X); prop In(Q) = max(Y. Q & X); prop Out(Y) = max(X. In(Y));
			cp(0, P(F)); cp(0, P(T)); cp(0, Out(F)); cp(0, Out(T));`, "FTFT"},
		"parameters in named sets": {`set L = {x}; relabel R = [y/x]; agent Gate(x) = (x.0)\L; agent Ren(x) = (x.0)[R];
			agent Hide(P, S) = P\S; agent Named(x) = Hide(x.0, L); agent Listed(x) = Hide(x.0, {x}); agent Inner(x) = Hide((x.0)\L, {});
			strongeq(Gate(b), 0); strongeq(Ren(b), y.0); strongeq((b.0)\L, b.0); strongeq(Named(b), b.0); strongeq(Listed(b), b.0); strongeq(Inner(b), 0);`, "TTTTTT"},
		"empty lists": {`relabel R = []; set S = {}; prop Weak(m) = <<m>>T;
			cp(a.0, []F); cp(a.0, <>T); cp(tau.0, <<>>T); cp(tau.0, [[]]F); cp(0, <<S>>T); cp(0, Weak({})); strongeq((a.0)[][R]\{}, a.0);`, "TFFTFFT"},
		"silent actions":            {`agent C(x) = 'x.0; strongeq(C(tau), tau.0); cp(tau.0, <-eps>T); cp(0, <<-tau>>T); cp(tau.0, <<-tau, eps>>T);`, "TTTF"},
		"the first pair counts":     {`agent C(x, y) = (a.0)[b/x, c/y]; strongeq(C(a, a), b.0);`, "T"},
		"other spellings":           {`basi S = {a}; pasi S; bpsi U = {b}; agent C(P) = P; agent C(a.0) | 0; strongeq((a).('b).0, a.'b.0); eq(C((a).0)\S, (b.0)\U);`, "TT"},
		"the simulator":             {`agent A = a.A; cp(A, T); sim A; 1; ; random 2; break a, b; sim A; exit; quit; cp(A, F); sim A; cp(A, T); quit; cp(A, F); quit; ) cp(A, T);`, "TFTF"},
		"remarks after a semicolon": {"agent A = a.0; the first agent\ncp(A, <a>T); TRUE (we hope)\ncp(A,\n<b>T); cp(A,\nT)", "TFT"},
		"unfinished definitions":    {`agent A = a.0; agent Draft = b.Later; agent C(P) = P + C(c.Later); agent D = C(0)\S; prop P = Q; cp(A, <a>T);`, "T"},
		"words of the language":     {`agent A = if.nil.sum.t.0; checkprop(A, <if><nil><sum><t>T); quit; eq(0, 0);`, "T"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := truthsOf(t, loadSaved(t, "m.cwb", c.script)); got != c.want {
				t.Errorf("got %s, wanted %s", got, c.want)
			}
		})
	}
}

func TestWorkbenchInputRunsInPlace(t *testing.T) {
	model := loadSaved(t, "m.cwb", `agent A = 0; eq(A, 0); input "lib/more.cwb"; eq(A, 0); agent A = 0; input lib/more.cwb ;`, "lib/more.cwb", `agent A = a.0; eq(A, a.0);`)
	if got := truthsOf(t, model); got != "TTFT" {
		t.Errorf("got %s, wanted TTFT", got)
	}
}

func TestWorkbenchTitlesAndWarnings(t *testing.T) {
	model := loadSaved(t, "m.cwb", `agent A = a.0;
diveq(A, @); echo "a; b";
agent A; diveq(A, A); prop P(k) = [-k]F; prop Q = X;
checkprop(A\{b}, * why
   T & T | [[-]]F);
cp(A, max(X. Q));
sim A; eq(A, A); quit;
agent B = Later;`)
	if got, want := model.Claims()[0].Title, `checkprop(A\{b}, T & T | [[-]]F)`; got != want {
		t.Errorf("got the title %s, wanted %s", got, want)
	}
	var got []string
	for _, w := range model.Warnings() {
		got = append(got, fmt.Sprintf("%d:%d: %s", w.Line, w.Column, w.Message))
	}
	want := []string{
		"2:1: these commands are skipped: diveq, agent, sim", "6:14: as in version 7.0, the fixpoint around Q binds the X",
		"7:8: eq is run here", "3:37: as in version 7.0, k is an action", "8:11: a definition that cannot be used is left out: unknown agent Later",
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got the warnings %q, wanted %q", got, want)
	}
}

func TestWorkbenchDefinitionsCanBeAskedFor(t *testing.T) {
	model := loadSaved(t, "m.cwb", `agent A = b.0; eq(A, 0); agent A = C(a); agent C(x) = x.0; set S = {a}; prop Both(P, m) = P & <m>T;`)
	if !satisfiedBy(t, exploreText(t, model, "A | 0"), model.Formula, "Both([b]ff, S) and Both(tt, {a})") {
		t.Error("A is not its last definition")
	}
	if _, err := model.Agent(t.Context(), "C(a)"); err == nil || !strings.Contains(err.Error(), "only its Workbench script can give arguments to C") {
		t.Errorf("got %v", err)
	}
}
