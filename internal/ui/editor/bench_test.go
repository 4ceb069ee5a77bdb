package editor

import (
	"fmt"
	"strings"
	"testing"
)

const benchmarkLines = 5000

// long repeats a part, in which # stands for its number, to the length of the benchmark.
func long(head, part, tail string) string {
	var text strings.Builder
	for i := range benchmarkLines / strings.Count(part, "\n") {
		text.WriteString(strings.ReplaceAll(part, "#", fmt.Sprint(i)))
	}
	return head + text.String() + tail
}

var longModels = map[string]string{
	"long.ccs": long("const N = 3;\nenum Message = {ask(to: 1..N), reply};\n", `// Buffer # keeps up to N messages.
const Room# = N + #;
fun fits#(q) = size(q) < Room# and forall m in q . m != reply;
Buffer#(q) = if fits#(q) then put#(m: Message).Buffer#(q + [m])
  + if q != [] then 'get#(head(q)).Buffer#(tail(q));
Client#(i) = 'put#(ask(i)).get#(ask(to)).'done(to).Client#(i);
System# = (Buffer#([]) | par i in 1..N . Client#(i)) \ {put#, get#};
prop Served# = forall i in 1..N . Always(Possibly(<'done(i)>tt));
check "all are served by #": System# |= Served#;

`, ""),
	"long.svl": long("const N = 3;\n", `// Thread # takes turns with itself.
var turn#: 0..N, wants#: bool;
macro Enter#(who) {
  wants# := true;
  while turn# != who do skip
}
thread P# {
  local j = 0;
  Enter#(j);
  sig(cs);
  turn# := (turn# + 1) % N;
  if turn# == 0 then wants# := false
}

`, "check exclusive cs;\n"),
}

// BenchmarkProblems measures the time from an edit in the middle of a long model to its problems.
func BenchmarkProblems(b *testing.B) {
	for name, sound := range longModels {
		for _, edit := range []struct {
			title, text string
			errors      int
		}{{"sound", " N", 0}, {"misspelt", " Nn", 1}, {"broken", " N +* ", 1}} {
			half := len(sound) / 2
			text := sound[:half] + strings.Replace(sound[half:], " N;", edit.text+";", 1)
			if !isThreads(name) {
				text = sound[:half] + strings.Replace(sound[half:], " N +", edit.text+" +", 1)
			}
			b.Run(name+"/"+edit.title, func(b *testing.B) {
				for b.Loop() {
					a, err := Analyse(b.Context(), name, text, Options{})
					if err != nil || len(a.Problems()) != edit.errors {
						b.Fatal(err, a.Problems())
					}
				}
			})
		}
	}
}
