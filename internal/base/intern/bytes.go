package intern

// Bytes gives the memory of t's records and of its index. No other goroutine may be writing.
func (t *Table[W]) Bytes() int {
	words := 0
	for _, chunk := range t.chunks[:t.count] {
		words += len(chunk)
	}
	return 8*words + t.index.Bytes()
}

// Bytes gives the memory of x.
func (x *Index) Bytes() (bytes int) {
	for shard := range uint32(shards) {
		bytes += 8 * len(x.shard(shard))
	}
	return bytes
}
