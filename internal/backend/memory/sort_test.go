package memory

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/twsrun/twsrun/internal/value"
)

var pair = value.StructOf(
	value.Field{Name: "region", Type: value.AnyType},
	value.Field{Name: "id", Type: value.AnyType},
)

var keyKinds = map[string]func(n int) value.Value{
	"short text": func(n int) value.Value { return value.OfString(fmt.Sprint("user-", n)) },
	"a long start in common": func(n int) value.Value {
		return value.OfString(fmt.Sprint("devices/europe/west/", n))
	},
	"scattered text": func(n int) value.Value { return value.OfString(fmt.Sprintf("%x", uint64(n)*0x9e3779b185ebca87)) },
	"numbers":        func(n int) value.Value { return value.OfInt(int64(n-500) * 1_000_003) },
	"two fields": func(n int) value.Value {
		return value.OfStruct(pair, value.OfInt(int64(n%3)), value.OfInt(int64(n)))
	},
	"text and a null": func(n int) value.Value {
		if n == 0 {
			return value.Value{}
		}
		return value.OfString(fmt.Sprint(n))
	},
}

func shuffledGroups(count int, key func(int) value.Value) (groups []group) {
	for _, n := range rand.New(rand.NewPCG(1, 1)).Perm(count) {
		e := &entry{key: key(n), rank: rankOf(key(n))}
		groups = append(groups, group{e.rank, e})
	}
	return groups
}

func TestGroupsAreSortedByTheirKeys(t *testing.T) {
	var sorter groupSorter
	for name, key := range keyKinds {
		for _, count := range []int{3000, fewGroups, fewGroups + 1} {
			got := shuffledGroups(count, key)
			want := slices.Clone(got)
			slices.SortFunc(want, func(a, b group) int { return value.Compare(a.entry.key, b.entry.key) })
			sorter.sort(got)
			if !slices.Equal(got, want) {
				t.Errorf("%s: %d keys are not in order", name, count)
			}
		}
	}
}

func BenchmarkSortingGroups(b *testing.B) {
	shuffled := shuffledGroups(6000, keyKinds["short text"])
	groups := slices.Clone(shuffled)
	b.Run("by comparing", func(b *testing.B) {
		for b.Loop() {
			copy(groups, shuffled)
			slices.SortFunc(groups, compareGroups)
		}
	})
	b.Run("by radix", func(b *testing.B) {
		var sorter groupSorter
		for b.Loop() {
			copy(groups, shuffled)
			sorter.sort(groups)
		}
	})
}
