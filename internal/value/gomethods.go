package value

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"unsafe"
)

// methods are the marshalers of a Go type, which say how its users write it.
type methods struct {
	t                         reflect.Type
	writes, reads, writesJSON bool
	promoted                  bool // they are those of one field among several, and so do not count
}

func methodsOf(t reflect.Type) methods {
	if k := t.Kind(); k == reflect.Pointer || k == reflect.Interface {
		return methods{t: t}
	}
	if promotesMarshaler(t) {
		return methods{t: t, promoted: true}
	}
	has := reflect.PointerTo(t).Implements
	m := methods{t: t, writesJSON: has(reflect.TypeFor[json.Marshaler]())}
	m.writes = m.writesJSON || has(reflect.TypeFor[encoding.TextMarshaler]())
	m.reads = has(reflect.TypeFor[json.Unmarshaler]()) || has(reflect.TypeFor[encoding.TextUnmarshaler]())
	return m
}

// promotesMarshaler reports whether a struct may have its methods from one of several
// fields. They would erase the others.
func promotesMarshaler(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || t.NumField() < 2 {
		return false
	}
	for f := range t.Fields() {
		if f.Anonymous && pointee(f.Type) != t && methodsOf(pointee(f.Type)).any() {
			return true
		}
	}
	return false
}

func (m methods) any() bool  { return m.writes || m.reads }
func (m methods) both() bool { return m.writes && m.reads }

// A scaledDecimal is shopspring's decimal, whose marshalers drop the zeros at its end.
type scaledDecimal interface {
	Exponent() int32
	StringFixed(places int32) string
}

// typ returns the Spark type of what the methods write.
func (m methods) typ() *Type {
	zero := reflect.New(m.t)
	switch zero.Interface().(type) {
	case scaledDecimal, *big.Int:
		return TypeOfKind(Decimal)
	case encoding.TextMarshaler:
		if v, err := m.marshal(zero.UnsafePointer()); !m.writesJSON || err == nil && v.Kind() == String {
			return StringType
		}
	}
	return AnyType
}

// codec returns a codec that carries the type as its methods write it.
func (m methods) codec() *Codec {
	typ := m.typ()
	encode := func(p unsafe.Pointer, _ *Arena, _ int) (Value, error) {
		v, err := m.marshal(p)
		if err != nil {
			return v, err
		}
		return Coerce(v, typ)
	}
	read := func(v Value) (Value, error) {
		p, err := m.read(v)
		if err != nil || !m.writes && m.reads {
			return exactNumbers(v), err
		}
		return encode(p, nil, 0)
	}
	decode := func(v Value, p unsafe.Pointer, _ *Arena) error { return m.unmarshal(v, p) }
	return &Codec{Type: typ.withSpelling(&spelling{read: read}), encode: encode, decode: decode}
}

// opaque reports whether encoding/json can do nothing with the type but through its methods.
func (m methods) opaque() bool {
	return m.t.Kind() == reflect.Struct && m.t.NumField() > 0 &&
		!slices.ContainsFunc(reflect.VisibleFields(m.t), reflect.StructField.IsExported)
}

// guard turns the panic of a user's method into an error. Methods meet values that their authors never foresaw.
func guard(t reflect.Type, err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("the conversion of %s panics: %v", t, r)
	}
}

func (m methods) marshal(p unsafe.Pointer) (_ Value, err error) {
	defer guard(m.t, &err)
	x := reflect.NewAt(m.t, p).Interface()
	if d, ok := x.(scaledDecimal); ok && !m.promoted {
		return parseDecimal(d.StringFixed(max(0, -d.Exponent())), TypeOfKind(Decimal))
	}
	if !m.writes && m.opaque() {
		return Value{}, fmt.Errorf("%s has no MarshalText or MarshalJSON; add one, or %s", m.t, hookHint)
	}
	text, err := json.Marshal(x)
	if err != nil {
		return Value{}, err
	}
	return OfJSON(text)
}

func (m methods) unmarshal(v Value, p unsafe.Pointer) (err error) {
	defer guard(m.t, &err)
	switch {
	case v.IsNull():
		return nil
	case !m.reads && m.opaque():
		return fmt.Errorf("%s has no UnmarshalText or UnmarshalJSON; add one, or %s", m.t, hookHint)
	}
	if err := json.Unmarshal(AppendJSON(nil, exactNumbers(v)), reflect.NewAt(m.t, p).Interface()); err != nil {
		return fmt.Errorf("%s is no %s: %w", Brief(v), m.t, err)
	}
	return nil
}

// read returns the Go value that a user has written as v. A scalar may stand with or without quotes.
func (m methods) read(v Value) (unsafe.Pointer, error) {
	p := reflect.New(m.t).UnsafePointer()
	err := m.unmarshal(v, p)
	if other := requoted(v); err != nil && !other.IsNull() {
		p = reflect.New(m.t).UnsafePointer()
		if m.unmarshal(other, p) == nil {
			return p, nil
		}
	}
	if err != nil || !m.writes {
		return p, err
	}
	again, err := m.marshal(p)
	return p, errors.Join(err, checkKept(v, again))
}

// requoted returns a number as text and the text of a number as that, and otherwise null.
func requoted(v Value) Value {
	if number, _ := scanNumber(v.Text()); number && v.Kind() == String {
		return OfPlain(v.Text())
	}
	if v.Kind() == Plain || v.Kind().IsNumber() {
		return OfString(v.Bare())
	}
	return Value{}
}

// checkKept refuses a written field that the type has dropped, as encoding/json drops a misspelt one.
func checkKept(written, again Value) error {
	if written.Kind() != Struct || again.Kind() != Struct {
		return nil
	}
	for i, f := range written.Type().Fields {
		field := written.Items()[i]
		kept, has := again.Field(f.Name)
		if !has && !slices.Contains([]string{"null", "false", "0", `""`, "[]", "{}"}, field.String()) {
			return UnknownField(f.Name, again.Type())
		}
		if err := checkKept(field, kept); err != nil {
			return Within(f.Name, err)
		}
	}
	return nil
}

// OfJSON returns the value of a short JSON text. Its numbers keep their digits.
func OfJSON(text []byte) (Value, error) {
	dec := json.NewDecoder(bytes.NewReader(text))
	dec.UseNumber()
	var x any
	err := dec.Decode(&x)
	return ofDecoded(x), err
}

func ofDecoded(x any) Value {
	switch x := x.(type) {
	case bool:
		return OfBool(x)
	case string:
		return OfString(x)
	case json.Number:
		return exactNumbers(OfPlain(string(x)))
	case []any:
		items := make([]Value, len(x))
		for i, item := range x {
			items[i] = ofDecoded(item)
		}
		return OfList(items)
	case map[string]any:
		names := slices.Sorted(maps.Keys(x))
		v, items := (*Arena)(nil).Struct(Shape(names...))
		for i, name := range names {
			items[i] = ofDecoded(x[name])
		}
		return v
	default:
		return Value{}
	}
}

// exactNumbers is Resolve, but 10.50 stays 10.50.
func exactNumbers(v Value) Value {
	return MapScalars(v, func(written Value) Value {
		resolved := Resolve(written)
		if written.Kind() != Plain || resolved.Kind() != Float64 || resolved.String() == written.Text() {
			return resolved
		}
		if exact, err := parseDecimal(written.Text(), TypeOfKind(Decimal)); err == nil {
			return exact
		}
		return resolved
	})
}
