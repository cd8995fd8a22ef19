package data

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/twsrun/twsrun/internal/diag"
	"github.com/twsrun/twsrun/internal/value"
)

// Cut says what to keep of an extract.
type Cut struct {
	Input  Spec   // its Type may name the types of some fields
	Output string // the name that says the format

	TimeField string
	From, To  int64 // the range is [From, To)
	Disguise

	inner map[string]*innerField // by the names above that stand for one
}

// Counts are the rows that a cut read and kept.
type Counts struct{ Read, Kept int }

// Write writes the cut. It reads the input twice: first for the columns and
// their types, which some formats need in advance.
func (c Cut) Write(out io.Writer) (n Counts, err error) {
	c.prepare()
	t, n, err := c.rowType()
	if err != nil {
		return n, err
	}
	if n.Kept == 0 {
		return n, fmt.Errorf("none of the %d rows of %s is kept, so nothing is written", n.Read, c.Input.Path)
	}
	w, err := newWriter(out, c.Output, t)
	if err != nil {
		return n, err
	}
	warn := c.Input.Warn
	c.Input.Warn = nil // it has all been said
	text, isText := w.(*textWriter)
	_, err = c.each(func(row value.Value) error {
		if isInBase64(row, "value") && (!isText || text.csv != nil) {
			warn("the key and the value stay in base64, and a job decodes them only from a JSON file")
		}
		row = value.MapScalars(row, keepDigits)
		writesLines := isText && text.csv == nil && !text.array
		if isKcats(row.Type()) && hasBytes(row) && !writesLines {
			return errors.New("the dump has bytes that are not text, and only a .jsonl file keeps them as kcat does")
		}
		if isText && text.csv != nil {
			warnOfRetyping(row, warn)
		}
		return w.write(row)
	})
	return n, errors.Join(err, w.Close())
}

func (c *Cut) prepare() {
	in := &c.Input
	in.asWritten = true
	c.inner = findInnerFields(*in, slices.Concat(c.Key, c.Mask, c.timeFields()))
	for _, column := range Columns(*in) {
		if strings.Contains(column, ".") && in.Type.Index(column) < 0 {
			in.Type = in.Type.WithField(column, value.AnyType) // so that its name is taken for no path
		}
	}
	in.Required = c.columnsAmong(c.Key)
	in.Somewhere = c.columnsAmong(c.Mask)
	if c.TimeField == "" || c.inner[c.TimeField] != nil {
		return
	}
	if in.Type.At(c.TimeField) != value.LocalTimeType {
		in.Type = in.Type.WithPath(c.TimeField, value.TimeType)
	}
	in.Required = append(in.Required, c.TimeField)
	in.Filled = []string{c.TimeField}
}

func (c *Cut) timeFields() []string {
	if c.TimeField == "" {
		return nil
	}
	return []string{c.TimeField}
}

// keepDigits gives a scalar its kind. A fraction stays as it was written, zeros and all.
func keepDigits(v value.Value) value.Value {
	resolved := value.Resolve(v)
	if v.Kind() == value.Plain && resolved.Kind() == value.Float64 && !strings.ContainsAny(v.Text(), "eE") {
		return value.OfDecimal(v.Text())
	}
	return resolved
}

// rowType returns a type that has every column. Fractions are doubles, unless a double would round one.
func (c Cut) rowType() (_ *value.Type, n Counts, err error) {
	var t, exact, last *value.Type
	var names []string
	n, err = c.each(func(row value.Value) error {
		t = value.Infer(t, value.Resolve(row))
		exact = value.Infer(exact, value.MapScalars(row, keepDigits))
		if row.Type() != last {
			c.warnOfDates(value.Resolve(row))
			last = row.Type()
			names = append(names,
				slices.DeleteFunc(last.Names(), func(name string) bool { return slices.Contains(names, name) })...)
		}
		return nil
	})
	fields := make([]value.Field, len(names))
	for i, name := range names {
		ft := cmp.Or(t.FieldType(name), value.StringType) // or else it is always null
		if ft.Dynamic() {
			ft = exact.FieldType(name)
		}
		fields[i] = value.Field{Name: name, Type: ft}
	}
	return value.StructOf(fields...), n, err
}

// warnOfDates tells of text that only the rest of this file makes a date.
func (c Cut) warnOfDates(row value.Value) {
	for i, v := range row.Items() {
		name := row.Type().Fields[i].Name
		if v.Kind() == value.String && c.Input.Type.FieldType(name).Kind == value.Any && yearLast.MatchString(v.Text()) {
			c.Input.Warn(fmt.Sprintf(`field %s is copied as text; to have its dates written year first, give -schema "%s `+
				`timestamp"`, value.Quote(name), fold(name)))
		}
	}
}

func warnOfRetyping(row value.Value, warn func(string)) {
	for i, v := range row.Items() {
		switch name := value.Quote; {
		case v.Kind() == value.String && v.Text() == "":
			warn(fmt.Sprintf("field %s has empty text, which CSV cannot tell from null", name(row.Type().Fields[i].Name)))
		case v.Kind().IsCollection() || v.Kind() == value.String &&
			value.Resolve(value.OfPlain(v.Text())).Kind() != value.String:
			warn(fmt.Sprintf("CSV does not keep the type of field %s; "+
				"only a schema or a typed processor reads it back as it was", name(row.Type().Fields[i].Name)))
		}
	}
}

func (c Cut) each(visit func(value.Value) error) (n Counts, err error) {
	err = Each(c.Input, func(row value.Value, rows Stream) error {
		n.Read++
		kept, err := c.keeps(row)
		if kept && err == nil {
			row, err = c.mask(row)
		}
		if !kept || err != nil {
			return faultIn(rows, err)
		}
		n.Kept++
		return visit(row)
	})
	if err == nil {
		err = diag.Pos{File: c.Input.Path}.Wrap(c.checkAllFound())
	}
	return n, err
}

func faultIn(rows Stream, err error) error {
	if err == nil {
		return nil
	}
	return rows.Fault("", err)
}

// keeps decides by the key's text alone, so that the same keys are kept from
// every file, whatever its format.
func (c Cut) keeps(row value.Value) (_ bool, err error) {
	if inRange, err := c.isInRange(row); !inRange || err != nil {
		return false, err
	}
	key := make([]value.Value, len(c.Key))
	for i, name := range c.Key {
		if key[i], err = c.field(row, name); err != nil {
			return false, err
		}
		if c.inner[name] != nil && key[i].IsNull() { // a tombstone, which may be for any key
			return true, nil
		}
	}
	return c.Keeps(key), nil
}

func (c Cut) isInRange(row value.Value) (bool, error) {
	if c.TimeField == "" {
		return true, nil
	}
	t, err := c.field(row, c.TimeField)
	if err == nil && !t.Kind().IsInstant() {
		t, err = value.Coerce(t, value.TimeType)
	}
	if err == nil && t.IsNull() {
		err = fmt.Errorf("field %s is empty, and every row needs it; cut by the record's own timestamp",
			value.Quote(c.TimeField))
	}
	return t.Millis() >= c.From && t.Millis() < c.To, err
}
