package workbench

// Unsaved text is kept in a private folder, so that it outlives the browser's storage for one port.
//
// A model has one draft. A text that is replaced or deleted there is not lost, but *dropped*: the page lists it, and can bring it back.
// Each is a file of two lines of JSON, of which the first is its label. Several servers may share the folder.

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"ccscheck/internal/base/outfile"
	"ccscheck/internal/front/files"
)

// draftFormat is the version of the format, and names the folder that holds its files.
const draftFormat = "1"

// keptDropped is how many dropped texts are kept of the served file, and how many of all other models. It also bounds the labels that are gone.
const keptDropped = 50

// mostDrafts bounds the drafts of all models but the served file.
const mostDrafts = 200

// A stamp tells one state of a draft from all others. Writer stands for a tab, whose times in milliseconds only grow.
type stamp struct {
	Writer string `json:"writer"`
	Time   int64  `json:"time"`
}

type draftLabel struct {
	// Origin is "file" for the served file, "example", or "draft" for a model that has no other home. ID tells those of one origin apart.
	Origin string `json:"origin"`
	ID     string `json:"id"`
	Stamp  stamp  `json:"stamp"`
	// Dropped says why the text was dropped, if it was.
	Dropped string `json:"dropped,omitempty"`
	// Gone says that the model needs no draft any more. The label stays, so that other tabs can tell that from a lost folder.
	Gone bool `json:"gone,omitempty"`
}

func (l draftLabel) isLive() bool { return l.Dropped == "" && !l.Gone }

const replacedElsewhere = "Replaced from another tab"

type draftContent struct {
	Name string `json:"name"`
	Text string `json:"text"`
	// Base is what the text was edited from.
	Base  *revision   `json:"base,omitempty"`
	Files pickedFiles `json:"files,omitzero"`
}

type draft struct {
	draftLabel
	draftContent
}

var (
	errNoDraftFolder = errors.New("there is no folder for drafts, since your home folder is not known")
	errDamaged       = errors.New("the draft is damaged")
	errManyDrafts    = fmt.Errorf("there are %d drafts already, which is the limit; delete or revert some", mostDrafts)
)

func (s *Server) draftRoutes() routes {
	return routes{
		"difference": quick(s, s.difference), "drafts": quick(s, s.listDrafts), "draft": quick(s, s.readDraft), "keep": quick(s, s.keep),
	}
}

func hashed(text string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))) }

// draftFolder gives that of the drafts of an origin. A server never gives away the drafts of a file that it does not serve.
func (s *Server) draftFolder(origin string) string {
	if origin == "file" {
		return filepath.Join(s.opts.Drafts, draftFormat, hashed(s.served.identity))
	}
	return filepath.Join(s.opts.Drafts, draftFormat, "others")
}

func (s *Server) draftPath(label draftLabel) string {
	name := label.Origin
	if label.Origin != "file" {
		name += "/" + label.ID
	}
	if label.Dropped != "" {
		name += "\n" + label.Stamp.Writer + "\n" + strconv.FormatInt(label.Stamp.Time, 10)
	}
	return filepath.Join(s.draftFolder(label.Origin), hashed(name)+".jsonl")
}

// readKept decodes a draft's file. The content is skipped if that is nil.
func readKept(path string, label *draftLabel, content *draftContent) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it was only read
	lines := json.NewDecoder(file)
	if lines.Decode(label) != nil || content != nil && lines.Decode(content) != nil {
		return errDamaged
	}
	return nil
}

// labels gives those in the folder of an origin, the newest first. It passes over a file that it cannot read.
func (s *Server) labels(origin string) (labels []draftLabel) {
	folder := s.draftFolder(origin)
	entries, _ := os.ReadDir(folder) // there is no folder before the first draft
	for _, entry := range entries {
		var label draftLabel
		if filepath.Ext(entry.Name()) == ".jsonl" && readKept(filepath.Join(folder, entry.Name()), &label, nil) == nil {
			labels = append(labels, label)
		}
	}
	slices.SortFunc(labels, func(a, b draftLabel) int { return cmp.Compare(b.Stamp.Time, a.Stamp.Time) })
	return labels
}

func (s *Server) listDrafts(context.Context, struct{}) ([]draftLabel, error) {
	labels := []draftLabel{}
	if s.opts.Drafts == "" {
		return labels, nil
	}
	for _, label := range s.labels("file") {
		label.ID = s.served.name // it may have been served through a link
		labels = append(labels, label)
	}
	return append(labels, s.labels("draft")...), nil
}

type foundDraft struct {
	Draft *draft `json:"draft,omitempty"`
}

func (s *Server) readDraft(_ context.Context, label draftLabel) (foundDraft, error) {
	if s.opts.Drafts == "" {
		return foundDraft{}, nil
	}
	var d draft
	path := s.draftPath(label)
	switch err := readKept(path, &d.draftLabel, &d.draftContent); {
	case errors.Is(err, errDamaged):
		// Its model must still open, and the next draft must not overwrite what is left of it.
		return foundDraft{}, os.Rename(path, path+".damaged")
	case err != nil:
		return foundDraft{}, nil //nolint:nilerr // there is none, or else keeping one says what is wrong with the folder
	}
	if d.Origin == "file" && d.ID != label.ID { // it was served through another link
		if d.Name == d.ID {
			d.Name = label.ID
		} else {
			d.Name = files.TextName(label.ID)
		}
	}
	d.ID = label.ID
	return foundDraft{&d}, nil
}

type keepRequest struct {
	draft
	// After is the stamp of the draft that the text was edited from.
	After stamp `json:"after"`
}

// keep writes a draft. If it meets another text that its writer has not seen, the newer of the two stays, and the older is dropped.
// A label that is gone never takes the place of such a text.
func (s *Server) keep(_ context.Context, r keepRequest) (struct{}, error) {
	if s.opts.Drafts == "" {
		return struct{}{}, errNoDraftFolder
	}
	s.keeping.Lock()
	defer s.keeping.Unlock()
	var earlier draft
	found := readKept(s.draftPath(r.draftLabel), &earlier.draftLabel, &earlier.draftContent) == nil
	isOwn, isNewer := earlier.Stamp.Writer == r.Stamp.Writer, earlier.Stamp.Time > r.Stamp.Time
	isUnseen := found && !earlier.Gone && !isOwn && earlier.Stamp != r.After && earlier.Text != r.Text
	switch {
	case found && isOwn && isNewer, isUnseen && r.Gone:
		return struct{}{}, nil
	case isUnseen && isNewer:
		r.Dropped = replacedElsewhere
	case isUnseen:
		earlier.Dropped = replacedElsewhere
		if err := s.writeDraft(earlier); err != nil {
			return struct{}{}, err
		}
	case r.Gone:
		r.draftContent = draftContent{}
	case r.isLive() && (!found || earlier.Gone) && s.countLive(r.Origin) >= mostDrafts:
		return struct{}{}, errManyDrafts
	}
	return struct{}{}, s.writeDraft(r.draft)
}

func (s *Server) countLive(origin string) int {
	return len(slices.DeleteFunc(s.labels(origin), func(l draftLabel) bool { return !l.isLive() }))
}

func (s *Server) writeDraft(d draft) error {
	if err := os.MkdirAll(s.draftFolder(d.Origin), 0o700); err != nil {
		return fmt.Errorf("the folder %s cannot be made: %w", s.opts.Drafts, cmp.Or(errors.Unwrap(err), err))
	}
	err := outfile.Write(s.draftPath(d.draftLabel), func(w io.Writer) error {
		lines := json.NewEncoder(w)
		return errors.Join(lines.Encode(d.draftLabel), lines.Encode(d.draftContent))
	})
	if err == nil && !d.isLive() {
		s.prune(d.draftLabel)
	}
	return err
}

// prune makes room for a dropped text, or for a label that is gone, by removing the oldest of its kind.
func (s *Server) prune(added draftLabel) {
	others := slices.DeleteFunc(s.labels(added.Origin), func(l draftLabel) bool {
		return l == added || l.Gone != added.Gone || l.isLive()
	})
	for _, old := range others[min(len(others), keptDropped-1):] {
		_ = os.Remove(s.draftPath(old)) // the next one tries again
	}
}
