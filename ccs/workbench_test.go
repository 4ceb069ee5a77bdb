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
		"modality parameters": {`set S = {a}; prop Can(m) = <m>T; prop Only(m) = ~Can(-m); prop Ever(P, m) = min(X. P | <m>X);
			cp(a.0, Can(a)); cp(a.0, Can(-a)); cp(a.0, Can(S)); cp(a.0, Can(-S)); cp(a.0, Can({-b, c})); cp(a.0, Can({b, c}));
			cp(a.0 + b.0, Only({a, b})); cp(a.0, Only(-b)); cp(b.0, Only(-b)); cp(b.a.0, Ever(Can(a), -));`, "TFTFTFTTFT"},
		"no capture":            {`prop Box(P) = max(X. P & [-]X); agent A = a.A; checkprop(A, min(X. Box(<a>X))); checkprop(A, max(X. Box(<a>X)));`, "FT"},
		"words of the language": {`agent A = if.nil.sum.t.0; checkprop(A, <if><nil><sum><t>T); quit; eq(0, 0);`, "T"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := truthsOf(t, loadSaved(t, "m.cwb", c.script)); got != c.want {
				t.Errorf("got %s, wanted %s", got, c.want)
			}
		})
	}
}

func TestWorkbenchInputRunsInPlace(t *testing.T) {
	model := loadSaved(t, "m.cwb", `agent A = 0; eq(A, 0); input "lib/more.cwb"; eq(A, 0);`, "lib/more.cwb", `agent A = a.0; eq(A, a.0);`)
	if got := truthsOf(t, model); got != "TTF" {
		t.Errorf("got %s, wanted TTF", got)
	}
}

func TestWorkbenchTitlesAndWarnings(t *testing.T) {
	model := loadSaved(t, "m.cwb", `agent A = a.0;
diveq(A, @); echo "a; b";
agent A;
checkprop(A\{b}, * why
   T & T | [[-]]F);`)
	if got, want := model.Claims()[0].Title, `checkprop(A\{b}, T & T | [[-]]F)`; got != want {
		t.Errorf("got the title %s, wanted %s", got, want)
	}
	var got []string
	for _, w := range model.Warnings() {
		got = append(got, fmt.Sprintf("%d:%d: %s", w.Line, w.Column, w.Message))
	}
	want := []string{"2:1: the command diveq", "2:14: the command echo", "3:1: the command agent", "5:10: & and | are mixed", "5:14: this weak modality"}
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

func TestNewCentury(t *testing.T) {
	model := loadSaved(t, "m.ccs", `* Two cells.
set Inner = {mid}
proc Two = (Cell[mid/out] | Cell[mid/in]) \ Inner
proc Cell = in.'out.Cell
proc Slow = t.set.proc.nil + eps.nil`)
	for process, formula := range map[string]string{
		"Two": "<in><t><in>[in]ff", "Slow": "<tau><set><proc>[-]ff and <eps>tt", "t.nil": `<"tau">tt`, "(a.nil)[t/a]": "<tau>tt",
	} {
		if !satisfiedBy(t, exploreText(t, model, process), model.Formula, formula) {
			t.Errorf("%s does not satisfy %s", process, formula)
		}
	}
}
