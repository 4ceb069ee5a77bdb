package cwb

// The translator names each instance of a definition, and writes it out once.

import (
	"context"
	"strconv"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/front/foreign"
)

const (
	// maxInstances bounds the definitions that a translation has beside the script's own.
	maxInstances = 50_000
	// maxWritten bounds the bytes that are written for a script.
	maxWritten = 8 << 20
	// longestName is the length up to which an instance is named after its arguments.
	longestName = 40
)

type translator struct {
	poll *limit.Poller
	out  diag.Translation
	// newCentury says that t is the silent action, and that tau and eps are not special.
	newCentury bool

	bound     map[key]step
	final     bool            // no name will be bound again
	instances map[key]string  // their names, by definition and arguments, for the present bindings
	taken     map[string]bool // every name in the script or the translation
	pending   []func()        // writes the instances that have only a name so far

	invented, written int
	warnings          []*diag.Error
	warned            map[diag.Pos]bool
	// err is the first fault. After it, the translation only unwinds.
	err error
}

func newTranslator(ctx context.Context, taken map[string]bool) *translator {
	return &translator{poll: limit.NewPoller(ctx), taken: taken, bound: map[key]step{}, instances: map[key]string{}, warned: map[diag.Pos]bool{}}
}

func (t *translator) fail(at diag.Pos, format string, args ...any) {
	if t.err == nil {
		t.err = diag.Errorf(at, format, args...)
	}
}

// spend counts bytes that are written for what is at a position, and reports whether to go on.
func (t *translator) spend(at diag.Pos, bytes int) bool {
	if t.written += bytes; t.written > maxWritten {
		t.fail(at, "with its parameters and relabellings written out, the script is larger than the limit of 8 MiB")
	}
	if t.err == nil {
		t.err = t.poll.Spend(8)
	}
	return t.err == nil
}

// instance gives the name of a definition for some arguments, which are names or
// actions. If it is new, define will be called to write it.
func (t *translator) instance(k key, args []string, at diag.Pos, define func(name string)) string {
	whole := key{k.kind, strings.Join(append([]string{k.name}, args...), " ")}
	name, ok := t.instances[whole]
	if !t.spend(at, len(whole.name)) || ok {
		return name
	}
	if name = k.name; len(args) > 0 || !t.final {
		name = t.invent(k.name, args, at)
	}
	t.instances[whole] = name
	t.pending = append(t.pending, func() { define(name) })
	return name
}

// invent gives a name that nothing has, such as Cell#in#out or Cell#7.
func (t *translator) invent(base string, args []string, at diag.Pos) string {
	if t.invented++; t.invented > maxInstances {
		t.fail(at, "the script needs more than the limit of 50,000 instances of its definitions; do the arguments here grow for ever?")
	}
	name := base + "#" + strings.Join(args, "#")
	for n := t.invented; len(args) == 0 || len(name) > longestName || t.taken[name]; n += maxInstances {
		if name = base + "#" + strconv.Itoa(n); !t.taken[name] {
			break
		}
	}
	t.taken[name] = true
	return name
}

// drain writes the pending instances, and those that they need.
func (t *translator) drain() {
	for i := 0; i < len(t.pending) && t.err == nil; i++ {
		t.pending[i]()
	}
	t.pending = nil
}

// A writer writes one statement, from a piece of one text.
type writer struct {
	*translator
	*diag.Translation
	text *foreign.Text

	values     map[string]value    // of the parameters of an agent
	modalities map[string]modalSet // of the lower-case parameters of a proposition
	variables  map[string]int      // counts the parameters and binders around that have each name
}

func (t *translator) newWriter(text *foreign.Text) *writer {
	return &writer{translator: t, Translation: &diag.Translation{}, text: text}
}

// put writes text for what is at a position, unless the translation has failed.
func (w *writer) put(at diag.Pos, text ...string) {
	size := 0
	for _, piece := range text {
		size += len(piece)
	}
	if w.spend(at, size) {
		w.Put(at, text...)
	}
}

func (w *writer) commit() {
	w.Add(";\n")
	w.out.Append(w.Translation)
}

// parameter checks the name of a parameter against those seen before it, and gives it.
func (w *writer) parameter(p *parameter, seen map[string]bool) string {
	var name string
	var at diag.Pos
	if p.Name != nil {
		name, at = p.Name.Text, w.text.Pos(p.Name.Pos)
	} else {
		name, at = p.Action.Text, w.text.Pos(p.Action.Pos)
	}
	switch {
	case seen[name]:
		w.fail(at, "the parameter %s is defined twice", name)
	case name == "tau" || name == "eps" || name[0] == '\'':
		w.fail(at, "%s cannot name a parameter", name)
	}
	seen[name] = true
	return name
}

func (t *translator) arity(at diag.Pos, kind, name string, params []*parameter, args int) bool {
	if len(params) != args {
		t.fail(at, "the %s %s takes %s, but has %d here", kind, name, diag.Count(len(params), "argument"), args)
	}
	return len(params) == args
}
