package query

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/twsrun/twsrun/internal/diag"
	"github.com/twsrun/twsrun/internal/value"
)

// InputSpec is a stream of rows that enters a query, as a user describes it.
type InputSpec struct {
	Name      string      // empty for the input of a query that names none
	Schema    *value.Type // may be nil
	Stateless             // comes before the watermark
	EventTime string
	HasDelay  bool     // its rows move the watermark
	Delay     int64    // which stays this many milliseconds behind them
	Dotted    []string // columns that have a dot in their own name, so that the name is no path
}

// Input is an input of a compiled query.
type Input struct {
	InputSpec
	Position int

	Type        *value.Type // of the rows as they are given
	Output      *value.Type // of the rows as stages get them
	TimeField   string      // EventTime, unless the stage that alone reads the input names another
	Watermarked bool        // rows can be late by its event time
	Consumers   []*Stage

	zone   *time.Location
	movers []predicate // hold for the rows that move the watermark
}

// InputError is a fault in how one input is set up.
type InputError struct {
	Input int
	Err   error
}

func (e *InputError) Error() string { return e.Err.Error() }
func (e *InputError) Unwrap() error { return e.Err }

// declare works out the types as far as the input itself says them.
func (in *Input) declare(eventTimes []string) (err error) {
	in.Type = cmp.Or(in.Schema, value.RowType)
	in.TimeField = in.EventTime
	if in.EventTime != "" && !in.Derives(in.EventTime) && in.Name != "" {
		if slices.Contains(in.Dotted, in.EventTime) && in.Type.Open {
			in.Type = in.Type.WithField(in.EventTime, value.AnyType)
		}
		if in.Type.At(in.EventTime) == nil {
			return diag.Unknown("event-time field", in.EventTime, in.Type.Paths())
		}
		if in.Type, err = withEventTime(in.Type, in.EventTime, in.Watermarked); err != nil {
			return err
		}
	}
	if in.Output, err = in.outputType(in.Type, eventTimes); err != nil || in.EventTime == "" || !in.Derives(in.EventTime) {
		return err
	}
	in.Output, err = withEventTime(in.Output, in.EventTime, in.Watermarked)
	return err
}

// adopt gives an input that has no schema the types that its first processor takes.
func (in *Input) adopt() {
	first := in.Consumers[0]
	if in.Schema != nil {
		return
	}
	_, isProcessor := first.Kind.(*Processor)
	alone := !in.Given() && len(in.Consumers) == 1
	if isProcessor && alone && (in.Name == "" || in.EventTime == first.EventTime) {
		in.Type = first.Input
		in.Output = first.Input
		in.TimeField = first.EventTime
		return
	}
	if in.Name == "" && in.EventTime != "" {
		in.Type = in.Type.WithPath(in.EventTime, value.TimeType)
	}
	work := []Stateless{in.Stateless}
	for !first.Keyed() && len(first.Downstream) > 0 {
		if rowwise, ok := first.Kind.(*Rowwise); ok {
			work = append(work, rowwise.Stateless)
		}
		first = first.Downstream[0]
	}
	for _, f := range first.Input.Fields {
		derived := slices.ContainsFunc(work, func(s Stateless) bool { return s.Derives(f.Name) })
		if !derived && in.Type.Index(f.Name) < 0 {
			in.Type = in.Type.WithField(f.Name, f.Type)
		}
	}
}

// Reader returns a RowReader for the event time of the input's rows.
func (in *Input) Reader() *RowReader { return NewTimeReader(in.TimeField) }

// KeyFields returns the fields that the input's first stage groups by, and whether those may be null.
func (in *Input) KeyFields() (paths []string, nullable bool) {
	if len(in.Consumers) == 0 {
		return nil, false
	}
	s := in.Consumers[0]
	return s.Kind.keyOf(slices.Index(s.From, Source{Input: in})), s.NullKeys
}

// TimeFields returns the fields of the input's rows that are event times, or from which one is derived.
func (in *Input) TimeFields() []string {
	fields := []string{in.TimeField}
	for _, s := range in.Consumers {
		fields = append(fields, s.Kind.TimeFields()...)
	}
	return slices.DeleteFunc(in.beforeDeriving(fields), func(field string) bool { return field == "" })
}

// MovesWatermark reports whether a row gets past the filters that Spark moves ahead of the watermark.
func (in *Input) MovesWatermark(row value.Value) bool { return holdAll(in.movers, row) }

// Deriver returns what makes the input's rows into those that stages get.
func (in *Input) Deriver() *Deriver {
	d := in.Stateless.Deriver()
	if in.Derives(in.EventTime) {
		d.eventTime = in.EventTime
		d.zone = in.zone
	}
	return d
}

var onlyDigits = regexp.MustCompile(`^\s*[+-]?\d+\s*$`)

// TypeTime returns a row whose field at a path is a timestamp. Text is read as Spark does, in a zone, or else as
// scenarios do.
func TypeTime(row value.Value, path string, zone *time.Location) (value.Value, error) {
	at, _ := row.At(path)
	if at.IsNull() || at.Kind() == value.Time {
		return row, nil
	}
	typed, err := value.Coerce(at, value.TimeType)
	micros, isSparks := value.ReadSparkTime(at.Text(), zone)
	switch {
	case at.Kind() == value.LocalTime:
		err = errors.New("it is a timestamp_ntz, and Spark refuses a watermark on that")
	case at.Kind() == value.String && isSparks && value.InYears(micros):
		typed, err = value.OfMicros(value.Time, micros), nil
	case at.Kind() == value.String && onlyDigits.MatchString(at.Text()):
		err = fmt.Errorf("the text %s is not a timestamp that Spark can read; for epoch milliseconds, derive it with int(), "+
			"and for a date, write it as 2025-01-31", value.Brief(at))
	}
	if err != nil {
		return row, fmt.Errorf("the event time %s: %w", path, err)
	}
	return value.Replace(row, path, typed), nil
}
