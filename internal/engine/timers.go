package engine

import (
	"math"
	"slices"
)

const never = math.MaxInt64

type timer struct {
	entry *entry
	at    int64
}

func (s *store) setTimer(e *entry, at int64) {
	if t := (timer{e, at}); !s.placeTimer(t, true) {
		s.journal.timers = append(s.journal.timers, timerOp{t, TimerSet, false})
		s.schedule(e)
	}
}

// removeTimer deletes a timer, or notes that it has fired, which it can do
// after another timer's callback deleted it.
func (s *store) removeTimer(e *entry, at int64, why Op) {
	t := timer{e, at}
	if existed := s.placeTimer(t, false); existed || why == TimerFired {
		s.journal.timers = append(s.journal.timers, timerOp{t, why, existed})
	}
}

// placeTimer makes a timer exist or not, and reports whether it did before.
func (s *store) placeTimer(t timer, exist bool) bool {
	e := t.entry
	i, existed := slices.BinarySearch(e.timers, t.at)
	switch {
	case exist && !existed:
		e.timers = slices.Insert(e.timers, i, t.at)
		s.timerCount++
	case !exist && existed && i == 0 && len(e.timers) > 8: // spares moving a long list for each that fires
		e.timers = e.timers[1:]
		s.timerCount--
	case !exist && existed:
		e.timers = slices.Delete(e.timers, i, i+1)
		s.timerCount--
	}
	return existed
}

// schedule makes sure that the queue looks at e no later than its first timer.
func (s *store) schedule(e *entry) {
	if len(e.timers) > 0 && e.timers[0] < e.queued {
		e.queued = e.timers[0]
		s.timerQueue.push(e.queued, e)
	}
}

// due returns the timers at or before limit. Their keys are scheduled again
// when the batch ends.
func (s *store) due(limit int64) (due []timer) {
	for {
		q, ok := s.timerQueue.pop(limit)
		if !ok {
			return due
		}
		e := q.item
		if q.at != e.queued {
			continue // an earlier timer has taken its place
		}
		e.queued = never
		s.touch(e)
		for _, at := range e.timers {
			if at > limit {
				break
			}
			due = append(due, timer{e, at})
		}
	}
}
