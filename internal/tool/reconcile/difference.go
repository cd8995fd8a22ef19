package reconcile

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/twsrun/twsrun/internal/value"
	"github.com/twsrun/twsrun/internal/value/match"
)

// Difference is the first thing that two runs disagree on.
type Difference struct {
	Step   int    `json:"step"`            // from 1; 0 if the scenario has not started
	Where  string `json:"where,omitempty"` // the batch or the sink, in words
	Output string `json:"output,omitempty"`
	In     string `json:"in"` // rows, schema or error
	// Sides has, for each runtime, its error, its schema, or the rows that only it has.
	Sides [2][]string `json:"sides"`

	position int // of the table, among those of its step; an error comes first
}

func (d *Difference) isAfter(other *Difference) bool {
	return d.Step > other.Step || d.Step == other.Step && other.In != "error" && d.position > other.position
}

func firstDifference(a, b observation) *Difference {
	tables := slices.Concat(a.tables, b.tables)
	steps := slices.Concat(slices.Collect(maps.Keys(a.errors)), slices.Collect(maps.Keys(b.errors)))
	for _, t := range tables {
		steps = append(steps, t.step)
	}
	slices.Sort(steps)
	for _, step := range slices.Compact(steps) {
		if errors := [2]string{a.errors[step], b.errors[step]}; kindOf(errors[0]) != kindOf(errors[1]) {
			return &Difference{Step: step, In: "error", Sides: [2][]string{linesOf(errors[0]), linesOf(errors[1])}}
		}
		for i, t := range tables {
			if t.step != step {
				continue
			}
			if d := differenceOf(a.find(t.place), b.find(t.place), a.match); d != nil {
				d.Step, d.Where, d.Output, d.position = step, t.batch, t.output, i+1
				return d
			}
		}
	}
	return nil
}

var (
	errorClass = regexp.MustCompile(`\[[A-Z][A-Z_]+[A-Z_.]*]`)
	// volatile matches paths, and the numbers that Spark gives to columns, stages and queries.
	volatile = regexp.MustCompile(`\S*/\S*|#\d+|[[:xdigit:]-]{36}`)
)

// kindOf leaves out what differs between two runs of one fault. Versions of Spark word one class otherwise.
func kindOf(message string) string {
	if class := errorClass.FindString(message); class != "" {
		return class
	}
	first, _, _ := strings.Cut(message, "\n")
	return volatile.ReplaceAllString(first, "_")
}

func linesOf(message string) []string {
	if message == "" {
		return []string{}
	}
	return strings.Split(strings.TrimSpace(message), "\n")
}

// differenceOf takes a table that a run lacks for one without rows.
func differenceOf(a, b *table, o match.Options) *Difference {
	if a != nil && b != nil && a.schema.String() != b.schema.String() {
		return &Difference{In: "schema", Sides: [2][]string{{a.schema.String()}, {b.schema.String()}}}
	}
	rows := [2][]value.Value{cmp.Or(a, &table{}).rows, cmp.Or(b, &table{}).rows}
	result := match.Rows(rows[0], rows[1], o)
	if result.OK() {
		return nil
	}
	var only [2][]int
	for _, pair := range result.Changed {
		only[0] = append(only[0], pair.Want)
		only[1] = append(only[1], pair.Got)
	}
	d := &Difference{In: "rows", Sides: [2][]string{{}, {}}}
	for side, unpaired := range [][]int{result.Missing, result.Extra} {
		for _, at := range slices.Concat(only[side], unpaired) {
			d.Sides[side] = append(d.Sides[side], rows[side][at].String())
		}
	}
	return d
}
