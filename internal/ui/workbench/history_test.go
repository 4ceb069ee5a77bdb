package workbench

import (
	"io/fs"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestPageFindsAMismatchInAHistory(t *testing.T) {
	var files []string
	for _, name := range []string{"squares.jsonl", "master.spec", "worker.spec"} {
		text, err := fs.ReadFile(sample, "sample/"+name)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, name, string(text))
	}
	p := browse(t)
	p.do(chromedp.Navigate(serve(t, Options{File: folder(t, files...)}).Address()))
	p.see("#findings", "20 events, 1 mismatch")
	p.see(".row.mismatch[aria-selected=true]", "out('square', 3, 6), worker#2")
	p.see(".mismatches", "wanted out('square', 3, 9)")
	p.see(".marked", "out('square', N, N * N)")
	p.see(".space", "1 tuple in the space('square', 3, 6)")
	p.click(".row", "out('task', 3)")
	p.see(".space", "2 tuples in the space")
	p.see(".run h2", "master.spec")

	p.do(chromedp.SetUploadFiles("#history-panel input[type=file]", []string{folder(t, files[:2]...)}))
	p.see("#findings", "not checked")
	p.do(chromedp.SetUploadFiles("#history-panel input[type=file]", []string{folder(t, files[:2]...), folder(t, files[4:]...)}))
	p.see("#findings", "1 mismatch")
}
