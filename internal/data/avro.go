package data

import (
	"errors"
	"fmt"
	"io"

	"github.com/twmb/avro/ocf"

	"github.com/twsrun/twsrun/internal/diag"
	"github.com/twsrun/twsrun/internal/value"
	"github.com/twsrun/twsrun/internal/value/avrovalue"
)

// avroTable reads a container file, which has its schema.
type avroTable struct {
	file      *ocf.Reader
	converter *avrovalue.Converter
	path      string
	rows      int
}

func openAvro(f io.Reader, spec *Spec) (table, error) {
	file, err := ocf.NewReader(f, ocf.WithDecodeOpts(avrovalue.Decoding))
	if err != nil {
		return nil, fmt.Errorf("twsrun cannot read it as an Avro container file: %w", err)
	}
	t := &avroTable{file: file, converter: avrovalue.For(file.Schema()), path: spec.Path}
	if t.converter.Type.Kind != value.Struct {
		return nil, errors.New("its schema is not a record, so its values are not rows")
	}
	return t, nil
}

func (t *avroTable) next() (*value.Type, []value.Value, error) {
	var native any
	t.rows++
	err := t.file.Decode(&native)
	if err == io.EOF { //nolint:errorlint // a truncated file wraps it
		return nil, nil, io.EOF
	}
	if err != nil {
		return nil, nil, t.fault(-1, errors.New("the file is damaged or cut: "+err.Error()))
	}
	row, err := t.converter.FromAvro(native)
	if err == nil && row.IsNull() {
		err = errors.New("it is null")
	}
	if err != nil {
		return nil, nil, t.fault(-1, err)
	}
	return row.Type(), row.Items(), nil
}

func (t *avroTable) fault(_ int, err error) error {
	return diag.Pos{File: t.path}.Errorf("row %d: %w", t.rows, err)
}
