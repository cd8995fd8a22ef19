package plan

import (
	"github.com/twsrun/twsrun/internal/query"
	"github.com/twsrun/twsrun/internal/syntax"
)

// A Function is one that a scenario runs, first or after a restart. Only Spark can tell what it
// gives, so it is completed between Functions and Bind.
type Function struct {
	*query.Function
	Err error // of completing it
}

// Functions returns the functions of a scenario, with what that says of them.
func Functions(s *syntax.Scenario, env Env) (functions []Function, err error) {
	if !s.HasFunction() {
		return nil, nil
	}
	p := &Plan{env: env}
	inputs := make([]query.InputSpec, len(s.Inputs))
	for i, in := range s.Inputs {
		inputs[i].Name = in.Name.Value
		if inputs[i].Schema, err = p.rowType(in.Schema); err != nil {
			return nil, err
		}
	}
	add := func(stage syntax.Stage) {
		function := &query.Function{Name: stage.Query.Value, Params: stage.Params.Value, Inputs: inputs}
		functions = append(functions, Function{Function: function})
	}
	running := s.Stages[0]
	add(running)
	for _, step := range s.Steps {
		if step.Change == nil {
			continue
		}
		running = changedQuery(running, step.Change)
		add(running)
	}
	return functions, nil
}

// describedFunction returns the next of the functions, which Bind meets in the order that Functions lists them.
func (p *Plan) describedFunction(stage syntax.Stage) (*query.Function, error) {
	if len(p.env.Functions) == 0 {
		return nil, stage.Query.Pos.Errorf("a query needs real Spark; use `twsrun run`")
	}
	function := p.env.Functions[0]
	p.env.Functions = p.env.Functions[1:]
	for _, warning := range function.Warnings {
		p.Warnings.Add(warning)
	}
	return function.Function, stage.Query.Pos.Wrap(function.Err)
}

func changedQuery(stage syntax.Stage, change *syntax.Stage) syntax.Stage {
	if change.Query.Given() && change.Query.Value != stage.Query.Value {
		stage = syntax.Stage{Query: change.Query} // the params were the old query's
	}
	if change.Params.Given() {
		stage.Params = change.Params
	}
	return stage
}
