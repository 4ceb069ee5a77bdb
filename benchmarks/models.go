package main

import (
	"fmt"
	"slices"
	"strings"
)

// A family is a built-in model with a size to vary.
type family struct {
	name, file, agent string
	// define is the format of the -D argument that sets the size.
	define string
	// fixed holds further -D arguments.
	fixed []string
	// promela writes the same state graph for Spin.
	promela func(n int) promela
	// module is the TLA+ module of the same protocol, which has a symmetry set.
	module string
	// recurring is the action that the "alternation" claim wants infinitely
	// often, and everywhere says that the claim is under Always.
	recurring  string
	everywhere bool
}

var (
	scheduler = family{
		name: "scheduler", file: "example:bench/scheduler", agent: "Sys", define: "N=%d",
		promela: schedulerPromela, recurring: "start[1]", everywhere: true,
	}
	philosophers = family{
		name: "philosophers", file: "example:bench/philosophers", agent: "Sys", define: "N=%d",
		promela: philosophersPromela, recurring: "eat[1]",
	}
	buffers = family{
		name: "buffers", file: "example:bench/buffers", agent: "Sys", define: "N=%d",
		promela: buffersPromela, recurring: "'out", everywhere: true,
	}
)

func plainLinda(define string, fixed ...string) family {
	return family{name: "Linda", file: "example:linda/lindad", agent: "Linda", define: define, fixed: fixed}
}

func lindaD(define string, fixed ...string) family {
	return family{name: "LindaD", file: "example:linda/lindad", agent: "LindaD", define: define, fixed: fixed}
}

// A model is a family at one size.
type model struct {
	family
	size int
}

func (f family) at(size int) model { return model{f, size} }

func (m model) constants() []string {
	return append(slices.Clone(m.fixed), fmt.Sprintf(m.define, m.size))
}

func (m model) String() string {
	return m.name + " " + strings.Join(m.constants(), " ")
}

// args gives the arguments of a ccscheck command on the model's file.
func (m model) args(command string, more ...string) []string {
	args := append([]string{command, m.file}, more...)
	for _, constant := range m.constants() {
		args = append(args, "-D", constant)
	}
	return args
}

func (m model) explore(flags ...string) []string {
	return append(m.args("explore", m.agent), flags...)
}

func (m model) verify(claim string) []string {
	return m.args("verify", "--only", "^"+claim+"$")
}
