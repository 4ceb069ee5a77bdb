package verify

// How a claim takes the labels of a stored system.

import (
	"context"
	"slices"

	"ccscheck/lts"
)

// seenBy gives the subject for a formula. Some tools write i for tau, and others have it as
// an action like any other. A formula that names i is about the second kind of file.
func seenBy(ctx context.Context, s Subject, names func(label string) bool, o *Outcome) (Subject, error) {
	if s.Stored == nil || !s.Stored.HasSilentI() || !names("i") {
		return s, nil
	}
	o.Notes = []string{"the formula names i, so i is visible here; --tau i makes it silent"}
	visible, err := s.Stored.WithVisibleI(ctx)
	return Subject{Stored: visible}, err
}

// noteSilentI says so if one side of a comparison has an action i, and the other's is silent.
func (o *Outcome) noteSilentI(sides []*lts.LTS) {
	for i, l := range sides {
		if l.HasSilentI() && slices.Contains(sides[1-i].Labels(), "i") {
			o.Notes = []string{"i is silent in the .aut file, but visible on the other side; --tau tau makes it visible in both"}
		}
	}
}

// speltAlike gives the sides of a comparison one text for each action. An agent keeps its own, so that a trace can be taken on it.
func speltAlike(c Claim, sides []*lts.LTS) []*lts.LTS {
	switch left, right := sides[0], sides[1]; {
	case c.Right.Stored != nil:
		return []*lts.LTS{left, right.SpeltLike(left)}
	case c.Left.Stored != nil:
		return []*lts.LTS{left.SpeltLike(right), right}
	}
	return sides
}
