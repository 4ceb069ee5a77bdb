package scene

import (
	"fmt"
	"strings"
	"testing"

	"ccscheck/lts"
)

func TestNamesKeepWhatTellsThemApart(t *testing.T) {
	for names, want := range map[string]string{
		"Net({1,2}); Node(1,[1,2]); Node(2,[1,2])":          "Net; Node(1,…); Node(2,…)",
		"Wire([1,2],1,idle); Wire([1,2],2,idle); Wire(3,0)": "Wire([1,2],1,…); Wire([1,2],2,…); Wire(3,0)",
		"Cell(0,empty); Cell(0,empty) #2; Log; Log #2":      "Cell(0,empty); Cell(0,empty) #2; Log; Log #2",
		"Var(0)[x/rd, setX/wr]; Var(0)[y/rd, setY/wr]":      "Var[x/…]; Var[y/…]",
		"Var(0)[x/rd, a/wr]; Var(0)[x/rd, b/wr]":            "Var(0)[x/rd, a/wr]; Var(0)[x/rd, b/wr]",
		"Buf[m[1]/in, m[2]/out]; Buf[m[2]/in]":              "Buf[m[1]/…]; Buf[m[2]/in]",
		"in(x).0; 'out(1).P; P + Q(1); (a.0 + b.0)":         "in(x).0; 'out(1).P; P + Q(1); (a.0 + b.0)",
	} {
		var s State
		for name := range strings.SplitSeq(names, "; ") {
			s.Components = append(s.Components, Component{Name: name})
		}
		if got := strings.Join(s.Names(), "; "); got != want {
			t.Errorf("%s: got %s", names, got)
		}
	}
}

func box(value string) *State {
	return &State{Components: []Component{{Name: "Box", Call: &Call{"Box", []string{"v"}, []lts.Value{lts.ParseValue(value)}}}}}
}

func TestDifferencesNameThePlaceThatChanged(t *testing.T) {
	for _, c := range [][3]string{
		{"1", "1", "[]"},
		{"{1,2}", "{2,3}", "[v = {2,3}]"},
		{"{100,200,300,400}", "{200,300,400,500}", "[v −100 +500]"},
		{"[100,200,300,400]", "[100,200,7,400]", "[v[2] = 7]"},
		{"[100,200,300,400]", "[200,300,400,500]", "[v −100 +500]"},
		{"map{1:a,2:{100,200,300,400},3:c}", "map{2:{100,200,300,400,5},3:d,4:e}", "[v[2] +5 v[3] = d v[4] = e v −1]"},
	} {
		if got := fmt.Sprint(Differences(box(c[0]), box(c[1]))); got != c[2] {
			t.Errorf("from %s to %s: got %s", c[0], c[1], got)
		}
	}
}

func TestDifferencesSayWhoChanged(t *testing.T) {
	before := &State{Components: []Component{cell(0, 0), cell(1, 0), cell(2, 0), cell(3, 0)}}
	after := &State{Components: []Component{cell(0, 0), cell(1, 5), {Lane: 2, Name: "C2", Text: "a.0"}}}
	if got := fmt.Sprintf("%q", Differences(before, after)); got != `["C1: v = 5" "a.0" "C3 ended"]` {
		t.Error(got)
	}
	before.Facts = [][]string{{"P on line 3", "i = 1", "j = 1"}, {"Q ended"}, {"x = 0", "y = 0"}}
	after.Facts = [][]string{{"P on line 3", "i = 1", "j = 2"}, {"Q ended"}, {"x = 0", "y = 1"}}
	if got := fmt.Sprintf("%q", Differences(before, after)); got != `["P on line 3, j = 2" "y = 1"]` {
		t.Error(got)
	}
}

func TestASummaryHasALineForEachComponentOrParameter(t *testing.T) {
	if got := fmt.Sprintf("%q", Summary(box("[1,2]"))); got != `["Box" "v = [1,2]"]` {
		t.Error(got)
	}
	s := &State{Components: append(box("7").Components, cell(1, 5))}
	if got := fmt.Sprintf("%q", Summary(s)); got != `["Box(v = 7)" "C1 now Cell(v = 5)"]` {
		t.Error(got)
	}
}
