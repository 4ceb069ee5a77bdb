package intern

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
)

// A map from the text of a record is the slow twin.
func TestGoroutinesAgreeOnOneReferenceForEachRecord(t *testing.T) {
	var table Table[uint64]
	found := make([]map[string]Ref, 4)
	var group sync.WaitGroup
	for worker := range found {
		found[worker] = map[string]Ref{}
		group.Go(func() {
			pen, random := Pen[uint64]{Table: &table}, rand.New(rand.NewPCG(1, uint64(worker)))
			for range 20_000 {
				tag, words := random.Uint32N(3), make([]uint64, random.IntN(5))
				for i := range words {
					words[i] = random.Uint64N(9)
				}
				r := pen.Intern(tag, uint64(len(words)), words)
				if table.Tag(r) != tag || !slices.Equal(table.Words(r), words) || table.Note(r) != uint64(len(words)) {
					t.Errorf("%d %v came back as %d %v", tag, words, table.Tag(r), table.Words(r))
				}
				found[worker][fmt.Sprint(tag, words)] = r
			}
		})
	}
	group.Wait()
	all := map[string]Ref{}
	for _, refs := range found {
		for text, r := range refs {
			if first, met := all[text]; met && first != r {
				t.Fatalf("%s has the references %d and %d", text, first, r)
			}
			all[text] = r
		}
	}
}

func TestRecordsWithOneHashStayApart(t *testing.T) {
	var table Table[uint64]
	pen := Pen[uint64]{Table: &table}
	for word := range uint64(100) {
		if r := pen.Write(0, 0, []uint64{word}); table.Publish(7, r) != r {
			t.Fatalf("%d was taken for another record", word)
		}
	}
	for word := range uint64(100) {
		if r := table.Find(7, 0, []uint64{word}); r == 0 || table.Words(r)[0] != word {
			t.Fatalf("%d was not found", word)
		}
	}
}

func TestTheLargestRecordFits(t *testing.T) {
	pen := Pen[uint64]{Table: new(Table[uint64])}
	small := pen.Intern(1, 0, nil)
	large := pen.Intern(1, 0, make([]uint64, MaxWords))
	if after := pen.Intern(2, 0, nil); len(pen.Words(large)) != MaxWords || pen.Tag(small) != 1 || pen.Tag(after) != 2 {
		t.Error("records overlap")
	}
}
