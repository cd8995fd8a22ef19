package harness

import (
	"errors"
	"fmt"
	"strings"

	"github.com/twsrun/twsrun/internal/proc"
)

var errNotRecording = errors.New("a transcript needs the option harness.Record()")

// withStack adds the user's stack frames to the message of a failed batch.
func withStack(err error) error {
	traced, ok := errors.AsType[*proc.Traced](err)
	if !ok {
		return err
	}
	var stack strings.Builder
	for _, f := range traced.Frames {
		fmt.Fprintf(&stack, "\n\t%s (%s:%d)", f.Function, f.File, f.Line)
	}
	return fmt.Errorf("%w%s", err, stack.String())
}
