package translate_test

// A slow, obvious interpreter of threads, after docs/threads.md. It shares no code with the translation.
// A thread is a list of what it has still to do. After each read it evaluates its expression again from the start.

import (
	"math"
	"slices"
	"strings"
)

const sharedSlots, nobody = 4, -1

// A task is a statement to do, or the rest of one: begin, write, leave, resume or forget.
type task struct {
	op            string
	stmt          *stmt
	of            *variable
	offset, value int
	rest          *task
}

type thread struct {
	todo   *task
	locals [localSlots]int16
	// read holds the cells that the current evaluation has read, and got their values.
	read [sharedSlots]bool
	got  [sharedSlots]int8
	// gave holds the signals a and b, if they were given since the last step.
	gave                       [2]bool
	overseeing, ended, stopped bool
}

type state struct {
	threads         [3]thread
	memory, writers [sharedSlots]int8
	holder          int // excludes the others
	context         contextState
}

// A move's kind is that of a deed. Its name is a cell, a signal or the reason for a stop.
type move struct {
	thread, line, value int
	kind, name          string
	// shown says that it is part of the traces of a fragment in a context.
	shown bool
}

func (m move) isStep() bool {
	return slices.Contains([]string{"read", "write", "begin-write", "end-write", "enter", "leave"}, m.kind)
}

type interpreter struct {
	*program
	tasks map[task]*task
	// unbounded says that a value grew large, or that a loop went on with no step or signal.
	unbounded bool
	met       map[string]int
}

// before gives equal lists the same pointer.
func (in *interpreter) before(rest *task, t task) *task {
	if t.rest = rest; in.tasks[t] == nil {
		kept := t
		in.tasks[t] = &kept
	}
	return in.tasks[t]
}

func (in *interpreter) initial() state {
	s := state{holder: nobody}
	for _, v := range in.shared {
		for i, value := range v.initial {
			s.memory[v.slot+i] = int8(value)
		}
	}
	for i, instance := range in.instances {
		if instance.body != nil {
			s.threads[i].todo = in.before(nil, task{stmt: instance.body})
		}
	}
	return s
}

// An evaluation is cut short by the first cell that it has yet to read, or by an error.
type evaluation struct {
	*interpreter
	*thread
	param, offset int
	wanted        *expr
	fault         string
	used          [sharedSlots]bool
}

func (e *evaluation) cut() bool { return e.wanted != nil || e.fault != "" }

func (e *evaluation) place(x *expr) int {
	if !x.of.array {
		return 0
	}
	offset := e.value(x.args[0]) - x.of.first
	if !e.cut() && (offset < 0 || offset > 1) {
		e.fault = "an index outside " + x.of.name
	}
	return offset
}

func truth(b bool) int {
	if b {
		return 1
	}
	return 0
}

func floorDiv(a, b int) int { return int(math.Floor(float64(a) / float64(b))) }

func (e *evaluation) load(x *expr) int {
	offset := e.place(x)
	switch slot := x.of.slot + offset; {
	case e.cut():
	case !x.of.shared:
		e.met["local array"] += truth(x.of.array)
		return int(e.locals[slot])
	case e.read[slot]:
		e.met["one element twice"] += truth(e.used[slot] && x.of.array && x.args[0].op != "number")
		e.used[slot] = true
		return int(e.got[slot])
	default:
		e.wanted, e.offset = x, offset
	}
	return 0
}

func (e *evaluation) value(x *expr) int {
	switch x.op {
	case "number":
		return x.value
	case "param":
		e.met["parameter"]++
		return e.param
	case "ref":
		return e.load(x)
	case "!":
		return truth(e.value(x.args[0]) == 0)
	case "neg":
		return -e.value(x.args[0])
	}
	a := e.value(x.args[0])
	if x.op == "&&" && a == 0 || x.op == "||" && a != 0 {
		e.met["short cut"] += truth(!e.cut())
		return truth(a != 0)
	}
	b := e.value(x.args[1])
	switch x.op {
	case "&&", "||":
		return truth(b != 0)
	case "/", "%":
		if b == 0 && !e.cut() {
			e.fault = "a division by zero"
		}
		if b == 0 {
			return 0
		} else if x.op == "/" {
			return floorDiv(a, b)
		}
		return a - b*floorDiv(a, b)
	}
	results := [...]int{truth(a == b), truth(a != b), truth(a < b), truth(a <= b), truth(a > b), truth(a >= b), a + b, a - b, a * b, min(a, b), max(a, b)}
	return results[slices.Index([]string{"==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "min", "max"}, x.op)]
}

// A turn is one thread's way from a state up to its next move.
type turn struct {
	*interpreter
	state
	self  int
	yield func(move, state)
}

func (t *turn) me() *thread { return &t.threads[t.self] }

func (t *turn) push(next task) { t.me().todo = t.before(t.me().todo, next) }

// emit ends the turn. Steps and signals wait while another thread excludes this one.
func (t *turn) emit(m move) (done bool) {
	if m.thread = t.self; m.isStep() {
		t.me().gave = [2]bool{}
	}
	if t.holder == nobody || t.holder == t.self || !m.isStep() && m.kind != "signal" {
		t.yield(m, t.state)
	}
	return true
}

func (t *turn) stop(kind, reason string) bool {
	*t.me() = thread{stopped: true, gave: t.me().gave}
	t.met[strings.Fields(reason)[1]]++
	t.met["stop while excluding"] += truth(t.holder == t.self)
	return t.emit(move{kind: kind, name: reason})
}

// readable gives what a read of a cell may give.
func (s *state) readable(v *variable, offset int) (values []int) {
	for value := v.low; value <= v.high; value++ {
		if s.writers[v.slot+offset] > 0 || value == int(s.memory[v.slot+offset]) {
			values = append(values, value)
		}
	}
	return values
}

func (t turn) run() {
	for fuel := 300; !t.me().ended && !t.me().stopped; fuel-- {
		current := t.me().todo
		if current == nil {
			t.me().ended = true
			t.emit(move{kind: "internal"})
			return
		} else if fuel == 0 {
			t.unbounded = true
			return
		}
		if t.me().todo = current.rest; current.op == "" && t.do(current) || current.op != "" && t.finish(*current, false) {
			return
		}
	}
}

// finish and do report whether the turn is over.
func (t *turn) finish(k task, shown bool) bool {
	switch k.op {
	case "forget":
		clear(t.me().locals[k.of.slot:][:len(k.of.initial)])
		return false
	case "leave":
		t.holder = nobody
		return t.emit(move{kind: "leave", line: k.stmt.line})
	case "resume":
		if t.me().overseeing = false; k.value == 1 {
			t.holder = nobody
		}
		return t.emit(move{kind: "internal"})
	}
	slot, m := k.of.slot+k.offset, move{kind: "write", name: k.of.cell(k.offset), value: k.value, line: k.stmt.line, shown: shown}
	if k.op == "begin" {
		t.writers[slot]++
		t.met["two writers"] += truth(t.writers[slot] > 1)
		m.kind = "begin-write"
		return t.emit(m)
	}
	if t.memory[slot] = int8(k.value); k.of.dirty {
		m.kind = "end-write"
		t.writers[slot]--
	}
	if !t.me().overseeing && slices.ContainsFunc(t.overseers, func(o overseer) bool { return o.watched == k.of }) {
		t.met["overseer"]++
		if t.push(task{op: "resume", value: truth(t.holder == nobody)}); t.holder == nobody {
			t.holder = t.self
		}
		t.me().overseeing = true
		for _, o := range slices.Backward(t.overseers) {
			if o.watched == k.of {
				t.push(task{stmt: o.body})
			}
		}
	}
	return t.emit(m)
}

func (t *turn) do(current *task) bool {
	s, e := current.stmt, evaluation{interpreter: t.interpreter, thread: t.me(), param: t.instances[t.self].param}
	offset, value := 0, 1
	if s.op == "assign" {
		offset = e.place(s.target)
	}
	if s.expr != nil && s.op != "use" {
		value = e.value(s.expr)
	}
	if e.fault != "" {
		return t.stop("error", e.fault)
	} else if x := e.wanted; x != nil {
		for _, value := range t.readable(x.of, e.offset) {
			e.todo, e.read[x.of.slot+e.offset], e.got[x.of.slot+e.offset] = current, true, int8(value)
			t.emit(move{kind: "read", name: x.of.cell(e.offset), value: value, line: x.line})
		}
		return true
	}
	e.read, e.got = [sharedSlots]bool{}, [sharedSlots]int8{}
	t.met[s.op]++
	switch s.op {
	case "seq", "use":
		for _, part := range slices.Backward(s.body) {
			t.push(task{stmt: part})
		}
	case "spin":
		t.push(*current)
		return t.emit(move{kind: "internal"})
	case "if":
		t.push(task{stmt: s.body[truth(value == 0)]})
	case "while", "iter":
		if value != 0 {
			t.push(*current)
			t.push(task{stmt: s.body[0]})
		}
	case "atomic":
		if t.holder == t.self {
			t.push(task{stmt: s.body[0]})
			return false
		}
		if t.holder == nobody {
			t.holder = t.self
		}
		t.push(task{op: "leave", stmt: s})
		t.push(task{stmt: s.body[0]})
		return t.emit(move{kind: "enter", line: s.line})
	case "sig":
		t.me().gave[s.name[0]-'a'] = true
		return t.emit(move{kind: "signal", name: s.name, line: s.line})
	case "assert":
		return value == 0 && t.stop("error", "a failed assertion")
	case "local":
		t.push(task{op: "forget", of: s.local})
		t.push(task{stmt: s.body[0]})
		for i, initial := range s.local.initial {
			t.me().locals[s.local.slot+i] = int16(initial)
		}
		return s.expr != nil && t.assign(s, s.local, 0, value)
	case "assign":
		return t.assign(s, s.target.of, offset, value)
	}
	return false
}

func (t *turn) assign(s *stmt, v *variable, offset, value int) bool {
	if size := v.high - v.low + 1; v.ranged && (value < v.low || value > v.high) {
		if !v.wraps {
			return t.stop("overflow", "an overflow of "+v.name)
		}
		t.met["wrap"]++
		value -= size * floorDiv(value-v.low, size)
	}
	if !v.shared {
		t.unbounded = t.unbounded || value < -100 || value > 100
		t.me().locals[v.slot+offset] = int16(value)
		return false
	}
	if t.push(task{op: "write", stmt: s, of: v, offset: offset, value: value}); v.dirty {
		t.push(task{op: "begin", stmt: s, of: v, offset: offset, value: value})
	}
	return false
}
