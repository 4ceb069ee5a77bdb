package diag

import (
	"iter"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestGuessed bounds the names that are compared, since distance is quadratic.
const longestGuessed = 100

// Nearest gives the known name that a mistyped one most likely stands for, or "".
func Nearest(name string, known iter.Seq[string]) string {
	if len(name) > longestGuessed {
		return ""
	}
	best, bestDistance := "", (len(name)+3)/3
	for other := range known {
		if other == name || len(other) > longestGuessed {
			continue
		}
		d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(other))
		if d < len(name) && (d < bestDistance || d == bestDistance && (best == "" || likelier(name, other, best))) {
			best, bestDistance = other, d
		}
	}
	return best
}

// likelier breaks a tie in distance. Two letters that changed places leave the length as it was.
func likelier(name, a, b string) bool {
	if keptA, keptB := len(a) == len(name), len(b) == len(name); keptA != keptB {
		return keptA
	}
	return a < b
}

// Suggest gives "; did you mean X?" for the nearest known name, or "".
func Suggest(name string, known iter.Seq[string]) string {
	if near := Nearest(name, known); near != "" {
		return "; did you mean " + near + "?"
	}
	return ""
}
