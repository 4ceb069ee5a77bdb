package counting

// The constraints in the LP format of CPLEX, as GLPK and most other solvers read it.

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/solve/simplex"
)

// lpName keeps a name to the characters and the length that every reader takes. Its number keeps it unique.
func lpName(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return -1
		case r == '[' || r == ']':
			return r + '{' - '['
		case 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("(),.'#!?", r):
			return r
		}
		return '_'
	}, diag.Shorten(name, 80))
}

func (c *Constraints) varName(v simplex.Var) string {
	if int(v) >= len(c.Transitions) {
		return lpName(c.stateName("e", c.endOf[int(v)-len(c.Transitions)]))
	}
	t := c.Transitions[v]
	return lpName(fmt.Sprintf("x%d.%s.%s", v, c.Components[c.States[t.From].Component].Name, c.action(t)))
}

func (c *Constraints) action(t Transition) string {
	if t.Channel == Alone {
		return t.Label
	}
	return strings.Repeat("'", t.side()) + c.Channels[t.Channel]
}

// WriteLP writes the constraints, with each state's text in a comment.
func (c *Constraints) WriteLP(w io.Writer, stateText func(state int) string) error {
	out := bufio.NewWriter(w)
	var failure error // it stays, and Flush gives it too
	printf := func(format string, args ...any) { _, failure = fmt.Fprintf(out, format, args...) }
	comment := func(text string) {
		printf("\\ %s\n", diag.Printable(strings.Join(strings.Fields(diag.Shorten(text, 200)), " ")))
	}
	comment("A run to a deadlock. x counts a transition, and e is 1 if a component ends in a state.")
	for s := range c.States {
		if failure != nil {
			return failure
		}
		comment(fmt.Sprintf("state %d of %s: %s", s, c.Components[c.States[s].Component].Name, stateText(s)))
	}
	for i, t := range c.Transitions {
		comment(fmt.Sprintf("x%d: state %d -%s-> state %d", i, t.From, c.action(t), t.To))
	}
	// The format has no empty sum, so there is a variable that is always 0.
	sum := func(name string, terms []simplex.Term) {
		if printf(" %s:", lpName(name)); len(terms) == 0 {
			printf(" zero")
		}
		for i, t := range terms {
			if i > 0 && i%4 == 0 {
				printf("\n   ")
			}
			printf(" %c %s", "- +"[t.Factor+1], c.varName(t.Var))
		}
	}
	constraint := func(r row) {
		switch sum(r.name, r.terms); r.Low {
		case r.High:
			printf(" = %d\n", r.Low)
		case simplex.NoLow:
			printf(" <= %d\n", r.High)
		default:
			printf(" >= %d\n", r.Low)
		}
	}
	var length []simplex.Term
	for t := range c.Transitions {
		length = plus(length, 1, simplex.Var(t))
	}
	printf("Minimize\n")
	sum("length", length)
	printf("\nSubject To\n nothing: zero = 0\n")
	for _, r := range c.rows {
		constraint(r)
	}
	for channel, offers := range c.offers {
		for _, sends := range offers[1] {
			if failure != nil {
				return failure
			}
			for _, receives := range offers[0] {
				if sends.part != receives.part {
					constraint(c.exclusion(channel, receives, sends))
				}
			}
		}
	}
	if len(c.endOf) > 0 {
		printf("Binary\n")
	}
	for _, s := range c.endOf {
		printf(" %s\n", c.varName(c.end[s]))
	}
	printf("End\n")
	return out.Flush()
}
