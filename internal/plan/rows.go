package plan

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/twsrun/twsrun/internal/data"
	"github.com/twsrun/twsrun/internal/diag"
	"github.com/twsrun/twsrun/internal/query"
	"github.com/twsrun/twsrun/internal/record"
	"github.com/twsrun/twsrun/internal/record/checkpoint"
	"github.com/twsrun/twsrun/internal/record/sparkfolder"
	"github.com/twsrun/twsrun/internal/syntax"
	"github.com/twsrun/twsrun/internal/value"
)

// rowType is what a list of rows must be like.
type rowType struct {
	typ      *value.Type
	required []string // fields that must be there
	filled   []string // and of those, the ones that a file cannot leave empty
	isTopic  bool
}

func inputOf(in *query.Input) rowType {
	t := rowType{typ: in.Type, isTopic: in.Type == query.KafkaRow}
	key, nullable := in.KeyFields()
	t.required = slices.DeleteFunc(slices.Clone(key), in.Derives)
	if !nullable && len(key) == 1 && in.Filter == nil {
		t.filled = slices.Clone(t.required)
	}
	if in.Watermarked && !in.Derives(in.TimeField) {
		t.required = append(t.required, in.TimeField)
	}
	return t
}

// inputFor returns the input that a feed is for.
func inputFor(feed syntax.Feed, step *syntax.Step, q *query.Query) (*query.Input, error) {
	at, err := q.Input(feed.Input.Value)
	if err != nil {
		return nil, cmp.Or(feed.Input.Pos, step.Pos).Wrap(err)
	}
	return q.Inputs[at], nil
}

// batch returns the rows of a batch step, with their types and as they were written.
func (p *Plan) batch(step *syntax.Step, q *query.Query) (rows, written record.Rows, _ error) {
	rows = make(record.Rows, len(q.Inputs))
	written = make(record.Rows, len(q.Inputs))
	for _, feed := range step.Feeds {
		if !feed.Input.Given() && feed.Rows.File == nil && len(feed.Rows.Inline) == 0 {
			continue // empty for every input
		}
		in, err := inputFor(feed, step, q)
		if err != nil {
			return nil, nil, err
		}
		if rows[in.Position], err = p.rows(feed.Rows, inputOf(in)); err != nil {
			return nil, nil, err
		}
		written[in.Position] = literals(feed.Rows)
	}
	return rows, written, nil
}

func literals(rows *syntax.Rows) []value.Value {
	all := make([]value.Value, len(rows.Inline))
	for i, row := range rows.Inline {
		all[i] = row.Value
	}
	return all
}

func (p *Plan) rows(rows *syntax.Rows, t rowType) ([]value.Value, error) {
	if rows.File != nil {
		spec, err := p.fileSpec(rows.File, t)
		if err != nil {
			return nil, err
		}
		return data.ReadAll(spec)
	}
	typed := make([]value.Value, len(rows.Inline))
	for i, row := range rows.Inline {
		var err error
		if typed[i], err = row.As(t.typ); err != nil {
			return nil, t.hint(row.Value, err)
		}
		// A null key is left for the engine, which refuses it as Spark does.
		// A key that is not there at all and has a lookalike is a typo.
		for _, name := range t.required {
			if _, ok := row.Value.At(name); ok {
				continue
			}
			if near, ok := diag.Nearest(name, row.Value.Type().Names()); ok && t.typ.Open && len(name) > 2 &&
				!slices.Contains(t.required, near) {
				return nil, row.Locate(value.UnknownField(near, value.Shape(name)), "field")
			}
		}
	}
	return typed, nil
}

// hint adds the likely cause to the fault of a row that has a field too many: it is a message
// outside its Kafka record, or it lacks a field that `key` or `eventTime` asks for.
func (t rowType) hint(row value.Value, err error) error {
	placed, ok := errors.AsType[*diag.Error](err)
	if !ok || row.Kind() != value.Struct ||
		!slices.ContainsFunc(row.Type().Names(), func(name string) bool { return t.typ.FieldType(name) == nil }) {
		return err
	}
	if t.typ == query.KafkaRow {
		return placed.Pos.Errorf("%w (this input is a Kafka topic, so put the fields of a message under `value`)", placed.Err)
	}
	for _, name := range t.required {
		if _, ok := row.At(name); !ok {
			return placed.Pos.Errorf("%w (each row needs the field %s; to use another field for that, "+
				"name it under `key` or `eventTime` in the scenario)", placed.Err, value.Quote(name))
		}
	}
	return err
}

// seedPath finds a file under seeds/.
func (p *Plan) seedPath(name syntax.Placed[string]) (string, error) {
	local := filepath.FromSlash(name.Value)
	if !filepath.IsLocal(local) {
		return "", name.Pos.Errorf("%s is not under seeds/, where seed files must be", value.Quote(name.Value))
	}
	path := filepath.Join(p.env.Seeds, local)
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		var names []string
		_ = fs.WalkDir(os.DirFS(p.env.Seeds), ".", func(name string, d fs.DirEntry, err error) error { // only for the hint
			if err == nil && !d.IsDir() && len(names) < 50 {
				names = append(names, name)
			}
			return nil
		})
		hint := diag.Hint(name.Value, names)
		if slices.Contains(names, filepath.Base(local)) {
			hint = fmt.Sprintf("; did you mean %q?", filepath.Base(local))
		}
		return "", name.Pos.Errorf("there is no seed file %s%s", path, hint)
	}
	if err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		err = fmt.Errorf("%s is not a regular file", path)
	}
	return path, name.Pos.Wrap(err)
}

func (p *Plan) fileSpec(f *syntax.File, t rowType) (spec data.Spec, err error) {
	spec = data.Spec{
		Type:      t.typ,
		Required:  t.required,
		Filled:    t.filled,
		Decimal:   f.Decimal,
		DateOrder: f.DateOrder,
		TimeUnit:  f.TimeUnit,
		Escape:    f.Escape,
		Topic:     t.isTopic,
		Partial:   t.isTopic,
		Warn:      p.Warnings.Add,
	}
	if spec.Path, err = p.seedPath(f.Name); err != nil || !f.With.Given() {
		return spec, err
	}
	typed, err := f.With.As(t.typ)
	if err != nil {
		return spec, err
	}
	for _, name := range f.With.Value.Type().Names() {
		field, _ := typed.Field(name)
		spec.With = value.With(spec.With, name, field)
	}
	return spec, nil
}

func (p *Plan) bindStart() (err error) {
	s, q := p.Scenario.Start, p.Query
	p.Start = record.StartState{Clock: s.Clock.Value, Watermark: s.Watermark.Value}
	if s.Checkpoint.Given() {
		path, err := p.seedPath(s.Checkpoint)
		if err != nil {
			return err
		}
		if sparkfolder.Is(path) {
			return s.Checkpoint.Pos.Errorf("only a whole job resumes from a Spark checkpoint; for this scenario, "+
				"import it with `twsrun state %s -save FILE`", path)
		}
		data, err := os.ReadFile(path)
		if err == nil {
			p.Start.Checkpoint, err = checkpoint.Parse(data)
		}
		if err != nil {
			return s.Checkpoint.Pos.Errorf("%s", diag.Pos{File: path}.Wrap(err))
		}
	}
	if s.Initial != nil {
		stage := q.InitialStage()
		if stage == nil {
			return s.Initial.Pos.Errorf("initial rows need a processor with HandleInitialState; to write state directly, " +
				"use seed.state")
		}
		if p.Start.Initial, err = p.rows(s.Initial, rowType{typ: stage.Initial, required: stage.KeyNames}); err != nil {
			return err
		}
		p.Start.Written = literals(s.Initial)
		p.warnOfMissingKeys(s.Initial, stage.KeyNames)
	}
	if err := p.bindInitialOfJob(); err != nil {
		return err
	}
	p.Start.Writes, err = bindWrites(s.Writes, q)
	return err
}

// warnOfMissingKeys tells of initial rows that would be filed under a null, since they leave out a field of the key.
func (p *Plan) warnOfMissingKeys(rows *syntax.Rows, key []string) {
	for _, row := range rows.Inline {
		for _, name := range key {
			if _, given := row.Value.At(name); !given {
				p.Warnings.Add(fmt.Sprintf("%s: this initial row lacks the key's field %s, so it counts as null; "+
					"give it beside the row's own fields", row.Pos(), value.Quote(name)))
				return
			}
		}
	}
}
