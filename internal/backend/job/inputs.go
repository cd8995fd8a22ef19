package job

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/twsrun/twsrun/internal/backend/spark/lines"
	"github.com/twsrun/twsrun/internal/diag"
	"github.com/twsrun/twsrun/internal/query"
	"github.com/twsrun/twsrun/internal/value"
)

// This file says which of a scenario's inputs stands for what a job reads.

// An input is a place that the job reads.
type input struct {
	name    string
	place   place
	source  query.JobSource // the zero value if the scenario says nothing of it
	typ     *value.Type     // of its rows as a scenario gives them
	streams bool
	stale   bool      // its type is from an earlier run of main
	log     *kafkaLog // nil unless it is a topic
	chained int       // how many rows it has been given of what the job itself has written there
}

// inputs are in the order in which the job first read them.
type inputs struct {
	job     *query.Job
	all     []*input
	outputs *outputs
	broker  *broker // may be nil
	// explores lets a static input that the scenario lacks be empty.
	explores bool
}

func (r reading) option(name string) string {
	for written, setting := range r.Options {
		if strings.EqualFold(written, name) {
			return setting
		}
	}
	return ""
}

func (r reading) isOn(option string) bool { return strings.EqualFold(r.option(option), "true") }

// schemaOfFormat returns the columns of a source that has no others, or "".
func (r reading) schemaOfFormat() string {
	switch strings.ToLower(cmp.Or(r.option("cloudFiles.format"), r.Place.Format)) {
	case "rate", "rate-micro-batch":
		return "timestamp timestamp, value long"
	case "socket":
		if r.isOn("includeTimestamp") {
			return "value string, timestamp timestamp"
		}
		return "value string"
	case "text":
		return "value string"
	case "binaryfile":
		return "path string, modificationTime timestamp, length long, content binary"
	default:
		return ""
	}
}

// A Lack is a read that no input covers.
type Lack struct {
	Name        string
	NeedsSchema bool
	Static      bool
	place       place
}

func (l *Lack) Error() string {
	var keys []string
	if l.NeedsSchema {
		keys = append(keys, `schema: "COLUMN TYPE, ..."`)
	}
	if l.Static {
		keys = append(keys, "rows: [...]")
	}
	return fmt.Sprintf("the job reads %s, and no input covers that; add this to the scenario:\ninputs:\n  %s: {%s}",
		l.place, l.Name, strings.Join(keys, ", "))
}

// answer tells the JVM what to give a reader.
func (ins *inputs) answer(r reading, clock int64) (given, error) {
	if r.Use == asSink {
		return given{}, ins.broker.expect(r.Place.Name, r.Schema)
	}
	if r.Place.Kind == aTopic {
		return ins.answerKafka(r, clock)
	}
	if source := ins.sourceOf(r.Place); r.Use == ifAny && source.Schema == nil && source.Rows == nil {
		return given{}, nil
	}
	in, err := ins.at(r.Place)
	if err != nil {
		return given{}, err
	}
	t, err := ins.typeOf(in, r)
	if err = cmp.Or(err, in.checkPartitions(t, r)); err != nil {
		return given{}, err
	}
	switch {
	case r.Use == asStream:
		err := in.refuseRows()
		in.becomeStream(t)
		return given{Inputs: []string{in.name}, Schema: in.typ.String()}, err
	case t == nil:
		return in.inferred()
	}
	typed, written, err := ins.held(in, t)
	return given{
		Inputs: []string{in.name}, Schema: t.String(), Lines: lines.Of(typed, written),
		Places: []string{in.place.Key}, PartitionBy: in.source.PartitionBy,
	}, err
}

func (in *input) checkPartitions(t *value.Type, r reading) error {
	for _, column := range in.source.PartitionBy {
		switch {
		case r.Use == asStream || !r.Place.isStored():
			return in.source.Pos.Errorf("partitionBy is for static files and tables, and %s is neither", in.name)
		case t == nil:
			return in.source.Pos.Errorf("with partitionBy, %s needs a schema", in.name)
		case t.Index(column) < 0:
			return in.source.Pos.Errorf("partitionBy: %w", diag.Unknown("column", column, t.Names()))
		}
	}
	return nil
}

func (ins *inputs) answerKafka(r reading, clock int64) (given, error) {
	known := slices.Clone(ins.job.Fed)
	for _, source := range ins.job.Sources {
		known = append(known, cmp.Or(source.Pattern, source.Name))
	}
	slices.Sort(known)
	topics, err := r.topics(slices.Compact(known))
	answer := given{Schema: r.kafkaSchema()}
	for i := 0; i < len(topics) && err == nil; i++ {
		err = ins.addTopic(topics[i], r.Use, clock, &answer)
	}
	return answer, err
}

func (ins *inputs) addTopic(name, use string, clock int64, answer *given) error {
	in, err := ins.at(topic(name))
	if err != nil {
		return err
	}
	if in.source.Schema != nil {
		return in.source.Pos.Errorf("%s is a Kafka topic, whose columns are fixed, so it takes no schema", in.name)
	}
	answer.Inputs = append(answer.Inputs, in.name)
	answer.Places = append(answer.Places, in.place.Key)
	if use == asStream {
		in.log = cmp.Or(in.log, ins.newLog(in))
		in.becomeStream(query.KafkaRow)
	}
	switch {
	case ins.broker != nil:
		return ins.createTopic(in, use, clock)
	case use == asStream:
		return in.refuseRows()
	}
	typed, written, err := ins.held(in, query.KafkaRow)
	if err != nil {
		return err
	}
	records, err := ins.newLog(in).records(typed, written, clock)
	answer.Lines = append(answer.Lines, lines.Of(records, nil)...)
	return err
}

// createTopic gives the broker a topic that it lacks, with the rows that are there before the job starts.
func (ins *inputs) createTopic(in *input, use string, clock int64) error {
	name := in.place.Name
	if ins.broker.has(name) {
		return nil
	}
	if err := ins.broker.ensure(name, 1); err != nil || use == asStream && in.source.Rows == nil {
		return err
	}
	typed, written, err := ins.held(in, query.KafkaRow)
	if err != nil {
		return err
	}
	return ins.broker.produce(ins.newLog(in), typed, written, clock)
}

func (ins *inputs) newLog(in *input) *kafkaLog {
	return newKafkaLog(in.place.Name, ins.job.FormatOf(in.name))
}

// sourceOf returns what the scenario says of a place. A pattern comes before a name.
func (ins *inputs) sourceOf(p place) (found query.JobSource) {
	for _, source := range ins.job.Sources {
		if p.answersTo(source.Name, source.Pattern) && (found.Name == "" || found.Pattern == "" && source.Pattern != "") {
			found = source
		}
	}
	return found
}

// at returns the input of a place, and adds it if it is new.
func (ins *inputs) at(p place) (*input, error) {
	source := ins.sourceOf(p)
	name := cmp.Or(source.Name, p.shortName())
	if at := slices.IndexFunc(ins.job.Fed, func(fed string) bool { return p.answersTo(fed, "") }); at >= 0 {
		name = cmp.Or(source.Name, ins.job.Fed[at])
	}
	for _, in := range ins.all {
		switch {
		case in.name != name:
		case in.place.Key == p.Key || source.Pattern != "":
			return in, nil
		default:
			return nil, fmt.Errorf("the job reads both %s and %s, which would both be called %s; name one of them:\n"+
				"inputs:\n  NAME: {source: %s}", in.place, p, name, value.Quote(p.Name))
		}
	}
	in := &input{name: name, place: p, source: source}
	ins.all = append(ins.all, in)
	return in, nil
}

// typeOf returns the type of an input's rows, or nil if Spark is to infer it from a static file.
func (ins *inputs) typeOf(in *input, r reading) (*value.Type, error) {
	if r.isOn("readChangeFeed") && in.source.Schema == nil {
		return nil, &Lack{Name: in.name, NeedsSchema: true, place: in.place}
	}
	// Parquet's own types may differ from those that the job asks for, and Spark is to say what comes of that.
	isTyped := r.Use != asStream && slices.Contains([]string{"parquet", "orc", "delta"}, r.Place.Format)
	if own := cmp.Or(r.Schema, r.schemaOfFormat()); own != "" && (!isTyped || in.source.Schema == nil) {
		t, err := value.ParseSchema(own)
		if err != nil {
			return nil, fmt.Errorf("twsrun cannot carry the rows of %s: %w", in.place, err)
		}
		return t, nil
	}
	out := ins.outputs.at(in.place)
	switch canInfer := r.Use == asBatch && (r.Place.Format == "json" || r.Place.Format == "csv"); {
	case in.source.Schema != nil:
		return in.source.Schema, nil
	case out != nil:
		return out.Type, nil
	case canInfer && in.source.Rows != nil:
		return nil, nil
	default:
		return nil, &Lack{Name: in.name, NeedsSchema: !canInfer || ins.explores, Static: r.Use != asStream, place: in.place}
	}
}

func (in *input) refuseRows() error {
	if in.source.Rows != nil {
		return in.source.Pos.Errorf("the job reads %s as a stream, so give it its rows in a batch step", in.name)
	}
	return nil
}

// becomeStream takes the type of one more reader. Two readers of one place may each ask for other columns.
func (in *input) becomeStream(t *value.Type) {
	if in.streams && !in.stale {
		for _, f := range in.typ.Fields {
			if t.Index(f.Name) < 0 {
				t = t.WithField(f.Name, f.Type)
			}
		}
	}
	in.streams = true
	in.stale = false
	in.typ = t
}

// held returns the rows of a static input, and after them those that the job has written to its place.
func (ins *inputs) held(in *input, t *value.Type) (typed, written []value.Value, err error) {
	in.typ = cmp.Or(in.typ, t)
	out := ins.outputs.at(in.place)
	switch {
	case in.source.Rows != nil && (out == nil || !out.replaced):
		typed, written, err = in.source.Rows(t)
	case in.source.Name == "" && out == nil && !ins.explores:
		err = &Lack{Name: in.name, Static: true, place: in.place}
	}
	if out != nil {
		typed = append(typed, out.held...)
	}
	return typed, written, err
}

// heldWith returns what a sink that is only recorded holds: what it was given, and any rows that it began with.
func (ins *inputs) heldWith(out *output) ([]value.Value, error) {
	for _, in := range ins.all {
		if in.place.Key == out.place.Key && in.place.Kind == aDatabase && !in.streams {
			rows, _, err := ins.held(in, in.typ)
			return rows, err
		}
	}
	return out.held, nil
}

// inferred returns the rows of a JSON or CSV file as they are written, since Spark is to find their types.
func (in *input) inferred() (given, error) {
	rows, written, err := in.source.Rows(value.RowType)
	if len(written) > 0 {
		rows = written
	}
	texts := value.StructOf()
	for _, row := range rows {
		for _, name := range row.Type().Names() {
			texts = texts.WithField(name, value.StringType)
		}
	}
	if err == nil && len(texts.Fields) == 0 {
		err = errors.New("input " + in.name + " has no rows from which Spark could infer its columns; give it a schema")
	}
	answer := given{Inputs: []string{in.name}, Schema: texts.String(), Inferred: true}
	for _, row := range rows {
		if in.place.Format == "csv" {
			row = value.MapScalars(row, asText)
		}
		answer.Lines = append(answer.Lines, value.Resolve(value.WithWrittenScale(row)).String())
	}
	return answer, err
}

func asText(v value.Value) value.Value {
	if v.IsNull() {
		return v
	}
	return value.OfString(v.Bare())
}

// fed returns the streams that steps can give rows to. One that only the job itself writes is left out.
func (ins *inputs) fed() (fed []*input) {
	for _, in := range ins.all {
		isOwn := ins.outputs.at(in.place) != nil && in.source.Name == "" && !slices.Contains(ins.job.Fed, in.name)
		if in.streams && !isOwn {
			fed = append(fed, in)
		}
	}
	return fed
}

func (ins *inputs) isOnBroker(in *input) bool { return ins.broker != nil && in.place.Kind == aTopic }

// chunkOf spells rows for the JVM.
func (in *input) chunkOf(rows, written []value.Value, clock int64) (_ chunk, err error) {
	if in.log != nil {
		rows, err = in.log.records(rows, written, clock)
		written = nil
	}
	return chunk{in.name, lines.Of(rows, written)}, err
}

// chain returns the rows that the job has written to its own streams since the last time.
func (ins *inputs) chain(clock int64) (chunks []chunk, _ error) {
	for _, in := range ins.all {
		out := ins.outputs.at(in.place)
		if !in.streams || out == nil || in.chained == len(out.written) || ins.isOnBroker(in) {
			continue
		}
		if out.replaced && out.place.Format == "delta" {
			return nil, ins.job.Pos.Errorf("the job streams from %s and also changes or removes its rows; "+
				"only Delta's own source can tell what happens then, and twsrun has replaced that source", in.place)
		}
		c, err := in.chunkOf(out.written[in.chained:], nil, clock)
		if err != nil {
			return nil, err
		}
		in.chained = len(out.written)
		chunks = append(chunks, c)
	}
	return chunks, nil
}

// unread warns of the inputs and formats of the scenario that the job has never used.
func (ins *inputs) unread() (warnings []string) {
	var read []string
	for _, in := range ins.all {
		read = append(read, in.name)
	}
	for _, source := range ins.job.Sources {
		if !slices.Contains(read, source.Name) {
			warnings = append(warnings, fmt.Sprintf("%s: the job has never read the input %s; it has read: %s",
				source.Pos, source.Name, cmp.Or(strings.Join(read, ", "), "nothing")))
		}
	}
	for _, format := range ins.job.Formats {
		isInput := slices.ContainsFunc(ins.all, func(in *input) bool {
			return in.name == format.Name && in.place.Kind == aTopic
		})
		if out := ins.outputs.named(format.Name); !isInput && (out == nil || out.place.Kind != aTopic) {
			warnings = append(warnings, fmt.Sprintf("%s: the job has used no topic that is called %s", format.Pos, format.Name))
		}
	}
	return warnings
}
