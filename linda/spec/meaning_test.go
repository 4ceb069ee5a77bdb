package spec

import (
	"fmt"
	"strings"
	"testing"
)

// verdict gives "ok", or the line of a view's mismatch and what it expected.
func verdict(set *Set, history string) string {
	var text []string
	for _, m := range run(set, history) {
		var expected []string
		for _, e := range m.Expected {
			expected = append(expected, e.Text)
		}
		text = append(text, strings.TrimSpace(fmt.Sprintf("%d: %s", m.Event.Line, strings.Join(expected, " | "))))
	}
	if text == nil {
		return "ok"
	}
	return strings.Join(text, " and ")
}

type histories = map[string]string // each with its verdict

func TestMeaning(t *testing.T) {
	for _, c := range []struct {
		rule, body string
		histories  histories
	}{
		{"NIL allows the end, and a running instance is no mismatch", "out(1).a process a = choice (NIL | w)", histories{
			"out(1); end": "ok", "out(1); out(1)": "ok", "end": "1: out(1)", "out(1); out(2)": "2: out(1) | NIL", "out(1); crash": "2: out(1) | NIL",
		}},
		{"operation, length, type, kind and value agree", "in(1, int, ?int, 'a', str, ?str).NIL", histories{
			"in(1, 5, ?int, 'a', 'b', ?str)":    "ok",
			"read(1, 5, ?int, 'a', 'b', ?str)":  "1: in(1, int, ?int, 'a', str, ?str)",
			"in(1, 5, ?int, 'a', 'b')":          "1: in(1, int, ?int, 'a', str, ?str)",
			"in(2, 5, ?int, 'a', 'b', ?str)":    "1: in(1, int, ?int, 'a', str, ?str)",
			"in(1, 'x', ?int, 'a', 'b', ?str)":  "1: in(1, int, ?int, 'a', str, ?str)",
			"in(1, ?int, ?int, 'a', 'b', ?str)": "1: in(1, int, ?int, 'a', str, ?str)",
			"in(1, 5, 5, 'a', 'b', ?str)":       "1: in(1, int, ?int, 'a', str, ?str)",
			"in(1, 5, ?str, 'a', 'b', ?str)":    "1: in(1, int, ?int, 'a', str, ?str)",
		}},
		{"wildcards", "out(*).*.eval(str).NIL", histories{
			"out(1, 'a'); readp(?int); none; eval('p'); end": "ok", "in(1)": "1: out(*)", "out(1); end": "2: *",
		}},
		{"?X binds what the request gets", "in(?X, ?S).read(X, ?X).out(X + 1, S + '!').NIL", histories{
			"in(?int, ?str); got(4, 'a'); read(4, ?int); got(4, 7); out(8, 'a!'); end": "ok",
			"in(?int, ?str); got(4, 'a'); read(4, ?int); got(4, 7); out(5, 'a!')":      "5: out(8, 'a!')",
		}},
		{"the later binding wins", "in(?X, ?X).out(X).random(in(1, ?X).in(2, ?X)).out(X).NIL", histories{
			"in(?int, ?int); got(1, 2); out(2); in(2, ?int); got(2, 8); in(1, ?int); got(1, 9); end": "8: out(9)",
		}},
		{"if follows the real result, and binds only for then", "in(?X).if (inp(?X) then out('yes', X).NIL else out('no', X).NIL)", histories{
			"in(?int); got(1); inp(?int); got(2); end": "5: out('yes', 2)", "in(?int); got(1); inp(?int); none; end": "5: out('no', 1)",
		}},
		{"inp as a step, and not, do not bind", "in(?X).readp(?X).not not in(?X).out(X).NIL", histories{
			"in(?int); got(1); readp(?int); got(2); in(?int); got(3); end": "7: out(1)",
		}},
		{"bindings belong to a path", "choice (in(?X, ?Y).a | in(?Y, ?X).a) process a = out(X).out(Y).NIL", histories{
			"in(?int, ?int); got(1, 2); out(2); out(1); end": "ok", "in(?int, ?int); got(1, 2); out(2); out(2)": "4: out(1)",
			"in(?int, ?int); got(1, 2); end": "3: out(1) | out(2)",
		}},
		{"a value beats a type", "choice (out(12).out('A').NIL | out(int).out('B').NIL)", histories{
			"out(12); end": "2: out('A')", "out(13); end": "2: out('B')",
		}},
		{"only a strict superset beats", "choice (out(1, int, int).out('A').NIL | out(int, 1, 1).out('B').NIL | out(int, 1, 1).out('C').NIL | out(int, 1, int).out('D').NIL)", histories{
			"out(1, 1, 1); end": "2: out('A') | out('B') | out('C')", "out(1, 1, 2); end": "2: out('A') | out('D')",
		}},
		{"a tuple beats op(*), which beats * and not", "choice (out(int).out('A').NIL | out(*).out('B').NIL | *.out('C').NIL | not in(1).out('D').NIL | eval('p').NIL)", histories{
			"out(1); end": "2: out('A')", "out('a'); end": "2: out('B')", "eval('q'); end": "2: out('C') | out('D')", "eval('p'); out(1)": "2: NIL",
		}},
		{"rivals are found through choices, jumps and conditions", "choice (out(int).NIL | choice (a)) process a = if (1 < 2 then out(1).out('A').NIL else NIL)", histories{
			"out(1); end": "2: out('A')", "end": "1: out(int) | out(1)",
		}},
		{"different positions do not compete", "choice (out(1).out(2).out('A').NIL | out(1).*.out('B').NIL)", histories{
			"out(1); out(2); end": "3: out('A') | out('B')",
		}},
		{"random allows any order, once each", "random(out(1).out(2).out(int)).NIL", histories{
			"out(2); out(2); out(1); end": "ok", "out(3); out(3)": "2: out(1) | out(2)", "out(1); out(2); end": "3: out(int)",
			"out(1); out(2); out(3); out(4)": "4: NIL",
		}},
		{"rep keeps its bounds", "rep(1, 2, out(1).out(2)).NIL", histories{
			"end": "1: out(1)", "out(1); out(2); end": "ok", "out(1); out(2); out(1); end": "4: out(2)",
			"out(1); out(2); out(1); out(2); out(1)": "5: NIL",
		}},
		{"the bounds are 0 and none by default", "rep(,, out(1)).rep(0, 0, out(2)).NIL", histories{
			"end": "ok", "out(1); out(1); out(1); out(2)": "4: out(1) | NIL",
		}},
		{"a rep competes with what follows it", "rep(,, *).out(1).NIL", histories{"out(2); out(1); out(2)": "3: NIL"}},
		{"a spent rep no longer beats what follows it", "choice (out(1).w | a) process a = rep(0, 2, out(1)).out(int).out('A').NIL", histories{
			"out(1); out(1); out(1); out('A'); end": "ok", "out(1); out(1); out('A')": "3: out(1) | out(int)",
		}},
		{"nor what is inside it", "choice (out(1).w | a) process a = rep(0, 2, out(1).rep(,, out(int).out('A'))).NIL", histories{
			"out(1); out(1); out(1); out('A'); end": "ok",
		}},
		{"steps that can be skipped meet any lower bound", "rep(9223372036854775807,, rep(,, out(1))).NIL", histories{"end": "ok", "out(1); end": "ok"}},
		{"not", "not out(int).NIL", histories{"out('a'); end": "ok", "in(1)": "ok", "out(1)": "1: not out(int)", "end": "1: not out(int)"}},
		{"CNT counts earlier requests", "choice (out(CNT(out(*)), CNT(not out(*))).w | inp(1).w | in(1).w)", histories{
			"out(0, 0); inp(1); none; in(1); got(1); out(1, 2); end": "7: out(2, 2) | inp(1) | in(1)",
			"in(1); cancel; out(0, 0)":                               "ok",
		}},
		{"CNT uses the present bindings", "choice (out(int).w | in(?X).out('seen', CNT(out(X))).w)", histories{
			"out(1); out(2); out(1); in(?int); got(1); out('seen', 2); in(?int); got(2); end": "9: out('seen', 1)",
		}},
		{"a cycle of jumps allows nothing and does not end", "choice (w | out(1).a | NIL) process a = a", histories{
			"end": "ok", "out(2)": "1: out(1) | NIL", "out(1)": "ok", "out(1); end": "2:", "out(1); out(1)": "2:",
		}},
		{"a withdrawn request leaves the view as it was", "choice (in(1).out(1).NIL | out(2).NIL)", histories{
			"in(1); cancel; out(2); end": "ok", "in(1); cancel; out(1)": "3: in(1) | out(2)", "in(1); crash": "2: in(1) | out(2)",
		}},
		{"a view reports once", "in(1).NIL", histories{"in(2); got(2); out(3); crash": "1: in(1)"}},
		{"precedence and rounding", "out(1 + 2 * 3, -7 DIV 2, (-7) DIV 2, (-7) MOD 2, 7 MOD (-2), 10 - 2 - 3, -9223372036854775808).NIL", histories{
			"end": "1: out(7, -3, -4, 1, -1, 5, -9223372036854775808)",
		}},
		{"AND binds more tightly than OR", "if ((1 = 1) OR (1 # 1) AND NOT ('a' < 'b') then NIL else w)", histories{"end": "ok"}},
	} {
		t.Run(c.rule, func(t *testing.T) {
			set := loadBody(t, c.body)
			for history, want := range c.histories {
				if got := verdict(set, history); got != want {
					t.Errorf("%s: got %q, wanted %q", history, got, want)
				}
			}
		})
	}
}
