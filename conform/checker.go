package conform

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"
	"sync"
	"unicode/utf8"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/engine/follow"
	"ccscheck/lts"
)

// A Checker checks one log. Its memory does not grow with the number of events.
// Several goroutines may feed it, and the order of their calls is then the log.
type Checker struct {
	// anyLabel says that a label need not have the form of an action.
	anyLabel bool

	mutex    sync.Mutex
	follower *follow.Follower
	events   int
	err      error
}

// Checker gives a checker that has had no event.
func (s *Spec) Checker(ctx context.Context) (*Checker, error) {
	if s.agent == nil {
		budgets := follow.DefaultBudgets(cmp.Or(s.explore.MaxStates, math.MaxInt)) // its states are already in memory
		return &Checker{anyLabel: true, follower: follow.New(follow.Stored(s.stored), budgets)}, nil
	}
	system, err := s.agent.Followed(ctx)
	if err != nil {
		return nil, err
	}
	return &Checker{follower: follow.New(system, follow.DefaultBudgets(s.explore.MaxStates))}, nil
}

// ErrSilentSteps means that no run with an event was found, but silent steps reach more states than were followed.
// It is a case of [lts.ErrMaxStates].
var ErrSilentSteps = follow.ErrOpen

// Feed takes one more event, and gives nil if the events so far conform. It skips tau.
//
// The error is a [*Departure] if they do not. If that is undecided, it is [ErrSilentSteps], [lts.ErrMaxMemory] or that of the
// context. It is a [*ccs.Error] if the model met a fault. Any error is final: each later call gives it again.
func (c *Checker) Feed(ctx context.Context, label string) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.err == nil {
		c.err = c.follow(ctx, label)
	}
	return c.err
}

func (c *Checker) follow(ctx context.Context, label string) error {
	if !c.anyLabel { // a stored label may start or end with a blank
		label = strings.TrimSpace(label)
	}
	event := follow.Event{Text: label, Action: lts.ParseAction(label)}
	if event.Action.Direction == lts.Silent {
		return nil
	}
	if err := checkText(label); err != nil {
		return err
	}
	if !c.anyLabel {
		if err := checkForm(event); err != nil {
			return err
		}
	}
	refusal, err := c.follower.Follow(ctx, event)
	if refusal != nil {
		return newDeparture(c.events+1, label, refusal)
	}
	if err == nil {
		c.events++
	}
	return err
}

func checkText(label string) error {
	if !utf8.ValidString(label) || strings.ContainsRune(label, 0) {
		return fmt.Errorf("%s is not text in UTF-8, or in UTF-16 with a byte-order mark", shown(label))
	}
	return nil
}

func checkForm(e follow.Event) error {
	switch {
	case e.IsWellFormed():
		return nil
	case e.HasUnknownEscape():
		return fmt.Errorf("in %s, a backslash may only escape a quote or itself; write other characters as they are", shown(e.Text))
	}
	return fmt.Errorf("found %s, wanted a label such as in, in(1) or 'out[2](1, \"a\")", shown(e.Text))
}

func shown(label string) string { return diag.Printable(diag.Shorten(label, 100)) }

// Events counts those that have conformed.
func (c *Checker) Events() int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.events
}

// A Departure is the first event that no run of the model has.
type Departure struct {
	// Event counts from 1.
	Event int
	Label string
	// Offered lists what the model could have done instead, after any silent steps: first on the event's channel, and then
	// on the others. An input that takes more than 16 messages is listed once, with its variables, as in put(x: 0..999).
	Offered []string
	// Note, if not empty, says more: that the model lacks a value of the event, or that a thread had been stopped.
	Note string
}

func newDeparture(event int, label string, refusal *follow.Refusal) *Departure {
	channel := channelOf(label)
	var same, others []string
	for _, offered := range refusal.Offered {
		if channelOf(offered) == channel {
			same = append(same, offered)
		} else {
			others = append(others, offered)
		}
	}
	return &Departure{Event: event, Label: label, Offered: append(same, others...), Note: refusal.Note}
}

// channelOf also reads what is no label, such as an input with its variables.
func channelOf(text string) string {
	if end := strings.IndexAny(text, "[("); end >= 0 {
		text = text[:end]
	}
	return strings.Trim(text, "' \t")
}

// Error names the event, and on the next lines some of what was offered.
func (d *Departure) Error() string {
	const most = 20
	text := fmt.Sprintf("the model cannot do %s, which is event %d", shown(d.Label), d.Event)
	if d.Note != "" {
		text += "\n  " + diag.Printable(d.Note)
	}
	if len(d.Offered) == 0 {
		return text + "\n  it could have done nothing visible"
	}
	var labels []string
	for _, label := range d.Offered[:min(most, len(d.Offered))] {
		labels = append(labels, shown(label))
	}
	if more := len(d.Offered) - most; more > 0 {
		labels = append(labels, fmt.Sprintf("… %d more", more))
	}
	return text + "\n  it could have done: " + strings.Join(labels, "  ")
}
