package data

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/twsrun/twsrun/internal/value"
)

// topicTable gives the records of a Kafka dump the columns of Spark's source, whichever tool has written it.
type topicTable struct {
	table
	spec *Spec

	written, columns *value.Type // of the last record, before and after
	cells            []value.Value
	topic            value.Value
	isSparksJSON     bool
	inBase64         map[string]bool // by column, once that has had a value
}

var (
	kcatNames  = map[string]string{"payload": "value", "ts": "timestamp", "tstype": "timestampType"}
	kcatTimes  = map[string]int64{"unknown": -1, "create": 0, "logappend": 1}
	headerPair = value.Shape("key", "value")
)

func (t *topicTable) next() (*value.Type, []value.Value, error) {
	written, cells, err := t.table.next()
	if err != nil {
		return nil, nil, err
	}
	if written != t.written {
		t.written = written
		t.columns = sparksColumns(written)
	}
	at := written.Index("timestampType")
	t.isSparksJSON = at >= 0 && isFromJSON(cells[at])
	t.cells = slices.Grow(t.cells[:0], len(cells))[:len(cells)]
	for i, cell := range cells {
		if t.cells[i], err = t.convert(t.columns.Fields[i].Name, cell); err != nil {
			return nil, nil, t.fault(i, err)
		}
	}
	if t.columns.Index("value") < 0 && t.columns.Index("key") < 0 && t.columns.Index("offset") < 0 {
		return nil, nil, t.fault(-1, errors.New("this is not a Kafka record, since it has no key, value or offset; "+
			"put the fields of the payload under value"))
	}
	return t.columns, t.cells, nil
}

// sparksColumns leaves a name as it is if another column has Spark's.
func sparksColumns(written *value.Type) *value.Type {
	names := written.Names()
	for i, name := range names {
		sparks := cmp.Or(kcatNames[name], matchName(name, written, []string{"key", "value", "topic", "headers", "offset"}))
		if sparks != "" && written.Index(sparks) < 0 {
			names[i] = sparks
		}
	}
	return value.Shape(names...)
}

func (t *topicTable) convert(column string, cell value.Value) (value.Value, error) {
	switch {
	case cell.IsNull():
		return cell, nil
	case column == "topic":
		return cell, t.checkTopic(cell)
	case column == "key" || column == "value":
		return t.bytesIn(column, cell)
	case column == "headers":
		return t.headersIn(cell)
	}
	if number, isKcats := kcatTimes[cell.Text()]; isKcats && column == "timestampType" {
		return value.OfInt(number), nil
	}
	return cell, nil
}

func (t *topicTable) checkTopic(name value.Value) error {
	if t.topic.IsNull() {
		t.topic = name
	}
	if t.topic.Bare() != name.Bare() {
		return fmt.Errorf("the dump has records of both %s and %s; give each input a dump of its own topic",
			value.Brief(t.topic), value.Brief(name))
	}
	return nil
}

// bytesIn keeps what a cell has as it is written. Spark writes a binary column to JSON in base64.
func (t *topicTable) bytesIn(column string, cell value.Value) (value.Value, error) {
	switch cell.Kind() {
	case value.Plain:
		return value.OfString(cell.Text()), nil
	case value.String:
	default:
		return value.MapScalars(cell, keepDigits), nil
	}
	if strings.ContainsRune(cell.Text(), utf8.RuneError) {
		t.spec.Warn(fmt.Sprintf("%s: the column %s has the character U+FFFD, which rpk prints for bytes that are not text; "+
			"dump a binary topic with kcat -J or with Spark", t.spec.Path, column))
	}
	if !t.isSparksJSON {
		return cell, nil
	}
	data, err := base64.StdEncoding.DecodeString(cell.Text())
	if _, isKnown := t.inBase64[column]; !isKnown && cell.Text() != "" {
		t.inBase64[column] = err == nil
	}
	switch {
	case !t.inBase64[column]:
		return cell, nil
	case err != nil:
		return cell, fmt.Errorf("the column %s has been base64 so far, as Spark writes a binary, and here it is not; "+
			"if it is text, leave the column timestampType out of the dump", column)
	case utf8.Valid(data):
		return value.OfString(string(data)), nil
	default:
		return value.OfBytes(data), nil
	}
}

// isFromJSON reports whether the cell of the column timestampType, which only Spark's source has, came without a type.
func isFromJSON(timestampType value.Value) bool { return timestampType.Kind() == value.Plain }

// headersIn takes a list of {key, value}, a mapping, or kcat's list of keys and values in turn.
func (t *topicTable) headersIn(cell value.Value) (_ value.Value, err error) {
	items := cell.Items()
	if cell.Kind() != value.List || len(items) == 0 {
		return cell, nil
	}
	var pairs []value.Value
	if items[0].Kind() == value.Struct {
		for _, item := range items {
			key, _ := item.Field("key")
			held, _ := item.Field("value")
			pairs = append(pairs, key, held)
		}
	} else if pairs = items; len(pairs)%2 != 0 {
		return cell, errors.New("the headers are not keys and values in turn")
	}
	var headers []value.Value
	for pair := range slices.Chunk(pairs, 2) {
		held, err := t.bytesIn("headers", pair[1])
		if err != nil {
			return cell, err
		}
		headers = append(headers, value.OfStruct(headerPair, pair[0], held))
	}
	return value.OfList(headers), nil
}
