package network

// The receiving side of handshakes. An input is a function of the message, so
// what it does is memoised for each message and each local state.

import (
	"slices"

	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/value"
)

// A reply indexes Network.replyDeltas and Network.replyDests.
type reply uint32

const (
	noReply   reply = iota // the partner cannot take the message
	askReply               // the table does not know
	soloReply              // no partner is needed
)

// A listener is the inputs of one slot on one channel.
type listener struct {
	slot    int
	bit     uint32                  // in a sign
	inputs  map[uint32][]*term.Move // by local state
	highest uint32                  // of those states
	links   map[string]*link        // by message
	tabled  []*link                 // those that still have a full table
}

// A link is one message offered to one listener.
type link struct {
	slot int
	// table gives the reply of each local state. Its last entry holds for all higher ones.
	table []reply

	listener *listener
	message  []value.Value
	// replies takes the place of a table that would be too large.
	replies map[uint32]reply
}

// solo is the link of a move that needs no partner.
var solo = &link{table: []reply{soloReply}, listener: &listener{bit: alone}}

func (k *link) lookUp(locals []uint32) reply {
	return k.table[min(int(locals[k.slot]), len(k.table)-1)]
}

func (n *Network) linkFor(l *listener, message []value.Value) *link {
	code := n.store.Code(message)
	if k := l.links[code]; k != nil {
		return k
	}
	if l.links == nil {
		l.links = map[string]*link{}
	}
	k := &link{slot: l.slot, table: []reply{noReply}, listener: l, message: message}
	l.links[code] = k
	if n.extend(k, l.highest) {
		l.tabled = append(l.tabled, k)
		for local := range l.inputs {
			k.table[local] = askReply
		}
	}
	return k
}

func (n *Network) addInput(l *listener, local uint32, input *term.Move) {
	l.inputs[local], l.highest = append(l.inputs[local], input), max(l.highest, local)
	l.tabled = slices.DeleteFunc(l.tabled, func(k *link) bool { return !n.extend(k, local) })
	for _, k := range l.tabled {
		k.table[local] = askReply
	}
}

// extend gives a local state its own entry. If there is no room, the link gives up its table.
func (n *Network) extend(k *link, local uint32) bool {
	missing := max(0, int(local)+2-len(k.table))
	if missing > n.budgets.LinkEntries {
		k.table, k.replies = []reply{askReply}, map[uint32]reply{}
		return false
	}
	n.budgets.LinkEntries -= missing
	k.table = append(k.table, make([]reply, missing)...)
	return true
}

// recall is the slow half of lookUp. It gives askReply if the reply has still to be learned.
func (k *link) recall(local uint32) reply {
	if k.listener.inputs[local] == nil {
		return noReply
	}
	if r, ok := k.replies[local]; ok {
		return r
	}
	return askReply
}

// learnReply computes what a local state does with the message of a link.
func (f *frame) learnReply(k *link, local uint32) (reply, error) {
	var dests []dest
	var delta uint64
	for _, input := range k.listener.inputs[local] {
		accepts, err := f.store.Accepts(input, k.message)
		if accepts {
			var d dest
			d, delta, err = f.destination(k.slot, local, input, k.message)
			dests = append(dests, d)
		}
		if err != nil {
			return noReply, err
		}
	}
	r := noReply
	if len(dests) > 0 {
		if r = reply(len(f.replyDeltas)); len(dests) > 1 {
			delta = special
		}
		f.replyDeltas, f.replyDests = append(f.replyDeltas, delta), append(f.replyDests, dests)
	}
	if k.replies != nil {
		k.replies[local] = r
	} else {
		k.table[local] = r
	}
	return r, nil
}
