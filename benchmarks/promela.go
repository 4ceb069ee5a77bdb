package main

import (
	"fmt"
	"strings"
)

// A promela is a model for Spin: packed variables, and a single process with
// one d_step for each transition. It has the state graph of the CCS model, and
// Spin pays nothing for channels or scheduling.
type promela struct {
	variables, steps []string
}

// array declares name0, name1 and so on, since Promela has no arrays of bit fields.
func (p *promela) array(name string, bits int, initial []int) []string {
	names := make([]string, len(initial))
	for i, value := range initial {
		names[i] = fmt.Sprint(name, i)
		p.variables = append(p.variables, fmt.Sprintf("unsigned %s : %d = %d;\n", names[i], bits, value))
	}
	return names
}

// A move takes a variable from one value to another.
type move struct {
	variable string
	from, to int
}

// step adds a transition that makes all the moves at once.
func (p *promela) step(moves ...move) {
	var guards, effects []string
	for _, m := range moves {
		guards = append(guards, fmt.Sprintf("%s == %d", m.variable, m.from))
		effects = append(effects, fmt.Sprintf("%s = %d", m.variable, m.to))
	}
	p.guarded(strings.Join(guards, " && "), strings.Join(effects, "; "))
}

func (p *promela) guarded(guard, effect string) {
	p.steps = append(p.steps, "  :: d_step { "+guard+" -> "+effect+" }\n")
}

func (p promela) String() string {
	return strings.Join(p.variables, "") + "active proctype system() {\n  do\n" + strings.Join(p.steps, "") + "  od\n}\n"
}

func schedulerPromela(n int) (p promela) {
	const waiting, ready, started, passedOn, finished = 0, 1, 2, 3, 4
	initial := make([]int, n)
	initial[0] = ready
	cyclers := p.array("cycler", 3, initial)
	for i, cycler := range cyclers {
		wake := move{cyclers[(i+1)%n], waiting, ready}
		p.step(move{cycler, ready, started})
		p.step(move{cycler, started, finished})
		p.step(move{cycler, passedOn, waiting})
		p.step(move{cycler, started, passedOn}, wake)
		p.step(move{cycler, finished, waiting}, wake)
	}
	return p
}

func philosophersPromela(n int) (p promela) {
	const thinking, oneFork, twoForks, fed, leaving = 0, 1, 2, 3, 4
	const free, held = 0, 1
	diners := p.array("diner", 3, make([]int, n))
	forks := p.array("fork", 1, make([]int, n))
	for i, diner := range diners {
		// Each takes the lower fork first, which makes the last one left-handed.
		first, second := forks[min(i, (i+1)%n)], forks[max(i, (i+1)%n)]
		p.step(move{diner, thinking, oneFork}, move{first, free, held})
		p.step(move{diner, oneFork, twoForks}, move{second, free, held})
		p.step(move{diner, twoForks, fed})
		p.guarded(fmt.Sprintf("%s == %d", diner, fed), fmt.Sprintf("%s = %d; %s = %d", diner, leaving, first, free))
		p.guarded(fmt.Sprintf("%s == %d", diner, leaving), fmt.Sprintf("%s = %d; %s = %d", diner, thinking, second, free))
	}
	return p
}

// buffersPromela has cells that hold 1 or 2, or 0 when empty.
func buffersPromela(n int) (p promela) {
	cells := p.array("cell", 2, make([]int, n))
	p.step(move{cells[0], 0, 1})
	p.step(move{cells[0], 0, 2})
	for i, to := range cells[1:] {
		p.guarded(fmt.Sprintf("%s != 0 && %s == 0", cells[i], to), fmt.Sprintf("%s = %s; %[2]s = 0", to, cells[i]))
	}
	p.guarded(cells[n-1]+" != 0", cells[n-1]+" = 0")
	return p
}
