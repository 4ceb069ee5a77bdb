package watch

import (
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"ccscheck/linda"
)

func event(number int, kind linda.Kind, fields ...linda.Field) linda.Event {
	return linda.Event{Instance: linda.Instance{Process: "p", Number: number}, Kind: kind, Tuple: fields}
}

func TestContentsAgreeWithAMap(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var s State
	want := map[string]int{}
	for range 5000 {
		tuple := linda.Tuple{linda.Int(r.IntN(6))}
		request := []linda.Kind{linda.Out, linda.Out, linda.In, linda.Inp, linda.Inp, linda.Read}[r.IntN(6)]
		s.Apply(event(1, request, tuple...))
		if request == linda.Out {
			want[tuple.String()]++
		} else if s.Apply(event(1, linda.Got, tuple...)); request != linda.Read {
			want[tuple.String()]--
		}
		maps.DeleteFunc(want, func(_ string, copies int) bool { return copies <= 0 })
		if got := maps.Collect(s.Contents()); !maps.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestThePicture(t *testing.T) {
	var terminal strings.Builder
	s := Open(&terminal, func() (int, int) { return 36, 13 })
	refused := event(3, linda.Out, linda.Int(9))
	refused.Refused = true
	for i, e := range []linda.Event{
		event(1, linda.Out, linda.Int(1)), event(1, linda.Out, linda.Int(2)), event(1, linda.Out, linda.Int(3)),
		event(1, linda.Out, linda.Int(4)), event(1, linda.Out, linda.Int(3)), refused,
		event(2, linda.In, linda.Str("\x1b[2J and much more besides")),
	} {
		e.Line = i + 2
		s.Observe(e)
	}
	if _, err := s.Write([]byte("half a line")); err != nil {
		t.Fatal(err)
	}
	s.Close()
	want := "half a line\n\x1b[?7l" + `── space: 5 tuples
   2 × (3)
   (4)
   … and 2 more
── requests
      6  p#1 out(3)
      7  p#3 out(9)
      8  p#2 in('�[2J and much more…
── waiting: 1 of 2 live instances
      8  p#2 in('�[2J and much more…
` + "\x1b[?7h"
	if !strings.HasSuffix(terminal.String(), want) {
		t.Errorf("got\n%s\nwant\n%s", &terminal, want)
	}
}
