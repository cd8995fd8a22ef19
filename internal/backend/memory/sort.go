package memory

import "slices"

// A groupSorter puts groups in the order of compareGroups. It sorts many by radix, on the
// first bytes in which their ranks differ, and compares only those that these leave equal.
type groupSorter struct {
	items, spare []uint64 // the bytes of a group's rank above its index
	unsorted     []group
}

const (
	fewGroups  = 256 // up to which comparing is quicker
	radixBytes = 4
	indexBits  = 64 - 8*radixBytes
)

func (s *groupSorter) sort(groups []group) {
	if len(groups) <= fewGroups {
		slices.SortFunc(groups, compareGroups)
		return
	}
	places := firstDifferences(groups)
	s.items = s.items[:0]
	for i := range groups {
		var digits uint64
		for _, place := range places {
			digits = digits<<8 | uint64(groups[i].rank.byteAt(place))
		}
		s.items = append(s.items, digits<<indexBits|uint64(i))
	}
	for digit := range places {
		s.sortByByte(indexBits + 8*digit)
	}
	s.unsorted = append(s.unsorted[:0], groups...)
	start := 0 // of the groups with the same digits
	for i, item := range s.items {
		groups[i] = s.unsorted[uint32(item)]
		if i+1 < len(groups) && s.items[i+1]>>indexBits == item>>indexBits {
			continue
		}
		if i > start {
			slices.SortFunc(groups[start:i+1], compareGroups)
		}
		start = i + 1
	}
}

// firstDifferences returns the places of the first bytes in which the ranks are not all alike.
func firstDifferences(groups []group) (places []int) {
	var differences rank
	for _, g := range groups {
		differences.hi |= g.rank.hi ^ groups[0].rank.hi
		differences.lo |= g.rank.lo ^ groups[0].rank.lo
	}
	for place := range rankBytes {
		if differences.byteAt(place) != 0 && len(places) < radixBytes {
			places = append(places, place)
		}
	}
	return places
}

// sortByByte keeps items that have the same byte in their order.
func (s *groupSorter) sortByByte(shift int) {
	var next [256]int32
	for _, item := range s.items {
		next[byte(item>>shift)]++
	}
	var sum int32
	for b, count := range next {
		next[b] = sum
		sum += count
	}
	s.spare = slices.Grow(s.spare[:0], len(s.items))[:len(s.items)]
	for _, item := range s.items {
		b := byte(item >> shift)
		s.spare[next[b]] = item
		next[b]++
	}
	s.items, s.spare = s.spare, s.items
}
