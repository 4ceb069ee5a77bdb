// Package lts holds labelled transition systems, and reads and writes them.
//
// An [LTS] comes from exploring an agent (package ccs), from a file ([ReadAut])
// or from a [Builder]. Packages mucalc and bisim answer questions about it.
package lts

import (
	"errors"
	"math"
)

// A State is a number below [LTS.States].
type State uint32

// A Label is an index into [LTS.Labels].
type Label uint32

// Tau is the silent action. Its text is "tau" in every LTS.
const Tau Label = 0

// An Edge is a transition without its source.
type Edge struct {
	Label Label
	To    State
}

// maxSize bounds both states and transitions, which are indexed by 32 bits.
const maxSize = math.MaxUint32 - 1

// An LTS is a labelled transition system. It does not change once made, so
// goroutines may share it.
//
// One that was cut off at a bound is not [LTS.Complete]: the states from
// [LTS.Explored] upwards are its frontier, and their transitions are unknown.
type LTS struct {
	rows     Rows
	alphabet *Alphabet
	wasI     *stepsOfI // nil unless i was made silent by default
}

// Rows is the flat layout of an LTS.
type Rows struct {
	// Labels holds distinct texts, starting with "tau".
	Labels  []string
	Initial State
	States  int
	// The transitions of state s are Edges[First[s]:First[s+1]], without repeats.
	// States from len(First)-1 upwards are the frontier.
	First []uint32
	Edges []Edge
}

// Out gives the transitions of a state that is not on the frontier.
func (r *Rows) Out(s State) []Edge { return r.Edges[r.First[s]:r.First[s+1]] }

// FromRows checks the bounds of r and wraps it without copying.
// The caller must not change the slices afterwards. Its actions are read from the texts of
// its labels; to keep those of another system, use [Alphabet.FromRows].
func FromRows(r Rows) (*LTS, error) { return NewAlphabet(r.Labels, nil).FromRows(r) }

func (r *Rows) check() error {
	explored := len(r.First) - 1
	switch {
	case len(r.Labels) == 0 || r.Labels[Tau] != "tau":
		return errors.New(`lts: the first label must be "tau"`)
	case int64(r.States) > maxSize || int64(r.Initial) >= int64(r.States):
		return errors.New("lts: the initial state is not a state")
	case explored < 0 || explored > r.States || r.First[0] != 0 || int(r.First[explored]) != len(r.Edges):
		return errors.New("lts: the rows do not cover the edges")
	}
	for s := range explored {
		if r.First[s] > r.First[s+1] {
			return errors.New("lts: the rows are not in order")
		}
	}
	for _, e := range r.Edges {
		if int(e.Label) >= len(r.Labels) || int(e.To) >= r.States {
			return errors.New("lts: an edge has an unknown label or target")
		}
	}
	return nil
}

// Rows gives the layout of l. The caller must not change the slices.
func (l *LTS) Rows() Rows { return l.rows }

// Initial gives the state that the system starts in.
func (l *LTS) Initial() State { return l.rows.Initial }

// States gives the number of states, the frontier included.
func (l *LTS) States() int { return l.rows.States }

// Transitions gives the number of transitions.
func (l *LTS) Transitions() int { return len(l.rows.Edges) }

// Explored gives the number of states whose transitions are known.
func (l *LTS) Explored() int { return len(l.rows.First) - 1 }

// Complete reports whether the transitions of every state are known.
func (l *LTS) Complete() bool { return l.Explored() == l.States() }

// Labels gives the text of each label. Some may label no transition.
// The caller must not change the result.
func (l *LTS) Labels() []string { return l.rows.Labels }

// Alphabet gives the labels of l, with their actions.
func (l *LTS) Alphabet() *Alphabet { return l.alphabet }

// Action gives a label as a structure.
func (l *LTS) Action(label Label) Action { return l.alphabet.Action(label) }

// Out gives the known transitions of s. The caller must not change the result.
func (l *LTS) Out(s State) []Edge {
	if int(s) >= l.Explored() {
		return nil
	}
	return l.rows.Out(s)
}

// Size counts the parts of l.
func (l *LTS) Size() Size {
	size := Size{States: l.States(), Transitions: l.Transitions()}
	for s := range l.Explored() {
		if l.rows.First[s] == l.rows.First[s+1] {
			size.Deadlocks++
		}
	}
	return size
}

// Size holds the counts of a state space, or of the part that has been seen.
type Size struct {
	States      int
	Transitions int
	// Deadlocks counts the states known to have no transition.
	Deadlocks int
}

// A Verdict is the answer to a question that a bound may leave open.
type Verdict uint8

// The three answers. The zero Verdict is Undecided.
const (
	Undecided Verdict = iota
	False
	True
)

// String gives "undecided", "false" or "true".
func (v Verdict) String() string {
	switch v {
	case True:
		return "true"
	case False:
		return "false"
	default:
		return "undecided"
	}
}
