package diagnose

// Distinguishing experiments on Mealy machines, after Moore (1956) and Gill (1962). A block holds the current states of
// candidates that have given the same outputs. An input splits it by output, and is useless if it merges two of a part.
//
// A preset experiment is found breadth-first over partitions into blocks. An adaptive one treats each block alone: its
// depth is one more than that of the deepest part under the best input. Both searches can be exponential.

import (
	"cmp"
	"errors"
	"slices"

	"ccscheck/internal/analysis/diagnose/ioa"
	"ccscheck/internal/base/limit"
)

// Experiments holds the answers about a machine.
type Experiments struct {
	// Diagnosable says whether there is an experiment of either kind.
	Diagnosable Answer   `json:"-"`
	Preset      Preset   `json:"preset"`
	Adaptive    Adaptive `json:"adaptive"`
	Order       Order    `json:"order"`
}

// maxWords bounds the list of shortest preset experiments.
const maxWords = 20

// A Preset experiment is a word of inputs that gives a different word of outputs from each state.
type Preset struct {
	Exists Answer `json:"exists"`
	// Words holds the shortest, in alphabetical order. More says that some are left out.
	Words [][]string `json:"words,omitempty"`
	More  bool       `json:"more,omitempty"`
}

// An Adaptive experiment chooses each input from the outputs so far.
type Adaptive struct {
	Exists Answer `json:"exists"`
	// Depth is the least, unless a bound stopped its search.
	Depth *int `json:"depth,omitempty"`
	// Runs holds what an experiment of the least depth does from each state, in the order of the outputs.
	Runs []Run `json:"runs,omitempty"`
}

// A Run is a branch of an adaptive experiment.
type Run struct {
	State   string   `json:"state"`
	Inputs  []string `json:"inputs"`
	Outputs []string `json:"outputs"`
}

// Experiment takes each state of a machine as a candidate.
func (q *Inquiry) Experiment(m *ioa.Machine) *Experiments {
	r := &Experiments{Order: q.order(m), Adaptive: q.adaptive(m), Preset: Preset{Exists: No}}
	if r.Diagnosable = r.Adaptive.Exists; r.Diagnosable != No {
		r.Preset = q.preset(m)
	}
	if r.Preset.Exists == Yes || r.Order.Exists == Yes {
		r.Diagnosable = Yes
	}
	return r
}

// split gives the parts of a block that have several states, each in order, unless the input merges two.
func split(m *ioa.Machine, block []int32, input int) (parts [][]int32, useful bool) {
	steps := make([]ioa.Step, len(block))
	for i, s := range block {
		steps[i] = m.Steps[s][input]
	}
	slices.SortFunc(steps, func(x, y ioa.Step) int { return cmp.Or(cmp.Compare(x.Output, y.Output), cmp.Compare(x.To, y.To)) })
	var part []int32
	for i, step := range steps {
		if i > 0 && step == steps[i-1] {
			return nil, false
		}
		if part = append(part, step.To); i+1 == len(steps) || steps[i+1].Output != step.Output {
			if len(part) > 1 {
				parts = append(parts, part)
			}
			part = nil
		}
	}
	return parts, true
}

// refine applies an input to a partition, which is stored as each block's size and then its states. Blocks of one are left out.
func refine(m *ioa.Machine, partition []int32, input int) (next []int32, useful bool) {
	var blocks [][]int32
	for ; len(partition) > 0; partition = partition[1+partition[0]:] {
		parts, useful := split(m, partition[1:1+partition[0]], input)
		if !useful {
			return nil, false
		}
		blocks = append(blocks, parts...)
	}
	slices.SortFunc(blocks, slices.Compare)
	for _, block := range slices.CompactFunc(blocks, slices.Equal) {
		next = append(append(next, int32(len(block))), block...)
	}
	return next, true
}

// solved is the target of an input that leaves only blocks of one.
const solved = -1

func (q *Inquiry) preset(m *ioa.Machine) Preset {
	if len(m.States) == 1 {
		return Preset{Exists: Yes, Words: [][]string{{}}}
	}
	partitions := q.table()
	if _, _, err := partitions.Add(append([]int32{int32(len(m.States))}, allStates(len(m.States))...)); err != nil {
		return Preset{Exists: q.stopped(err)}
	}
	var out [][]ioa.Edge // only from each level to the next
	for len(out) < partitions.Len() {
		var full error // which does not matter if this level is the last
		found := false
		for end := partitions.Len(); len(out) < end; {
			var edges []ioa.Edge
			partition := partitions.At(int32(len(out)))
			for input := range m.Inputs {
				next, useful := refine(m, partition, input)
				to, err := int32(solved), q.poll.Spend(4*len(partition))
				if err == nil && useful && len(next) > 0 {
					to, _, err = partitions.Add(next)
				}
				switch {
				case errors.Is(err, limit.ErrStates):
					full = err
				case err != nil:
					return Preset{Exists: q.stopped(err)}
				case useful && (to == solved || int(to) >= end):
					edges, found = append(edges, ioa.Edge{Action: int32(input), To: to}), found || to == solved
				}
			}
			out = append(out, edges)
		}
		if found {
			return shortestWords(m, out)
		} else if full != nil {
			return Preset{Exists: q.stopped(full)}
		}
	}
	return Preset{Exists: No}
}

// shortestWords lists the paths from the root to a solution.
func shortestWords(m *ioa.Machine, out [][]ioa.Edge) Preset {
	for n := len(out) - 1; n >= 0; n-- {
		out[n] = slices.DeleteFunc(out[n], func(e ioa.Edge) bool { return e.To != solved && (int(e.To) >= len(out) || len(out[e.To]) == 0) })
	}
	p := Preset{Exists: Yes}
	var walk func(n int32, word []string)
	walk = func(n int32, word []string) {
		if p.More = len(p.Words) == maxWords; p.More {
			return
		} else if n == solved {
			p.Words = append(p.Words, slices.Clone(word))
			return
		}
		for _, e := range out[n] {
			walk(e.To, append(word, m.Inputs[e.Action]))
		}
	}
	walk(0, nil)
	return p
}
