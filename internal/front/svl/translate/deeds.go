package translate

// The model's steps, in the program's terms.

import (
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/front"
	"ccscheck/internal/front/svl"
	"ccscheck/lts"
)

const internal = "internal"

// An access is what an action on a cell means: its kind, and its text between and after the cell and the value.
type access struct{ kind, sign, suffix string }

var (
	reading   = access{"read", " = ", ""}
	writing   = access{"write", " := ", ""}
	beginning = access{"begin-write", " := ", " begins"}
	ending    = access{"end-write", " := ", " ends"}
)

// accesses has the channels of the memory, and those on which a context names its accesses.
var accesses = map[string]access{
	"read?": reading, "write!": writing, "begin!": beginning, "end!": ending,
	"reads!": reading, "writes!": writing, "begins!": beginning, "ends!": ending,
}

// events has the translation's other channels. One that is in neither table is a signal or a mark.
var events = map[string]front.Deed{
	"enter!":   {Kind: "enter", Text: "atomic begins"},
	"leave!":   {Kind: "leave", Text: "atomic ends"},
	"open!":    {Kind: "enter", Text: "atomic begins"},
	"close!":   {Kind: "leave", Text: "atomic ends"},
	"start!":   {Kind: "signal", Text: "start"},
	"finish!":  {Kind: "signal", Text: "end"},
	"ended!":   {Kind: "signal", Text: "ends"},
	unmet:      {Kind: "signal", Text: "ends in a state that fails the test"},
	"hold!":    {Kind: internal, Text: "excludes the others"},
	"release!": {Kind: internal, Text: "lets the others go on"},
	"sync!":    {Kind: internal, Text: "synchronises"},
	"post!":    {Kind: internal, Text: "comes to a signal"},
	"given!":   {Kind: internal, Text: "goes on from its signal"},
}

// cellName gives the name of a cell from its key: a string, or a list of a string and an index.
func cellName(key lts.Value) string {
	if len(key.Items) == 2 {
		return key.Items[0].Text + "[" + key.Items[1].String() + "]"
	}
	return key.Text
}

func (a access) of(cell string, value lts.Value) front.Deed {
	text := value.String()
	return front.Deed{Kind: a.kind, Variable: cell, Value: text, Text: cell + a.sign + text + a.suffix}
}

// stopReason gives why a thread was stopped, if an action is the mark of that.
func stopReason(a lts.Action) (reason string, isMark bool) {
	if a.Channel != svl.Overflow && a.Channel != svl.Error || len(a.Indices) == 0 {
		return "", false
	}
	return a.Indices[len(a.Indices)-1].Text, true
}

// deedOf says what an action means, but not whose it is.
func deedOf(a lts.Action) front.Deed {
	meaning, isAccess := accesses[a.Channel]
	event, isEvent := events[a.Channel]
	reason, isMark := stopReason(a)
	switch {
	case a.Direction == lts.Silent:
		return front.Deed{Kind: internal, Text: "goes round its loop"}
	case isAccess && len(a.Indices) > 0 && len(a.Values) > 0:
		return meaning.of(cellName(a.Indices[0]), a.Values[0])
	case isEvent:
		return event
	case isMark:
		return front.Deed{Kind: a.Channel, Text: "is stopped by " + reason}
	}
	return front.Deed{Kind: "signal", Text: "sig(" + a.Channel + ")"}
}

func (m *model) Phrase(a lts.Action) string { return deedOf(a).Text }

func (m *model) Caveat(a lts.Action) string {
	reason, isMark := stopReason(a)
	if !isMark {
		return ""
	}
	return "some thread was stopped by " + reason
}

func (m *model) Step(from front.State, parties []front.Party, silent bool) *front.Deed {
	processes, actor := from.Processes(), parties[0]
	if m.places[processes[actor.Process()].Agent()] == nil {
		actor = parties[len(parties)-1]
	}
	action := actor.Action()
	own, prefix := m.places[processes[actor.Process()].Agent()], m.places[actor.Prefix().Agent()]
	deed := deedOf(action)
	if prefix != nil && prefix.array != nil {
		deed = prefix.rowDeed(actor.Prefix().Args(), action)
	}
	deed.Doer, deed.Pos = actor.Process(), actor.Pos()
	switch {
	case own == nil: // the memory gives a signal that a thread has posted
		for i, p := range processes {
			pos, posted := m.poster(p, action)
			if posted {
				deed.Doer, deed.Pos = i, pos
			}
		}
	case own.announces && silent:
		deed = front.Deed{Doer: deed.Doer, Pos: deed.Pos, Kind: internal, Text: deed.Text}
	}
	return &deed
}

// rowDeed says what an access to a row means, given the arguments of the agent that takes it.
func (p *place) rowDeed(args []lts.Value, a lts.Action) front.Deed {
	at, value := a.Values[0].Int, a.Values[len(a.Values)-1]
	if p.readsRow() {
		at = args[len(args)-1].Int
		if at < 0 || at >= int64(len(value.Items)) { // only if a user has called the agent
			return deedOf(a)
		}
		value = value.Items[at]
	}
	cell := p.system.keys[p.array]
	if p.array.Indices != nil {
		cell += "[" + itoa(p.array.Indices.Low+at) + "]"
	}
	return accesses[a.Channel].of(cell, value)
}

// poster gives the position of a signal, if a process waits for the memory to give it.
func (m *model) poster(process front.Process, signal lts.Action) (pos diag.Pos, posted bool) {
	p := m.places[process.Agent()]
	if p == nil || p.posted != signal.Channel {
		return pos, false
	}
	var identity []lts.Value
	if p.thread != nil {
		identity = append(identity, lts.Value{Kind: lts.KindSymbol, Text: p.thread.Text})
		identity = append(identity, process.Args()[:len(p.params())]...)
	}
	return p.pos, slices.EqualFunc(identity, signal.Indices, lts.Value.Matches)
}

func joinValues(values []lts.Value) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.String()
	}
	return strings.Join(texts, ", ")
}
