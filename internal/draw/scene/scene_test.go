package scene

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"ccscheck/lts"
)

func change(before, after string, room int) string {
	return compare(lts.ParseValue(before), lts.ParseValue(after), 0).write(room).String()
}

func TestWhatChangedInAValueIsMarked(t *testing.T) {
	for _, c := range [][3]string{
		{"1", "1", "1"},
		{"1", "{1}", "«{1}»"},
		{"{1,2}", "{2,3}", "{«gone 1»,2,«3»}"},
		{"bag{1,1,2}", "bag{1,2,2}", "bag{1,«gone 1»,«2»,2}"},
		{"[0,0,0]", "[0,7,0]", "[0,«7»,0]"},
		{"[1,2,3,4]", "[2,3,4,5]", "[«gone 1»,2,3,4,«5»]"},
		{"[[],[1]]", "[[2],[]]", "[[«2»],[«gone 1»]]"},
		{"promise(1,{2})", "promise(3,{2,4})", "promise(«3»,{2,«4»})"},
		{"promise(1)", "accept(1)", "«accept(1)»"},
		{"map{1:a,2:[0,0],3:c}", "map{2:[0,1],3:d,4:e}", "map{«gone 1:a»,2:[0,«1»],3:«d»,«4:e»}"},
	} {
		if got := change(c[0], c[1], 100); got != c[2] {
			t.Errorf("from %s to %s: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestALongValueIsNotCutWhereItChanged(t *testing.T) {
	zeros, letters := strings.Repeat("0,", 5000), strings.Repeat("x", 5000)
	if got := change("["+zeros+"1,"+zeros+"9]", "["+zeros+"2,"+zeros+"9]", 60); got != "[0,0,0,0,…4,995 more…,0,«2»,0,…4,996 more…,0,0,0,9]" {
		t.Error(got)
	}
	if got := change("'"+letters+"a"+letters+"'", "'"+letters+"b"+letters+"'", 60); !strings.Contains(got, "xbx") || len(got) > 80 {
		t.Error(got)
	}
	deep := func(inner string) string { return strings.Repeat("[", 50_000) + inner + strings.Repeat("]", 50_000) }
	if got := change(deep("1"), deep("2"), 60); !strings.Contains(got, "«[") || len(got) > 80 {
		t.Error(got)
	}
}

func randomValue(r *rand.Rand, depth int) lts.Value {
	if depth == 0 {
		return lts.Value{Int: r.Int64N(3)}
	}
	v := lts.Value{Kind: []lts.Kind{lts.KindList, lts.KindList, lts.KindBag}[r.IntN(3)]}
	for range r.IntN(5) {
		v.Items = append(v.Items, randomValue(r, depth-1))
	}
	if v.Kind == lts.KindBag {
		slices.SortFunc(v.Items, func(a, b lts.Value) int { return strings.Compare(a.String(), b.String()) })
	}
	return v
}

// without gives the integers of a text that do not have a mark.
func without(text Text, marks ...Mark) (digits string) {
	for _, span := range text {
		if !slices.Contains(marks, span.Mark) {
			digits += strings.Map(func(r rune) rune {
				if r < '0' || r > '9' {
					return -1
				}
				return r
			}, span.Text)
		}
	}
	return digits
}

func isSubsequence(part, whole string) bool {
	for _, r := range whole {
		part = strings.TrimPrefix(part, string(r))
	}
	return part == ""
}

func TestMarksAccountForEveryDifference(t *testing.T) {
	for seed := range uint64(5000) {
		r := rand.New(rand.NewPCG(seed, 0))
		depth := 1 + r.IntN(3)
		before, after := randomValue(r, depth), randomValue(r, depth)
		text := compare(before, after, 0).write(10_000)
		isMarked := slices.ContainsFunc(text, func(s Span) bool { return s.Mark != Unmarked })
		if isMarked == (before.String() == after.String()) || without(text, Gone) != without(Plain(after.String())) ||
			!isSubsequence(without(text, Changed), without(Plain(before.String()))) {
			t.Fatalf("from %s to %s: %s", before, after, text)
		}
	}
}

func cell(lane int, value int64) Component {
	return Component{Lane: lane, Name: fmt.Sprint("C", lane), Call: &Call{"Cell", []string{"v"}, []lts.Value{{Int: value}}}}
}

func TestAChangedComponentIsNeverLeftOut(t *testing.T) {
	var before, after State
	for lane := range 100 {
		before.Components, after.Components = append(before.Components, cell(lane, 0)), append(after.Components, cell(lane, 0))
	}
	after.Components[98] = cell(98, 1)
	after.Components = after.Components[:99]
	view := Show(&before, &after)
	if got := fmt.Sprint(view.Rows[38:], view.More); got != "[Cell(v = 0) Cell(v = «1») «gone»] 59" {
		t.Error(got)
	}
}

func TestLinesLoseNothing(t *testing.T) {
	text := strings.Repeat("[é,22,333],", 40) + strings.Repeat("x", 200)
	lines := Wrap("head ", text, 80)
	joined := ""
	for _, line := range lines {
		if utf8.RuneCountInString(line) > 80 {
			t.Errorf("a long line: %s", line)
		}
		joined += strings.TrimSpace(line)
	}
	if joined != "head "+text || !strings.HasSuffix(lines[0], "],") {
		t.Errorf("got %q", lines)
	}
}
