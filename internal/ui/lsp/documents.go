package lsp

// The texts that the editor has open, and keeping what is known of each up to date.

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/ui/editor"
)

const (
	// readingTime bounds an analysis or a request. A model can take any time to load, since its constants are evaluated.
	readingTime = 10 * time.Second
	// patience is how long a waiting edit lets an analysis go on.
	patience = 500 * time.Millisecond
)

type document struct {
	uri uri.URI
	// name is the path that it is read under, and identity is that without links.
	name, identity string
	version        int32
	text           *text
	// lost says that an edit could not be read, so that text is not the editor's.
	lost bool
	// view is nil until the present text has been analysed with the present imports.
	view *view
}

// A view is all that is known of a document. It is dropped whole when any text that it rests on changes.
type view struct {
	*editor.Analysis
	// failure says why there is no Analysis.
	failure  error
	document *document
	imports  *imports
	// runs has the claims that are being decided, and results those that have been, by their indices in the model.
	runs    map[int]*run
	results map[int]result
}

// forget drops the view, and stops its runs.
func (d *document) forget() {
	if d.view != nil {
		for _, r := range d.view.runs {
			r.stop()
		}
	}
	d.view = nil
}

// nameOf gives a document's path. One that is no file is taken to be in the working folder.
func nameOf(item protocol.TextDocumentItem) string {
	if item.URI.IsFile() {
		return item.URI.FsPath()
	}
	extension := ".ccs"
	if item.LanguageID == "svl" || uri.Extname(item.URI) == ".svl" {
		extension = ".svl"
	}
	return url.QueryEscape(item.URI.String()) + extension
}

func (s *server) open(p *protocol.DidOpenTextDocumentParams) error {
	item := p.TextDocument
	if item.URI.IsZero() {
		return errors.New("the document has no URI")
	}
	if old := s.documents[item.URI]; old != nil {
		old.forget()
	}
	name := nameOf(item)
	s.documents[item.URI] = &document{uri: item.URI, name: name, identity: identity(name), version: item.Version, text: newText(item.Text)}
	return nil
}

func (s *server) document(u uri.URI) (*document, error) {
	if d := s.documents[u]; d != nil {
		return d, nil
	}
	return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the document %q is not open", u)
}

// changeParams is for the library's type, which takes a change with a bad range for the whole text.
type changeParams struct {
	TextDocument protocol.VersionedTextDocumentIdentifier `json:"textDocument"`
	// Changes are decoded later, so that the document is known even if they are bad.
	Changes protocol.LSPAny `json:"contentChanges"`
}

// A change without a Range gives the whole text.
type change struct {
	Range *protocol.Range `json:"range"`
	Text  *string         `json:"text"`
}

var errLost = errors.New("an edit could not be read, so the text is not known; close the file and open it again")

func (s *server) change(p *changeParams) error {
	d, err := s.document(p.TextDocument.URI)
	if err != nil {
		return err
	}
	d.version = p.TextDocument.Version
	s.outdate(d)
	changes, err := decode[[]change](p.Changes)
	if err != nil {
		d.lost = true
		return err
	}
	for _, c := range *changes {
		switch {
		case c.Text == nil:
			d.lost = true
		case c.Range == nil:
			d.text, d.lost = newText(*c.Text), false
		default:
			d.text = d.text.replace(*c.Range, *c.Text)
		}
	}
	return nil
}

func (s *server) close(p *protocol.DidCloseTextDocumentParams) error {
	d, err := s.document(p.TextDocument.URI)
	if err != nil {
		return err
	}
	d.forget()
	delete(s.documents, d.uri)
	s.publish(d)
	return nil
}

// outdate drops a document's view. Verdicts are taken back at once, since the next analysis may be slow.
func (s *server) outdate(d *document) {
	hadVerdicts := d.view != nil && len(d.view.runs)+len(d.view.results) > 0
	d.forget()
	if hadVerdicts {
		s.publish(d)
		s.refreshLenses()
	}
}

// dropStale outdates each document that imports a text which has changed, in the editor or on disk.
func (s *server) dropStale() {
	now := s.newImports()
	dropped := false
	for _, d := range s.documents {
		if d.view != nil && d.view.imports.differ(now) {
			s.outdate(d)
			dropped = true
		}
	}
	if dropped {
		s.refreshLenses()
	}
	if dropped && s.client.refreshesColours {
		s.ask(protocol.MethodWorkspaceSemanticTokensRefresh)
	}
}

// catchUp analyses a document that has no view, and reports whether there was one.
func (s *server) catchUp(ctx context.Context) bool {
	for _, d := range s.documents {
		if d.view == nil {
			ctx, stop := forReading(ctx)
			defer stop()
			return s.analyse(ctx, d)
		}
	}
	return false
}

// forReading bounds the time of some work on texts, and leaves it memory even while a run has used up the bound.
func forReading(ctx context.Context) (context.Context, context.CancelFunc) {
	bound := limit.Memory(ctx)
	return context.WithTimeout(limit.WithMemory(ctx, bound+max(bound/4, 256<<20)), readingTime)
}

// analyse gives a document a view and publishes it, unless that is slow and the editor has sent an edit since.
func (s *server) analyse(ctx context.Context, d *document) bool {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go s.stopForEdits(ctx, stop)
	v := &view{document: d, imports: s.newImports(), runs: map[int]*run{}, results: map[int]result{}}
	v.Analysis, v.failure = guard(func() (*editor.Analysis, error) {
		if d.lost {
			return nil, errLost
		}
		return editor.Analyse(ctx, d.name, d.text.content, editor.Options{Files: v.imports.files()})
	})
	switch {
	case errors.Is(v.failure, context.Canceled):
		return false
	case errors.Is(v.failure, context.DeadlineExceeded):
		v.failure = fmt.Errorf("the model was not read within %s, which is the limit in an editor", readingTime)
	}
	d.view = v
	s.publish(d)
	return true
}

func (s *server) stopForEdits(ctx context.Context, stop func()) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(patience):
			if s.edits.Load() > 0 {
				stop()
			}
		}
	}
}

// view gives the analysis that a request is about.
func (s *server) view(ctx context.Context, u uri.URI) (*view, error) {
	d, err := s.document(u)
	if err != nil {
		return nil, err
	}
	if d.view == nil && !s.analyse(ctx, d) {
		return nil, protocol.ErrContentModified
	}
	return d.view, d.view.failure
}

// viewAt is [server.view] for a request about a position, and gives its offset too.
func (s *server) viewAt(ctx context.Context, p protocol.TextDocumentPositionParams) (*view, int, error) {
	v, err := s.view(ctx, p.TextDocument.URI)
	if err != nil {
		return nil, 0, err
	}
	return v, v.document.text.offset(p.Position), nil
}

func (v *view) rangeOf(r editor.Range) protocol.Range { return v.document.text.between(r.Start, r.End) }

// identity is the same for each name of a file, even one that has yet to be saved.
func identity(name string) string {
	if !filepath.IsAbs(name) {
		folder, _ := os.Getwd()                           // without one, no relative name can be read
		name = folder + string(filepath.Separator) + name // Join would clean the path before its links are followed
	}
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	folder, base := filepath.Split(name)
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	return filepath.Join(folder, base)
}
