package promises

// Writing the record that api_test.go reads.

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// A recorder writes down objects, and the module's types that they mention.
type recorder struct {
	declared map[*types.Package]map[string]string // by name
	imports  map[*types.Package]map[string]bool
	// taken holds the internal structs that are parameters. A user cannot look inside one, unless it is also given out.
	taken []*types.TypeName
}

func record(t *testing.T, b *build) []byte {
	t.Helper()
	r := &recorder{declared: map[*types.Package]map[string]string{}, imports: map[*types.Package]map[string]bool{}}
	for _, path := range slices.DeleteFunc(b.paths, isInternal) {
		pkg, err := b.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				r.add(object)
			}
		}
	}
	for _, object := range r.taken {
		if r.isNew(object) {
			r.declared[object.Pkg()][object.Name()] = "type " + object.Name() + " struct{ _ func() }"
		}
	}
	archive := &txtar.Archive{Comment: []byte("The API of the release. docs/architecture.md says how to renew it.\n\n")}
	for pkg, declared := range r.declared {
		text := "package " + pkg.Name() + "\n"
		for _, path := range slices.Sorted(maps.Keys(r.imports[pkg])) {
			text += fmt.Sprintf("import %q\n", path)
		}
		for _, name := range slices.Sorted(maps.Keys(declared)) {
			text += declared[name] + "\n"
		}
		archive.Files = append(archive.Files, txtar.File{Name: pkg.Path(), Data: []byte(text)})
	}
	slices.SortFunc(archive.Files, func(a, b txtar.File) int { return strings.Compare(a.Name, b.Name) })
	return txtar.Format(archive)
}

// isNew reports whether an object is the module's and has not been met, and makes room for it.
func (r *recorder) isNew(object types.Object) bool {
	pkg := object.Pkg()
	if pkg == nil || !strings.HasPrefix(pkg.Path(), module) {
		return false
	}
	if r.declared[pkg] == nil {
		r.declared[pkg], r.imports[pkg] = map[string]string{}, map[string]bool{}
	}
	_, seen := r.declared[pkg][object.Name()]
	return !seen
}

func (r *recorder) add(object types.Object) {
	if r.isNew(object) {
		declared := r.declared[object.Pkg()]
		declared[object.Name()] = "" // a type may mention itself
		declared[object.Name()] = r.declaration(object)
	}
}

func (r *recorder) declaration(object types.Object) string {
	pkg, name := object.Pkg(), object.Name()
	switch object := object.(type) {
	case *types.Const:
		typeName := r.spell(pkg, object.Type())
		if strings.HasPrefix(typeName, "untyped") {
			return "const " + name + " = " + object.Val().ExactString()
		}
		return "const " + name + " " + typeName + " = " + object.Val().ExactString()
	case *types.Var:
		return "var " + name + " " + r.spell(pkg, object.Type())
	case *types.Func:
		return "func " + name + r.signature(pkg, object.Signature()) + " {}"
	}
	if alias, ok := object.Type().(*types.Alias); ok {
		return "type " + name + " = " + r.spell(pkg, alias.Rhs())
	}
	named := object.Type().(*types.Named)
	text := "type " + name + " " + r.definition(pkg, named.Underlying())
	for method := range named.Methods() {
		if method.Exported() {
			receiver := r.spell(pkg, method.Signature().Recv().Type())
			text += "\nfunc (" + receiver + ") " + method.Name() + r.signature(pkg, method.Signature())
		}
	}
	return text
}

// signature gives the parameters and results of a function that a user calls.
func (r *recorder) signature(pkg *types.Package, signature *types.Signature) string {
	for parameter := range signature.TypeParams().TypeParams() {
		r.mention(parameter.Constraint())
	}
	for parameter := range signature.Params().Variables() {
		named, isNamed := parameter.Type().(*types.Named)
		_, isStruct := parameter.Type().Underlying().(*types.Struct)
		if isNamed && isStruct && isInternal(named.Obj().Pkg().Path()) {
			r.taken = append(r.taken, named.Obj())
		} else {
			r.mention(parameter.Type())
		}
	}
	r.mention(signature.Results())
	return strings.TrimPrefix(r.write(pkg, signature), "func")
}

// definition leaves out the fields that a user cannot name, but keeps whether == applies.
func (r *recorder) definition(pkg *types.Package, underlying types.Type) string {
	structure, ok := underlying.(*types.Struct)
	if !ok {
		return r.spell(pkg, underlying)
	}
	text := "struct {\n"
	for field := range structure.Fields() {
		switch {
		case field.Embedded():
			text += "\t" + r.spell(pkg, field.Type()) + "\n"
		case field.Exported():
			text += "\t" + field.Name() + " " + r.spell(pkg, field.Type()) + "\n"
		}
	}
	if !types.Comparable(structure) {
		text += "\t_ func()\n"
	}
	return text + "}"
}

// spell gives a type as pkg writes it, and records what it mentions.
func (r *recorder) spell(pkg *types.Package, t types.Type) string {
	r.mention(t)
	return r.write(pkg, t)
}

func (r *recorder) write(pkg *types.Package, t types.Type) string {
	return types.TypeString(t, func(other *types.Package) string {
		if other == pkg {
			return ""
		}
		r.imports[pkg][other.Path()] = true
		return other.Name()
	})
}

func (r *recorder) mention(t types.Type) {
	switch t := t.(type) {
	case *types.Alias:
		r.add(t.Obj())
	case *types.Named:
		r.add(t.Obj())
		for argument := range t.TypeArgs().Types() {
			r.mention(argument)
		}
	case *types.Map:
		r.mention(t.Key())
		r.mention(t.Elem())
	case interface{ Elem() types.Type }:
		r.mention(t.Elem())
	case *types.Signature:
		r.mention(t.Params())
		r.mention(t.Results())
	case *types.Tuple:
		for variable := range t.Variables() {
			r.mention(variable.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			r.mention(field.Type())
		}
	case *types.Interface:
		for method := range t.Methods() {
			r.mention(method.Type())
		}
	}
}
