package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/twsrun/twsrun/internal/proc"
	"github.com/twsrun/twsrun/internal/value"
)

// bindTypes works out the stage's key and row types. Its input type is the
// processor's own, followed by the key and event-time fields if that lacks them.
func (s *Stage) bindTypes(t proc.Types) (part string, err error) {
	s.Input, s.Output, s.Initial = t.Input, t.Output, t.Initial
	for _, row := range []struct {
		name   string
		own    **value.Type
		stated *value.Type
	}{{"input", &s.Input, s.Schema.Input}, {"initial", &s.Initial, s.Schema.Initial}} {
		if row.stated == nil {
			continue
		}
		if *row.own == nil || !(*row.own).Open {
			return "schema", fmt.Errorf("schema.%s is for processors that take any row, and the code of %s fixes its own", row.name, s.Definition.Name())
		}
		*row.own = row.stated
	}
	if s.Schema.Output != nil {
		s.Output = s.Schema.Output
	}
	if s.EventTime != "" {
		if ft := s.Input.FieldType(s.EventTime); ft != nil && ft.Kind != value.Time && ft.Kind != value.Any && ft.String() != "long" {
			return "eventTime", fmt.Errorf("the event-time field %q has type %s; it must be a timestamp, or a long of epoch milliseconds", s.EventTime, ft)
		}
		s.Input = s.Input.WithField(s.EventTime, value.TimeType)
	}
	return "key", s.bindKey(t.Key)
}

func (s *Stage) bindKey(declared *value.Type) error {
	s.NullKeys = declared.Kind == value.Struct
	switch fixed := declared.Kind == value.Struct && !declared.Open; {
	case fixed && !slices.Equal(slices.Sorted(slices.Values(declared.Names())), slices.Sorted(slices.Values(s.Key))):
		return fmt.Errorf("the key of %s has the fields [%s], but key is [%s]",
			s.Definition.Name(), strings.Join(declared.Names(), ", "), strings.Join(s.Key, ", "))
	case !s.NullKeys && declared.Kind != value.Any && len(s.Key) != 1:
		return fmt.Errorf("the key of %s is one %s, but key names %d fields", s.Definition.Name(), declared, len(s.Key))
	}
	fields := make([]value.Field, len(s.Key))
	for i, name := range s.Key {
		want := declared
		if s.NullKeys {
			want = declared.FieldType(name)
		}
		have := s.Input.FieldType(name)
		switch {
		case have == nil || have.Kind == value.Any && want.Kind != value.Any:
			have = want
			s.Input = s.Input.WithField(name, want)
		case want.Kind == value.Int && have.Kind == value.Time: // the event time, taken as epoch milliseconds
		case want.Kind != value.Any && (want.Kind != have.Kind || want.Bits < have.Bits || want.Kind >= value.List && want.String() != have.String()):
			return fmt.Errorf("key field %q has type %s in the input, but %s takes a key of type %s", name, have, s.Definition.Name(), want)
		}
		if s.Initial != nil && s.Initial.Index(name) < 0 {
			s.Initial = s.Initial.WithField(name, have)
		}
		fields[i] = value.Field{Name: name, Type: have}
	}
	switch {
	case len(fields) == 1:
		s.KeyType = fields[0].Type
	case slices.Equal(fields, declared.Fields) && declared.Kind == value.Struct && !declared.Open:
		s.KeyType = declared // spares the processor a conversion at each call
	default:
		s.KeyType = value.StructOf(fields...)
	}
	return nil
}

// A RowReader takes the grouping key and the event time from a stage's rows.
// It remembers where they were in the last row, so it is for one goroutine.
type RowReader struct {
	stage  *Stage
	shape  *value.Type
	keyAt  []int
	timeAt int
}

// Reader returns a RowReader for the stage.
func (s *Stage) Reader() *RowReader { return &RowReader{stage: s, keyAt: make([]int, len(s.Key))} }

func (r *RowReader) locate(row value.Value) {
	if t := row.Type(); t != r.shape {
		r.shape, r.timeAt = t, t.Index(r.stage.EventTime)
		for i, name := range r.stage.Key {
			r.keyAt[i] = t.Index(name)
		}
	}
}

// ErrNullKey is the cause of a failure for a row whose grouping key is null.
var ErrNullKey = errors.New("the grouping key is null")

// Key returns the grouping key of a row.
func (r *RowReader) Key(row value.Value) (value.Value, error) {
	r.locate(row)
	items := row.Items()
	for i, at := range r.keyAt {
		if at < 0 || len(r.keyAt) == 1 && items[at].IsNull() && !r.stage.NullKeys {
			return value.Value{}, fmt.Errorf("%w: row %s has no value for %q", ErrNullKey, briefRow(row), r.stage.Key[i])
		}
	}
	if len(r.keyAt) == 1 {
		return items[r.keyAt[0]], nil
	}
	key, fields := (*value.Arena)(nil).Struct(r.stage.KeyType)
	for i, at := range r.keyAt {
		fields[i] = items[at]
	}
	return key, nil
}

// Time returns the event time of a row and whether it has one.
func (r *RowReader) Time(row value.Value) (int64, bool) {
	r.locate(row)
	if r.timeAt < 0 {
		return 0, false
	}
	t := row.Items()[r.timeAt]
	return t.Int(), !t.IsNull()
}

func briefRow(row value.Value) string {
	if text := value.AppendInput(nil, row); len(text) < 200 {
		return string(text)
	}
	return value.Brief(row)
}
