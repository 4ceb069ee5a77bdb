package docs

import (
	"fmt"
	"os"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ccscheck/ccs"
)

// The tests of package models show that each claim has the verdict that it expects.
func TestLindaPageListsEveryClaim(t *testing.T) {
	var want []string
	for _, name := range []string{"thesis", "history", "stopping", "blocking"} {
		model, err := ccs.Load(t.Context(), "example:linda/"+name, ccs.Options{})
		check(t, err)
		for _, claim := range model.Claims() {
			want = append(want, fmt.Sprintf("%s: %t", claim.Title, claim.Expected))
		}
	}
	page, err := os.ReadFile("linda.md")
	check(t, err)
	var got []string
	for _, row := range regexp.MustCompile("(?m)^\\| `(.+)` \\| \\**(true|false)\\** \\|").FindAllStringSubmatch(string(page), -1) {
		got = append(got, row[1]+": "+row[2])
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("linda.md lists other claims than the models have (-models +page):\n%s", diff)
	}
}
