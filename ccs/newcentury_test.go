package ccs_test

import (
	"strings"
	"testing"

	"ccscheck/ccs"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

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

func TestNewCenturyPrecedenceAndNames(t *testing.T) {
	model := loadSaved(t, "m.ccs", `set inner = {c}
proc Loose = c.(c.nil | 'c.nil)\{c}
proc Tight = a.(a.nil)[b/a]
proc Both = a.(c.nil + d.nil)[e/d]\inner[b/a] + c.nil
proc Side = c.nil | 'c.nil\inner
proc cell = in.full
proc full = 'out.cell
proc Cell = other.cell\Inner
set Inner = {out}`)
	for process, formula := range map[string]string{
		"Loose": "[-]ff", "Tight": "<a><b>tt", "Both": "<b>(<e>tt and [c]ff) and <c>tt", "Side": "<c>tt and ['c, tau]ff",
		"cell": "<in><'out><in>tt", "Full | 0": "<'out>tt", "Cell": "<other><in>[-]ff",
	} {
		if !satisfiedBy(t, exploreText(t, model, process), model.Formula, formula) {
			t.Errorf("%s does not satisfy %s", process, formula)
		}
	}
}

func TestNewCenturyNeedsOnlyTheNamesThatAreUsed(t *testing.T) {
	model := loadSaved(t, "m.ccs", "proc P = a.nil\nproc Top = a.Draft\nproc Draft = b.Top + c.Later\nproc Shut = (a.nil)\\a")
	if !satisfiedBy(t, exploreText(t, model, "P"), model.Formula, "<a>tt") {
		t.Error("P is not a.nil")
	}
	for agent, want := range map[string]string{"Top": "m.ccs:3:24: unknown agent Later", "Shut": "m.ccs:4:21: unknown set a"} {
		if _, err := model.Agent(t.Context(), agent); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, wanted %q", agent, err, want)
		}
	}
}

func TestMuFiles(t *testing.T) {
	// P may loop on a for ever, or stop after a silent step and 'b.
	l := exploreText(t, loadSaved(t, "m.ccs", "P = a.P + tau.'b.0;"), "P")
	for formula, want := range map[string]bool{
		`stuck`: false, `min X = stuck \/ <->X`: true, `max x = <a>x`: true, `min x' = <a>x'`: false,
		`tt \/ ff /\ ff`: true, `not tt \/ tt`: true, `not (tt \/ tt)`: false, `<z>min X = ff \/ tt`: false, `EF ff \/ <a>tt`: true,
		`<t><'b>tt`: true, `<t><b>tt`: false, `<-a, t>tt`: false, `<- -a>tt`: true, `<Coin>tt`: false, `<<'b>>stuck`: true, `[['b]]ff`: false,
		`<>tt`: false, `[]ff`: true, `<<>>tt`: false, `[[]]ff`: true,
		`AG <->tt`: false, `AG EF stuck`: true, `AF stuck`: false, `<t>AF stuck`: true, `<t>AF ff`: false, `EG <a>tt`: true, `<t>EG tt`: true, `EG stuck`: false,
		`A(<a>tt U <'b>tt)`: false, `A(<a>tt W <'b>tt)`: true, `<t>A(tt U ff)`: false, `<t>A(tt W ff)`: true,
		`E(<a>tt U <'b>tt)`: true, `E(<a>tt U stuck)`: false, `E(<a>tt W ff)`: true, `<t>E(tt W ff)`: true, `E(ff W ff)`: false,
		`max stuck = stuck`: true, `max X = EF <a>X`: true, `max stuck = same`: false,
	} {
		all, err := ccs.LoadPropositions(t.Context(), saveFiles(t, "f.mu", "* A comment.\nprop it = "+formula+"\nprop stuck = [-]ff prop same = stuck prop draft = later"))
		if err != nil {
			t.Fatal(err)
		}
		f, err := all[0].Formula(t.Context())
		if err != nil {
			t.Fatalf("%s: %v", formula, err)
		}
		result, err := mucalc.Check(t.Context(), l, f, mucalc.Options{})
		if err != nil || (result.Verdict == lts.True) != want || all[0].Warning != nil {
			t.Errorf("%s: got %v, %v and the warning %v, wanted %v", formula, result.Verdict, err, all[0].Warning, want)
		}
	}
}

func TestMuFileWarnsOfWeakSilentSteps(t *testing.T) {
	path := saveFiles(t, "f.mu", "prop a = <<t>>tt prop b = [[-x]]ff prop c = <<-t>>tt")
	all, err := ccs.LoadPropositions(t.Context(), path)
	if err != nil || all[0].Warning == nil || all[1].Warning == nil || all[2].Warning != nil {
		t.Errorf("got %v and %v, wanted warnings for a and b", all, err)
	}
	if _, err := ccs.LoadFormula(t.Context(), path); err == nil || !strings.Contains(err.Error(), "has 3 propositions") {
		t.Errorf("got %v", err)
	}
}
