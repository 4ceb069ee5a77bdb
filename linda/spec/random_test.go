package spec

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"ccscheck/internal/base/diag"
	"ccscheck/linda"
	"ccscheck/linda/internal/syntax"
)

var seeds = flag.Int("seeds", 3000, "how many random specifications to compare with the twin on")

// A generator writes views on one line. A narrow one has few primitives and many reps, so that its paths overlap.
type generator struct {
	*rand.Rand
	narrow bool
}

func (g generator) pick(texts ...string) string { return texts[g.IntN(len(texts))] }

func (g generator) list(most int, separator string, item func() string) string {
	items := make([]string, 1+g.IntN(most))
	for i := range items {
		items[i] = item()
	}
	return strings.Join(items, separator)
}

func (g generator) view() string {
	return fmt.Sprintf("spec V var X, Y : int; S : str; process w = %s process a = %s process b = %s endspec",
		g.pick("in(?X, ?Y, ?S).a", "in(?X, ?Y, ?S).a", "in(?X).a", "a"), g.body(2), g.body(2))
}

func (g generator) body(depth int) string {
	steps := ""
	if g.IntN(3) > 0 {
		steps = g.list(2, ".", func() string { return g.step(2) }) + "."
	}
	inner := func() string { return g.body(depth - 1) }
	switch n := g.IntN(8); {
	case depth == 0 || n == 0:
		return steps + g.pick("a", "a", "b", "b", "NIL")
	case n == 1:
		return steps + "if (" + g.condition(1) + " then " + inner() + " else " + inner() + ")"
	case n == 2:
		return steps + "if (" + g.pick("inp(?X)", "inp(?Y)", "readp(X, ?S)", "inp(*)") + " then " + inner() + " else " + inner() + ")"
	}
	return steps + "choice (" + g.list(3, " | ", inner) + ")"
}

func (g generator) step(depth int) string {
	switch n := g.IntN(8); {
	case n == 0:
		return "random(" + g.list(4, ".", func() string { return g.primitive(1) }) + ")"
	case depth > 0 && (n == 1 || g.narrow && n < 5):
		bounds := g.pick(",", "1,", "3,", ",1", ",2", ",4", "0,0", "2,2", "1,3", "2,4")
		return "rep(" + bounds + ", " + g.list(2, ".", func() string { return g.step(depth - 1) }) + ")"
	}
	return g.primitive(1)
}

func (g generator) primitive(depth int) string {
	switch n := g.IntN(16); {
	case g.narrow:
		return g.pick("out(0)", "out(0)", "out(0)", "out(1)", "out(int)", "out(int)", "out(X)", "*", "in(?X)", "in(?int)", "not out(1)")
	case n == 0:
		return g.pick("*", "out(*)", "in(*)", "eval(*)", "eval(S)", "eval('p')")
	case n == 1:
		return "not " + g.primitive(depth)
	case n < 9:
		return "out(" + g.list(2, ", ", func() string { return g.pick("int", "int", g.integer(depth), g.integer(depth), g.integer(0), g.text()) }) + ")"
	}
	return g.pick("in", "in", "in", "read", "inp") + "(" + g.list(2, ", ", func() string {
		return g.pick("?X", "?Y", "?int", "?X", "?S", "int", g.integer(depth))
	}) + ")"
}

func (g generator) text() string { return g.pick("'p'", "S", "S + 'p'", "str") }

func (g generator) integer(depth int) string {
	switch n := g.IntN(8); {
	case depth == 0 || n > 3:
		return g.pick("0", "1", "X", "Y")
	case n == 0:
		return "CNT(" + g.primitive(g.IntN(2)) + ")"
	case n == 1:
		return "(" + g.pick("-", "+") + g.integer(depth-1) + ")"
	}
	return "(" + g.integer(depth-1) + g.pick(" + ", " - ", " * ", " DIV ", " MOD ") + g.integer(depth-1) + ")"
}

func (g generator) condition(depth int) string {
	switch n := g.IntN(6); {
	case depth > 0 && n == 0:
		return "NOT (" + g.condition(0) + ")"
	case depth > 0 && n == 1:
		return "(" + g.condition(0) + ")" + g.pick(" AND ", " OR ", " = ") + "(" + g.condition(0) + ")"
	}
	relation := g.pick(" = ", " # ", " < ", " <= ", " > ", " >= ")
	if g.IntN(6) == 0 {
		return "S" + relation + "'p'"
	}
	return g.integer(2) + relation + g.integer(1)
}

func (g generator) value(isStr bool) linda.Field {
	switch {
	case isStr:
		return linda.Str(g.pick("", "p", "q"))
	case g.IntN(8) == 0:
		return linda.Int([]int64{-1, -7, 2, math.MaxInt64, math.MinInt64}[g.IntN(5)])
	}
	return linda.Int(g.IntN(2))
}

// request makes a request like the ground primitive p, or any request if p does not say.
func (g generator) request(p *syntax.Primitive) linda.Event {
	if p == nil || p.Form != syntax.Tuple {
		event := parseEvent(g.pick("out(0)", "out(0)", "out(1)", "out(0, 1)", "in(?int)", "in(0)", "inp(?int)", "eval('p')"))
		if p != nil && p.Form == syntax.AnyTuple {
			event.Kind = p.Op
		}
		return event
	}
	event := linda.Event{Kind: p.Op}
	for _, f := range p.Fields {
		value := g.value(f.Type == syntax.Str)
		switch {
		case f.Kind == syntax.Value && g.IntN(30) > 0:
			value = f.Expr.Value
		case f.IsFormal() && f.Type == syntax.Str:
			value = linda.AnyStr
		case f.IsFormal():
			value = linda.AnyInt
		}
		event.Tuple = append(event.Tuple, value)
	}
	return event
}

// event makes the event after last, mostly one that the twin allows.
func (g generator) event(slow *twin, last linda.Event) linda.Event {
	switch waits := last.Kind == linda.In || last.Kind == linda.Read; {
	case g.IntN(100) == 0:
		return linda.Event{Kind: linda.Crash}
	case waits && g.IntN(8) == 0:
		return linda.Event{Kind: linda.Cancel}
	case (last.Kind == linda.Inp || last.Kind == linda.Readp) && g.IntN(2) == 0:
		return linda.Event{Kind: linda.None}
	case waits || last.Kind == linda.Inp || last.Kind == linda.Readp:
		got := linda.Event{Kind: linda.Got}
		for _, f := range last.Tuple {
			if f.IsFormal() {
				f = g.value(f.IsStr())
			}
			got.Tuple = append(got.Tuple, f)
		}
		return got
	case g.IntN(40) == 0:
		return linda.Event{Kind: linda.End}
	}
	aside := *slow // so that looking ahead adds no faults
	aside.faults = map[int]bool{}
	firsts := aside.groundFirsts(slow.paths[g.IntN(len(slow.paths))])
	if len(firsts) == 0 || g.IntN(40) == 0 {
		return g.request(nil)
	}
	chosen := firsts[g.IntN(len(firsts))]
	if chosen.primitive == nil && g.IntN(2) == 0 {
		return linda.Event{Kind: linda.End}
	}
	return g.request(chosen.primitive)
}

func TestAgreesWithTwin(t *testing.T) {
	tally := map[string]int{}
	for seed := range *seeds {
		g := generator{rand.New(rand.NewPCG(uint64(seed), 1)), seed%2 == 0}
		text := g.view()
		file, err := syntax.Parse(t.Context(), &diag.Source{Text: text}, "w")
		if err != nil {
			if message := err.Error(); !strings.Contains(message, "is unbound") && !strings.Contains(message, "another primitive") {
				t.Fatalf("seed %d: %v", seed, err)
			}
			continue
		}
		tally["specifications"]++
		for range 4 {
			if history, err := compare(g, load(t, text), file.Views[0], tally); err != nil {
				t.Fatalf("seed %d: %v\n%s\n%s", seed, err, text, strings.Join(history, "; "))
			}
		}
	}
	t.Log(tally)
	for _, outcome := range []string{"specifications", "mismatches", "ends", "faults", "large sets"} {
		if tally[outcome] < *seeds/100 {
			t.Errorf("too few %s to mean much: %d", outcome, tally[outcome])
		}
	}
}

// compare runs one random history through the monitor and the twin. At a mismatch, and now and then
// before it, both must also expect the same.
func compare(g generator, set *Set, view *syntax.View, tally map[string]int) (history []string, err error) {
	faults := map[int]bool{}
	set.Warn = func(warning error) {
		if fault, ok := errors.AsType[*Error](warning); ok {
			faults[fault.Column-1] = true
		}
	}
	fast, slow := set.Follow(worker).(follower), newTwin(view)
	track := fast[0]
	var event linda.Event
	for line := 2; line < 30 && len(slow.paths) < 100; line++ {
		event = g.event(slow, event)
		event.Line, history = line, append(history, event.Action())
		tally["events"]++
		mismatches, allowed := fast.Observe(event), slow.observe(event)
		if allowed != (len(mismatches) == 0) || !allowed && mismatches[0].Event.Line != line {
			return history, fmt.Errorf("the twin allows it: %t; the monitor gives %v", allowed, mismatches)
		}
		var expected []linda.Expectation
		if !allowed {
			expected = mismatches[0].Expected
		} else if line%4 == 0 {
			expected = track.expected()
		}
		if !allowed || line%4 == 0 {
			got := map[string]int{}
			for _, e := range expected {
				got[e.Text] = e.Place.Column - 1
			}
			if want := slow.expected(); len(want) <= maxExpected && (len(expected) != len(want) || !maps.Equal(got, want)) {
				return history, fmt.Errorf("the twin expects %v, and the monitor %v", want, got)
			}
		}
		if !maps.Equal(faults, slow.faults) {
			return history, fmt.Errorf("the twin has faults at %v, and the monitor at %v", slow.faults, faults)
		}
		if len(track.now.pairs) > smallSet {
			tally["large sets"]++
		}
		if !allowed {
			tally["mismatches"]++
			break
		} else if event.Kind == linda.End {
			tally["ends"]++
			break
		}
	}
	tally["faults"] += len(faults)
	return history, nil
}
