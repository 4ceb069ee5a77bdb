package caal

// A project as one text in the modelling language, for its author to go on with.
//
// In a project each property has equations of its own, and a fault in one spares the others. A text has neither.
// So an equation whose name is taken gets a new one, and a faulty property becomes a comment and a claim that is an error.

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
	"ccscheck/internal/front/foreign"
)

// Text gives the CCS of a project, and then a claim for each property, with its title and its verdict.
// Faults holds what loading the project found wrong with each property, and is nil if the project does not load.
func Text(ctx context.Context, source *diag.Source, faults []error) (string, error) {
	p, err := read(ctx, source)
	if err != nil {
		return "", err
	}
	properties := make([]translated, len(p.Separate))
	for i, claim := range p.Separate {
		if i < len(faults) {
			claim.Fault = faults[i]
		}
		p.Separate[i].Fault = cmp.Or(p.timed, claim.Fault)
		if p.Separate[i].Fault == nil {
			properties[i] = split(claim.Source.Text)
		}
	}
	var out strings.Builder
	if p.timed != nil {
		out.WriteString("// This project is in timed CCS (TCCS), which is not supported. Its delays are errors, and so are its claims.\n\n")
	}
	out.WriteString(ended(p.Source.Text))
	names := newNames(p.Source.Text, properties)
	for i, claim := range p.Separate {
		if claim.Fault != nil {
			writeFaulty(&out, claim.Title, p.written[i], claim.Fault)
		} else {
			names.apart(properties[i]).write(&out, claim.Title)
		}
	}
	return out.String(), nil
}

func tokens(text string) iter.Seq[parsing.Token] {
	return func(yield func(parsing.Token) bool) {
		token := dialect.Next(text, 0)
		for token.Kind != parsing.End && yield(token) {
			token = dialect.Next(text, token.End())
		}
	}
}

// ended gives some CCS with a semicolon after its last definition, and one line end after all.
func ended(ccs string) string {
	var last parsing.Token
	for token := range tokens(ccs) {
		last = token
	}
	if last.Text != "" && last.Text != ";" {
		ccs = ccs[:last.End()] + ";" + ccs[last.End():]
	}
	return strings.TrimRight(ccs, " \t\r\n") + "\n"
}

// A translated property has an equation on each line. Its claim is the subject, which names processes, and then the formula, if any.
type translated struct{ equations, subject, formula string }

func split(text string) translated {
	end := strings.LastIndex(text, "\n") + 1
	claim := strings.TrimSuffix(strings.TrimPrefix(text[end:], "check "), ";")
	subject, _, _ := strings.Cut(claim, " |= ")
	return translated{text[:end], subject, claim[len(subject):]}
}

func (t translated) defined() (names []string) {
	for line := range strings.Lines(t.equations) {
		name, _, _ := strings.Cut(line, " ")
		names = append(names, name)
	}
	return names
}

var quoting = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func (t translated) write(out *strings.Builder, title string) {
	out.WriteString("\n" + t.equations + "check ")
	if claim := t.subject + t.formula; title != claim {
		out.WriteString(`"` + quoting.Replace(title) + `":` + "\n  ")
	}
	out.WriteString(t.subject + t.formula + ";\n")
}

func writeFaulty(out *strings.Builder, title, written string, fault error) {
	reason := strings.Join(strings.Fields(diag.Faults(fault)[0].Message), " ")
	fmt.Fprintf(out, "\n// This property cannot be read: %s\n", reason)
	if written != "" {
		fmt.Fprintf(out, "//   %s\n", written)
	}
	out.WriteString("// Until it is mended, the claim in its place is an error.")
	translated{subject: "0", formula: ` |= val("This property cannot be read")`}.write(out, title+" (cannot be read: "+reason+")")
}

// names knows those that an equation cannot keep, and those that it cannot be given.
type names struct {
	taken, mentioned map[string]bool
	// numbered has the last number that was put after each name.
	numbered map[string]int
}

func newNames(ccs string, properties []translated) names {
	n := names{map[string]bool{}, map[string]bool{}, map[string]int{}}
	for token := range tokens(ccs) {
		n.taken[token.Text], n.mentioned[token.Text] = true, true
	}
	for _, p := range properties {
		own := map[string]bool{}
		for _, name := range p.defined() {
			own[name] = true
		}
		for token := range tokens(p.equations + p.formula) {
			n.mentioned[token.Text] = true
			n.taken[token.Text] = n.taken[token.Text] || !own[token.Text]
		}
	}
	return n
}

// apart gives a property whose equations have names that nothing else uses.
func (n names) apart(p translated) translated {
	renamed := map[string]string{}
	for _, name := range p.defined() {
		if n.taken[name] {
			renamed[name] = n.fresh(name)
		}
		n.taken[name] = true
	}
	return translated{rename(p.equations, renamed), p.subject, rename(p.formula, renamed)}
}

func (n names) fresh(name string) string {
	for {
		n.numbered[name]++
		if candidate := fmt.Sprintf("%s_%d", name, n.numbered[name]+1); !n.mentioned[candidate] {
			n.mentioned[candidate] = true
			return candidate
		}
	}
}

func rename(text string, renamed map[string]string) string {
	var out strings.Builder
	copied := 0
	for token := range tokens(text) {
		if name, changes := renamed[token.Text]; changes && token.Kind == foreign.Upper {
			out.WriteString(text[copied:token.Offset] + name)
			copied = token.End()
		}
	}
	return out.String() + text[copied:]
}
