package e2e

import (
	"strings"
	"testing"
)

func TestMutateCoverAndWatchInAGoModule(t *testing.T) {
	shop, twsrun := newShop(t, thisCheckout(t))
	shop.write("internal/rules/rules.go", `package rules

const most = 3

// Steps hangs as a mutant.
func Steps(n int) (steps int) {
	for ; n > 0; n = n - 1 {
		steps++
	}
	return min(steps, most)
}

var _ = 1 // twsrun:harmless nothing reads it
`)
	shop.replace("processors/total.go", "sum += row.Amount", "sum += row.Amount * int64(rules.Steps(1))")
	shop.replace("processors/total.go", "package processors\n",
		"package processors\nimport \"example.com/shop/internal/rules\"\n")
	source := shop.read("processors/total.go")

	out := shop.run(1, twsrun, "mutate", "-suggest", "scenarios/found", "-for", "0")
	shop.contains(out, "internal/rules/rules.go:10:20: survived: `most` becomes `most + 1`", "caught by scenarios/found/")
	shop.contains(out, "catches survivor 1 of ", ", 1 marked harmless")
	if strings.Contains(out, "n + 1") || shop.read("processors/total.go") != source {
		t.Errorf("the mutant that hangs has survived, or a file has changed:\n%s", out)
	}
	shop.contains(shop.run(2, twsrun, "mutate"), "golden new", "the suite must pass")
	shop.approveWith(twsrun, "suggested")
	shop.run(0, twsrun, "-update")
	shop.contains(shop.run(0, twsrun, "mutate", "-in", "processors", "-min", "70"), " caught, ")

	shop.contains(shop.run(0, twsrun, "-coverprofile", "cover.out"), "100.0%  internal/rules/rules.go")
	shop.contains(shop.run(0, "go", "tool", "cover", "-func", "cover.out"), "HandleInputRows")
	shop.contains(shop.run(2, twsrun, "-coverprofile", "go.mod"), "it would be overwritten")
	shop.contains(shop.with("GOFLAGS=-cover").run(0, twsrun), " 0 failed")

	next := shop.watch(twsrun)
	shop.contains(next(), " 0 failed")
	shop.replace("internal/rules/rules.go", "steps++", "steps+++")
	shop.contains(next(), "cannot build")
	shop.replace("internal/rules/rules.go", "steps+++", "steps--")
	shop.contains(next(), "FAIL")
}
