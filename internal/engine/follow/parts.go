package follow

// What is known of the parts of an agent's states.

import (
	"ccscheck/internal/engine/term"
)

// A part is a canonical term that stands in a row. Its offers and their targets are evaluated when they are first needed.
type part struct {
	term   term.Term
	number uint32
	// A part that ends or forks changes the length of its row.
	ends, forks bool

	isKnown bool
	offers  term.Offers
	targets []*part // by offer, for those that are not inputs
	// alone holds the offers that need no partner under the filter that the part was last met with.
	alone      []passage
	aloneUnder *term.Filter
	hasAlone   bool
}

// A passage is an offer as the outside sees it. Silent and hidden ones have the fate Hidden.
type passage struct {
	term.Action
	fate  term.Fate
	offer int
}

type receipt struct {
	part, offer uint32
	message     term.Message
}

// parts numbers the parts and the filters of one store.
type parts struct {
	store   *term.Store
	list    []*part
	byTerm  map[term.Term]*part
	filters []*term.Filter
	numbers map[*term.Filter]uint32
	// received holds nil for a message that is refused.
	received   map[receipt]*part
	offerBytes int
	caveats    map[term.Name]string
}

func newParts(store *term.Store) *parts {
	return &parts{store: store, byTerm: map[term.Term]*part{}, numbers: map[*term.Filter]uint32{}, received: map[receipt]*part{}, caveats: map[term.Name]string{}}
}

// size estimates the bytes of all that is known.
func (all *parts) size() int {
	const partBytes, receiptBytes = 200, 40
	return all.store.Bytes() + all.offerBytes + partBytes*len(all.list) + receiptBytes*len(all.received)
}

func (all *parts) of(t term.Term) *part {
	p := all.byTerm[t]
	if p == nil {
		p = &part{term: t, number: uint32(len(all.list)), ends: t == 0, forks: all.store.Kind(t) == term.Parallel}
		all.list, all.byTerm[t] = append(all.list, p), p
	}
	return p
}

func (all *parts) number(f *term.Filter) uint32 {
	number, isKnown := all.numbers[f]
	if !isKnown {
		number = uint32(len(all.filters))
		all.filters, all.numbers[f] = append(all.filters, f), number
	}
	return number
}

// appendRow appends the row of a whole state. A term that is no composition is one part, filter and all.
func (all *parts) appendRow(row state, t term.Term) state {
	t = all.store.Canonical(t)
	var filter *term.Filter
	terms := []term.Term{t}
	if all.store.IsNetwork(t) {
		filter, t = all.store.Unfilter(t)
		terms = all.store.Parts(t)
	}
	row = append(row, all.number(filter))
	for _, t := range terms {
		row = append(row, all.of(t).number)
	}
	return row
}

func (all *parts) learn(p *part) error {
	if p.isKnown {
		return nil
	}
	err := all.store.Offers(p.term, &p.offers)
	p.isKnown, p.targets = err == nil, make([]*part, len(p.offers.List))
	all.offerBytes += 2 * p.offers.Bytes()
	return err
}

// take gives the part after an offer that is no input.
func (all *parts) take(p *part, offer int) (*part, error) {
	if p.targets[offer] == nil {
		t, err := all.store.Take(&p.offers, offer, 0)
		if err != nil {
			return nil, err
		}
		p.targets[offer] = all.of(t)
	}
	return p.targets[offer], nil
}

// receive gives the part after an input, or nil if that refuses the message.
func (all *parts) receive(p *part, offer int, message term.Message) (*part, error) {
	r := receipt{p.number, uint32(offer), message}
	next, isKnown := all.received[r]
	if isKnown {
		return next, nil
	}
	t, accepted, err := all.store.Receive(&p.offers, offer, message)
	if err != nil {
		return nil, err
	}
	if accepted {
		next = all.of(t)
	}
	all.received[r] = next
	return next, nil
}
