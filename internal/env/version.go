// Package env knows where twsrun is running: which release it is, whether this
// is CI, and where its cache lies. It imports only the standard library, because
// package tws depends on it.
package env

const (
	// Module is twsrun's module path.
	Module = "github.com/twsrun/twsrun"
	// Version is the release. It is a constant, and not read from the build
	// information, because a module used through a replace directive has none.
	Version = "v0.3.0"
)
