package proc

import (
	"fmt"
	"runtime"
	"strings"
)

// Frame is one line of a stack in the user's code.
type Frame struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
}

// Traced is an error together with where the user's code raised it.
type Traced struct {
	Err    error
	Frames []Frame // innermost first
	Panic  bool
}

func (t *Traced) Error() string { return t.Err.Error() }
func (t *Traced) Unwrap() error { return t.Err }

const (
	module    = "github.com/twsrun/twsrun/"
	maxFrames = 12
)

// Trace attaches the user's part of the current stack to err.
func Trace(err error) *Traced {
	pcs := make([]uintptr, 64)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs)])
	t := &Traced{Err: err}
	for more := true; more && len(t.Frames) < maxFrames; {
		var f runtime.Frame
		f, more = frames.Next()
		if strings.HasPrefix(f.Function, module+"tws.(*instance[") {
			break // the rest called the processor
		}
		if !isOurs(f) {
			t.Frames = append(t.Frames, Frame{f.Function[strings.LastIndex(f.Function, "/")+1:], f.File, f.Line})
		}
	}
	return t
}

func isOurs(f runtime.Frame) bool {
	for _, prefix := range []string{"runtime.", "reflect.", "internal/", module + "tws.", module + "internal/"} {
		if strings.HasPrefix(f.Function, prefix) {
			return !strings.HasSuffix(f.File, "_test.go")
		}
	}
	return false
}

// Recover turns a panic into *err. It must be deferred directly.
func Recover(err *error) {
	if r := recover(); r != nil {
		t := Trace(fmt.Errorf("panic: %v", r))
		t.Panic = true
		*err = t
	}
}
