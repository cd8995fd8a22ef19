// Twsrun runs YAML scenarios against stateful stream processors, and holds the
// results to review-gated goldens. Run `twsrun help` for its usage.
package main

import "github.com/twsrun/twsrun/cli"

func main() { cli.Main() }
