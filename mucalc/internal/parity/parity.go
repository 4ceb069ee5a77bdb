// Package parity solves parity games.
//
// Two players move a token; the owner of a vertex picks the edge. A player who
// cannot move loses. An infinite play is won by the player whom the lowest
// priority that recurs favours: the Prover if it is even.
//
// The game is solved block by block from the bottom. A solved part is propagated
// backwards by counting the successors that are still open. What is left of a
// block whose priorities all favour one player is that player's, so a game without
// alternation takes linear time. Any other block is solved by Zielonka's recursion
// ("Infinite games on finitely coloured graphs", 1998), split into strongly
// connected components after each pass; that is exponential in the number of
// priorities at worst.
package parity

import (
	"context"
	"math"
	"slices"

	"ccscheck/internal/base/graph"
	"ccscheck/internal/base/limit"
)

// A Player is the Prover or the Refuter.
type Player uint8

// The players. Nobody has won a vertex that is still open.
const (
	Nobody Player = iota
	Prover
	Refuter
)

// Opponent gives the other player.
func (p Player) Opponent() Player { return Prover + Refuter - p }

// Neutral is the priority that favours nobody. No cycle may consist of it alone.
const Neutral = math.MaxUint32

// Favoured gives the player whom a priority favours.
func Favoured(priority uint32) Player { return Prover + Player(priority&1) }

// A Class is what some vertices have in common.
type Class struct {
	Owner    Player
	Priority uint32
	// Block orders the game: no edge leads to a higher block.
	Block uint32
}

// A Game is a graph whose vertices have classes.
type Game struct {
	graph.Graph
	ClassOf []uint32
	Classes []Class
}

// A Solution says who wins, and how. It covers the root, and every vertex that
// the root's winner can be led to.
type Solution struct {
	Winner []Player
	// Strategy gives the successor to pick at each vertex that its owner wins.
	Strategy []uint32
}

// Free hands the memory of s back.
func (s Solution) Free() {
	limit.Free(s.Winner)
	limit.Free(s.Strategy)
}

type solver struct {
	Game
	Solution
	root         uint32
	poll         *limit.Poller
	predecessors graph.Graph
	// A vertex is in the current subgame if it has the current level.
	level []uint32
	// open counts the successors in the subgame that the owner has not yet lost.
	open  []uint32
	queue []uint32 // decided, but not yet propagated
	local []uint32 // scratch numbers for splitting
}

// Everything is the root that asks for the winner of every vertex.
const Everything = math.MaxUint32

// Solve solves as much of g as the root needs.
func Solve(ctx context.Context, g Game, root uint32) (Solution, error) {
	n := g.Vertices()
	kept, scratch := limit.NewArena(ctx), limit.NewArena(ctx)
	defer scratch.Free()
	s := solver{
		Game: g, root: root, poll: limit.NewPoller(ctx),
		Solution: Solution{limit.Array[Player](kept, n), limit.Array[uint32](kept, n)},
		level:    limit.Array[uint32](scratch, n), open: limit.Array[uint32](scratch, n), local: limit.Array[uint32](scratch, n),
	}
	defer func() { s.predecessors.Free() }()
	for _, arena := range []*limit.Arena{kept, scratch} {
		if arena.Err() != nil {
			return Solution{}, arena.Err()
		}
	}
	blocks := 0
	entered := uint32(n) // no edge enters a vertex below this
	for _, to := range g.Targets {
		entered = min(entered, to)
	}
	for v := range uint32(n) {
		class := g.class(v)
		s.local[v], blocks = class.Block, max(blocks, int(class.Block)+1)
		if s.open[v] = uint32(len(g.Out(v))); s.open[v] == 0 {
			// Often nothing else is ever propagated, and then the edges need not be reversed.
			if s.Winner[v] = class.Owner.Opponent(); v >= entered {
				s.queue = append(s.queue, v)
			}
		}
	}
	byBlock, err := graph.Group(ctx, s.local, blocks)
	if err != nil {
		return Solution{}, err
	}
	defer byBlock.Free()
	return s.Solution, s.solve(pushGroups(nil, byBlock), 0)
}

func (g *Game) class(v uint32) Class { return g.Classes[g.ClassOf[v]] }

// pushGroups puts groups on a stack with the lowest on top.
func pushGroups(stack [][]uint32, groups graph.Graph) [][]uint32 {
	for i := groups.Vertices() - 1; i >= 0; i-- {
		stack = append(stack, groups.Out(uint32(i)))
	}
	return stack
}

func (s *solver) decide(v uint32, winner Player) {
	s.Winner[v] = winner
	s.queue = append(s.queue, v)
}

// propagate decides what can be forced, within the subgame, into the queued vertices.
func (s *solver) propagate(level uint32) (err error) {
	if len(s.queue) > 0 && s.predecessors.First == nil {
		if s.predecessors, err = s.Reverse(s.poll.Context()); err != nil {
			return err
		}
	}
	for i := 0; i < len(s.queue); i++ {
		v := s.queue[i]
		winner, before := s.Winner[v], s.predecessors.Out(v)
		for _, u := range before {
			if s.Winner[u] != Nobody || s.level[u] != level {
				continue
			}
			if s.class(u).Owner == winner {
				s.Strategy[u] = v
			} else if s.open[u]--; s.open[u] > 0 {
				continue
			}
			s.decide(u, winner)
		}
		if err := s.poll.Spend(1 + len(before)/4); err != nil {
			return err
		}
	}
	s.queue = s.queue[:0]
	return nil
}

// solve decides the parts on a stack. The open successors of each part lie in it or in a part above it.
func (s *solver) solve(stack [][]uint32, level uint32) error {
	for level > 0 || s.root == Everything || s.Winner[s.root] == Nobody {
		if err := s.propagate(level); err != nil || len(stack) == 0 {
			return err
		}
		part := slices.DeleteFunc(stack[len(stack)-1], func(v uint32) bool { return s.Winner[v] != Nobody })
		stack = stack[:len(stack)-1]
		lowest, mixed := s.priorities(part)
		if !mixed {
			s.concede(part, Favoured(lowest))
			continue
		}
		if done, err := s.attack(part, lowest, level); err != nil {
			return err
		} else if done {
			continue
		}
		if err := s.propagate(level); err != nil {
			return err
		}
		pieces, err := s.split(part)
		if err != nil {
			return err
		}
		stack = pushGroups(stack, pieces)
	}
	return nil
}

// priorities gives the lowest priority of a part, and whether both players are favoured in it.
func (s *solver) priorities(part []uint32) (lowest uint32, mixed bool) {
	var favoured Player
	lowest = Neutral
	for _, v := range part {
		if p := s.class(v).Priority; p != Neutral {
			lowest, favoured = min(lowest, p), favoured|Favoured(p)
		}
	}
	return lowest, favoured == Prover|Refuter
}

// concede gives a part to the player who wins every play that stays in it.
func (s *solver) concede(part []uint32, winner Player) {
	for _, v := range part {
		s.stay(v, winner)
	}
	for _, v := range part {
		s.decide(v, winner)
	}
}

// stay lets the player, if it owns v, move to any open vertex of the subgame.
func (s *solver) stay(v uint32, player Player) {
	if s.class(v).Owner != player {
		return
	}
	for _, to := range s.Out(v) {
		if s.Winner[to] == Nobody && s.level[to] == s.level[v] {
			s.Strategy[v] = to
			return
		}
	}
}

// attack is one pass of Zielonka's algorithm. The player whom the lowest priority
// favours attracts to it, and the rest is solved as a subgame. If the opponent wins
// nothing there, the player wins the part, and attack returns true. Otherwise only
// the opponent's wins stand. Either way, what is decided is left in the queue.
func (s *solver) attack(part []uint32, lowest, level uint32) (bool, error) {
	player := Favoured(lowest)
	s.enter(part, level+1)
	s.concede(slices.DeleteFunc(slices.Clone(part), func(v uint32) bool { return s.class(v).Priority != lowest }), player)
	if err := s.solve([][]uint32{slices.Clone(part)}, level+1); err != nil {
		return false, err
	}
	lost := slices.DeleteFunc(slices.Clone(part), func(v uint32) bool { return s.Winner[v] == player })
	if len(lost) == 0 {
		for _, v := range part {
			s.level[v] = level
		}
		s.queue = append(s.queue, part...)
		return true, nil
	}
	for _, v := range part {
		s.Winner[v] = Nobody
	}
	s.enter(part, level)
	for _, v := range lost {
		s.decide(v, player.Opponent())
	}
	return false, s.poll.Spend(len(part))
}

// enter puts an open part at a level, and counts the successors that it has in itself.
func (s *solver) enter(part []uint32, level uint32) {
	for _, v := range part {
		s.level[v] = level
	}
	for _, v := range part {
		var open uint32
		for _, to := range s.Out(v) {
			if s.Winner[to] == Nobody && s.level[to] == level {
				open++
			}
		}
		s.open[v] = open
	}
}

// split gives the strongly connected components of what is open in a part, lowest first.
func (s *solver) split(part []uint32) (graph.Graph, error) {
	part = slices.DeleteFunc(part, func(v uint32) bool { return s.Winner[v] != Nobody })
	for i, v := range part {
		s.local[v] = uint32(i)
	}
	inside := graph.Graph{First: make([]uint32, 1, len(part)+1)}
	for _, v := range part {
		for _, to := range s.Out(v) {
			if s.Winner[to] == Nobody && s.level[to] == s.level[v] {
				inside.Targets = append(inside.Targets, s.local[to])
			}
		}
		inside.First = append(inside.First, uint32(len(inside.Targets)))
	}
	component, count, err := inside.Components(s.poll.Context())
	if err != nil {
		return graph.Graph{}, err
	}
	pieces, err := graph.Group(s.poll.Context(), component, count)
	for i, member := range pieces.Targets {
		pieces.Targets[i] = part[member]
	}
	return pieces, err
}
