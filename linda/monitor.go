package linda

// A Monitor checks instances against what they are meant to do. Package [ccscheck/linda/spec] has one.
type Monitor interface {
	// Follow begins to check an instance. It gives nil for one that runs unchecked.
	// It may be called from several goroutines at once.
	Follow(Instance) Follower
}

// A Follower checks one instance. Followers of different instances may run at the same time.
type Follower interface {
	// Observe takes the instance's next event after its Start, other than a Return, and gives the views that it breaks.
	// Only a request, an End or a Crash can break one. It must not keep or change the event's tuple.
	Observe(Event) []Mismatch
}

// A Mismatch is an event that a view of its instance does not allow.
type Mismatch struct {
	Event Event
	View  string
	// Place is where the view is defined.
	Place Place
	// Expected lists what the view allowed instead, in the order of its text.
	Expected []Expectation
}

// An Expectation is one thing that a view allows next.
type Expectation struct {
	// Text is a primitive with its expressions evaluated, as in out('turn', 5), or NIL for the end.
	Text  string
	Place Place
}

// A Place is a position in a specification. Lines and columns count from 1, and a column is one character.
type Place struct {
	File         string
	Line, Column int
	// Text is the whole line.
	Text string
}
