// Package version names this release of twsrun.
package version

const (
	// Module is twsrun's module path.
	Module = "github.com/twsrun/twsrun"
	// Number is the release. It is a constant, and not read from the build
	// information, because a module used through a replace directive has none.
	Number = "v0.1.0"
)
