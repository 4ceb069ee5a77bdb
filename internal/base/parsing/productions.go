package parsing

// The shapes that productions share. Each takes a function, maybe, that reads one item,
// or gives nil if none starts at the token. Wanted names the item for users.

// Need reads one item.
func Need[Item any](s *Stream, wanted string, maybe func() *Item) *Item {
	item := maybe()
	if item == nil {
		s.Unexpected(wanted)
	}
	return item
}

// Repeated reads any number of items.
func Repeated[Item any](maybe func() *Item) []*Item {
	var items []*Item
	for item := maybe(); item != nil; item = maybe() {
		items = append(items, item)
	}
	return items
}

// Chain reads any number of items with a separator between them.
func Chain[Item any](s *Stream, separator, wanted string, maybe func() *Item) []*Item {
	first := maybe()
	if first == nil {
		return nil
	}
	items := []*Item{first}
	for s.Accept(separator) {
		items = append(items, Need(s, wanted, maybe))
	}
	return items
}

// List reads at least one item, with commas between them.
func List[Item any](s *Stream, wanted string, maybe func() *Item) []*Item {
	items := Chain(s, ",", wanted, maybe)
	if items == nil {
		s.Unexpected(wanted)
	}
	return items
}

// Bracketed reads a [List] in brackets, if the token opens one.
func Bracketed[Item any](s *Stream, open, closer, wanted string, maybe func() *Item) []*Item {
	if !s.Accept(open) {
		return nil
	}
	items := List(s, wanted, maybe)
	s.Expect(closer)
	return items
}
