package timeline

import (
	"cmp"
	"slices"

	"github.com/twsrun/twsrun/internal/golden/transcript"
	"github.com/twsrun/twsrun/internal/query"
	"github.com/twsrun/twsrun/internal/record"
	"github.com/twsrun/twsrun/internal/value"
	"github.com/twsrun/twsrun/internal/why"
)

// A reading puts the rows and the changes of a batch into its column.
type reading struct {
	*column
	batch *record.Batch
	room  *room
	moves why.Moves // before the batch
	paths paths
}

func (r *reading) addRows() {
	late := r.addLate()
	for _, input := range r.batch.Query.Inputs {
		r.listInput(input)
		r.drawInput(input, late)
	}
	r.addOutputs(r.addEmitted())
	for position, stage := range r.batch.Query.Stages {
		changes := r.batch.Stages[position].Changes
		first := transcript.SortChanges(changes[:min(len(changes), manyLines)])
		r.list(&r.Changes, len(changes), func(i int) line { return changeLine(r.batch.Query, stage, &first[i]) })
	}
}

func (r *reading) list(to *lines, n int, at func(i int) line) {
	r.room.fill(to, n, func(i int) line {
		l := at(i)
		l.Batch = r.batch.ID
		if r.batch.Err != nil {
			l.Undone = "rolled back"
		} else if r.batch.Lost {
			l.Undone = "commit lost"
		}
		return l
	})
}

func eventTimeOf(row value.Value, reader *query.RowReader) *int64 {
	if at, ok := reader.Time(row); ok {
		return &at
	}
	return nil
}

// onAxis returns where a row with an event time is drawn.
func (r *reading) onAxis(eventTime *int64) *int64 {
	if r.batch.Query.HasWatermark() {
		return eventTime
	}
	return new(r.batch.Clock)
}

// lateRows has the points of a batch's late rows, by their event times.
type lateRows map[int64][]point

// take reports whether a row with these keys is one of them, which then no longer counts.
func (late lateRows) take(at int64, input string, keys []key) bool {
	i := slices.IndexFunc(late[at], func(p point) bool {
		return cmp.Or(p.Input, input) == input && len(p.Keys) > 0 && slices.Contains(keys, p.Keys[0])
	})
	if i >= 0 {
		late[at][i] = late[at][0]
		late[at] = late[at][1:]
	}
	return i >= 0
}

func (r *reading) addLate() lateRows {
	b, byTime := r.batch, lateRows{}
	for _, stage := range b.Query.Keyed {
		late := b.Stages[stage.Position].Late
		points := make([]point, len(late))
		for i := range late {
			points[i] = r.latePoint(stage, late[i])
			if at := points[i].At; at != nil {
				byTime[*at] = append(byTime[*at], points[i])
			}
		}
		r.LateRows = append(r.LateRows, thinned(points, maxPoints)...)
		r.list(&r.Late, len(late), func(i int) line {
			if len(late[i].Items()) == 0 {
				return unseenLate
			}
			row, _ := stage.Kind.ReadLate(late[i])
			return line{point: points[i], Text: row.String(), Why: why.Lateness(late[i], stage, b, r.moves)}
		})
	}
	r.list(&r.Late, len(b.Unseen.Late), func(int) line { return unseenLate })
	return byTime
}

var unseenLate = line{Text: "a late row; Spark does not report which one"}

func (r *reading) latePoint(stage *query.Stage, late value.Value) (p point) {
	if len(late.Items()) == 0 {
		return p
	}
	row, reader := stage.Kind.ReadLate(late)
	p = point{At: eventTimeOf(row, reader), Keys: r.paths.keyOf(stage, reader, row)}
	if join, ok := stage.Kind.(*query.Join); ok {
		if from := stage.From[join.SideOf(late.Type().Fields[0].Name)].Input; from != nil {
			p.Input = from.Name
		}
	}
	return p
}

func (r *reading) listInput(input *query.Input) {
	given, from := r.batch.Inputs.Of(input.Position), query.Source{Input: input}
	r.list(&r.In, len(given), func(i int) line {
		l := line{point: point{Input: input.Name}, Text: given[i].String(), Why: "the input's filter drops it"}
		for _, row := range r.paths.derive(from, given[i]) {
			l.At = eventTimeOf(row, input.Reader())
			l.Keys = r.paths.follow(from, row).keys
			l.Why = ""
		}
		if r.batch.Err != nil {
			l.Why = "" // it may be the row that has failed
		}
		return l
	})
}

func (r *reading) drawInput(input *query.Input, late lateRows) {
	var accepted []value.Value
	reader, from := input.Reader(), query.Source{Input: input}
	for _, row := range r.batch.Prepared.Of(input.Position) {
		at, hasTime := reader.Time(row)
		if !hasTime || len(late[at]) == 0 || !late.take(at, input.Name, r.paths.follow(from, row).keys) {
			accepted = append(accepted, row)
		}
	}
	r.Accepted += len(accepted)
	for i := range evenly(len(accepted), maxPoints) {
		at := r.onAxis(eventTimeOf(accepted[i], reader))
		r.Rows = append(r.Rows, point{at, input.Name, r.paths.follow(from, accepted[i]).keys})
	}
}

// addEmitted lists the rows that pass from one stage with keys to another. It returns the keys of the rows that reach
// the output, by their texts and in order.
func (r *reading) addEmitted() map[string][][]key {
	ofOutput := map[string][][]key{}
	for _, stage := range r.batch.Query.Keyed {
		part := &r.batch.Stages[stage.Position]
		found := 0
		for i, row := range part.Output {
			if found == manyLines && len(r.batch.Query.Keyed) == 1 {
				break // no more are listed
			}
			f := r.paths.follow(query.Source{Stage: stage}, row)
			if len(f.keys) > 0 {
				r.list(&r.Between, 1, func(int) line {
					return line{point: point{Keys: append(r.paths.emitter(stage, part, i), f.keys...)}, Text: row.String()}
				})
			}
			for _, out := range f.output[:min(len(f.output), manyLines-found)] {
				ofOutput[out.String()] = append(ofOutput[out.String()], r.paths.emitter(stage, part, i))
				found++
			}
		}
	}
	return ofOutput
}

func (r *reading) addOutputs(keys map[string][][]key) {
	q := r.batch.Query
	for position, rows := range r.batch.Outputs {
		r.list(&r.Out, len(rows), func(i int) line {
			l := line{Text: rows[i].String()}
			if q.ShowsNameOf(position) {
				l.Output = q.Outputs[position].Name
			} else if owners := keys[l.Text]; len(owners) > 0 {
				l.Keys, keys[l.Text] = owners[0], owners[1:]
			}
			return l
		})
	}
}
