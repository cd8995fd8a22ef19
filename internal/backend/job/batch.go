package job

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/twsrun/twsrun/internal/guest/wire"
	"github.com/twsrun/twsrun/internal/record"
)

// This file runs a batch job, and names the facts of its plans as the scenario does.

// takeInBatchJob starts main only for a run step.
func (t *turn) takeInBatchJob(step record.Step) (err error) {
	t.plan = record.Plan{}
	if step.Query != nil {
		err = t.change(step.Query.Job)
	}
	if step.Kind == record.ClockStep {
		t.clock, err = step.Target("clock", t.clock, t.clock)
	}
	if err != nil || step.Kind != record.RunStep {
		return err
	}
	if err := t.replace(step.Replaced); err != nil {
		return err
	}
	launchErr := t.launch()
	shown, err := plans.CallServing(t.driver, wire.None{}, t.serve())
	if launchErr != nil || err != nil {
		return cmp.Or(launchErr, err)
	}
	if len(t.now.Queries) > 0 {
		return t.inputs.job.Pos.Errorf("the job has started a streaming query, " +
			"and the step `run` is only for batch jobs; give the rows in `batch` steps instead")
	}
	t.plan = t.named(shown)
	t.emitWritesOfMain()
	return t.kill()
}

// replace has the job find the new rows of some inputs, whatever it has written there.
func (s *Session) replace(names []string) error {
	for _, in := range s.inputs.all {
		if !slices.Contains(names, in.name) {
			continue
		}
		in.source = s.inputs.sourceOf(in.place)
		if out := s.outputs.at(in.place); out != nil {
			out.held = nil
			out.replaced = false
		}
		_, err := forget.Call(s.driver, in.place)
		if err := errors.Join(err, s.broker.forget(in.place)); err != nil {
			return err
		}
	}
	return nil
}

// executed is a record.Plan that knows places by their keys.
type executed struct {
	Shuffles      int                 `json:"shuffles"`
	Broadcasts    int                 `json:"broadcasts"`
	Scans         []scan              `json:"scans"`
	Reads         map[string][]string `json:"reads"`
	PartitionRows []int               `json:"partitionRows"`
	Cached        []string            `json:"cached"`
}

type scan struct {
	Places  []string `json:"places"`
	Columns []string `json:"columns"`
	Pushed  []string `json:"pushed"`
	Pruned  []string `json:"pruned"`
}

func (s *Session) named(e executed) record.Plan {
	p := record.Plan{Shuffles: e.Shuffles, Broadcasts: e.Broadcasts, PartitionRows: e.PartitionRows, Cached: e.Cached}
	p.Scans = map[string]record.Scan{}
	for _, one := range e.Scans {
		for _, input := range s.inputsAt(one.Places) {
			known, isKnown := p.Scans[input]
			if !isKnown {
				known = record.Scan{Pushed: one.Pushed, Pruned: one.Pruned}
			}
			p.Scans[input] = record.Scan{
				Columns: distinct(known.Columns, one.Columns),
				Pushed:  inBoth(known.Pushed, one.Pushed),
				Pruned:  inBoth(known.Pruned, one.Pruned),
			}
		}
	}
	p.Reads = map[string][]string{}
	for written := range e.Reads {
		for _, out := range s.outputs.all {
			if out.has(place{Key: written}) {
				p.Reads[out.Name] = distinct(p.Reads[out.Name], s.inputsAt(e.originsOf(written)))
			}
		}
	}
	return p
}

// originsOf follows a place back through those that the same run has written.
func (e executed) originsOf(key string) []string {
	origins := slices.Clone(e.Reads[key])
	for i := 0; i < len(origins); i++ {
		for _, written := range slices.Sorted(maps.Keys(e.Reads)) {
			for _, earlier := range e.Reads[written] {
				if overlap(origins[i], written) && !slices.Contains(origins, earlier) {
					origins = append(origins, earlier)
				}
			}
		}
	}
	return origins
}

func (s *Session) inputsAt(keys []string) (names []string) {
	for _, in := range s.inputs.all {
		if slices.ContainsFunc(keys, func(key string) bool { return overlap(key, in.place.Key) }) {
			names = append(names, in.name)
		}
	}
	return names
}

// overlap reports whether two places are the same, or one is a folder in the other.
func overlap(a, b string) bool {
	return strings.HasPrefix(a+"/", b+"/") || strings.HasPrefix(b+"/", a+"/")
}

func distinct(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

func inBoth(a, b []string) []string {
	return slices.DeleteFunc(distinct(a), func(name string) bool { return !slices.Contains(b, name) })
}
