package program

// Calls that name their arguments. Inside its own agent, such a call keeps the parameters that it leaves out.

import (
	"slices"

	"ccscheck/internal/lang/syntax"
)

// namedArguments gives all the arguments of a call, in the order of the parameters. They are resolved
// in that order too, so that the call has the same shape as one that is written out.
func (w *walker) namedArguments(o *syntax.Operand, agent *agentDefinition) []Expr {
	known := make(map[string]bool, len(agent.ParamNames))
	for _, name := range agent.ParamNames {
		known[name] = name != "_"
	}
	given := make(map[string]*syntax.Named, len(o.Named))
	for _, named := range o.Named {
		if first := given[named.Name]; first != nil {
			w.twice("argument", named.Name, w.unit.Pos(first.Pos), w.unit.Pos(named.Pos))
		} else if !known[named.Name] {
			w.errorf(named.Pos, "the agent %s has no parameter %s%s", agent.Name, named.Name, w.suggest(named.Name, slices.Values(agent.ParamNames)))
			return make([]Expr, len(agent.ParamNames))
		}
		given[named.Name] = named
	}
	args := make([]Expr, len(agent.ParamNames))
	end := o.Named[len(o.Named)-1].EndPos.Offset
	for i, name := range agent.ParamNames {
		switch {
		case w.halted(0):
			return args
		case given[name] != nil:
			args[i] = w.expr(given[name].Value)
		case w.agent == agent:
			w.captures++ // a short text may keep many parameters, in many calls
			args[i] = w.compile(w.variable(w.unit.Pos(o.Pos), w.params[i]))
			w.unit.kept[end] = append(w.unit.kept[end], w.params[i])
		default:
			w.errorf(o.Pos, "the call gives no value for %s; only inside %s can a call of it keep a parameter", name, agent.Name)
			return args
		}
	}
	w.note("list", len(args))
	return args
}
