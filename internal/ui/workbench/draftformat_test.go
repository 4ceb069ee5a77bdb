package workbench

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"testing"
)

// The names and the bytes here are those of users' drafts, and must never change.
func TestDraftsOfFormat1Open(t *testing.T) {
	path, err := filepath.EvalSymlinks(folder(t, "m.ccs", "P = 0;"))
	if err != nil {
		t.Fatal(err)
	}
	own := fmt.Sprintf("%.16x", sha256.Sum256([]byte(path)))
	drafts := filepath.Dir(folder(t, "empty", "",
		"1/"+own+"/3b9c358f36f0a31b6ad3e14f309c7cf1.jsonl", `{"origin":"file","id":"m.ccs","stamp":{"writer":"w","time":1}}
{"name":"m.ccs","text":"P = a.0;","base":{"text":"P = 0;","version":"v"}}`,
		"1/others/bddda5fb2964766f3804db38baeb4b69.jsonl", `{"origin":"draft","id":"n.ccs","stamp":{"writer":"w","time":2},"dropped":"Deleted"}
{"name":"n.ccs","text":"Q = L;","files":{"lib.ccs":"L = 0;"}}`))
	s := serve(t, Options{File: path, Drafts: drafts})
	labels, failure := ask[[]draftLabel](t, s, "drafts", struct{}{})
	if len(labels) != 2 {
		t.Fatalf("the drafts are %v: %s", labels, failure)
	}
	unsaved, _ := ask[foundDraft](t, s, "draft", labels[0])
	if d := unsaved.Draft; d == nil || d.Text != "P = a.0;" || d.Base == nil || *d.Base != (revision{Text: "P = 0;", Version: "v"}) {
		t.Errorf("the served file's draft is %+v", d)
	}
	dropped, _ := ask[foundDraft](t, s, "draft", labels[1])
	if d := dropped.Draft; d == nil || d.Text != "Q = L;" || d.Dropped != "Deleted" || d.Files["lib.ccs"] != "L = 0;" {
		t.Errorf("the dropped text is %+v", d)
	}
}
