package memory

import (
	"slices"

	"github.com/tidwall/btree"

	"github.com/twsrun/twsrun/internal/proc"
	"github.com/twsrun/twsrun/internal/value"
)

// store holds one stage's state and timers. Writes take effect at once and are
// journaled, so that commit and rollback cost what the batch touched.
type store struct {
	vars       []*variable
	byText     map[string]*entry // those whose key is a string, as most are
	byID       map[string]*entry // the others, by value.ID
	timerCount int
	timerQueue queue[*entry]
	ttlQueue   queue[place]

	eventFamilies, clockFamilies queue[place] // see queueOf

	clock   int64
	stamp   uint64 // counts batches, including those rolled back
	journal journal
	id      []byte // scratch
}

type variable struct {
	proc.Variable
	rows int // held, whether expired or not
}

// entry is all that one grouping key has.
type entry struct {
	key     value.Value
	slots   []slot // by variable
	timers  instants
	queued  int64 // when timerQueue looks at it next, or never
	rank    rank
	touched uint64 // the stamp of the last batch that had it in the journal

	grouping   uint64 // see keyedOperator.group
	count, end int32
}

// cell is a value that may expire. A null value is an empty cell.
type cell struct {
	value   value.Value
	expires int64  // 0 is never
	queued  int64  // when ttlQueue looks at it next; 0 is never
	stamp   uint64 // of the last batch that journaled it
}

// slot is one variable of one key. A list uses only the queued and stamp of
// its cell, and a map uses none of it.
type slot struct {
	cell
	*collection
}

type collection struct {
	list     []element
	replaced bool // the running batch cleared the list
	unsorted bool // a restart changed the TTL, so elements may expire out of order

	entries map[string]*mapCell     // emptied cells stay until the batch ends
	ordered *btree.BTreeG[mapEntry] // see inOrder
}

type element struct {
	value   value.Value
	expires int64
}

type mapCell struct {
	cell
	key value.Value
}

func newStore() *store { return &store{byText: map[string]*entry{}, byID: map[string]*entry{}} }

func (s *store) add(v proc.Variable) int {
	s.vars = append(s.vars, &variable{Variable: v})
	return len(s.vars) - 1
}

func (s *store) find(name string) int {
	return slices.IndexFunc(s.vars, func(v *variable) bool { return v.Name == name })
}

// held counts the entries of a family as timers.
func (s *store) held() (rows, timers int) {
	timers = s.timerCount
	for _, v := range s.vars {
		if v.Domain == "" {
			rows += v.rows
		} else {
			timers += v.rows
		}
	}
	return rows, timers
}

// lookup returns the entry of a key, or nil.
func (s *store) lookup(key value.Value) *entry {
	if key.Kind() == value.String {
		return s.byText[key.Text()]
	}
	s.id = value.AppendID(s.id[:0], key)
	return s.byID[string(s.id)]
}

// index returns the map that holds the entry of a key, and its name there.
func (s *store) index(key value.Value) (map[string]*entry, string) {
	if key.Kind() == value.String {
		return s.byText, key.Text()
	}
	return s.byID, value.ID(key)
}

// entries yields every entry, in no order.
func (s *store) entries(yield func(*entry) bool) {
	for _, index := range []map[string]*entry{s.byText, s.byID} {
		for _, e := range index {
			if !yield(e) {
				return
			}
		}
	}
}

// entry returns the entry of a key. One that is empty when the batch ends is
// dropped then.
func (s *store) entry(key value.Value) *entry {
	e := s.ensure(key)
	s.touch(e)
	return e
}

// ensure is entry for a caller that touches an existing entry itself.
func (s *store) ensure(key value.Value) *entry {
	e := s.lookup(key)
	if e == nil {
		e = &entry{key: key, slots: make([]slot, len(s.vars)), queued: never, rank: rankOf(key)}
		index, name := s.index(key)
		index[name] = e
		s.touch(e)
	}
	return e
}

func (s *store) sorted() []*entry { return s.sortedBy(compareEntries) }

func (s *store) sortedBy(order func(a, b *entry) int) []*entry {
	return slices.SortedFunc(s.entries, order)
}

func (s *store) dropIfEmpty(e *entry) {
	if e.timers.len() > 0 {
		return
	}
	for i := range e.slots {
		if sl := &e.slots[i]; !sl.value.IsNull() || sl.collection != nil && len(sl.list)+len(sl.entries) > 0 {
			return
		}
	}
	if s.lookup(e.key) == e { // a queue may still hold an entry that is long gone
		index, name := s.index(e.key)
		delete(index, name)
	}
}

func alive(expires, clock int64) bool { return expires == 0 || expires > clock }

func (c *cell) visible(clock int64) value.Value {
	if alive(c.expires, clock) {
		return c.value
	}
	return value.Value{}
}

func (c *collection) elements(clock int64) []value.Value {
	if c == nil {
		return nil
	}
	items := make([]value.Value, 0, len(c.list))
	for _, el := range c.list {
		if alive(el.expires, clock) {
			items = append(items, el.value)
		}
	}
	return items
}

func (s *store) exists(e *entry, v int) bool {
	sl := &e.slots[v]
	if sl.collection == nil {
		return !sl.visible(s.clock).IsNull()
	}
	for _, el := range slices.Backward(sl.list) {
		if alive(el.expires, s.clock) {
			return true
		}
	}
	for _, m := range sl.entries {
		if !m.visible(s.clock).IsNull() {
			return true
		}
	}
	return false
}

func (s *store) holdsState(e *entry) bool {
	for v := range e.slots {
		if s.exists(e, v) {
			return true
		}
	}
	return false
}

func (s *store) mapCell(e *entry, v int, key value.Value) *mapCell {
	if e.slots[v].collection == nil {
		return nil
	}
	s.id = value.AppendID(s.id[:0], key)
	return e.slots[v].entries[string(s.id)]
}

// expiry returns when something written to the variable now will expire.
func (s *store) expiry(v int) int64 {
	if ttl := s.vars[v].TTL; ttl > 0 {
		return s.clock + ttl
	}
	return 0
}

func (s *store) update(e *entry, v int, x value.Value) {
	s.write(place{e, nil, v}, x, s.expiry(v))
}

// put writes a map entry, or removes it if x is null.
func (s *store) put(e *entry, v int, key, x value.Value, expires int64) {
	m := s.mapCell(e, v, key)
	if m == nil {
		if x.IsNull() {
			return
		}
		if e.slots[v].collection == nil {
			e.slots[v].collection = &collection{entries: map[string]*mapCell{}}
		}
		m = &mapCell{key: key}
		e.slots[v].entries[value.ID(key)] = m
	}
	s.write(place{e, m, v}, x, expires)
}

// write fills or empties the cell of a value or a map entry.
func (s *store) write(p place, x value.Value, expires int64) {
	c := p.cell()
	s.saveCell(p, c)
	s.vars[p.v].rows += held(x) - held(c.value)
	if x.IsNull() {
		expires = 0
	}
	c.value, c.expires = x, expires
	if p.m != nil {
		p.entry.slots[p.v].reorder(p.m)
	}
	if domain := s.vars[p.v].Domain; domain != "" && !x.IsNull() {
		s.queueOf(domain).push(proc.FiringTime(x), p)
	}
	s.watch(p, expires)
}

func held(x value.Value) int {
	if x.IsNull() {
		return 0
	}
	return 1
}

func (s *store) append(e *entry, v int, x value.Value, expires int64) {
	sl := s.saveList(e, v)
	if n := len(sl.list); n > 0 && uint64(expires-1) < uint64(sl.list[n-1].expires-1) { // 0, for never, sorts last
		sl.unsorted = true
	}
	sl.list = append(sl.list, element{x, expires})
	s.vars[v].rows++
	s.watch(place{e, nil, v}, expires)
}

func (s *store) clear(e *entry, v int) {
	switch sl := &e.slots[v]; {
	case s.vars[v].Kind == proc.ValueState:
		s.write(place{e, nil, v}, value.Value{}, 0)
	case sl.collection == nil:
	case s.vars[v].Kind == proc.ListState:
		s.saveList(e, v)
		s.vars[v].rows -= len(sl.list)
		sl.list, sl.replaced = nil, true
	default:
		for _, m := range sl.entries {
			s.write(place{e, m, v}, value.Value{}, 0)
		}
	}
}

// wipe removes a variable's data from every key.
func (s *store) wipe(name string) {
	if v := s.find(name); v >= 0 && s.vars[v].rows > 0 {
		for e := range s.entries {
			s.touch(e)
			s.clear(e, v)
		}
	}
}
