package data

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/twsrun/twsrun/internal/value"
)

// This file reads and masks the fields that a cut names, be they columns or within a payload.

// columnsAmong returns the names that are of no field in a payload.
func (c Cut) columnsAmong(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return c.inner[name] != nil })
}

func (c Cut) checkAllFound() error {
	for _, name := range slices.Sorted(maps.Keys(c.inner)) {
		if f := c.inner[name]; !f.found {
			return fmt.Errorf("no row has the field %s, and neither has the JSON in its column %s", value.Quote(name), f.column)
		}
	}
	return nil
}

// spansIn returns none for a tombstone.
func (f *innerField) spansIn(row value.Value) ([]span, error) {
	text, _ := textIn(row, f.column)
	if text == "" || f.column == "key" && !isObject(text) {
		return nil, nil
	}
	spans, err := spansOf(text, f.path)
	if err != nil {
		return nil, fmt.Errorf("the column %s is not JSON here, so its field %s cannot be found: %w", f.column, f.path, err)
	}
	f.found = f.found || len(spans) > 0
	return spans, nil
}

// field returns what a row has under a name. Where a payload lacks it, a key that repeats it elsewhere stands in.
func (c Cut) field(row value.Value, name string) (value.Value, error) {
	f := c.inner[name]
	if own, _ := row.At(name); f == nil || !own.IsNull() {
		if isInBase64(row, name) {
			text, _ := textIn(row, name)
			return value.OfString(text), nil
		}
		return own, nil
	}
	spans, err := f.spansIn(row)
	key, _ := textIn(row, "key")
	if len(spans) == 0 && isObject(key) {
		spans, _ = spansOf(key, f.path) // a key need not be JSON
	}
	switch {
	case len(spans) > 0:
		return spans[0].value, err
	case !f.asKey.IsNull():
		return f.keyAsField(key), err
	default:
		return value.Value{}, err
	}
}

// A masking is the work on one row.
type masking struct {
	Cut
	row       value.Value
	secrets   []string
	keyMasked bool
}

func (c Cut) mask(row value.Value) (value.Value, error) {
	m := &masking{Cut: c, row: row, keyMasked: slices.Contains(c.Mask, "key")}
	isRecord := false
	for _, name := range c.Mask {
		m.maskColumn(name)
		if f := c.inner[name]; f != nil {
			isRecord = true
			if err := m.maskInner(f); err != nil {
				return row, err
			}
		}
	}
	if isRecord {
		m.warnOfCopies()
	}
	return m.row, nil
}

func (m *masking) masked(secret value.Value) value.Value {
	m.secrets = append(m.secrets, secret.Bare())
	return m.Masked(secret)
}

func (m *masking) maskColumn(name string) {
	switch own, _ := m.row.At(name); {
	case own.IsNull():
	case isInBase64(m.row, name):
		text, cellOf := textIn(m.row, name)
		m.row = value.With(m.row, name, cellOf(m.masked(value.OfString(text)).Bare()))
	default:
		if f := m.inner[name]; f != nil {
			f.found = true
		}
		m.row = value.Replace(m.row, name, m.masked(own))
	}
}

// maskInner also masks the record's key, where that repeats the field or has it in JSON of its own.
func (m *masking) maskInner(f *innerField) error {
	spans, err := f.spansIn(m.row)
	if err != nil {
		return err
	}
	m.splice(f.column, spans)
	key, keyOf := textIn(m.row, "key")
	switch {
	case f.column == "key" || key == "":
	case isObject(key) && !slices.Contains(m.Mask, "key."+f.path):
		spans, _ = spansOf(key, f.path) // a key need not be JSON
		m.splice("key", spans)
	case !f.asKey.IsNull() && !m.keyMasked:
		m.keyMasked = true
		m.row = value.With(m.row, "key", keyOf(m.masked(f.keyAsField(key)).Bare()))
	}
	return nil
}

// splice changes no other byte of a column.
func (m *masking) splice(column string, spans []span) {
	text, cellOf := textIn(m.row, column)
	for _, s := range slices.Backward(spans) {
		text = text[:s.start] + m.masked(s.value).String() + text[s.end:]
	}
	if len(spans) > 0 {
		m.row = value.With(m.row, column, cellOf(text))
	}
}

// shortestSecret keeps a value such as 7 from being found everywhere.
const shortestSecret = 3

func (m *masking) warnOfCopies() {
	for i, name := range m.row.Type().Names() {
		text, _ := textIn(m.row, name)
		if cell := m.row.Items()[i]; cell.Kind().IsCollection() {
			text = cell.String()
		} else if cell.Kind() == value.Plain {
			continue
		}
		isThere := func(secret string) bool { return len(secret) >= shortestSecret && hasWord(text, secret) }
		if m.Input.Warn != nil && slices.ContainsFunc(m.secrets, isThere) {
			m.Input.Warn(fmt.Sprintf("a value that is masked still stands in the column %s; mask that column too, "+
				"or the field in it that has the value", name))
		}
	}
}

// hasWord reports whether a text has another, other than as a part of a longer word or number.
func hasWord(text, word string) bool {
	isPart := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for before, after, found := strings.Cut(text, word); found; before, after, found = strings.Cut(after, word) {
		last, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		if !isPart(last) && !isPart(next) {
			return true
		}
	}
	return false
}
