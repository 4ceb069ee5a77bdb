package ltl

// Call a moment idle if its step has no atoms, and leaves those of the state as they are. A formula ignores idle moments if
// adding or removing some never changes its value. That is shown part by part, from how a part's value at an idle moment
// relates to its value at the next (after Paun and Chechik, "Events in linear-time properties", 1999).

// idling is what is known of a formula at each idle moment.
type idling struct {
	// blind says that at the other moments its value does not depend on the idle ones.
	blind bool
	// It may be known to be false there, or true.
	isFalse, isTrue bool
	// rises says that if it holds there, it holds at the next moment, and falls says the converse.
	rises, falls bool
}

var steady = idling{blind: true, rises: true, falls: true}

// IgnoresIdling reports whether the form of f shows that it ignores idle moments.
func (f *Formula) IgnoresIdling() bool {
	i := f.idling()
	return i.blind && i.rises && i.falls
}

func (f *Formula) idling() idling {
	var parts []idling
	for _, part := range f.Parts {
		if parts = append(parts, part.idling()); !parts[len(parts)-1].blind {
			return idling{}
		}
	}
	isSteady := false
	switch f.Op {
	case Step:
		return idling{blind: true, isFalse: true, rises: true}
	case Not:
		return parts[0].negated()
	case And:
		return conjoined(parts)
	case Or:
		for i := range parts {
			parts[i] = parts[i].negated()
		}
		return conjoined(parts).negated()
	case State:
		isSteady = true
	case Eventually:
		isSteady = parts[0].rises
	case Always:
		isSteady = parts[0].falls
	case Until:
		isSteady = parts[1].rises && (parts[0].isTrue || parts[0].falls && parts[1].falls)
	case Next:
	}
	if isSteady {
		return steady
	}
	return idling{}
}

func (i idling) negated() idling {
	return idling{blind: i.blind, isFalse: i.isTrue, isTrue: i.isFalse, rises: i.falls, falls: i.rises}
}

func conjoined(parts []idling) idling {
	all := idling{blind: true, isTrue: true, rises: true, falls: true}
	for _, part := range parts {
		all.isFalse, all.isTrue = all.isFalse || part.isFalse, all.isTrue && part.isTrue
		all.rises, all.falls = all.rises && part.rises, all.falls && part.falls
	}
	all.rises = all.rises || all.isFalse
	return all
}
