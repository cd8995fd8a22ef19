package syntax

import (
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/twsrun/twsrun/internal/diag"
	"github.com/twsrun/twsrun/internal/value"
)

// This file has the rules of `job`: a whole program of the user's, whose sources and sinks are replaced.

// Job is how a job is started.
type Job struct {
	Name    Placed[string]
	Args    Placed[[]string]
	Env     map[string]string
	Stage   Placed[string] // the number or the name of a stateful function, which then runs alone and in memory
	Runtime Placed[string] // that a restart goes on in
}

// Surroundings are what a job finds around it, in every run of a scenario.
type Surroundings struct {
	Mocks         []Placed[string]
	Allow         []string
	Outputs       []Output
	Formats       []Format
	EmbeddedKafka bool
}

// Output gives a name to one of a job's sinks.
type Output struct {
	Name   Placed[string]
	Target string // a pattern for its full name; may be empty
}

var moduleName = regexp.MustCompile(`^\w+(\.\w+)*$`)

var jobKeys = keys[Job]{
	{"job", aText, "A whole job, which runs on Spark: a file, python:MODULE or jvm:CLASS.",
		func(j *Job, v node) { j.Name = v.placedText() }},
	{"args", listOf(aText), "The job's arguments.",
		(*Job).readArgs},
	{"env", mapOf(aText), "Variables of the job's environment.",
		func(j *Job, v node) { j.Env = v.textsByName("a mapping of variables to text") }},
	{"stage", ofType("string", "integer"), "A stateful function of the job, by number or name, to run in memory.",
		func(j *Job, v node) {
			v.is(yaml.ScalarNode, "a number or a name")
			j.Stage = Placed[string]{v.Value, v.pos()}
		}},
}

var surroundingKeys = keys[Surroundings]{
	{"mocks", texts, "Python modules that are replaced, and whose calls are recorded.",
		(*Surroundings).readMocks},
	{"allow", texts, "Servers that the job may connect to, as HOST:PORT.",
		(*Surroundings).readAllow},
	{"outputs", mapOf(anyOf(ref("output"), ofType("null"))), "Names for the job's sinks.",
		(*Surroundings).readOutputs},
	{"formats", mapOf(ref("format")), "How the values of topics are encoded, where that is not as JSON.",
		(*Surroundings).readFormats},
	{"kafka", enum("stand-in", "embedded"), "With embedded, the job's own connector talks to a broker that twsrun runs.",
		func(s *Surroundings, v node) { s.EmbeddedKafka = v.oneOf("stand-in", "embedded") == "embedded" }},
}

var outputKeys = keys[Output]{
	{"target", aText, "The full name of the sink, in which * stands for any text.",
		func(o *Output, v node) { o.Target = v.text() }},
}

var jobInputKeys = keys[Input]{
	{"source", aText, "The full name of what the job reads, in which * stands for any text.",
		func(in *Input, v node) { in.Source = v.text() }},
	{"rows", ref("rows"), "What a static input holds.",
		func(in *Input, v node) { in.hold(readRows(v), v) }},
	{"file", aText, "A file under seeds/ that a static input holds.",
		func(in *Input, v node) { in.hold(&Rows{Pos: v.keyPos(), File: &File{Name: v.placedText()}}, v) }},
	{"partitionBy", texts, "The columns by which the files of a static input are laid out.",
		func(in *Input, v node) { in.PartitionBy = v.names() }},
}

func (in *Input) hold(rows *Rows, v node) {
	if in.Rows != nil {
		v.doc.fail(v.keyPos().Errorf("an input has either rows or a file"))
	}
	in.Rows = rows
}

func (j *Job) readArgs(n node) {
	j.Args = Placed[[]string]{[]string{}, n.pos()}
	for _, item := range n.items("a list of arguments, such as [--day, 2025-01-31]") {
		item.is(yaml.ScalarNode, "a list of texts")
		j.Args.Value = append(j.Args.Value, item.Value)
	}
}

// textsByName reads a mapping whose values are taken as they are typed.
func (n node) textsByName(what string) map[string]string {
	byName := map[string]string{}
	for name, v := range n.entries(what) {
		if name == "" || strings.Contains(name, "=") {
			v.doc.fail(v.keyPos().Errorf("%s cannot be a name here", value.Quote(name)))
		}
		v.is(yaml.ScalarNode, `text; write "" for none, and quote JSON`)
		byName[name] = v.Value
	}
	return byName
}

// Texts reads params as a job takes them.
func (l Literal) Texts() (map[string]string, error) {
	if !l.Given() {
		return nil, nil
	}
	n := l.node
	n.doc = &document{path: n.doc.path, files: n.doc.files}
	byName := n.textsByName("")
	return byName, n.doc.err
}

func (s *Surroundings) readMocks(n node) {
	s.Mocks = n.texts()
	for _, mock := range s.Mocks {
		switch top, _, _ := strings.Cut(mock.Value, "."); {
		case !moduleName.MatchString(mock.Value):
			n.doc.fail(mock.Pos.Errorf("%s is not the name of a Python module", value.Quote(mock.Value)))
		case slices.Contains([]string{"pyspark", "py4j", "socket", "twsrun"}, top):
			n.doc.fail(mock.Pos.Errorf("%s cannot be mocked, since Spark needs it", mock.Value))
		}
	}
}

func (s *Surroundings) readAllow(n node) {
	for _, item := range n.oneOrMore() {
		host, port, _ := net.SplitHostPort(item.text())
		if _, err := strconv.ParseUint(port, 10, 16); err != nil || host == "" {
			item.failf("%s must be HOST:PORT, such as localhost:5432", value.Quote(item.Value))
		}
		s.Allow = append(s.Allow, item.Value)
	}
}

func (s *Surroundings) readOutputs(n node) {
	for name, v := range n.entries("a mapping of names to outputs") {
		out := Output{Name: Placed[string]{name, v.keyPos()}}
		if !v.isNull() {
			outputKeys.read(v, &out)
		}
		s.Outputs = append(s.Outputs, out)
	}
}

// HasJob reports whether the scenario runs a whole job.
func (s *Scenario) HasJob() bool {
	return len(s.Stages) == 1 && s.Stages[0].Job.Name.Given() && !s.HasStage() || s.hasQuery() && s.IsBatch()
}

// HasStage reports whether the scenario runs one function of a job.
func (s *Scenario) HasStage() bool { return len(s.Stages) == 1 && s.Stages[0].Job.Stage.Given() }

// Written returns where the scenario has one of its top-level keys. That is the zero value if it does not.
func (s *Scenario) Written(key string) diag.Pos {
	if !s.document.hasKey(key) {
		return diag.Pos{}
	}
	return s.document.child(key).keyPos()
}

// NeedsSpark reports whether only real Spark can run the scenario.
func (s *Scenario) NeedsSpark() bool { return s.HasJob() || s.HasFunction() }

// StartsSpark is true for a stage too, which Spark must take out of its job.
func (s *Scenario) StartsSpark() bool { return s.NeedsSpark() || s.HasStage() }

const (
	setByTheJob = "the job sets that itself"
	anotherJob  = "restart with another job, args, env or params"
	ofAJob      = "it says how a whole job is run"
)

var notForJobs = misfits{
	"": {
		"processor": oneOrTheOther, "key": setByTheJob, "time": setByTheJob,
		"eventTime": setByTheJob, "watermarkDelay": setByTheJob, "outputMode": setByTheJob, "sink": setByTheJob,
		"noDataBatches": setByTheJob, "watermarkPolicy": setByTheJob, "maxRecordsPerBatch": setByTheJob,
		"schema":  "give a schema under `inputs` to each input that needs one",
		"ordered": noOrder, "properties": onlyInMemory, "checks": onlyInMemory,
	},
	"input": {"derive": setByTheJob, "filter": setByTheJob, "eventTime": setByTheJob, "watermarkDelay": setByTheJob},
	"seed": {
		"initial": setByTheJob, "state": onlyInMemory, "timers": onlyInMemory, "watermark": onlyInMemory,
	},
	"step": {"set": onlyInMemory, "watermark": onlyRowsMoveIt},
	"restart": {
		"processor": anotherJob, "pipeline": anotherJob, "key": anotherJob, "schema": anotherJob,
		"stage": "only a scenario that starts with a stage can restart with one",
	},
	"expect": {"stages": "it checks the stages of a pipeline; `outputs` has what a job writes"},
}

var onlyForJobs = misfits{
	"": {
		"stage": "it names a function of one", "args": ofAJob, "env": ofAJob, "mocks": ofAJob, "allow": ofAJob,
		"outputs": "it names the sinks of one", "kafka": ofAJob,
		"formats": "other scenarios read such values with fromAvro or fromProtobuf in derive",
	},
	"input": {
		"source": ofAJob, "rows": "give a stream its rows in a batch", "file": "give a stream its file in a step",
		"partitionBy": "it lays out the files of a static input",
	},
	"step": {"run": "it runs a batch job or a query to its end"},
	"restart": {
		"job": "only a scenario that starts with a job can restart with one", "args": ofAJob, "env": ofAJob, "stage": ofAJob,
		"runtime": "only a whole job has a real checkpoint that another Spark can resume",
	},
}

// Package plan refuses the keys for which it can show the job's own value.
var notForStages = misfits{
	"":      {"processor": oneOrTheOther, "query": oneOrTheOther, "watermarkPolicy": "a stage has one input"},
	"input": notForJobs["input"],
	"seed":  {"initial": "the job gives the initial state, from its static inputs"},
	"step":  onlyForJobs["step"],
	"restart": {
		"processor": anotherJob, "pipeline": anotherJob, "key": anotherJob, "schema": anotherJob,
		"runtime": onlyForJobs["restart"]["runtime"],
	},
	"expect": {"outputs": "a stage has one output"},
}

func (s *Scenario) checkJob(n node) {
	switch {
	case s.HasJob():
		notForJobs.refuse(n, "cannot be used with job")
		if s.IsBatch() {
			s.checkRuns(n)
		} else {
			misfits{"": {"query": oneOrTheOther}}.refuse(n, "cannot be used with job")
		}
	case s.HasStage() && s.Stages[0].Job.Name.Given():
		notForStages.refuse(n, "cannot be used with stage")
		s.refuseNamedFeeds(n)
	default:
		onlyForJobs.refuse(n, "needs a job")
	}
}

func (s *Scenario) refuseNamedFeeds(n node) {
	for _, step := range s.Steps {
		if len(step.Feeds) > 0 && step.Feeds[0].Input.Given() {
			n.doc.fail(step.Feeds[0].Input.Pos.Errorf("a stage takes the rows that reach its function, " +
				"with no name of an input before them"))
		}
	}
}
