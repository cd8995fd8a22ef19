package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/twsrun/twsrun/internal/diag"
	"github.com/twsrun/twsrun/internal/formula"
	"github.com/twsrun/twsrun/internal/proc"
	"github.com/twsrun/twsrun/internal/query"
	"github.com/twsrun/twsrun/internal/sparkversion"
	"github.com/twsrun/twsrun/internal/syntax"
	"github.com/twsrun/twsrun/internal/value"
)

// This file binds a scenario that has a `stage`: a function of a job, of which the job's own plan says everything.

// compileCaptured takes the scenario's job, and then the changes that restarts have made to it.
func (p *Plan) compileCaptured(history []syntax.Stage) (*query.Query, error) {
	c, pos, err := p.capture(history)
	if err != nil {
		return nil, err
	}
	if len(history) == 1 {
		if err := p.refuseRestated(c); err != nil {
			return nil, err
		}
		p.initial = c.InitialRows
	}
	spec, err := p.specOf(c)
	if err != nil {
		return nil, pos.Wrap(err)
	}
	q, err := query.Compile(spec, p.env.Declare)
	if e, failed := errors.AsType[*query.StageError](err); failed {
		err = e.Err
	}
	return q, pos.Wrap(err)
}

// capture returns the function, and the place that names it.
func (p *Plan) capture(history []syntax.Stage) (none query.Captured, _ diag.Pos, _ error) {
	which := history[0].Job.Stage
	job, err := p.firstJob()
	for i := 1; i < len(history) && err == nil; i++ {
		which = cmp.Or(history[i].Job.Stage, which)
		job, err = changedJob(*job, history[i])
	}
	if err != nil {
		return none, which.Pos, err
	}
	if p.env.Stages == nil {
		return none, which.Pos, which.Pos.Errorf("a stage needs real Spark to analyse its job; use `twsrun run`")
	}
	all, err := p.env.Stages(job)
	if err != nil {
		return none, which.Pos, job.Pos.Wrap(err)
	}
	c, err := choose(all, which.Value)
	return c, which.Pos, which.Pos.Wrap(err)
}

func choose(all []query.Captured, which string) (none query.Captured, _ error) {
	var fitting []query.Captured
	var listed []string
	for i, c := range all {
		listed = append(listed, fmt.Sprintf("%d (%s)", i+1, c.Name))
		if which == strconv.Itoa(i+1) || which[strings.LastIndexAny(which, ".:")+1:] == c.Name {
			fitting = append(fitting, c)
		}
	}
	switch {
	case len(all) == 0:
		return none, errors.New("the job's queries have no transformWithState and no function with group state; " +
			"leave stage out to run the whole job")
	case len(fitting) == 0:
		return none, fmt.Errorf("the job has no stage %s; it has: %s", which, strings.Join(listed, ", "))
	case len(fitting) > 1:
		return none, fmt.Errorf("several stages are called %s, so give a number: %s", which, strings.Join(listed, ", "))
	default:
		return fitting[0], nil
	}
}

const noDataSetting = "spark.sql.streaming.noDataMicroBatches.enabled"

func settingsOf(c query.Captured) query.Settings {
	version, _ := sparkversion.Parse(c.Spark) // Spark itself has said it
	return query.Settings{
		Time:          c.Time,
		OutputMode:    c.OutputMode,
		NoDataBatches: !strings.EqualFold(c.Settings[noDataSetting], "false"),
		Rules:         sparkversion.RulesOf(version, c.Settings),
	}
}

func (p *Plan) refuseRestated(c query.Captured) error {
	settings := settingsOf(c)
	delay := "none"
	if c.EventTime != "" {
		delay = value.FormatDuration(c.Delay)
	}
	for _, fact := range [][2]string{
		{"key", strings.Join(c.Key, ", ")},
		{"schema", "input " + c.Input + ", output " + c.Output},
		{"time", c.Time},
		{"eventTime", cmp.Or(c.EventTime, "none")},
		{"watermarkDelay", delay},
		{"outputMode", c.OutputMode},
		{"noDataBatches", strconv.FormatBool(settings.NoDataBatches)},
		{"maxRecordsPerBatch", strconv.Itoa(cmp.Or(settings.MaxRecords, 10_000))},
	} {
		if pos := p.Scenario.Written(fact[0]); pos.Line != 0 {
			return pos.Errorf("%s cannot be used with stage, since the job decides that: %s", fact[0], fact[1])
		}
	}
	return nil
}

func (p *Plan) specOf(c query.Captured) (spec query.Spec, _ error) {
	if c.HasBroadcasts && c.Form != "python-groups" {
		return spec, errors.New(c.Name + " captures a broadcast variable, or more than 1 MB of data, " +
			"and PySpark's transformWithState then fails with BROADCAST_VARIABLE_NOT_LOADED")
	}
	spec.Settings = settingsOf(c)
	if spec.ByHand = p.Scenario.SetsWatermark(); spec.ByHand && c.EventTime == "" && c.Time != proc.EventTime {
		return spec, errors.New("the function's input has no watermark, so the scenario cannot set one")
	}
	if c.Time == proc.EventTime && c.EventTime == "" && !spec.ByHand {
		return spec, errors.New("the column that has the job's watermark does not reach the function, so its rows " +
			"cannot move that; move it with watermark steps")
	}
	for _, name := range sparkversion.Unfollowed(c.Settings) {
		if strings.HasPrefix(name, "spark.sql.execution.") { // the others are about SQL, which is outside the function
			p.Warnings.Add("the job's setting " + name + " can change results, and the engine in memory does not follow it")
		}
	}
	definition, keyOf, err := p.env.Guests.Captured(c)
	if err != nil {
		return spec, err
	}
	schema, err := schemaOf(c)
	if err != nil {
		return spec, err
	}
	in := query.InputSpec{Schema: schema.Input, EventTime: c.EventTime, HasDelay: c.EventTime != "", Delay: c.Delay}
	if c.ComputesKey {
		in.Derive = derivedBy(keyOf, c.Key)
	}
	if !strings.HasPrefix(c.Form, "python") {
		schema = proc.Schema{} // the guest has its encoders
	}
	spec.Inputs = []query.InputSpec{in}
	spec.Stages = []query.StageSpec{{Key: c.Key, Kind: &query.Processor{Definition: definition, Schema: schema}}}
	return spec, nil
}

func schemaOf(c query.Captured) (schema proc.Schema, err error) {
	parse := func(ddl string) *value.Type {
		if ddl == "" {
			return nil
		}
		t, parseErr := value.ParseSchema(ddl)
		if parseErr != nil && err == nil {
			err = fmt.Errorf("twsrun cannot carry rows of type %s: %w", ddl, parseErr)
		}
		return t
	}
	schema = proc.Schema{Input: parse(c.Input), Output: parse(c.Output), State: parse(c.State), Initial: parse(c.Initial)}
	return schema, err
}

func derivedBy(keyOf func(value.Value) (value.Value, error), key []string) (fields []query.Derivation) {
	for i, name := range key {
		description, _ := formula.CompileColumn(`"groupByKey"`) // it is a constant
		fields = append(fields, query.Derivation{Field: name, Formula: description,
			Compute: func(row value.Value) (value.Value, error) {
				whole, err := keyOf(row)
				if err != nil {
					return whole, err
				}
				return whole.Items()[i], nil
			}})
	}
	return fields
}

func (p *Plan) bindInitialOfJob() error {
	stage := p.Query.InitialStage()
	if len(p.initial) == 0 || stage == nil {
		return nil
	}
	for _, row := range p.initial {
		typed, err := value.Coerce(row, stage.Initial)
		if err != nil {
			return p.Scenario.Stages[0].Job.Stage.Pos.Errorf("twsrun cannot carry the job's initial state: %w", err)
		}
		p.Start.Initial = append(p.Start.Initial, typed)
	}
	return nil
}

// ignoreSerialised leaves the bytes of Kryo and Java out of comparisons and goldens. The fields beside them count.
func (p *Plan) ignoreSerialised(queries []*query.Query) {
	hasBytes := func(t *value.Type) bool { return t != nil && t.Index(proc.SerialisedField) >= 0 }
	keepsBytes := func(v proc.Variable) bool { return hasBytes(v.Type) }
	for _, q := range queries {
		for _, s := range q.Stages {
			if hasBytes(s.Output) || slices.ContainsFunc(s.Variables, keepsBytes) {
				p.Match.Ignore = append(p.Match.Ignore, proc.SerialisedField)
				return
			}
		}
	}
}
