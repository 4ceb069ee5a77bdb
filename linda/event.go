package linda

import (
	"strconv"

	"ccscheck/internal/base/diag"
)

// An Instance is one run of a process. Those of one name are numbered from 1, in the order of their evals.
type Instance struct {
	Process string
	Number  int
}

// String gives name#k.
func (i Instance) String() string { return diag.Printable(i.Process) + "#" + strconv.Itoa(i.Number) }

// A Kind says what happened in an [Event].
type Kind uint8

// The six requests, their answers, and the ends of an instance's life.
const (
	Out Kind = iota + 1
	In
	Read
	Inp
	Readp
	Eval // its tuple is one string, the name of the process

	Got    // the tuple that answers the instance's last request
	None   // the last request, an Inp or a Readp, found nothing
	Cancel // the last request, an In or a Read, was withdrawn while it waited

	Start
	End
	Crash

	Return // the tuple of the last Got never reached the instance, and is back in the space
)

var kindNames = [...]string{
	Out: "out", In: "in", Read: "read", Inp: "inp", Readp: "readp", Eval: "eval",
	Got: "got", None: "none", Cancel: "cancel", Start: "start", End: "end", Crash: "crash", Return: "return",
}

// String gives the word that histories and specifications have for k.
func (k Kind) String() string {
	if k == 0 || int(k) >= len(kindNames) {
		return "kind " + strconv.Itoa(int(k))
	}
	return kindNames[k]
}

// IsRequest reports whether k is one of the six primitives.
func (k Kind) IsRequest() bool { return Out <= k && k <= Eval }

func (k Kind) hasTuple() bool { return k.IsRequest() || k == Got || k == Return }

func (k Kind) asks() bool { return In <= k && k <= Readp }

func (k Kind) takes() bool { return k == In || k == Inp }

func (k Kind) waits() bool { return k == In || k == Read }

// An Event is one line of a history. Tuple space puts all events of a run in one order.
type Event struct {
	// Line is the event's place in the history. The header is line 1.
	Line     int
	Instance Instance
	Kind     Kind
	// Tuple is the argument of a request, or what a Got or a Return carries.
	Tuple Tuple
	// Refused marks a request that the monitor stopped. It had no effect, and is its instance's last event.
	Refused bool
}

// Action writes the event without its instance, as in out('turn', 5) or end.
func (e Event) Action() string {
	switch {
	case e.Kind.IsRequest():
		return e.Kind.String() + e.Tuple.String()
	case e.Kind.hasTuple():
		return e.Kind.String() + " " + e.Tuple.String()
	}
	return e.Kind.String()
}

// String writes the instance and the action.
func (e Event) String() string { return e.Instance.String() + " " + e.Action() }
