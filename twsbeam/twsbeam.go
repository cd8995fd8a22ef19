// Package twsbeam joins twsrun and Apache Beam, in both directions. [Register] lets scenarios test a stateful DoFn
// as it is. [NewTransform] runs a processor of package tws in a Beam pipeline.
//
// It is a module of its own, so that only those who use it depend on Beam.
package twsbeam

import (
	"github.com/twsrun/twsrun/internal/proc"
)

// Register makes a stateful DoFn a processor that scenarios can name. Call it from an init function, with a pointer
// to the DoFn's struct. The exported fields, other than state and timers, are its params, and hold their defaults.
//
// A row's key is the element's key. The row's fields fill a value that is a struct, and otherwise its field "value"
// does. Each output of the DoFn is an output of the scenario.
//
// A DoFn that Beam or twsrun cannot run is reported when a scenario names it.
func Register(name string, doFn any, options ...RegisterOption) {
	s := &source{given: doFn}
	for _, option := range options {
		option.apply(s)
	}
	proc.Register(proc.Define(name, s))
}

// A RegisterOption says more of a DoFn.
type RegisterOption struct{ apply func(*source) }

// Outputs names the outputs of a DoFn, in order. Without it they are "output", "output2" and so on.
func Outputs(names ...string) RegisterOption {
	return RegisterOption{func(s *source) { s.outputNames = names }}
}

func init() {
	proc.HideFrames[source]()
	proc.HidePackages("github.com/apache/beam/sdks/v2/")
}
