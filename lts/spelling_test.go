package lts_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

// chain gives a file with one transition for each label, which is put in as it is.
func chain(labels ...string) string {
	text := fmt.Sprintf("des (0,%d,%d)\n", len(labels), len(labels)+1)
	for i, label := range labels {
		text += fmt.Sprintf("(%d,%s,%d)\n", i, label, i+1)
	}
	return text
}

func labelsAlong(l *lts.LTS) (labels []string) {
	for _, step := range random.Steps(l) {
		labels = append(labels, step.Label)
	}
	return labels
}

func TestSpellingsOfOneActionAreOneLabel(t *testing.T) {
	actions := [][]string{
		{`"move(1, 2)"`, `"move(1,2)"`, `"move ( 1 ,2 )"`, `move (1, 2)`},
		{`"a|b(1, x)"`, `"b(1,x) | a"`, `b(1,x)|a`, `"a|tau|b(1,x)"`},
		{`"bag({1: 2}, -1 / 2)"`, `"bag({1:2},-1/2)"`},
		{`"G !1 !TRUE"`, `G !1 !TRUE`, `"G!1!TRUE"`}, {`"G !1 TRUE"`}, {`"G !"a !b""`}, {`"G !"a!b""`},
		{`"pq"`, `p q`}, {`"p q"`}, {`"f(p q)"`}, {`"f(pq)"`},
		{`"a"`}, {`"a|a"`}, {`"a||b"`}, {`"b||a"`}, {`"f(a|b)"`}, {`"f(b|a)"`},
		{`"s('a, b')"`, `s( 'a, b' )`}, {`"s('a,b')"`}, {`"G !"b|a""`}, {`"G !"a|b""`},
	}
	var want []string
	for _, spellings := range actions {
		for range spellings {
			want = append(want, spellings[0][1:len(spellings[0])-1])
		}
	}
	l, err := read(t, chain(slices.Concat(actions...)...))
	if err != nil {
		t.Fatal(err)
	}
	if got := labelsAlong(l); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestEscapesOfLTSminAreDecodedWhereThatIsPlain(t *testing.T) {
	for _, c := range []struct{ written, want []string }{
		{[]string{`"say(\"hi\")"`, `"say(\",\")"`, `"it's \\"`}, []string{`say("hi")`, `say(",")`, `it's \`}},
		{[]string{`"dir(a\\b)"`}, []string{`dir(a\b)`}},
		{[]string{`"dir('a\\b')"`}, []string{`dir('a\\b')`}},
		{[]string{`"a\\b"`, `"a\b"`}, []string{`a\\b`, `a\b`}},
		{[]string{`"a\"`, `"b\\x22"`}, []string{`a\`, `b\"`}},
	} {
		l, err := read(t, chain(c.written...))
		if err != nil {
			t.Fatal(err)
		}
		again, err := read(t, write(t, l))
		if err != nil || !slices.Equal(labelsAlong(l), c.want) || !slices.Equal(labelsAlong(again), c.want) {
			t.Errorf("%s: got %q, which is written as\n%s", c.written, labelsAlong(l), write(t, l))
		}
	}
}

func TestANameHidesItsActionEverywhere(t *testing.T) {
	text := chain(`"wire(7)"`, `wire`, `"beep|wire[1](2)"`, `"wire|wire(1)"`, `wires`, `"'wire"`, `"slot(1, true)"`, `"slot(2, true)"`, `"a, b"`, `G !1`, `i`)
	matched := map[string]bool{}
	opts := lts.AutOptions{Silent: lts.SplitLabels(`wire, slot(1,true),"a, b",,G !1,wyre`), Matched: func(entry string) { matched[entry] = true }}
	l, err := lts.ReadAut(t.Context(), strings.NewReader(text), opts)
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"tau", "tau", "beep", "tau", "wires", "'wire", "tau", "slot(2, true)", "tau", "tau", "i"}
	if got := labelsAlong(l); !slices.Equal(got, want) || len(matched) != 4 || matched["wyre"] {
		t.Errorf("got %q, with the entries %v", got, matched)
	}
}

// The twin is reading the file again, with the silent labels named.
func TestASilentICanBeMadeVisibleAgain(t *testing.T) {
	lines := func(l *lts.LTS) []string { return slices.Sorted(strings.Lines(write(t, l))) }
	for seed := range 300 {
		r := random.New(seed)
		count := random.Pick(r, 3, 12, 200)
		text := fmt.Sprintf("des (0,%d,5)\n", count)
		for range count {
			text += fmt.Sprintf("(%d,%s,%d)\n", r.IntN(5), random.Pick(r, "i", `"i"`, "tau", "a", "i(1)"), r.IntN(5))
		}
		l, err := read(t, text)
		if err != nil {
			t.Fatal(err)
		}
		visible, err := l.WithVisibleI(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		wantVisible, _ := read(t, text, "tau")
		wantSilent, _ := read(t, strings.NewReplacer(",i,", ",tau,", `"i"`, "tau").Replace(text))
		if !slices.Equal(lines(l), lines(wantSilent)) || !slices.Equal(lines(visible), lines(wantVisible)) {
			t.Fatalf("seed %d: the systems differ for\n%s", seed, text)
		}
	}
}
