package ccs_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ccscheck/ccs"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

// A shapedNetwork has values, domains, hiding, and components that fork or end. Its first component is a plain automaton.
type shapedNetwork struct {
	text string
	// offers has the channels of each state of the first component, with their quotes.
	offers map[string][]string
}

var firstState = regexp.MustCompile(`P0_\d`)

func newShapedNetwork(r *rand.Rand) shapedNetwork {
	pick := func(texts ...string) string { return texts[r.IntN(len(texts))] }
	n := shapedNetwork{"chan v, w: 0..2;\n", map[string][]string{}}
	prefix := func() string {
		if r.IntN(3) > 0 {
			return pick("", "'") + pick("a", "b", "c[1]")
		}
		return pick("'v(0)", "'v(1)", "'w(2)", "'w(1)", "v(x)", "v(x: 0..0)", "w(x: 1..2)", "w(x)", "v(x: {})", "tau")
	}
	var parts []string
	for i := range 2 + r.IntN(4) {
		states := 1 + r.IntN(3)
		for s := range states {
			name, moves := fmt.Sprintf("P%d_%d", i, s), []string{}
			for range 1 + r.IntN(3) {
				action, target := prefix(), fmt.Sprintf("P%d_%d", i, r.IntN(states))
				if i == 0 {
					channel, _, _ := strings.Cut(action, "(")
					n.offers[name] = append(n.offers[name], channel)
				} else if strings.Contains(action, "(x") && r.IntN(2) == 0 {
					target = pick("'w(x).", "'v(2 - x).", "if x == 1 then 0 else ") + target
				} else if r.IntN(10) == 0 {
					target = fmt.Sprintf("(%s.0 | %s.0)%s", prefix(), prefix(), pick("", ` \ {a}`, "[b/a]", " / {v}"))
				}
				if r.IntN(12) == 0 {
					target = "0"
				}
				moves = append(moves, action+".("+target+")")
			}
			if i == 0 { // so that no two of its states are alike
				moves = append(moves, fmt.Sprintf("stuck[%d].0", s))
			}
			n.text += name + " = " + strings.Join(moves, " + ") + ";\n"
		}
		for parts = append(parts, fmt.Sprintf("P%d_0", i)); i > 0 && r.IntN(3) == 0; {
			from := max(0, len(parts)-1-r.IntN(3))
			filter := pick("", ` \ {a}`, ` \ {v, c}`, "[a/b]", "[b/a, a/b]", "[w/v]", " / {b}", " / {w}", "[tau/a]")
			parts = append(parts[:from], "("+strings.Join(parts[from:], " | ")+")"+filter)
		}
	}
	n.text += "Main = (" + strings.Join(parts, " | ") + `) \ {stuck, a, b, v` + pick(", c, w", ", c, w", ", c", ", w") + "};"
	return n
}

func TestProofsOfWhoWaitsAgreeWithExploration(t *testing.T) {
	verdicts := map[string]int{}
	for seed := range *proveSeeds {
		r := random.New(seed)
		n := newShapedNetwork(r)
		agent := agentOf(t, n.text, "Main")
		found, finite := deadlocks(t, agent)
		if !finite {
			continue
		}
		questions := []ccs.ProveOptions{{}, {AllowTermination: true}}
		for _, action := range n.offers["P0_0"] {
			if action != "tau" {
				questions = append(questions, ccs.ProveOptions{Component: "P0_0", Action: action, AllowTermination: r.IntN(2) == 0})
			}
		}
		for _, opts := range questions {
			counts := func(components []string) bool {
				if opts.Action == "" {
					return len(components) > 0 || !opts.AllowTermination
				}
				// A component that is left alone under a filter has that in its name.
				return len(components) > 0 && slices.Contains(n.offers[firstState.FindString(components[0])], opts.Action)
			}
			want := lts.True
			if slices.ContainsFunc(found, counts) {
				want = lts.False
			}
			opts.MaxCases = 2000
			proof, err := agent.Prove(t.Context(), opts)
			if err != nil && !errors.Is(err, ccs.ErrMaxCases) || proof.Verdict != want && proof.Verdict != lts.Undecided {
				t.Fatalf("seed %d, %+v: got %+v, %v; want %v\n%s", seed, opts, proof, err, want, n.text)
			}
			verdicts[fmt.Sprint("waits=", opts.Action != "", " ", proof.Verdict)]++
		}
	}
	if t.Log(verdicts); min(verdicts["waits=true true"], verdicts["waits=true false"]) < *proveSeeds/20 {
		t.Errorf("too few were decided: %v", verdicts)
	}
}
