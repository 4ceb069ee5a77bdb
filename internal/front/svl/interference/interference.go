// Package interference reduces a program of seq and par to a function on states, or says why it has none.
// It follows D. Roegel, Detecting interference through graph reduction (1997). docs/interference.md gives the rules.
package interference

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/front/svl"
)

// A Verdict says whether a program reduces, or else why not.
type Verdict string

// The verdicts. Of the reasons, the first that applies is given.
const (
	Reduces    Verdict = "reduces"
	Cyclic     Verdict = "cyclic"
	Interferes Verdict = "interferes"
	Diverges   Verdict = "diverges"
	Stops      Verdict = "stops"
	Undecided  Verdict = "undecided"
)

// A Result has the fields that go with its verdict.
type Result struct {
	Verdict  Verdict   `json:"verdict"`
	Function *Function `json:"function,omitempty"`
	// Cycle has delays that contradict each other or the program.
	Cycle []string `json:"cycle,omitempty"`
	// Pairs has the first of PairCount.
	Pairs     []Pair   `json:"pairs,omitempty"`
	PairCount int      `json:"pairCount,omitempty"`
	Failure   *Failure `json:"failure,omitempty"`

	analysis *analysis
}

// A Unit is an assignment, an assert, an if, a while or an atomic.
type Unit struct {
	// Name is its label or, without one, its line:column.
	Name     string `json:"name"`
	Labelled bool   `json:"labelled"`
	Position string `json:"position"`
	Text     string `json:"text"`
}

// A Pair is two unordered units, one of which writes what the other uses. Either delay would order them.
type Pair struct {
	Units     [2]Unit   `json:"units"`
	Variables []string  `json:"variables"`
	Delays    [2]string `json:"delays"`
}

// A Failure is a unit that never ends, or that stops the program.
type Failure struct {
	Unit Unit `json:"unit"`
	// Reason is why it stops, and is empty if it diverges.
	Reason string `json:"reason,omitempty"`
	// From is a state at the start of the "unit" or of the "program", as Start says.
	From  Valuation `json:"from"`
	Start string    `json:"start"`
}

// A Valuation gives values to some variables.
type Valuation []Binding

// A Binding is a variable, or an element of an array, with a value.
type Binding struct {
	Variable string `json:"variable"`
	Value    int64  `json:"value"`
}

func (v Valuation) String() string {
	parts := make([]string, len(v))
	for i, b := range v {
		parts[i] = fmt.Sprintf("%s = %d", b.Variable, b.Value)
	}
	return strings.Join(parts, ", ")
}

// Summary says in one line why the verdict holds.
func (r *Result) Summary() string {
	switch r.Verdict {
	case Reduces:
		return "no two units interfere, and every run ends"
	case Cyclic:
		return "cyclic delays: no run can keep to " + strings.Join(r.Cycle, " and ")
	case Interferes:
		p, more := r.Pairs[0], ""
		if r.PairCount > 1 {
			more = fmt.Sprintf(" (the first of %d pairs)", r.PairCount)
		}
		return p.String() + more
	case Diverges, Stops:
		return r.Failure.String()
	default:
		return string(r.Verdict)
	}
}

func (p Pair) String() string {
	return fmt.Sprintf("%s and %s interfere on %s", p.Units[0].Name, p.Units[1].Name, strings.Join(p.Variables, ", "))
}

func (f *Failure) String() string {
	text := f.Unit.Name + " diverges"
	if f.Reason != "" {
		text = f.Unit.Name + " stops with " + f.Reason
	}
	switch {
	case len(f.From) == 0:
		return text + " from every state"
	case f.Start == "unit":
		return text + " from " + f.From.String()
	}
	return text + " if the program starts from " + f.From.String()
}

// An analysis holds what is known of one program.
type analysis struct {
	program *svl.Program
	// Cells are numbered, the shared ones first. An array's are consecutive.
	cells  []svl.Cell
	first  map[*svl.Variable]int
	shared int

	top       *level
	levels    []*level // inner ones first
	delays    map[*svl.Stmt][]svl.Delay
	pairs     []pair
	pairCount int
	names     map[string]int
	// By cell, the units of a block that use it.
	readers, writers []uint64

	poll              *limit.Poller
	states, maxStates int
	err               error
}

// Analyse reduces a program. If maxStates is not 0, it bounds the states of all tables and loops together.
// When a bound stops the work, the error comes with a result that is undecided.
func Analyse(ctx context.Context, p *svl.Program, maxStates int) (*Result, error) {
	switch {
	case len(p.Threads) > 0:
		return nil, diag.Errorf(p.Threads[0].Pos, "found a thread, but only a program can reduce; write it as program par(…)")
	case p.Main == nil:
		return nil, errors.New("the file has no program; write one as program par(…)")
	case len(p.Overseers) > 0:
		return nil, diag.Errorf(p.Overseers[0].Pos, "a program with an overseer cannot be reduced; write its code after the assignments that it watches")
	}
	a := &analysis{
		program: p, first: map[*svl.Variable]int{}, delays: map[*svl.Stmt][]svl.Delay{}, names: map[string]int{},
		poll: limit.NewPoller(ctx), maxStates: maxStates,
	}
	for _, v := range p.Variables {
		a.number(v)
	}
	for _, d := range p.Delays {
		a.delays[d.Before] = append(a.delays[d.Before], d)
	}
	a.shared = len(a.cells)
	a.top = a.newLevel(p.Main)
	r := a.decide()
	if a.err != nil {
		return &Result{Verdict: Undecided}, a.err
	}
	r.analysis = a
	return r, nil
}

func (a *analysis) decide() *Result {
	for _, l := range a.levels {
		if cycle := l.sort(); cycle != nil {
			return &Result{Verdict: Cyclic, Cycle: cycle}
		}
	}
	for _, l := range a.levels {
		a.findPairs(l)
	}
	if a.pairCount > 0 || a.err != nil {
		return &Result{Verdict: Interferes, Pairs: a.describePairs(), PairCount: a.pairCount}
	}
	m := a.newMachine()
	for _, l := range a.levels {
		for _, u := range l.units {
			if failure := m.tabulateLoop(u); failure != nil {
				return &Result{Verdict: Diverges, Failure: failure}
			}
		}
	}
	terms := a.compose()
	switch failure := m.settleDoubts(); {
	case failure != nil && failure.Reason == "":
		return &Result{Verdict: Diverges, Failure: failure}
	case failure != nil:
		return &Result{Verdict: Stops, Failure: failure}
	case a.err != nil:
		return nil
	}
	return &Result{Verdict: Reduces, Function: m.function(terms)}
}

// spend records work, and reports whether to go on.
func (a *analysis) spend(work int) bool {
	if a.err == nil {
		a.err = a.poll.Spend(work)
	}
	return a.err == nil
}
