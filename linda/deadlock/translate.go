package deadlock

// The model is space.ccs, which is fixed, after a part that is written from the specifications.
//
// A state is a bag of the requests that the live instances have chosen, a bag of tuples and a count of
// evals. Instances have no names there, so states that differ only in who is who are one. A transition
// is one operation together with its instance's next choice, so no step is silent. reduce.go does the rest.

import (
	"context"
	_ "embed"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/linda"
	"ccscheck/linda/internal/syntax"
)

//go:embed space.ccs
var spaceText string

const (
	// maxRequests bounds the requests that the anonymous actuals of one primitive stand for.
	maxRequests = 100_000
	// maxCarried bounds the slots of all points and links. Models that pass it would be too large to read.
	maxCarried = 500_000
)

var errTooLarge = errors.New("the specifications carry too many variables past too many primitives to translate; the limit is 500,000 in all")

type translator struct {
	model     *Model
	poller    *limit.Poller
	err       error
	constants constants
	// byOp holds the primitives of all first views, and used the variables that their expressions read.
	byOp        map[linda.Kind][]*syntax.Primitive
	used        map[*syntax.Var]bool
	independent map[*syntax.Primitive]bool
	siteOf      map[diag.Pos]int
	// taken gives each name in the model the last number that was put after it.
	taken   map[string]int
	written int

	functions   strings.Builder
	names, arms []string // of each point, and the call that gives its offers
}

var (
	words    = regexp.MustCompile(`\w+`)
	notWords = regexp.MustCompile(`\W+`)
	comments = regexp.MustCompile(`//.*`)
)

func translate(ctx context.Context, files []*syntax.File, main string, bounds Bounds) (*Model, error) {
	t := &translator{
		model:  &Model{main: main, bounds: bounds, points: map[string]diag.Pos{}},
		poller: limit.NewPoller(ctx), constants: constants{},
		byOp: map[linda.Kind][]*syntax.Primitive{}, used: map[*syntax.Var]bool{}, independent: map[*syntax.Primitive]bool{},
		siteOf: map[diag.Pos]int{}, taken: map[string]int{},
	}
	for _, word := range words.FindAllString(comments.ReplaceAllString(spaceText, "")+" abs max Point", -1) {
		t.taken[word] = 1
	}
	slices.SortFunc(files, func(a, b *syntax.File) int { return strings.Compare(a.Process, b.Process) })
	surveys := make([]*survey, len(files))
	var steps, ofMain []*syntax.Primitive
	for i, f := range files {
		surveys[i] = surveyOf(f.Views[0])
		steps = append(steps, surveys[i].steps...)
		if f.Process == main {
			ofMain = surveys[i].steps
		}
		for _, e := range surveys[i].exprs {
			if e.Op == syntax.Variable {
				t.used[e.Var] = true
			}
		}
		t.model.warnings = append(t.model.warnings, f.Warnings...)
	}
	t.collectLiterals(files)
	if err := t.checkSteps(files, steps); err != nil {
		return nil, err
	}
	t.findIndependent(steps, ofMain)
	var processes, starts []string
	for i, f := range files {
		fmt.Fprintf(&t.functions, "\n// ---- %s.spec, view %s ----\n", diag.Printable(f.Process), diag.Printable(f.Views[0].Name))
		processes = append(processes, t.model.literal(linda.Str(f.Process)))
		starts = append(starts, t.translateView(f.Views[0], surveys[i]))
	}
	if t.err != nil {
		return nil, t.err
	}
	t.describe(files, steps)
	t.model.text = t.assemble(processes, starts, steps)
	return t.model, nil
}

// halted counts some work, and reports whether the translation has to stop.
func (t *translator) halted(work int) bool {
	if t.err == nil {
		t.err = t.poller.Spend(work)
	}
	return t.err != nil
}

func (t *translator) fits(carried int) bool {
	if carried > maxCarried && t.err == nil {
		t.err = errTooLarge
	}
	return t.err == nil
}

// collectLiterals finds the strings of all views, and the default of Largest.
func (t *translator) collectLiterals(files []*syntax.File) {
	m := t.model
	largest := max(magnitude(m.bounds.MinInt), magnitude(m.bounds.MaxInt))
	for _, f := range files {
		m.hexStrings = m.hexStrings || !printable(f.Process)
		for _, view := range f.Views {
			for _, e := range surveyOf(view).exprs {
				value, ok := t.constants.of(e)
				if ok && value.IsStr() {
					m.strings, m.hexStrings = append(m.strings, value.Str()), m.hexStrings || !printable(value.Str())
				}
				largest = max(largest, magnitude(value.Int64()), int64(len(value.Str())))
			}
		}
	}
	if m.strings = slices.Compact(slices.Sorted(slices.Values(m.strings))); len(m.strings) == 0 {
		m.strings = []string{""} // or an anonymous str would allow no request at all
	}
	if m.bounds.Largest == 0 {
		m.bounds.Largest = largest + headroom
	}
}

func printable(text string) bool { return utf8.ValidString(text) && diag.Printable(text) == text }

// checkSteps refuses the primitives that stand for too many requests, and warns of evals that leave the files.
func (t *translator) checkSteps(files []*syntax.File, steps []*syntax.Primitive) error {
	const mostShown = 10
	m := t.model
	sizes := map[syntax.Type]float64{syntax.Int: float64(uint64(m.bounds.MaxInt-m.bounds.MinInt)) + 1, syntax.Str: float64(len(m.strings))}
	known := map[string]bool{}
	for _, f := range files {
		known[f.Process] = true
	}
	var faults []error
	for _, p := range steps {
		requests := 1.0
		for _, f := range p.Fields {
			if f.Kind == syntax.Actual {
				requests *= sizes[f.Type]
			}
		}
		switch {
		case len(faults) == mostShown:
		case p.Form != syntax.Tuple:
			wildcard := map[syntax.Form]string{syntax.Any: "*", syntax.Not: "not", syntax.AnyTuple: p.Op.String() + "(*)"}[p.Form]
			faults = append(faults, diag.Errorf(p.Pos,
				"cannot verify the wildcard `%s` in a file's first view; list the requests, or put a view without wildcards first", wildcard))
		case requests > maxRequests:
			faults = append(faults, diag.Errorf(p.Pos,
				"the anonymous actuals here stand for more than the limit of 100,000 requests; give values, or narrow the range of integers"))
		case p.Op == linda.Eval && p.Fields[0].Kind == syntax.Value && len(m.warnings) < mostShown:
			if name, ok := t.constants.of(p.Fields[0].Expr); ok && !known[name.Str()] {
				m.warnings = append(m.warnings, diag.Errorf(p.Pos, "the process %s has no file, so no path is followed past this eval%s",
					name, diag.Suggest(name.Str(), maps.Keys(known))))
			}
		}
	}
	return errors.Join(faults...)
}

// describe lists the abstractions that these files call for.
func (t *translator) describe(files []*syntax.File, steps []*syntax.Primitive) {
	m := t.model
	var ints, strs, evals bool
	for _, p := range steps {
		for _, f := range p.Fields {
			if f.Kind == syntax.Actual {
				ints, strs, evals = ints || f.Type == syntax.Int, strs || f.Type == syntax.Str && p.Op != linda.Eval, evals || p.Op == linda.Eval
			}
		}
	}
	say := func(applies bool, format string, args ...any) {
		if applies {
			m.abstractions = append(m.abstractions, fmt.Sprintf(format, args...))
		}
	}
	say(true, "an instance may make any request that its file's first view allows")
	say(slices.ContainsFunc(files, func(f *syntax.File) bool { return len(f.Views) > 1 }), "the other views do not hold it back")
	say(ints, "an anonymous int is one of %d..%d", m.bounds.MinInt, m.bounds.MaxInt)
	if strs {
		var shown []string
		for _, s := range m.strings {
			shown = append(shown, linda.Str(s).String())
		}
		say(true, "an anonymous str is one of %s: %s", diag.Count(len(shown), "string"), diag.Shorten(strings.Join(shown, ", "), 80))
	}
	say(evals, "eval(str) starts any process that has a file, and no other")
}

// name gives a new name of the model that looks like base.
func (t *translator) name(base string) string {
	base = strings.Trim(notWords.ReplaceAllString(base, "_"), "_")
	if base == "" || base[0] <= '9' {
		base = "x" + base
	}
	name := base
	for t.taken[name] > 0 {
		t.taken[base]++
		name = base + "_" + strconv.Itoa(t.taken[base])
	}
	t.taken[name] = 1
	return name
}

// site gives the number that stands for a position in the model.
func (t *translator) site(pos diag.Pos) string {
	if t.siteOf[pos] == 0 {
		t.model.sites = append(t.model.sites, pos)
		t.siteOf[pos] = len(t.model.sites)
	}
	return strconv.Itoa(t.siteOf[pos])
}

func (t *translator) addPoint(p *point, offers string) {
	var params, args []string
	for i, s := range p.slots() {
		params, args = append(params, string(s)), append(args, fmt.Sprintf("p[%d]", i+1))
	}
	if len(params) == 0 { // a function needs a parameter
		params, args = []string{"p"}, []string{"p"}
	}
	fmt.Fprintf(&t.functions, "fun %s = // line %d\n  %s;\n", call(p.function, params...), p.pos.Place().Line, offers)
	t.names, t.arms = append(t.names, p.name), append(t.arms, call(p.function, args...))
	t.model.points[p.name] = p.pos
}

func (t *translator) assemble(processes, starts []string, steps []*syntax.Primitive) string {
	m := t.model
	var strs, independent []string
	for _, s := range m.strings {
		strs = append(strs, m.literal(linda.Str(s)))
	}
	for _, p := range steps {
		if t.independent[p] && t.siteOf[p.Pos] > 0 {
			independent = append(independent, t.site(p.Pos))
		}
	}
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	line("// Linda specifications, translated by ccscheck linda verify. Can all live instances wait for ever?")
	if m.hexStrings {
		line("// A string holds a control character, so all strings are written as their bytes in hexadecimal.")
	}
	line("\nconst Main = %s;", m.literal(linda.Str(m.main)))
	line("const Processes = {%s};", strings.Join(processes, ", "))
	line("const Ints = %d..%d;", m.bounds.MinInt, m.bounds.MaxInt)
	line("const Strs = {%s};", strings.Join(strs, ", "))
	line("const Instances = %d;\nconst Tuples = %d;\nconst Largest = %d;", m.bounds.Instances, m.bounds.Tuples, min(m.bounds.Largest, 1<<63-2))
	line("const Independent = {%s}; // the sites whose steps commute with those of all other instances", strings.Join(independent, ", "))
	line("%s\n// ---- From a name to its function. ----\n", &t.functions)
	line("enum Point = {%s};", strings.Join(t.names, ", "))
	line("fun start(name) =%s;", dispatch("name", processes, starts, "\n  "))
	line("fun offers(p) =%s;\n", dispatch("p[0]", t.names, t.arms, "\n  "))
	return text.String() + spaceText
}

// dispatch writes a binary search for subject among ascending keys.
func dispatch(subject string, keys, arms []string, indent string) string {
	if len(keys) == 1 {
		return " " + arms[0]
	}
	half := len(keys) / 2
	return indent + "if " + subject + " < " + keys[half] + " then" + dispatch(subject, keys[:half], arms[:half], indent+"  ") +
		indent + "else" + dispatch(subject, keys[half:], arms[half:], indent+"  ")
}

var escape = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

// encode gives the string that stands for text in the model. Order and joining are kept.
func (m *Model) encode(text string) string {
	if m.hexStrings {
		return hex.EncodeToString([]byte(text))
	}
	return text
}

func (m *Model) literal(f linda.Field) string {
	if f.IsStr() {
		return "'" + escape.Replace(m.encode(f.Str())) + "'"
	}
	return f.String()
}
