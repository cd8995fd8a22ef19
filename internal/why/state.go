package why

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/twsrun/twsrun/internal/proc"
	"github.com/twsrun/twsrun/internal/query"
	"github.com/twsrun/twsrun/internal/record"
	"github.com/twsrun/twsrun/internal/value"
)

// waiting lists pending timers and the rows that joins hold, first those of the named keys.
func waiting(state *record.Snapshot, now Now, named names) (reasons []string) {
	for i, held := range slices.Backward(state.Stages) {
		room := most - len(reasons)
		switch kind := now.Query.Stages[i].Kind.(type) {
		case *query.Join:
			reasons = append(reasons, heldByJoin(kind, held.Cells, now, named, room)...)
		case *query.Processor:
			timers := firstTimers(held.Timers, named, len(reasons) == 0)
			for _, t := range timers[:min(len(timers), room)] {
				reasons = append(reasons, now.Timer(kind, t))
			}
			reasons = append(reasons, waitingInFamilies(&held, now, named, room)...)
		case *query.Rowwise:
		}
	}
	return reasons
}

// firstTimers returns the timers of the named keys in order. If those have none, it may return all the others.
func firstTimers(timers []record.Timer, named names, orOthers bool) []record.Timer {
	isNamed := func(t record.Timer) bool { return named.has(t.Key) }
	if !orOthers || slices.ContainsFunc(timers, isNamed) {
		timers = slices.DeleteFunc(timers, func(t record.Timer) bool { return !isNamed(t) })
	}
	slices.SortStableFunc(timers, func(a, b record.Timer) int { return cmp.Compare(a.At, b.At) })
	return timers
}

// Timer says what a pending timer waits for.
func (n Now) Timer(stage *query.Processor, t record.Timer) string {
	key, at := value.Brief(t.Key), instant(t.At)
	subject := "the timer of key " + key + " waits"
	if name := stage.Options.TimerName; name != "" {
		subject = fmt.Sprintf("the %s of key %s that ends at %s waits in state", name, key, at)
	}
	if stage.Groups != proc.NoGroups {
		subject = fmt.Sprintf("the timeout of key %s at %s fires only once time has passed it, and so waits", key, at)
	}
	if len(n.Query.Keyed) > 1 {
		subject = "in stage " + stage.Name + ", " + subject
	}
	switch due := stage.FiresAt(t.At); {
	case stage.Query.Time == proc.EventTime && stage.Lag > 0:
		return subject + n.forWatermark(due) + "; the join before it holds rows back by " + value.FormatDuration(stage.Lag)
	case stage.Query.Time == proc.EventTime:
		return subject + n.forWatermark(due)
	case due <= n.Clock:
		return fmt.Sprintf("%s only for the next batch: the clock has reached %s", subject, at)
	default:
		return fmt.Sprintf("%s for the clock to reach %s, and it is at %s", subject, instant(due), instant(n.Clock))
	}
}

// waitingInFamilies lists the timers of a DoFn, first those of the named keys.
func waitingInFamilies(held *record.StageSnapshot, now Now, named names, room int) (reasons []string) {
	timers := held.FamilyTimers()
	if isNamed := func(c record.Cell) bool { return named.has(c.Key) }; slices.ContainsFunc(timers, isNamed) {
		timers = slices.DeleteFunc(timers, func(c record.Cell) bool { return !isNamed(c) })
	}
	for _, c := range timers[:min(len(timers), room)] {
		family, due := held.Variables[c.Variable], proc.FiringTime(c.Value)
		subject := fmt.Sprintf("%s [%s] of key %s waits", family.Name, c.MapKey, value.Brief(c.Key))
		if family.Domain == proc.ProcessingTime {
			subject += fmt.Sprintf(" for the clock to reach %s, and it is at %s", instant(due), instant(now.Clock))
		} else {
			subject += now.forWatermark(due)
		}
		reasons = append(reasons, subject)
	}
	return reasons
}

// expired finds a value that has expired though no batch has removed it yet.
func expired(held *record.StageSnapshot, variable string, key value.Value) []string {
	for _, c := range held.Cells {
		if held.Variables[c.Variable].Name == variable && value.Compare(c.Key, key) == 0 {
			return []string{"its TTL ended at " + instant(c.Expires)}
		}
	}
	return nil
}
