package planted

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"github.com/twsrun/twsrun/tws"
)

func init() { tws.Register("unruly", &bug{onRows: unruly}) }

// mood stands for a change to the code between two runs.
func mood() string { return os.Getenv("PLANTED_MOOD") }

// unruly does what a row's value, or else the mood, asks for.
func unruly(_ *bug, c *context, rows []event) error {
	for _, wish := range []string{rows[0].Value, mood()} {
		switch wish {
		case "print":
			fmt.Println(`{"noise": on standard output`)
			fmt.Fprintln(os.Stderr, "noise on standard error")
		case "exit":
			os.Exit(0)
		case "overflow":
			debug.SetMaxStack(1 << 20)
			return emit(c, descend(0), "")
		case "hang":
			time.Sleep(time.Hour)
		case "panic":
			panic("on request")
		case "fail":
			return errors.New("on request")
		}
	}
	return emit(c, int64(len(rows)), mood())
}

func descend(depth int64) int64 {
	if depth < 0 {
		return 0
	}
	return 1 + descend(depth+1)
}
