package mucalc

import (
	"context"
	"errors"

	"ccscheck/lts"
)

var errNeedsSystem = errors.New("the formula ranges over the labels of a whole system, so it can only be checked on one")

// ForWholeSystems gives a formula that has no equations until all the labels of a system are known, as when
// it quantifies over their data. [Check] hands a complete system to check, and leaves any other undecided.
// In all else it counts as expanded on demand. It names the actions that b has been given.
func (b *Builder) ForWholeSystems(check func(context.Context, *lts.LTS, Options) (Result, error)) *Formula {
	f := b.unexpanded(func(context.Context) (*Builder, Node, error) { return nil, 0, errNeedsSystem })
	f.checkWhole = check
	return f
}
