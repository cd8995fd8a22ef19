package launch

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/twsrun/twsrun/internal/env"
)

const trialVar = "TWSRUN_TRIAL_START"

// IsTrial reports whether this process only has to show that it starts, by printing its version.
func IsTrial() bool { return os.Getenv(trialVar) != "" }

// tryStart runs the init functions of a runner once, where an exit or a hang can be seen.
// It reports whether they print, and the runner can be told to keep that out of its output.
func tryStart(binary string, timeout time.Duration) (prints bool, err error) {
	ctx := context.Background()
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, binary, "version")
	cmd.Env = append(os.Environ(), trialVar+"=1")
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.WaitDelay = 100 * time.Millisecond // a process that an init starts may hold the pipes
	err = cmd.Run()
	before, version, reachedMain := strings.Cut(stdout.String(), "twsrun version ")
	switch {
	case reachedMain:
		return before != "" && strings.HasPrefix(version, env.Version+" "), nil
	case cmd.ProcessState == nil:
		return false, err
	case ctx.Err() != nil:
		err = fmt.Errorf("timed out after %v: an init function hangs, or needs a longer -timeout", timeout)
	default:
		err = fmt.Errorf("an init function ends the process (%v), so no scenario can run", cmd.ProcessState)
	}
	if printed := strings.TrimSpace(before + stderr.String()); printed != "" {
		err = fmt.Errorf("%w; it printed:\n%s", err, printed)
	}
	return false, err
}
