package syntax

// FreeNames calls visit for each prop, parameter or variable that f uses and no binder in it binds.
func (f *Formula) FreeNames(visit func(name string)) { f.freeNames(map[string]int{}, visit) }

func (f *Formula) freeNames(bound map[string]int, visit func(string)) {
	for _, disjunction := range f.Parts {
		for _, conjunction := range disjunction.Parts {
			for _, modal := range conjunction.Parts {
				modal.Atom.freeNames(bound, visit)
			}
		}
	}
}

func (a *Atom) freeNames(bound map[string]int, visit func(string)) {
	switch {
	case a.Group != nil:
		a.Group.freeNames(bound, visit)
	case a.Quantifier != nil:
		a.Quantifier.Body.freeNames(bound, visit)
	case a.Fixpoint != nil:
		bound[a.Fixpoint.Name.Text]++
		a.Fixpoint.Body.freeNames(bound, visit)
		bound[a.Fixpoint.Name.Text]--
	case a.Use != nil:
		if bound[a.Use.Name.Text] == 0 {
			visit(a.Use.Name.Text)
		}
		for _, arg := range a.Use.Args {
			arg.freeNames(bound, visit)
		}
	}
}
