package network

// Finding the representative of one state. That is written out as tokens: each hub before its parts, and each component.
// A state of n slots and v values takes time linear in n + v if few of them move, and else that of sorting them.

import (
	"encoding/binary"
	"slices"

	"ccscheck/internal/base/intern"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/symmetry"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/value"
)

// A token has a tile in its lower half. Above that a component has its home, and a hub a flag and the number of its parts.
type token uint64

const hubFlag = 1 << 63

func (t token) tile() uint32 { return uint32(t) }
func (t token) isHub() bool  { return t&hubFlag != 0 }
func (t token) upper() int   { return int(t &^ hubFlag >> 32) }

func (m *merging) leaf(tile uint32) token { return token(m.tiles[tile].home)<<32 | token(tile) }

// A tree is a frame as tokens, with 0 for each slot.
type tree struct {
	*frame
	tokens []token
	// homes holds those of the first representative that had this frame.
	homes []uint32
}

// An arranger is the scratch space of one worker.
type arranger struct {
	*worker
	// learning lets it add tiles, frames and local states.
	learning bool
	sorter   *symmetry.Sorter
	colour   term.Colouring
	permute  value.Permutation
	portrait term.Portrait
	sketch   symmetry.Sketch

	tokens, sorted []token
	parts          [][]token
	counts         []int32
	text           []byte
	// The images of tiles, plus one. Those of a tile with one value are under its image, and others under the text of all that move.
	ofOne     table[uint64]
	ofSeveral map[string]uint32
}

// mostImages bounds what a worker remembers of tiles with several values.
const mostImages = 1 << 18

// arrangerOf gives the workers up to one their arrangers.
func (n *Network) arrangerOf(worker int) *arranger {
	for _, w := range n.workers[:worker+1] {
		if g := n.merging.Group; w.arranger == nil {
			sorter := g.Sorter()
			w.arranger = &arranger{worker: w, sorter: sorter, colour: g.Colour, permute: g.OnValues(sorter.Images), ofSeveral: map[string]uint32{}}
		}
	}
	return n.workers[worker].arranger
}

func (a *arranger) sketchOf(t term.Term) (symmetry.Sketch, error) {
	if a.merging.Group.IsTrivial() {
		return symmetry.Sketch{}, nil
	}
	err := a.store.Portray(t, a.colour, &a.portrait)
	a.merging.Group.Sketch(&a.portrait, &a.sketch)
	return a.sketch.Compact(), err
}

// tileFor gives the number of a tile, which is added if it is new. The home is as for [Network.addTile].
func (a *arranger) tileFor(t term.Term, home int) (uint32, error) {
	if number := a.merging.find(t); number >= 0 {
		return uint32(number), nil
	}
	sketch, err := a.sketchOf(t)
	if err != nil {
		return 0, err
	}
	return uint32(a.addTile(t, sketch, home)), nil
}

// appendTokens takes a canonical term, whose holes become 0.
func (a *arranger) appendTokens(tokens []token, t term.Term) ([]token, error) {
	if a.store.Kind(t) == term.Hole {
		return append(tokens, 0), nil
	}
	if !a.store.IsNetwork(t) {
		tile, err := a.tileFor(t, -1)
		if err != nil {
			return nil, err
		}
		return append(tokens, a.merging.leaf(tile)), nil
	}
	filter, t := a.store.Unfilter(t)
	tile, err := a.tileFor(a.store.Canonical(a.store.Filtered(filter, a.store.Hole(0))), -1)
	parts := a.store.Parts(t)
	tokens = append(tokens, hubFlag|token(len(parts))<<32|token(tile))
	for i := 0; i < len(parts) && err == nil; i++ {
		tokens, err = a.appendTokens(tokens, parts[i])
	}
	return tokens, err
}

// termOf gives the term that some tokens start with, and the rest of them.
func (a *arranger) termOf(tokens []token) (term.Term, []token) {
	first, rest := tokens[0], tokens[1:]
	own := a.merging.tiles[first.tile()].term
	if !first.isHub() {
		return own, rest
	}
	parts := make([]term.Term, first.upper())
	for i := range parts {
		parts[i], rest = a.termOf(rest)
	}
	filter, _ := a.store.Unfilter(own)
	return a.store.Filtered(filter, a.store.Parallel(parts)), rest
}

func (n *Network) addTree(f *frame) error {
	a := n.arrangerOf(0)
	tokens, err := a.appendTokens(nil, f.outline)
	if err != nil {
		return err
	}
	t := &tree{frame: f, tokens: tokens}
	n.merging.trees = append(n.merging.trees, t)
	n.merging.byShape[string(a.shapeOf(tokens))] = t
	return nil
}

// shapeOf gives a text for the hubs among some tokens, and their places.
func (a *arranger) shapeOf(tokens []token) []byte {
	a.text = a.text[:0]
	for at, t := range tokens {
		if t.isHub() {
			a.text = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint32(a.text, uint32(at)), uint64(t))
		}
	}
	return a.text
}

// representAll replaces the targets of a batch, and appends the places of those that must be learned.
func (a *arranger) representAll(b *explore.Batch, unknown []int32) ([]int32, error) {
	var source, key explore.Key
	at := 0
	for row, end := range b.Ends {
		b.States.Load(row, &source)
		before := at
		for ; at < int(end); at++ {
			if b.Targets.Load(at, &key); key == source {
				continue
			}
			known, err := a.represent(&key)
			switch {
			case err != nil:
				return unknown, err
			case known:
				b.Targets.Set(at, key)
			default:
				unknown = append(unknown, int32(at))
			}
		}
		if err := a.store.Spend((at - before) * (1 + a.widest/8)); err != nil {
			return unknown, err
		}
	}
	return unknown, nil
}

// represent replaces a key by its representative, and leaves the permutation with the sorter. It gives false if that must be learned.
//
// A state may have a fault that only another order of its values meets at once. It is left as it is, so that expanding it meets that.
func (a *arranger) represent(key *explore.Key) (known bool, err error) {
	replaced := *key
	known, err = a.arrange(&replaced)
	switch {
	case err != nil && !limit.Reached(err):
		copy(a.sorter.Images, a.merging.Group.Identity())
		return true, nil
	case known:
		*key = replaced
	}
	return known, err
}

func (a *arranger) arrange(key *explore.Key) (known bool, err error) {
	a.makeRoom()
	var from *tree
	switch f := a.unpack(key); {
	case f != nil:
		from = a.writeOut(f)
	case !a.store.IsNetwork(wholeTerm(key)):
		return true, a.representAlone(key)
	case !a.learning:
		return false, nil
	default:
		a.merging.alike = true
		if a.tokens, err = a.appendTokens(a.tokens[:0], wholeTerm(key)); err != nil {
			return false, err
		}
	}
	if !a.merging.Group.IsTrivial() {
		if known, err := a.permuteTokens(); !known {
			return false, err
		}
	}
	a.sortHub(a.tokens)
	if known = a.pack(from, key); known || !a.learning {
		return known, nil
	}
	return true, a.learnKey(key)
}

func (a *arranger) representAlone(key *explore.Key) error {
	t := wholeTerm(key)
	if a.merging.Group.IsTrivial() {
		return nil
	}
	if err := a.store.Portray(t, a.colour, &a.portrait); err != nil {
		return err
	}
	a.merging.Group.Sketch(&a.portrait, &a.sketch)
	a.sorter.Add(&a.sketch, 1)
	if !a.sorter.Sort() {
		return nil
	}
	image, err := a.store.Permute(t, a.permute)
	*key = explore.Key{wholeWord(image)}
	return err
}

// writeOut gives the tokens to a state that has been unpacked.
func (a *arranger) writeOut(f *frame) *tree {
	m := a.merging
	t, ofSlot, locals := m.trees[frameNumber(f.header)], m.ofSlot[f.slots[0].id:], a.locals[1:]
	a.tokens = append(a.tokens[:0], t.tokens...)
	slot := 0
	for at, token := range a.tokens {
		if token == 0 {
			a.tokens[at] = m.leaf(ofSlot[slot][locals[slot]])
			slot++
		}
	}
	return t
}

// addParts shows the sorter the hub that some tokens start with, and gives the rest of them.
func (a *arranger) addParts(tokens []token, factor uint64) []token {
	tiles, rest := a.merging.tiles, tokens[1:]
	a.sorter.Add(&tiles[tokens[0].tile()].Sketch, factor)
	for range tokens[0].upper() {
		if !rest[0].isHub() {
			a.sorter.Add(&tiles[rest[0].tile()].Sketch, factor)
			rest = rest[1:]
			continue
		}
		var sum uint64
		for _, t := range rest[:lengthOfPart(rest)] {
			sum += tiles[t.tile()].Hash
		}
		rest = a.addParts(rest, intern.Mix(0, factor, sum)|1)
	}
	return rest
}

func lengthOfPart(tokens []token) (length int) {
	for open := 1; open > 0; open-- {
		if tokens[length].isHub() {
			open += tokens[length].upper()
		}
		length++
	}
	return length
}

func (a *arranger) permuteTokens() (known bool, err error) {
	a.addParts(a.tokens, 1)
	if !a.sorter.Sort() {
		return true, nil
	}
	for at, t := range a.tokens {
		image, err := a.imageOf(t.tile())
		switch {
		case image < 0:
			return false, err
		case t.isHub():
			a.tokens[at] = t>>32<<32 | token(image)
		default:
			a.tokens[at] = a.merging.leaf(uint32(image))
		}
	}
	return true, nil
}

// imageOf gives that of a tile under the sorter's permutation, or -1.
func (a *arranger) imageOf(tile uint32) (image int, err error) {
	mentions, images := a.merging.tiles[tile].Mentions, a.sorter.Images
	if len(mentions) == 1 {
		to := images[mentions[0].Value]
		if to == mentions[0].Value {
			return int(tile), nil
		}
		key := uint64(to)<<32 | uint64(tile)
		if image = int(a.ofOne.get(hashWord(key), key)) - 1; image < 0 {
			if image, err = a.findImage(tile); image >= 0 {
				a.ofOne.set(hashWord(key), key, uint32(image)+1)
			}
		}
		return image, err
	}
	a.text = a.text[:0]
	for _, m := range mentions {
		if to := images[m.Value]; to != m.Value {
			a.text = binary.AppendUvarint(binary.AppendUvarint(a.text, uint64(m.Value)), uint64(to))
		}
	}
	if len(a.text) == 0 {
		return int(tile), nil
	}
	a.text = binary.LittleEndian.AppendUint32(a.text, tile)
	if known := a.ofSeveral[string(a.text)]; known != 0 {
		return int(known) - 1, nil
	}
	if len(a.ofSeveral) >= mostImages {
		clear(a.ofSeveral)
	}
	if image, err = a.findImage(tile); image >= 0 {
		a.ofSeveral[string(a.text)] = uint32(image) + 1
	}
	return image, err
}

// findImage is imageOf without a memory. A new image has the image of the tile's home as its own, if that is known.
func (a *arranger) findImage(tile uint32) (int, error) {
	m := a.merging
	t, err := a.store.Permute(m.tiles[tile].term, a.permute)
	if err != nil {
		return -1, err
	}
	if image := m.find(t); image >= 0 || !a.learning {
		return image, nil
	}
	home := m.tiles[tile].home
	moved, err := a.store.Permute(m.tiles[home].term, a.permute)
	if err != nil {
		return -1, err
	}
	if known := m.find(moved); known >= 0 {
		home = m.tiles[known].home
	}
	image, err := a.tileFor(t, int(home))
	if err != nil {
		return -1, err
	}
	return int(image), nil
}

// sortHub sorts the parts of the hub that is some tokens, and all within them.
func (a *arranger) sortHub(tokens []token) {
	count, rest := tokens[0].upper(), tokens[1:]
	if len(rest) == count {
		a.sortLeaves(rest)
		return
	}
	first := len(a.parts)
	for len(rest) > 0 {
		part := rest[:lengthOfPart(rest)]
		if len(part) > 1 {
			a.sortHub(part)
		}
		a.parts, rest = append(a.parts, part), rest[len(part):]
	}
	parts := a.parts[first:]
	slices.SortFunc(parts, slices.Compare)
	a.sorted, a.parts = a.sorted[:0], a.parts[:first]
	for _, part := range parts {
		a.sorted = append(a.sorted, part...)
	}
	copy(tokens[1:], a.sorted)
}

// sortLeaves first counts them out by their homes, which in the first frame are less than its slots. Few are then out of place.
func (a *arranger) sortLeaves(leaves []token) {
	const movesEach = 4
	if n := len(leaves); !a.merging.Group.IsTrivial() && !slices.IsSorted(leaves) {
		a.counts, a.sorted = append(a.counts[:0], make([]int32, n+2)...), append(a.sorted[:0], leaves...)
		for _, t := range leaves {
			a.counts[min(t.upper(), n)+1]++
		}
		for home := range n {
			a.counts[home+1] += a.counts[home]
		}
		for _, t := range a.sorted {
			next := &a.counts[min(t.upper(), n)]
			leaves[*next] = t
			*next++
		}
	}
	spare := movesEach * len(leaves)
	for i := 1; i < len(leaves) && spare > 0; i++ {
		t, at := leaves[i], i
		for ; at > 0 && leaves[at-1] > t; at-- {
			leaves[at] = leaves[at-1]
		}
		leaves[at] = t
		spare -= i - at
	}
	if spare <= 0 {
		slices.Sort(leaves)
	}
}

// pack writes the key of the tokens, if their frame and local states are known. From is the tree that they came from, or nil.
func (a *arranger) pack(from *tree, key *explore.Key) bool {
	m, to := a.merging, from
	if from == nil || !slices.EqualFunc(a.tokens, from.tokens, func(t, blank token) bool { return t == blank || blank == 0 && !t.isHub() }) {
		to = m.byShape[string(a.shapeOf(a.tokens))]
	}
	if to == nil || to.homes == nil {
		return false
	}
	ofSlot, locals, slot := m.ofSlot[to.slots[0].id:], a.locals[1:], 0
	for _, t := range a.tokens {
		if t.isHub() {
			continue
		}
		if to != from || ofSlot[slot][locals[slot]] != t.tile() {
			local, found := to.slots[slot].find(m.tiles[t.tile()].term)
			if !found {
				return false
			}
			locals[slot] = local
		}
		slot++
	}
	a.packed = to.pack(a.packed, locals[:slot])
	*key = a.keyOf(a.packed)
	return true
}

// learnKey is pack for any tokens.
func (a *arranger) learnKey(key *explore.Key) error {
	t, _ := a.termOf(a.tokens)
	*key = a.Key(t)
	if err := a.meetFresh(); err != nil {
		return err
	}
	if to := a.merging.byShape[string(a.shapeOf(a.tokens))]; to != nil && to.homes == nil {
		for _, t := range a.tokens {
			if !t.isHub() {
				to.homes = append(to.homes, uint32(t.upper()))
			}
		}
	}
	return a.store.Spend(len(a.tokens))
}
