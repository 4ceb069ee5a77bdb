package cwb

// A .mu file of the Workbench of the New Century names formulas of the mu-calculus and of CTL.
// Each becomes one formula of the modelling language, with those that it names written out in place.

import (
	"context"
	"maps"
	"strings"
	"unicode"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/front/foreign"
)

// A Proposition is one definition of a .mu file.
type Proposition struct {
	Name string
	// Source is nil if there is a Fault, such as a name without a definition.
	Source *diag.Source
	Fault  error
	// Warning, if not nil, points at the first modality whose meaning the Workbench's manual leaves open.
	Warning *diag.Error
}

// maxPropositions bounds the definitions of a .mu file.
const maxPropositions = 1000

// ctl gives the fixpoint of each operator of CTL. Its runs are maximal, so they may end. P and Q stand
// for the operands. No name in a .mu file has a #, so the variable captures none.
var ctl = map[string]string{
	"AG": "nu X# . P and [-]X#",
	"AF": "mu X# . P or [-]X# and <->tt",
	"EG": "nu X# . P and (<->X# or [-]ff)",
	"EF": "mu X# . P or <->X#",
	"AU": "mu X# . Q or P and [-]X# and <->tt",
	"AW": "nu X# . Q or P and [-]X#",
	"EU": "mu X# . Q or P and <->X#",
	"EW": "nu X# . Q or P and (<->X# or [-]ff)",
}

// HasPropositions reports whether a text starts with prop. No formula of the modelling language does.
func HasPropositions(text string) bool { return muDialect.Next(text, 0).Text == "prop" }

// ReadPropositions translates a .mu file.
func ReadPropositions(ctx context.Context, source *diag.Source) ([]Proposition, error) {
	text, err := muDialect.Scan(ctx, source, 0)
	if err != nil {
		return nil, err
	}
	file, err := foreign.Parse(ctx, text, "a definition that starts with prop, or an operator within one", parseMuFile)
	if err != nil {
		return nil, err
	}
	defined := map[string]*muDefinition{}
	for i, d := range file.List {
		at := text.Pos(d.Name.Pos)
		if first := defined[d.Name.Text]; first != nil {
			return nil, diag.Errorf(at, "the proposition %s is defined twice", d.Name.Text).Also(text.Pos(first.Name.Pos), "this is its first definition")
		}
		if i == maxPropositions {
			return nil, diag.Errorf(at, "the file has more than the limit of 1,000 propositions")
		}
		defined[d.Name.Text] = d
	}
	all, written := make([]Proposition, len(file.List)), 0
	for i, d := range file.List {
		t := newTranslator(ctx, nil)
		t.newCentury, t.written = true, written
		w := muWriter{t.newWriter(text), defined, map[string]bool{}, map[string]int{}}
		w.named(d.Name)
		if written = t.written; written > maxWritten {
			return nil, t.err
		}
		all[i] = Proposition{Name: d.Name.Text, Fault: t.err}
		if t.err == nil {
			all[i].Source = w.Source(source.Name)
		}
		if len(t.warnings) > 0 {
			all[i].Warning = t.warnings[0]
		}
	}
	return all, nil
}

type muWriter struct {
	*writer
	defined map[string]*muDefinition
	active  map[string]bool // the definitions that are being written
	around  map[string]int  // counts the fixpoints of each name, in the innermost of those
}

func startsUpper(name string) bool { return strings.IndexFunc(name, unicode.IsUpper) == 0 }

func muVariable(name string) string { return flag(!startsUpper(name), "X#") + name }

func (w muWriter) named(n *name) {
	switch at, d := w.text.Pos(n.Pos), w.defined[n.Text]; {
	case w.around[n.Text] > 0:
		w.put(at, muVariable(n.Text))
	case d == nil:
		w.fail(at, "unknown proposition %s%s", n.Text, diag.Suggest(n.Text, maps.Keys(w.defined)))
	case w.active[n.Text]:
		w.fail(at, "the prop %s uses itself; write recursion with min or max", n.Text)
	case w.spend(at, 1):
		w.active[n.Text], w.around = true, map[string]int{}
		w.formula(d.Body)
		delete(w.active, n.Text)
	}
}

// formula writes what can be the operand of any operator.
func (w muWriter) formula(f *muFormula) {
	switch at := w.text.Pos(f.Pos); {
	case w.err != nil:
	case f.Operator == "":
		w.named(f.Name)
	case f.Operator == "tt" || f.Operator == "ff":
		w.put(at, f.Operator)
	case f.Operator == "not":
		w.put(at, "not ")
		w.formula(f.Operands[0])
	case f.Close != "":
		w.modal(f, at)
	default:
		w.put(at, "(")
		w.bracketed(f, at)
		w.put(at, ")")
	}
}

func (w muWriter) bracketed(f *muFormula, at diag.Pos) {
	switch {
	case f.Name != nil:
		w.put(at, f.Operator, " ", muVariable(f.Name.Text), " . ")
		w.around[f.Name.Text]++
		w.formula(f.Operands[0])
		w.around[f.Name.Text]--
	case ctl[f.Operator] != "":
		for _, sign := range ctl[f.Operator] {
			if sign == 'P' || sign == 'Q' {
				w.formula(f.Operands[sign-'P'])
				w.put(at)
			} else {
				w.Add(string(sign))
			}
		}
		w.spend(at, len(ctl[f.Operator]))
	default:
		for i, operand := range f.Operands {
			w.put(at, flag(i > 0, f.Operator))
			w.formula(operand)
		}
	}
}

func (w muWriter) modal(f *muFormula, at diag.Pos) {
	if f.Actions == nil && !f.Except {
		// The modelling language has no empty list, and its <<>> means something else.
		w.put(at, "(", flag(f.Close[0] == '>', "ff and "), flag(f.Close[0] == ']', "tt or "))
		w.formula(f.Operands[0])
		w.put(at, ")")
		return
	}
	w.put(at, f.Operator, flag(f.Except, "-"))
	listsSilent := false
	for i, a := range f.Actions {
		listsSilent = listsSilent || a.Text == "t"
		text := w.action(a.Text, a.Pos)
		if startsUpper(text) {
			text = foreign.Literal(text)
		}
		w.Add(flag(i > 0, ", "))
		w.put(w.text.Pos(a.Pos), text)
	}
	w.put(at, f.Close)
	if len(f.Close) == 2 && listsSilent != f.Except && w.warnings == nil {
		w.warn(at, "this weak modality includes t, which is taken to mean any number of silent steps, even none; the Workbench's manual leaves that open")
	}
	w.formula(f.Operands[0])
}
