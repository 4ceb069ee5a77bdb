package cwb

// The translator names each instance of a definition, and writes it out once.

import (
	"cmp"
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
	poll   *limit.Poller
	pieces []*piece
	// newCentury says that t is the silent action, and that tau and eps are not special.
	newCentury bool

	bound     map[key]step
	final     bool            // no name will be bound again
	finishing bool            // all queries have been written
	instances map[key]*piece  // by definition and arguments, for the present bindings
	taken     map[string]bool // every name in the script or the translation
	pending   []func()        // writes the instances that have only a name so far

	variableNames map[string]bool   // of all fixpoints in the script
	reaches       map[string]*reach // of propositions, for the present bindings
	// capitalised gives the names of the translation for those that start in lower case.
	capitalised map[key]string

	invented, written, spoilt int
	warnings                  []*diag.Error
	warned                    map[diag.Pos]bool
	// err is the first fault. After it, the translation only unwinds.
	err error
}

func newTranslator(ctx context.Context, taken map[string]bool) *translator {
	return &translator{
		poll: limit.NewPoller(ctx), taken: taken, bound: map[key]step{}, instances: map[key]*piece{}, warned: map[diag.Pos]bool{},
		variableNames: map[string]bool{}, reaches: map[string]*reach{}, capitalised: map[key]string{},
	}
}

func (t *translator) fail(at diag.Pos, format string, args ...any) {
	if t.err == nil {
		t.err = diag.Errorf(at, format, args...)
	}
}

// spend counts bytes that are written for what is at a position, and reports whether to go on.
func (t *translator) spend(at diag.Pos, bytes int) bool {
	if t.written += bytes; t.written > maxWritten {
		t.fail(at, "with its definitions written out, the file is larger than the limit of 8 MiB")
	}
	if t.err == nil {
		t.err = t.poll.Spend(8)
	}
	return t.err == nil
}

// instance gives the name of a definition for some arguments, which are names or
// actions. If it is new, define will be called to write it.
func (w *writer) instance(s step, args []string, at diag.Pos, define func(body *writer)) string {
	k := s.binds()
	whole := key{k.kind, strings.Join(append([]string{k.name}, args...), " ")}
	if !w.spend(at, len(whole.name)) {
		return ""
	}
	if known := w.instances[whole]; known != nil {
		return w.needs(known)
	}
	body := w.newWriter(s.text)
	body.key = key{k.kind, cmp.Or(w.capitalised[k], k.name)}
	if len(args) > 0 || !w.final {
		body.name = w.invent(k.name, args, at)
	}
	w.instances[whole] = body.piece
	w.pending = append(w.pending, func() { define(body) })
	return w.needs(body.piece)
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
	*piece
	text *foreign.Text

	values     map[string]value      // of the parameters of an agent
	modalities map[string]modalSet   // of the lower-case parameters of a proposition
	formulas   map[string]*propValue // of its upper-case parameters
	fixpoints  map[string][]string   // for each variable, the names in the translation of the fixpoints around that bind it

	// These are for a proposition that is written out in place. See capture.go.
	caller     *writer
	expanding  string
	inArgument bool
}

func (t *translator) newWriter(text *foreign.Text) *writer {
	return &writer{translator: t, piece: newPiece(), text: text, fixpoints: map[string][]string{}}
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
	w.pieces = append(w.pieces, w.piece)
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
