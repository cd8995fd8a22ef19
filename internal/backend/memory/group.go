package memory

import (
	"encoding/binary"
	"slices"

	"github.com/twsrun/twsrun/internal/query"
	"github.com/twsrun/twsrun/internal/value"
)

// A group is the rows of one key in one batch.
type group struct {
	rank  rank
	entry *entry
}

// rank is the start of a key, such that keys of different ranks sort as their
// ranks do. Sorting by it spares most looks at the keys themselves.
type rank struct{ hi, lo uint64 }

const rankBytes = 16

func (r rank) byteAt(place int) byte {
	if place < 8 {
		return byte(r.hi >> (56 - 8*place))
	}
	return byte(r.lo >> (120 - 8*place))
}

func rankOf(key value.Value) rank {
	if key.Kind() == value.Struct && len(key.Items()) > 0 {
		return rank{hi: uint64(value.Struct) << 56, lo: rankOf(key.Items()[0]).hi}
	}
	var b [rankBytes]byte
	switch k := key.Kind(); {
	case k == value.String:
		b[0] = byte(k)
		copy(b[1:], key.Text())
	case k.IsNumber():
		b[0] = byte(value.Int)
		binary.BigEndian.PutUint64(b[1:], value.OrderedBits(key.Number()))
	default:
		b[0] = byte(k)
	}
	return rank{binary.BigEndian.Uint64(b[:8]), binary.BigEndian.Uint64(b[8:])}
}

func compareGroups(a, b group) int {
	switch {
	case a.rank.hi < b.rank.hi, a.rank.hi == b.rank.hi && a.rank.lo < b.rank.lo:
		return -1
	case a.rank != b.rank:
		return 1
	default:
		return value.Compare(a.entry.key, b.entry.key)
	}
}

func compareEntries(a, b *entry) int { return compareGroups(group{a.rank, a}, group{b.rank, b}) }

func (r *keyedOperator) orderEntries(a, b *entry) int {
	if r.descending {
		return compareEntries(b, a)
	}
	return compareEntries(a, b)
}

// group sorts rows by key, keeping each key's rows as they arrived. Some keys may
// also get a group without rows. The result and rowsOf are valid until the next call.
func (r *keyedOperator) group(rows []value.Value, reader *query.RowReader, also []*entry) ([]group, error) {
	r.grouping++
	r.groups, r.owners = r.groups[:0], r.owners[:0]
	for _, e := range also {
		e.grouping, e.count = r.grouping, 0
		r.groups = append(r.groups, group{e.rank, e})
	}
	for _, row := range rows {
		key, err := reader.Key(row)
		if err != nil {
			return nil, err
		}
		r.owners = append(r.owners, r.store.ensure(key))
	}
	// This loop has no lookups, so the CPU can fetch many entries from memory at once.
	for _, e := range r.owners {
		if e.grouping != r.grouping {
			r.store.touch(e)
			e.grouping, e.count = r.grouping, 0
			r.groups = append(r.groups, group{e.rank, e})
		}
		e.count++
	}
	r.sorter.sort(r.groups)
	if r.descending {
		slices.Reverse(r.groups)
	}
	var next int32
	for _, g := range r.groups {
		g.entry.end = next
		next += g.entry.count
	}
	r.grouped = slices.Grow(r.grouped[:0], len(rows))[:len(rows)]
	for i, e := range r.owners {
		r.grouped[e.end] = rows[i]
		e.end++
	}
	return r.groups, nil
}

func (r *keyedOperator) rowsOf(g group) []value.Value {
	return r.grouped[g.entry.end-g.entry.count : g.entry.end]
}
