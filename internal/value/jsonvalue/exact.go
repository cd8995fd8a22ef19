package jsonvalue

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/twsrun/twsrun/internal/value"
)

// tags name the kinds that JSON alone would confuse with text or with each
// other. A value with no declared type is written as {"$tag": value}.
var tags = map[value.Kind]string{
	value.Float32: "$float", value.Float64: "$double", value.Decimal: "$decimal", value.Bytes: "$binary",
	value.Date: "$date", value.Time: "$timestamp", value.Duration: "$interval",
	value.LocalTime: "$timestamp_ntz", value.Months: "$months",
	value.Map: "$map", value.Struct: "$struct",
}

// Append appends v, of type t, as JSON from which Decode restores it. Where t
// says all there is to know, that is the canonical JSON of goldens.
func Append(buf []byte, v value.Value, t *value.Type) []byte {
	if !t.Dynamic() {
		return value.AppendJSON(buf, v)
	}
	return appendTagged(buf, v)
}

func appendTagged(buf []byte, v value.Value) []byte {
	k := v.Kind()
	tag := tags[k]
	if k == value.Struct && !looksTagged(v) {
		tag = ""
	}
	if tag != "" {
		buf = append(value.AppendQuoted(append(buf, '{'), tag), ':')
	}
	if k.IsScalar() {
		buf = value.AppendJSON(buf, v)
	} else {
		buf = appendItems(buf, v)
	}
	if tag != "" {
		buf = append(buf, '}')
	}
	return buf
}

// appendItems keeps a struct's fields in order, and lists a map's keys and
// values in turn.
func appendItems(buf []byte, v value.Value) []byte {
	t, brackets := v.Type(), "[]"
	if t != nil {
		brackets = "{}"
	}
	buf = append(buf, brackets[0])
	for i, item := range v.Items() {
		if i > 0 {
			buf = append(buf, ',')
		}
		if t != nil {
			buf = append(value.AppendQuoted(buf, t.Fields[i].Name), ':')
		}
		buf = appendTagged(buf, item)
	}
	return append(buf, brackets[1])
}

func looksTagged(v value.Value) bool {
	t := v.Type()
	return t != nil && len(t.Fields) == 1 && strings.HasPrefix(t.Fields[0].Name, "$")
}

// Decode returns the value of type t that Append wrote and Parse read as v.
func Decode(v value.Value, t *value.Type) (value.Value, error) {
	if t.Dynamic() {
		var err error
		if v, err = untag(v); err != nil {
			return v, err
		}
	}
	return value.Coerce(v, t)
}

// ReadUntyped is Read, and then Decode without a type. It goes through lists only once, since
// those are most of what other processes send.
func ReadUntyped(dec *jsontext.Decoder) (value.Value, error) {
	kind := dec.PeekKind()
	if kind != '[' || dec.StackDepth() >= value.MaxDepth {
		v, err := Read(dec)
		if kind != '{' || err != nil {
			return value.Resolve(v), err
		}
		return Decode(v, value.AnyType)
	}
	_, _ = dec.ReadToken()   // the bracket that was peeked at
	var first [8]value.Value // spares a short list the growing
	items := first[:0]
	for dec.PeekKind() != ']' {
		item, err := ReadUntyped(dec)
		if err != nil {
			return item, err
		}
		items = append(items, item)
	}
	_, err := dec.ReadToken()
	return value.OfList(append([]value.Value(nil), items...)), err
}

func untag(v value.Value) (value.Value, error) {
	if !looksTagged(v) {
		return untagItems(v)
	}
	tag := v.Type().Fields[0].Name
	inner := v.Items()[0]
	for kind, name := range tags {
		switch {
		case name != tag:
		case kind == value.Struct:
			return untagItems(inner)
		case kind == value.Map:
			list, err := untagItems(inner)
			if err != nil || list.Kind() != value.List || len(list.Items())%2 != 0 {
				return v, errors.Join(err, errors.New("a $map lists keys and values in turn"))
			}
			return value.OfMap(value.Resolve(list).Items()), nil
		case kind == value.Decimal: // Python can write its digits only as text
			return value.Coerce(value.OfPlain(inner.Text()), value.TypeOfKind(kind))
		default:
			return value.Coerce(inner, value.TypeOfKind(kind))
		}
	}
	return v, fmt.Errorf("unknown tag %s", value.Quote(tag))
}

func untagItems(v value.Value) (value.Value, error) {
	if v.Kind().IsScalar() {
		return v, nil
	}
	items := slices.Clone(v.Items())
	for i := range items {
		var err error
		if items[i], err = untag(items[i]); err != nil {
			return v, err
		}
	}
	return value.Rebuild(v, items), nil
}
