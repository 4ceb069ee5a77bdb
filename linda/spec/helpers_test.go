package spec

import (
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"ccscheck/linda"
)

var worker = linda.Instance{Process: "w", Number: 1}

func load(t testing.TB, text string) *Set {
	t.Helper()
	set, err := Load(t.Context(), fstest.MapFS{"w.spec": {Data: []byte(text)}}, "dir")
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// loadBody loads a view of which the start process has the given body. Other processes may follow it.
func loadBody(t testing.TB, body string) *Set {
	t.Helper()
	return load(t, "spec V; var X, Y : int; S : str; process w = "+body+" endspec")
}

// parseEvent reads what [linda.Event.Action] writes, if its strings are plain.
func parseEvent(text string) linda.Event {
	word, fields, _ := strings.Cut(strings.TrimSuffix(text, ")"), "(")
	event := linda.Event{Instance: worker, Kind: linda.Out}
	for event.Kind.String() != strings.TrimSpace(word) {
		if event.Kind++; event.Kind > linda.Crash {
			panic("no event " + text)
		}
	}
	for field := range strings.SplitSeq(fields, ", ") {
		switch n, err := strconv.ParseInt(field, 10, 64); {
		case field == "":
		case field == "?int":
			event.Tuple = append(event.Tuple, linda.AnyInt)
		case field == "?str":
			event.Tuple = append(event.Tuple, linda.AnyStr)
		case err == nil:
			event.Tuple = append(event.Tuple, linda.Int(n))
		default:
			event.Tuple = append(event.Tuple, linda.Str(strings.Trim(field, "'")))
		}
	}
	return event
}

// parseHistory reads events with "; " between them. The first has line 1.
func parseHistory(text string) (events []linda.Event) {
	for i, action := range strings.Split(text, "; ") {
		events = append(events, parseEvent(action))
		events[i].Line = i + 1
	}
	return events
}

// run gives the mismatches of one instance.
func run(set *Set, history string) (mismatches []linda.Mismatch) {
	f := set.Follow(worker)
	for _, event := range parseHistory(history) {
		mismatches = append(mismatches, f.Observe(event)...)
	}
	return mismatches
}

// collectWarnings makes the set add the first line of each warning to the result.
func collectWarnings(set *Set) *[]string {
	var warnings []string
	set.Warn = func(warning error) {
		line, _, _ := strings.Cut(warning.Error(), "\n")
		warnings = append(warnings, line)
	}
	return &warnings
}
