package memory

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/twsrun/twsrun/internal/proc"
	"github.com/twsrun/twsrun/internal/value"
)

// This file fires the timers of Beam's DoFns. Each is an entry of a map variable; see proc.Family.

// maxFirings is how often timers may fire for one key in one batch. One that sets itself again may never stop.
const maxFirings = 1_000_000

// queueOf returns the queue of a time domain. It may hold timers that have since been moved or cleared.
func (s *store) queueOf(domain string) *queue[place] {
	if domain == proc.EventTime {
		return &s.eventFamilies
	}
	return &s.clockFamilies
}

func (p place) firesAt(at int64) bool { return !p.m.value.IsNull() && proc.FiringTime(p.m.value) == at }

// fireFamilies fires the timers that are due, and those that come due by being set meanwhile.
func (r *keyedOperator) fireFamilies() error {
	firings := map[*entry]int{}
	for {
		at, due := r.nextDue(proc.EventTime, r.Times().Watermark)
		if due == nil {
			at, due = r.nextDue(proc.ProcessingTime, r.batch.Clock)
		}
		if due == nil {
			return nil
		}
		for i, p := range due {
			if !p.firesAt(at) {
				continue
			}
			firings[p.entry]++
			if err := r.fire(p, firings[p.entry]); err != nil {
				r.requeue(due[i:], at)
				return err
			}
		}
	}
}

// nextDue takes the timers of the earliest instant that is due, by key, family and tag.
func (r *keyedOperator) nextDue(domain string, limit int64) (at int64, due []place) {
	pending := r.store.queueOf(domain)
	for q, ok := pending.pop(limit); ok; q, ok = pending.pop(limit) {
		at, limit = q.at, q.at
		due = append(due, q.item)
	}
	slices.SortFunc(due, func(a, b place) int {
		return cmp.Or(r.orderEntries(a.entry, b.entry), cmp.Compare(a.v, b.v), value.Compare(a.m.key, b.m.key))
	})
	return at, due
}

// requeue keeps the timers that a failed batch has not come to.
func (r *keyedOperator) requeue(timers []place, at int64) {
	for _, p := range timers {
		r.store.queueOf(r.store.vars[p.v].Domain).push(at, p)
	}
}

func (r *keyedOperator) fire(p place, firings int) error {
	timer := p.m.value
	r.enter(callTimer, p.entry)
	if firings > maxFirings {
		return fmt.Errorf("timers have fired %d times for this key in one move of time; "+
			"either a timer sets itself again for ever, or the step moves time very far", maxFirings)
	}
	r.store.touch(p.entry)
	r.store.write(p, value.Value{}, 0)
	handler := r.instance.(proc.FamilyHandler)
	err := proc.Guard(func() error { return handler.Fire(p.entry.key, p.v, p.m.key.Text(), timer) })
	return r.leave(err, 0)
}

// familyTimers yields when each timer of a key's families is due, in no order.
func (s *store) familyTimers(e *entry, yield func(at int64)) {
	for v, declared := range s.vars {
		if declared.Domain == "" {
			continue
		}
		for m := range e.slots[v].inOrder() {
			yield(proc.FiringTime(m.value))
		}
	}
}
