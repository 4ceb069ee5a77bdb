package compose

// Every way for two components to meet gets a channel of its own. After that the
// nesting of the network plays no part, and any parts can be composed in any order.

import (
	"context"
	"fmt"

	"ccscheck/internal/engine/term"
	"ccscheck/lts"
)

// split gives the parts of a network, not yet minimised.
func (n *network) split(ctx context.Context, store *term.Store, t term.Term) (parts []*lts.LTS, err error) {
	s, visible := newSplitter(store, n.opts.Explore.MaxStates), map[string]string{}
	builders := make([]*lts.Builder, store.Count(t))
	for i := range builders {
		builders[i] = lts.NewBuilder(ctx)
	}
	s.add = func(owner int, from lts.State, m meeting, to lts.State) {
		builders[owner].Add(from, builders[owner].Label(m.label), to)
	}
	s.meet = func(_ portKey, ends [2]waiting) {
		channel := fmt.Sprint("m", len(n.links))
		n.links = append(n.links, link{channel, [2]int{ends[0].owner, ends[1].owner}})
		s.introduce(ends[0].end, meeting{label: channel, message: ends[1].message})
		s.introduce(ends[1].end, meeting{label: "'" + channel, message: ends[1].message})
	}
	// While parts are composed, a visible label is an output that nothing receives.
	s.outward = func(a term.Action) string {
		action := a.Structure(store.Heap())
		text := action.String()
		if visible[text] != "" {
			return visible[text]
		}
		visible[text] = "tau"
		if n.opts.Hide == nil || !n.opts.Hide(text, action) {
			visible[text] = fmt.Sprint("'v", len(visible))
			n.outside[visible[text]] = outsideLabel{text, action}
		}
		return visible[text]
	}
	err = s.explore(t)
	parts = make([]*lts.LTS, len(builders))
	for i := 0; i < len(parts) && err == nil; i++ {
		parts[i], err = builders[i].Build(0)
	}
	return parts, err
}
