package program

// Remembering costs a cache miss or two, and repays that only where results come up again. So each
// place in the model that remembers has a credit, which hits raise and misses lower. When that runs
// out, the place rests for a while, and is then given a new start. No result depends on any of this.

// A credit is negative while its place rests.
type credit int32

const (
	firstCredit, mostCredit = 1 << 10, 1 << 12
	rest                    = 1 << 15
	// A machine has this many credits, which places share if they are more.
	credits = 256
)

// nextCredit gives the index of the credit of a new place.
func (p *Program) nextCredit() uint8 {
	p.remembering++
	return uint8(p.remembering % credits)
}

// rests counts one use, and reports whether it should pass the memory by.
func (c *credit) rests() bool {
	if *c > 0 {
		return false
	}
	*c++
	if *c > 0 {
		*c = firstCredit
	}
	return true
}

// hit takes how many misses a hit makes up for.
func (c *credit) hit(worth credit) { *c = min(*c+worth, mostCredit) }

func (c *credit) miss() {
	*c--
	if *c == 0 {
		*c = -rest
	}
}
