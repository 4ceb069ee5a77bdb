package program

// Warnings about text that is legal, but seldom what its author meant. Some show only when data is evaluated.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/syntax"
	"ccscheck/internal/lang/value"
)

// maxDoubts bounds the doubts that a program keeps of its text, and those of its runs.
const maxDoubts = 100

// A Doubt is a warning that has not been placed on its line yet.
type Doubt struct {
	Pos     diag.Pos
	Message string
}

func (w *walker) warn(at syntax.Position, format string, args ...any) {
	if w.loading {
		w.doubt(Doubt{w.unit.Pos(at), fmt.Sprintf(format, args...)})
	}
}

func (p *Program) doubt(d Doubt) {
	if len(p.Doubts) < maxDoubts && !slices.Contains(p.Doubts, d) {
		p.Doubts = append(p.Doubts, d)
	}
}

// checkMisspeltField takes the prefix after the head of a binder. `let b = m.bla . P` would have an input on bla
// there, since no constructor has such a field.
func (w *walker) checkMisspeltField(p *syntax.Prefix) {
	if p.Input == nil || len(w.fields) == 0 {
		return
	}
	name, text := p.Input.Port.Channel.Text, w.unit.Source.Text
	before, tight := strings.CutSuffix(text[:p.Pos.Offset], ".")
	if !tight || strings.TrimRight(before, " \t\r\n}") != before {
		return
	}
	after := text[p.Pos.Offset+len(name):]
	near := w.suggest(name, maps.Keys(w.fields))
	if next := strings.TrimSpace(after); strings.HasPrefix(next, ".") && !strings.HasPrefix(after, ".") {
		w.errorf(p.Pos, "no constructor has a field %s%s", name, cmp.Or(near, "; if it is a channel, put a space before the dot in front of it"))
	} else if near != "" && len(name) >= shortestSuspect {
		w.warn(p.Pos, "no constructor has a field %s, so this is an input on a channel%s", name, near)
	}
}

// shortestSuspect is the length from which a name that is near another is taken for a slip.
const shortestSuspect = 3

// A suspect is a variable of a pattern. If nothing uses it, it may be a misspelt symbol.
type suspect struct {
	*variable
	pos diag.Pos
}

func (w *walker) suspect(v *variable, name *syntax.Ident) {
	if w.loading && len(name.Text) >= shortestSuspect && w.data[name.Text] == nil {
		w.suspects = append(w.suspects, suspect{v, w.unit.Pos(name.Pos)})
	}
}

// judgeSuspects runs when their scopes have been resolved. Each guess goes through all the symbols, so only some are made.
func (p *Program) judgeSuspects() {
	unused := slices.DeleteFunc(p.suspects, func(s suspect) bool { return s.used })
	p.suspects = nil
	symbols := func(yield func(string) bool) {
		for name, d := range p.data {
			if d.isSymbol && !yield(name) {
				return
			}
		}
	}
	for _, s := range unused[:min(len(unused), maxDoubts)] {
		if near := diag.Suggest(s.name, symbols); near != "" {
			p.doubt(Doubt{s.pos, s.name + " is a new variable that nothing uses, so it matches any value" + near})
		}
	}
}

// runDoubts collects what the machines of a program meet.
type runDoubts struct {
	mutex sync.Mutex
	list  []Doubt
}

// RunDoubts gives the doubts that evaluating has raised since the program was loaded, by position.
func (p *Program) RunDoubts() []Doubt {
	p.met.mutex.Lock()
	defer p.met.mutex.Unlock()
	return slices.SortedFunc(slices.Values(p.met.list), func(a, b Doubt) int {
		return cmp.Or(cmp.Compare(a.Pos.Source.Name, b.Pos.Source.Name), cmp.Compare(a.Pos.Offset, b.Pos.Offset))
	})
}

// An ordering is one place that has < or its kin.
type ordering struct {
	*general
	name string
	met  *runDoubts
	told atomic.Bool
}

// holds compares any two values, and raises a doubt the first time that they are of different kinds.
func (o *ordering) holds(m *Machine, a, b value.Value) bool {
	if a.Kind() != b.Kind() && !o.told.Load() && !o.told.Swap(true) {
		message := fmt.Sprintf("%s compares %s with %s, so their kinds alone decide it", o.name, a.Kind(), b.Kind())
		o.met.mutex.Lock()
		if len(o.met.list) < maxDoubts {
			o.met.list = append(o.met.list, Doubt{o.pos, message})
		}
		o.met.mutex.Unlock()
	}
	return o.on(m, a, b) == value.True
}
