package ccs_test

// The explorer against its twin, on random models that are written again with constructors, patterns, maps, let and
// arguments by name. The twin runs the model as it was drawn.

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"ccscheck/internal/testkit/random"
)

// A rewriter writes the body of one agent. A message v becomes msg(v).
type rewriter struct {
	*rand.Rand
	agent int
}

func rewritten(dice *rand.Rand, model *random.Model) string {
	text := "enum Msg = {msg(bit: 0..1)}; enum Other = {other(bit), none}; chan v, w: Msg;\n"
	for i, body := range model.Agents {
		text += fmt.Sprintf("A%d(x, own) = if own == %[1]d then %s;\n", i, rewriter{dice, i}.process(body, false))
	}
	return text + "Main = " + rewriter{dice, -1}.process(model.Main, false) + ";\n"
}

// process is told whether a variable hides the parameter x.
func (r rewriter) process(p *random.Process, hidden bool) string {
	var parts []string
	for _, part := range p.Parts {
		parts = append(parts, r.process(part, hidden || p.Variable == "x"))
	}
	switch p.Op {
	case "0":
		return "0"
	case "call":
		return r.call(p, hidden)
	case "+", "|":
		return fmt.Sprintf("(%s %s %s)", parts[0], p.Op, parts[1])
	case "if":
		test := random.Pick(r.Rand, "msg(%s) is msg(1)", "map{0: false, 1: true}[%s]", "[%s] is [z] and z > 0", "exists =%s in {1} . true")
		return fmt.Sprintf("(if "+test+" then %s else %s)", p.Data, parts[0], parts[1])
	case "sum", "par":
		binder := random.Pick(r.Rand, "msg(%s) in Msg", "%s in map{0: 7, 1: 7}", "[%s, none] in {[0, none], [1, none], [1, 7], 7}")
		return fmt.Sprintf("(%s "+binder+" . %s)", p.Op, p.Variable, parts[0])
	case "tau", "in", "out":
		return "(" + r.prefix(p) + parts[0] + ")"
	}
	filter := random.Process{Op: p.Op, Names: p.Names, Parts: []*random.Process{{Op: "0"}}}
	return parts[0] + strings.TrimPrefix(filter.String(), "0")
}

func (r rewriter) call(p *random.Process, hidden bool) string {
	switch {
	case p.Agent != r.agent:
		return fmt.Sprintf("A%d(own = %[1]d, x = %s)", p.Agent, p.Data)
	case p.Data == "x" && !hidden:
		return fmt.Sprintf("(let x = 7 . A%d(own = own))", p.Agent)
	}
	return fmt.Sprintf("(let own = 7 . A%d(x = %s))", p.Agent, p.Data)
}

func (r rewriter) prefix(p *random.Process) string {
	switch {
	case p.Op == "tau":
		return "tau."
	case p.Op == "out" && p.Data != "":
		return fmt.Sprintf("'%s("+random.Pick(r.Rand, "msg(%s)", "msg(0) with (bit = %s)", "msg(other(%s).bit)")+").", p.Names[0], p.Data)
	case p.Op == "out":
		return fmt.Sprintf("'%s.", p.Names[0])
	case p.Only != "":
		return fmt.Sprintf("%s(msg(=%s)).let %s = %[2]s . ", p.Names[0], p.Only, p.Variable)
	case p.Variable != "":
		return fmt.Sprintf("%s"+random.Pick(r.Rand, "(msg(%s)).", "(m).let msg(%s) = m . ", "(m).let %s = m.bit . "), p.Names[0], p.Variable)
	}
	return p.Names[0].String() + "."
}

func TestPatternsAgreeWithMilnersRules(t *testing.T) {
	wrap := strings.NewReplacer("(0)", "(msg(0))", "(1)", "(msg(1))")
	compareWithMilnersRules(t, 150, rewritten, wrap.Replace)
}
