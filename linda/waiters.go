package linda

// This file finds the waiting requests that a new tuple answers.
//
// Requests queue under their shape, mask and key, as the bag indexes tuples. A new tuple looks into
// two queues for each mask that is waited on in its shape, so it costs no more among many waiters.

import "slices"

type queueKey struct {
	shape shape
	mask  mask
	key   uint64
	kind  Kind
}

type maskCount struct {
	mask    mask
	waiting int
}

type waiters struct {
	masks  map[shape][]maskCount
	queues map[queueKey][]*instance // oldest first
}

func queueOf(request Event) queueKey {
	s, m := request.Tuple.pattern()
	return queueKey{s, m, request.Tuple.key(m), request.Kind}
}

func (w *waiters) add(i *instance) {
	if w.queues == nil {
		w.masks, w.queues = map[shape][]maskCount{}, map[queueKey][]*instance{}
	}
	q := queueOf(i.waitsOn)
	w.queues[q] = append(w.queues[q], i)
	w.count(q, +1)
}

func (w *waiters) remove(i *instance) {
	q := queueOf(i.waitsOn)
	switch queue := w.queues[q]; {
	case len(queue) == 1:
		delete(w.queues, q)
	case queue[0] == i:
		w.queues[q] = queue[1:]
	default:
		at := slices.Index(queue, i)
		w.queues[q] = slices.Delete(queue, at, at+1)
	}
	w.count(q, -1)
}

func (w *waiters) count(q queueKey, change int) {
	masks := w.masks[q.shape]
	at := slices.IndexFunc(masks, func(c maskCount) bool { return c.mask == q.mask })
	switch {
	case at < 0:
		w.masks[q.shape] = append(masks, maskCount{q.mask, change})
	case masks[at].waiting+change > 0:
		masks[at].waiting += change
	case len(masks) == 1:
		delete(w.masks, q.shape)
	default:
		w.masks[q.shape] = slices.Delete(masks, at, at+1)
	}
}

// answeredBy gives every waiting Read that matches t, and the In that has waited longest, if any.
func (w *waiters) answeredBy(t Tuple) (readers []*instance, taker *instance) {
	if len(w.masks) == 0 {
		return nil, nil
	}
	s, _ := t.pattern()
	for _, c := range w.masks[s] {
		key := t.key(c.mask)
		for _, i := range w.queues[queueKey{s, c.mask, key, Read}] {
			if i.waitsOn.Tuple.Matches(t) {
				readers = append(readers, i)
			}
		}
		for _, i := range w.queues[queueKey{s, c.mask, key, In}] {
			if i.waitsOn.Tuple.Matches(t) {
				if taker == nil || i.waitsOn.Line < taker.waitsOn.Line {
					taker = i
				}
				break
			}
		}
	}
	return readers, taker
}
