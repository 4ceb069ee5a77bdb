package foreign

import (
	"regexp"

	"ccscheck/internal/base/diag"
)

// pseuCo matches the start of a text in pseuCo's CCS: any comments, and then a definition with := or
// a term in which an action has ! or ?. No text in the modelling language starts in either way.
var pseuCo = regexp.MustCompile(`^(?:\s|(?:#|//)[^\r\n]*[\r\n]|\(\*(?:[^*]|\*+[^*)])*\*+\))*` +
	`(?:(?:range\s+)?[\w']+\s*(?:\[[^\]]*\]\s*)?(:=)|(?:(?:\([^*]|[a-z]\w*\.)[^;!?]*|[a-z]\w*)([!?]))`)

// RefusePseuCo gives an error for a text in pseuCo's CCS, and otherwise nil.
func RefusePseuCo(source *diag.Source) error {
	found := pseuCo.FindStringSubmatchIndex(source.Text)
	if found == nil {
		return nil
	}
	return diag.Errorf(diag.Pos{Source: source, Offset: max(found[2], found[4])},
		"this looks like pseuCo's CCS, which is not supported; in ccscheck, P := a?.b!.P is written P = a.'b.P;")
}
