package workbench

// The text in the editor, with all that its meaning depends on.

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"

	"ccscheck/ccs"
)

// A document is the text in the editor. Its name gives its format.
type document struct {
	Name string `json:"name"`
	Text string `json:"text"`
	// Files, if not nil, says that the text is not the served one, whatever its name, and holds all that it may import.
	// Without it, imports are read from the served folder.
	Files pickedFiles `json:"files,omitzero"`
	// Constants, if not nil, takes the place of those of the command line.
	Constants map[string]string `json:"constants,omitzero"`
	// Imported, if set, is from the text's outline. The imports must still be as they were then.
	Imported string `json:"imported"`
}

var errImportChanged = errors.New("an imported file has changed on disk; verify the claims again")

// digest gives a short text that changes whenever the files do.
func digest(files map[string]string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", files)))
}

// constants gives the expressions that replace those of a document's constants.
func (s *Server) constants(d document) map[string]string {
	if d.Constants == nil && d.Files == nil && d.Name == s.served.name {
		return s.opts.Constants
	}
	return d.Constants
}

func (s *Server) load(ctx context.Context, d document) (*ccs.Model, error) {
	return s.loadWith(ctx, d, s.files(d))
}

func (s *Server) loadWith(ctx context.Context, d document, imports fs.FS) (*ccs.Model, error) {
	model, err := ccs.Parse(ctx, d.Name, d.Text, ccs.Options{Files: imports, Constants: s.constants(d), SpareConstants: true})
	if err == nil && d.Imported != "" && d.Imported != digest(model.Sources()) {
		return nil, errImportChanged
	}
	return model, err
}

func (s *Server) loadClaim(ctx context.Context, d document, index int) (ccs.Claim, error) {
	model, err := s.load(ctx, d)
	if err != nil {
		return ccs.Claim{}, err
	}
	if claims := model.Claims(); index >= 0 && index < len(claims) {
		return claims[index], nil
	}
	return ccs.Claim{}, noClaim(index)
}

func noClaim(index int) error { return fmt.Errorf("the model has no claim %d", index+1) }
