package mcf

// Evaluates data. What has no value, such as head([]), or has no one value for a whole class, is unknown.

import (
	"ccscheck/internal/base/diag"
)

// maxSize bounds the items of one value.
const maxSize = 100_000

// unknown gives the result of an operation that some values do not settle. If one of them is unknown, it is the cause.
func (e *expander) unknown(at diag.Pos, from []value, format string, args ...any) value {
	var why *diag.Error
	for _, v := range from {
		v.each(func(v value) {
			if v.kind == kindMember {
				e.blur(v.class)
			} else if why == nil {
				why = v.why
			}
		})
	}
	if why == nil {
		why = diag.Errorf(at, format, args...)
	}
	return value{kind: kindUnknown, why: why}
}

// undefined is [expander.unknown] for an expression with these operands.
func (e *expander) undefined(x *expr, operands ...value) value {
	at, text := e.Pos(x.from), diag.Shorten(e.Quote(x.from, x.to), 60)
	var ranging *class
	for _, v := range operands {
		v.each(func(v value) {
			if v.kind == kindMember {
				ranging = v.class
			}
		})
	}
	if ranging == nil {
		return e.unknown(at, operands, "%s has no value for %s", text, diag.Shorten(compound(kindTerm, "", operands).String(), 60))
	}
	return e.unknown(at, operands, "%s cannot be worked out for every %[2]s: %[3]s; bound %[2]s with val, or let an action give it its value first",
		text, ranging.variable.name.Text, ranging.sort().name.Text)
}

// test gives yes, no or an unknown.
func (e *expander) test(x *expr, env *environment) value {
	v := e.eval(x, env)
	if v.kind == kindBool || v.kind == kindUnknown {
		return v
	}
	return e.unknown(e.Pos(x.from), []value{v}, "%s is not known to be true or false", diag.Shorten(e.Quote(x.from, x.to), 60))
}

func (e *expander) evalAll(list []*expr, env *environment) []value {
	values := make([]value, len(list))
	for i, x := range list {
		values[i] = e.eval(x, env)
	}
	return values
}

func (e *expander) eval(x *expr, env *environment) value {
	if e.depth++; e.depth > maxPrefixes {
		e.fail(diag.Errorf(e.Pos(x.from), "the equations call each other past the limit of 100,000 nested expressions"))
	}
	defer func() { e.depth-- }()
	if !e.spend(4) {
		return no
	}
	v := e.evalForm(x, env)
	if v.size > maxSize {
		return e.unknown(e.Pos(x.from), nil, "a value here has more than the limit of 100,000 elements")
	}
	return v
}

func (e *expander) evalForm(x *expr, env *environment) value {
	switch x.kind {
	case exprConstant:
		return x.constant
	case exprVariable:
		if v, ok := env.find(x.vars[0]); ok {
			return v
		}
		return e.unknown(e.Pos(x.from), nil, "the left of this equation gives %s no value", x.text)
	case exprList:
		return compound(kindList, "", e.evalAll(x.args, env))
	case exprConstructor:
		return compound(kindTerm, x.text, e.evalAll(x.args, env))
	case exprName:
		return e.undeclared(x, env)
	case exprFunction:
		return e.call(x, e.evalAll(x.args, env))
	case exprQuantifier:
		return e.quantified(x, env)
	}
	return e.operation(x, env)
}

// undeclared takes a name for a constructor if a label has it, since labels hold only values.
func (e *expander) undeclared(x *expr, env *environment) value {
	if e.labels == nil || e.labels.names[signature{x.text, len(x.args)}] {
		return compound(kindTerm, x.text, e.evalAll(x.args, env))
	}
	v := e.unknown(e.Pos(x.from), nil, "%s is not declared, and no label has it, so it may be a constructor or a map; %s", x.text, declareMap)
	if x.spelt {
		v.kind = kindUnseen
	}
	return v
}

func (e *expander) quantified(x *expr, env *environment) value {
	all, whole := x.text == "forall", yes
	for _, i := range instances(e, x.vars, env, func(env *environment) value { return e.test(x.args[0], env) }) {
		if !all {
			i.result = i.result.not()
		}
		whole = whole.and(i.exists.not().or(i.result))
	}
	if !all {
		return whole.not()
	}
	return whole
}

// call uses the first equation that surely applies. As in mCRL2, those that overlap are taken to agree.
func (e *expander) call(x *expr, args []value) value {
	f := x.function
	if len(args) == 1 && args[0].kind == kindTerm {
		if at, ok := f.fields[args[0].name]; ok && at < len(args[0].items) {
			return args[0].items[at]
		} else if f.recognises != "" {
			return boolean(args[0].name == f.recognises)
		}
	}
	for _, q := range f.equations {
		var env *environment
		if e.fitAll(q.left.args, args, &env) && (q.condition == nil || e.test(q.condition, env).is(true)) {
			return e.eval(q.right, env)
		}
	}
	if f.isMap && f.equations == nil {
		return e.unknown(e.Pos(x.from), nil, "the map %s has no equation", x.text)
	}
	return e.undefined(x, args...)
}

func (e *expander) fitAll(patterns []*expr, values []value, env **environment) bool {
	if len(patterns) != len(values) {
		return false
	}
	for i, p := range patterns {
		if !e.fit(p, values[i], env) {
			return false
		}
	}
	return true
}

// fit reports whether a value surely has the form of a pattern, and binds the pattern's variables.
func (e *expander) fit(p *expr, v value, env **environment) bool {
	switch last := len(v.items) - 1; {
	case p.kind == exprVariable:
		if _, bound := (*env).find(p.vars[0]); !bound {
			*env = (*env).with(p.vars[0], v)
			return true
		}
	case p.args == nil:
	case p.kind == exprConstructor || p.kind == exprName:
		return v.kind == kindTerm && v.name == p.text && e.fitAll(p.args, v.items, env)
	case p.kind == exprList:
		return v.kind == kindList && e.fitAll(p.args, v.items, env)
	case p.text == "|>":
		return v.kind == kindList && last >= 0 && e.fitAll(p.args, []value{v.items[0], list(v.items[1:])}, env)
	case p.text == "<|":
		return v.kind == kindList && last >= 0 && e.fitAll(p.args, []value{list(v.items[:last]), v.items[last]}, env)
	}
	return e.equal(e.eval(p, *env), v, e.Pos(p.from)).is(true)
}

func list(items []value) value { return compound(kindList, "", items) }

// passed gives the values for a fixpoint's variables. One that is outside its sort is unknown. So is
// the member of a class inside the fixpoint, since each instance would have new classes, and so new instances.
func (e *expander) passed(b *binding, args []*expr, env *environment) []value {
	values := e.evalAll(args, env)
	for i, v := range values {
		s, at, escapes := b.fixpoint.vars[i].sort, e.Pos(args[i].from), false
		v.each(func(part value) { escapes = escapes || part.kind == kindMember && part.class.age > b.age })
		if escapes {
			values[i] = e.undefined(args[i], v)
		} else if v.isConcrete() && (s.kind == sortBool || s.kind == sortNumber) && e.has(s, v, at).is(false) {
			values[i] = e.unknown(at, nil, "%s is not of the sort %s", diag.Shorten(v.String(), 40), s.name.Text)
		}
	}
	return values
}
