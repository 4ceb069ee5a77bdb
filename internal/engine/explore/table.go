package explore

// The set of visited states is an array of keys, indexed by state number, and an
// open-addressing table of 32-bit entries. An entry holds a state's number plus
// one in its low bits and part of its hash in the rest. Neither holds pointers.
//
// Goroutines insert without locks by deterministic reservations (Blelloch,
// Fineman, Gibbons and Shun, "Internally deterministic parallel algorithms can
// be fast", 2012). Within a round, the successor at position p claims a free
// slot under the provisional number count+p, and takes over any claim on the
// same key from a later position. The claims that survive are the first
// occurrences, whatever the schedule, so states get the numbers that a
// sequential breadth-first search would give them.

import (
	"context"
	"math/bits"
	"sync/atomic"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// probeWidth is how many slots are fetched together, so that their cache misses overlap.
const probeWidth = 256

type table struct {
	keys    Keys // by state number; the spare capacity holds the keys of claims
	count   int  // of the keys
	entries []uint32
	shift   uint   // hash >> shift is the home slot
	mask    uint32 // the bits of an entry that hold the number

	// By position in the round:
	beatenBy []uint32    // one more than the position that took the claim over, or 0
	final    []lts.State // the number given to a claim that survived
}

// A claim is a provisional entry.
type claim struct {
	at   uint32 // position in the block
	slot uint32
}

// widen stores more words of each key. Their hashes stay as they are.
func (t *table) widen(ctx context.Context, width int) (err error) {
	if width <= t.keys.Width {
		return nil
	}
	t.keys.Words, err = limit.Grow(ctx, t.keys.Words, t.keys.Len()*(width-t.keys.Width))
	if err == nil {
		t.keys.spread(width)
	}
	return err
}

// reserve makes room for a round with the given number of successors.
func (t *table) reserve(ctx context.Context, successors int, run runner) (err error) {
	if t.keys.Words, err = limit.Grow(ctx, t.keys.Words, successors*t.keys.Width); err != nil {
		return err
	}
	if t.beatenBy, err = limit.Grow(ctx, t.beatenBy[:0], successors); err != nil {
		return err
	}
	if t.final, err = limit.Grow(ctx, t.final[:0], successors); err != nil {
		return err
	}
	t.beatenBy, t.final = t.beatenBy[:successors], t.final[:successors]
	need := max(uint64(t.count)*8/5, uint64(t.count+successors)*9/8+1)
	if need < uint64(len(t.entries)) {
		return nil
	}
	// A small table grows fourfold, which spares most of the rebuilding.
	const small = 1 << 20
	if need < small {
		need *= 2
	}
	return t.rebuild(ctx, bits.Len64(need), run)
}

// rebuild fills a table of 2^log slots from the keys, so the old table can go first.
func (t *table) rebuild(ctx context.Context, log int, run runner) (err error) {
	if log > 32 {
		return limit.ErrCapacity
	}
	limit.Free(t.entries)
	if t.entries, err = limit.Make[uint32](ctx, 1<<log); err != nil {
		return err
	}
	t.shift, t.mask = uint(64-log), uint32(1<<log-1)
	// Each part owns a range of slots. A key that would run past the end of its
	// range waits until the parts are done.
	parts := run.width(t.count)
	late := make([][]uint32, parts)
	failed := make([]error, parts)
	run.each(parts, t.count, func(_, part int) {
		late[part], failed[part] = t.fill(ctx, uint64(part<<log/parts), uint64((part+1)<<log/parts))
	})
	for part, states := range late {
		if failed[part] != nil {
			return failed[part]
		}
		for _, s := range states {
			h := t.keys.hash(int(s))
			slot := uint32(h >> t.shift)
			for t.entries[slot] != 0 {
				slot = (slot + 1) & t.mask
			}
			t.entries[slot] = uint32(h)&^t.mask | (s + 1)
		}
	}
	return nil
}

// fill enters the states whose home is in [lo, hi), and returns those that did not fit there.
func (t *table) fill(ctx context.Context, lo, hi uint64) (late []uint32, err error) {
	entries, shift, mask := t.entries, t.shift&63, t.mask
	var homes, values, fetched [2 * probeWidth]uint32
	var hashes [2 * probeWidth]uint64
	poll := limit.NewPoller(ctx)
	for base := 0; base < t.count; base += len(homes) {
		n := 0
		some := hashes[:min(len(hashes), t.count-base)]
		t.keys.Slice(base, base+len(some)).hashes(some)
		for i, h := range some {
			homes[n], values[n] = uint32(h>>shift), uint32(h)&^mask|uint32(base+i+1)
			if h>>shift-lo < hi-lo {
				n++
			}
		}
		for i, home := range homes[:n] {
			fetched[i] = entries[home]
		}
		for i, home := range homes[:n] {
			slot := uint64(home)
			if fetched[i] != 0 {
				slot++
			}
			for slot < hi && entries[slot] != 0 {
				slot++
			}
			if slot == hi {
				late = append(late, values[i]&mask-1)
				continue
			}
			entries[slot] = values[i]
		}
		if err := poll.Spend(probeWidth / 4); err != nil {
			return nil, err
		}
	}
	return late, nil
}

// probe finds or claims each successor of b, and notes its real or provisional number.
// It takes some at a time through loops that have no branch on what they load.
func (t *table) probe(b *block, r *round) {
	var p prober
	b.claims = b.claims[:0]
	for base := 0; base < len(b.hashes); base += probeWidth {
		end := min(base+probeWidth, len(b.hashes))
		numbers := b.numbers[base:end]
		for n := p.start(t, b.hashes[base:end]); n > 0; {
			n = p.advance(t, n)
		}
		open := p.confirm(t, b.Targets.Slice(base, end), numbers, uint32(t.count+b.offset+base))
		// An atomic write waits for all the writes before it, so those that a claim needs are made first, together.
		for _, i := range p.open[:open] {
			position := b.offset + base + int(i)
			t.keys.put(t.count+position, &b.Targets, base+int(i))
			t.beatenBy[position] = 0
		}
		for _, i := range p.open[:open] {
			numbers[i] = t.insert(b, r, base+int(i), p.slots[i], p.tags[i])
		}
	}
}

// A prober holds some searches, each of which stops at an empty slot or at its own tag.
type prober struct {
	slots, tags, found [probeWidth]uint32
	open               [probeWidth]uint8 // the searches that are not over
}

// goesOn gives 1 if a search must pass an entry, and else 0.
func goesOn(entry, tag, mask uint32) int {
	return int((uint64(mask) - uint64(entry^tag)) & -uint64(entry) >> 63)
}

// start looks at the home slots, and gives the number of open searches.
func (p *prober) start(t *table, hashes []uint64) (open int) {
	entries, shift, mask := t.entries, t.shift&63, t.mask
	for i, h := range hashes {
		p.slots[uint8(i)], p.tags[uint8(i)] = uint32(h>>shift), uint32(h)&^mask
	}
	for i, slot := range p.slots[:len(hashes)] {
		p.found[i] = atomic.LoadUint32(&entries[slot])
	}
	for i, entry := range p.found[:len(hashes)] {
		p.open[uint8(open)] = uint8(i)
		open += goesOn(entry, p.tags[i], mask)
	}
	return open
}

// advance takes each of n open searches one slot on.
func (p *prober) advance(t *table, n int) (open int) {
	entries, mask := t.entries, t.mask
	for _, i := range p.open[:n] {
		slot := (p.slots[i] + 1) & mask
		entry := atomic.LoadUint32(&entries[slot])
		p.slots[i], p.found[i], p.open[uint8(open)] = slot, entry, i
		open += goesOn(entry, p.tags[i], mask)
	}
	return open
}

// confirm notes the numbers that were found. It opens again each search that did not
// find its key under a number below its own provisional one, which start at mine.
func (p *prober) confirm(t *table, targets Keys, numbers []lts.State, mine uint32) (open int) {
	words, mask := t.keys.Words[:cap(t.keys.Words)], t.mask
	for i, entry := range p.found[:len(numbers)] {
		number := entry&mask - 1
		numbers[i] = lts.State(number & uint32((uint64(number)-uint64(mine)-uint64(i))>>32))
	}
	switch targets.Width {
	case 1:
		for i, number := range numbers {
			p.open[uint8(open)] = uint8(i)
			open += int(min(words[number]^targets.Words[i], 1))
		}
	case 2:
		for i, number := range numbers {
			p.open[uint8(open)] = uint8(i)
			stored, target := words[2*int(number):][:2], targets.Words[2*i:][:2]
			open += int(min((stored[0]^target[0])|(stored[1]^target[1]), 1))
		}
	default:
		for i, number := range numbers {
			p.open[uint8(open)] = uint8(i)
			if !t.keys.same(int(number), &targets, i) {
				open++
			}
		}
	}
	return open
}

// insert goes on with the search for the successor at one position of b.
func (t *table) insert(b *block, r *round, at int, slot, tag uint32) lts.State {
	count, position := uint32(t.count), uint32(b.offset+at)
	for mine := count + position; ; {
		entry := atomic.LoadUint32(&t.entries[slot])
		number := entry&t.mask - 1
		if entry != 0 {
			if entry&^t.mask != tag || !t.keys.same(int(number), &b.Targets, at) {
				slot = (slot + 1) & t.mask
				continue
			}
			if number < mine {
				return lts.State(number)
			}
		}
		if r.alone {
			t.entries[slot] = tag | (mine + 1)
		} else if !atomic.CompareAndSwapUint32(&t.entries[slot], entry, tag|(mine+1)) {
			continue
		}
		if entry != 0 {
			t.beatenBy[number-count] = position + 1
			r.blockAt(int(number - count)).beaten.Add(1)
		}
		b.claims = append(b.claims, claim{uint32(at), slot})
		return lts.State(mine)
	}
}

// settle gives the surviving claims of b their numbers.
func (t *table) settle(b *block) {
	next := uint32(b.firstNew)
	for _, c := range b.claims {
		position := b.offset + int(c.at)
		if t.beatenBy[position] != 0 {
			continue
		}
		t.keys.put(int(next), &b.Targets, int(c.at))
		t.final[position] = lts.State(next)
		next++
		t.entries[c.slot] = uint32(b.hashes[c.at])&^t.mask | next
	}
}

// resolve replaces the provisional numbers of b, which start at count, with real ones.
func (t *table) resolve(b *block, count lts.State) {
	for i, number := range b.numbers {
		if number < count {
			continue
		}
		position := uint32(number - count)
		for t.beatenBy[position] != 0 {
			position = t.beatenBy[position] - 1
		}
		b.numbers[i] = t.final[position]
	}
}

// find gives the number of a target of b that has been entered. A bound may have cut it off.
func (t *table) find(b *Batch, at int) lts.State {
	for slot := uint32(b.hashes[at] >> t.shift); ; slot = (slot + 1) & t.mask {
		if number := t.entries[slot]&t.mask - 1; t.keys.same(int(number), &b.Targets, at) {
			return lts.State(number)
		}
	}
}

// resize makes the first keys the states.
func (t *table) resize(count int) { t.count, t.keys = count, t.keys.Slice(0, count) }
