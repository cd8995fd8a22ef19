package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/twsrun/twsrun/internal/env"
	"github.com/twsrun/twsrun/internal/testing/needs"
)

// The README's way from a clone to a first passing scenario.
func TestInstallFromAClone(t *testing.T) {
	checkout := thisCheckout(t)
	git := needs.Program(t, "git")
	if _, err := os.Stat(filepath.Join(checkout, ".git")); err != nil {
		t.Skip("this is no git checkout")
	}
	f := newFolder(t).withGo()
	f.run(0, git, "clone", "-q", "file://"+filepath.ToSlash(checkout), "clone")
	clone, twsrun := checkout, installed(t)
	if needs.All() || !maps.Equal(f.in("clone").sources(), f.at(checkout).sources()) {
		clone, twsrun = f.path("clone"), f.path("bin/twsrun")
		f.with("GOBIN="+f.path("bin")).run(0, "go", "install", "-C", clone, "./cmd/twsrun")
	}

	f.must(os.Mkdir(f.path("shop"), 0o700))
	shop := f.in("shop")
	shop.contains(shop.run(2, twsrun, "init"), "go mod init")
	shop.run(0, "go", "mod", "init", "example.com/shop")
	shop.contains(shop.run(0, twsrun, "init"), "go mod edit -replace")
	shop.contains(shop.run(2, twsrun), "go mod edit -replace")
	shop.run(0, "go", "mod", "edit", "-replace", env.Module+"="+clone)
	shop.run(0, "go", "mod", "tidy")
	shop.contains(shop.run(0, twsrun, "scenarios/"), "1 passed, 0 failed")
}

// Package launch builds from a vendor folder too, with a twsrun of two lines.
func TestAVendorFolderHasAllOfTwsrun(t *testing.T) {
	checkout := thisCheckout(t)
	shop, twsrun := newShop(t, checkout)
	want := shop.sources()
	shop = shop.with("GOWORK=")
	shop.in("..").run(0, "go", "work", "init", "./shop")
	shop.in("..").run(0, "go", "work", "vendor")
	shop = shop.with("GOPROXY=off", "GOMODCACHE="+shop.path("../none"))
	vendored := shop.sources()
	for name, text := range want {
		if vendored[name] != text {
			t.Errorf("the vendor folder lacks %s, or has another text in it", name)
		}
	}
	if needs.All() { // with the wheel's settings, so that the two share what they compile
		shop.with("GOFLAGS=-buildvcs=false -trimpath", "CGO_ENABLED=0").run(0, twsrun)
	}
}

func TestAUsersOwnModule(t *testing.T) {
	shop, twsrun := newShop(t, thisCheckout(t))
	module := shop.read("go.mod") + shop.read("go.sum")
	shop.contains(shop.run(0, twsrun, "list"), "total\n", "limit long = 100", "sum: value state of long")
	shop.contains(shop.run(0, "go", "tool", "twsrun"), "1 passed")

	python := filepath.Join(t.TempDir(), "python")
	shop.must(os.WriteFile(python, []byte("#!/bin/sh\ntouch \"$0.started\""), 0o700))
	shop.with("PYSPARK_PYTHON="+python).run(0, twsrun)
	if _, err := os.Stat(python + ".started"); err == nil {
		t.Error("a run of Go processors has started Python")
	}

	const processor, right = "processors/total.go", "sum += row.Amount"
	shop.replace(processor, right, "sum -= row.Amount")
	shop.contains(shop.run(1, twsrun), "sum: want 30, got -30")
	shop.contains(shop.run(0, twsrun, "init"), "kept twsrun.yaml")
	shop.replace(processor, "sum -= row.Amount", "sum += row.Amuont")
	shop.contains(shop.run(2, twsrun), "total.go:", "row.Amuont undefined")
	shop.replace(processor, "sum += row.Amuont", right)

	shop.contains(shop.with("PATH=").run(2, twsrun), "install Go")
	if entries, _ := os.ReadDir(shop.dir); len(entries) != 6 || shop.read("go.mod")+shop.read("go.sum") != module {
		t.Errorf("a run changed the module, which has %v", entries)
	}

	shop.write("cmd/check/main.go", `package main
import ("github.com/twsrun/twsrun/cli"; _ "example.com/shop/processors")
func main() { cli.Main() }`)
	shop.run(0, "go", "build", "-ldflags=-s", "-o", "check.exe", "./cmd/check")
	shop.contains(shop.with("PATH=").run(0, shop.path("check.exe")), "1 passed")
	shop.contains(shop.with("TWSRUN_LAUNCHER=v0.0.1").run(0, shop.path("check.exe")), "the installed twsrun is v0.0.1",
		"go tool twsrun")

	shop.run(0, "go", "mod", "edit", "-droptool", env.Module+"/cmd/twsrun")
	shop.contains(shop.run(2, twsrun), "go mod edit -tool")
}

func TestGoTestGivesTheRunnersVerdict(t *testing.T) {
	checkout := thisCheckout(t)
	f := newFolder(t).withGo()
	f.copy("examples", ".")
	f.run(0, "go", "mod", "edit", "-replace", env.Module+"="+checkout)
	goTest := func(f *folder, code int, args ...string) string {
		return f.run(code, append([]string{"go", "test", "-count=1", "-vet=off"}, args...)...)
	}
	f.contains(goTest(f, 0, "-v", "./..."), "--- PASS: TestScenarios/device-downtime")

	f.replace("goldens/device-downtime.golden", "pump", "pomp")
	f.contains(goTest(f, 1, "."), "--- FAIL: TestScenarios/device-downtime", "golden edited", "twsrun review")
	goTest(f, 0, "-run", "/card-velocity", ".")

	const fixture = "downtime/testdata/regular.golden"
	f.replace(fixture, "pump", "pomp")
	goTest(f, 1, "./downtime")
	f.contains(goTest(f.with("CI=true"), 1, "./downtime", "-update"), "cannot be updated in CI")
	f.contains(f.read(fixture), "pomp")
	goTest(f, 0, "./downtime", "-update")
	if strings.Contains(f.read(fixture), "pomp") {
		t.Error("-update left the fixture as it was")
	}
}

func TestTwsImportsNoOtherModule(t *testing.T) {
	checkout := thisCheckout(t)
	modules := newFolder(t).run(0, "go", "list", "-C", checkout, "-deps", "-f",
		"{{with .Module}}{{.Path}}{{end}}", "./tws")
	if others := strings.TrimSpace(strings.ReplaceAll(modules, env.Module, "")); others != "" {
		t.Errorf("tws imports %s", others)
	}
}

func TestWhatAnInitFunctionDoesIsContained(t *testing.T) {
	shop, twsrun := newShop(t, thisCheckout(t))
	shop.write("processors/init.go", `package processors
import ("fmt"; "os"; "time")
func init() {
	fmt.Println("starting")
	switch os.Getenv("INIT") {
	case "exit": os.Exit(0)
	case "hang": time.Sleep(time.Hour)
	}
}`)
	shop.contains(shop.with("INIT=exit").run(2, twsrun), "an init function ends the process", "starting")
	shop.contains(shop.with("INIT=hang").run(2, twsrun, "-timeout", "1s"), "an init function hangs")
	if out, err := shop.command(twsrun, "-format", "json").Output(); err != nil || !json.Valid(out) {
		t.Errorf("%v:\n%s", err, out)
	}
}
