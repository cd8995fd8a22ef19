package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/twsrun/twsrun/internal/proc"
	"github.com/twsrun/twsrun/internal/report"
	"github.com/twsrun/twsrun/internal/result"
)

func writeFile(path string, data []byte) error {
	return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666))
}

// reportFile is a report that goes to a file when it is complete.
type reportFile struct {
	report.Reporter
	path    string
	content bytes.Buffer
}

func (f *reportFile) Close(s result.Summary) error {
	return cmp.Or(f.Reporter.Close(s), writeFile(f.path, f.content.Bytes()))
}

func write(w io.Writer, text string) error {
	_, err := io.WriteString(w, text)
	return err
}

// writeWhole makes a file with what fill writes, or leaves nothing: neither after an
// error, nor after a panic or Ctrl-C. The umask decides who may read it.
func writeWhole(path string, fill func(io.Writer) error) error {
	ctx, stop := interruptible()
	defer stop()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	draft, err := os.OpenFile(fmt.Sprintf("%s.%d.tmp", path, os.Getpid()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	filled := make(chan error, 1)
	go func() { filled <- proc.Guard(func() error { return fill(draft) }) }()
	select {
	case err = <-filled:
	case <-ctx.Done():
		err = context.Canceled
	}
	if err := cmp.Or(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// checkReportFiles refuses a report that would take the place of something else,
// as when the FILE after -html is forgotten and a scenario's path is taken for it.
func checkReportFiles(junit, html, profile string) error {
	named := map[string]string{}
	for _, f := range []struct {
		flag, path, what, example string
		isOwn                     func([]byte) bool
	}{
		{"-junit", junit, "report", "report.xml", report.IsOwn},
		{"-html", html, "report", "report.html", report.IsOwn},
		{"-coverprofile", profile, "profile", "cover.out", isProfile},
	} {
		if f.path == "" {
			continue
		}
		abs, err := filepath.Abs(f.path)
		if err != nil {
			return err
		}
		if other := named[abs]; other != "" {
			return usagef("%s and %s both name %s", other, f.flag, f.path)
		}
		named[abs] = f.flag
		if !mayWrite(f.path, f.isOwn) {
			return usagef("%s takes a FILE, and %s is not a %s that twsrun has written: it would be overwritten, "+
				"or taken for a part of the suite; name another file, such as `%[1]s %[4]s`", f.flag, f.path, f.what, f.example)
		}
	}
	return nil
}

// mayWrite reports whether nothing is lost by writing a file, and nothing is added to a suite.
func mayWrite(path string, isOwn func([]byte) bool) bool {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	isOfSuite := slices.Contains([]string{".yaml", ".yml", ".golden"}, strings.ToLower(filepath.Ext(path)))
	if isOfSuite || filepath.Base(path) == "pom.xml" {
		return false
	}
	info, err := os.Stat(path)
	if err != nil {
		return true // there is none, or writing it will tell what is wrong
	}
	if !info.Mode().IsRegular() {
		return !info.IsDir() // such as /dev/stdout
	}
	old, err := os.ReadFile(path)
	return err == nil && (len(old) == 0 || isOwn(old))
}

var goProfile = regexp.MustCompile(`\Amode: (set|count|atomic)\r?\n(.+:\d+\.\d+,\d+\.\d+ \d+ \d+\r?\n)*\z`)

// isProfile reports whether a file is the coverage of Go, Python or JaCoCo. Their own tools
// write those for twsrun, so nothing in them tells whose run they are of.
func isProfile(data []byte) bool {
	isDatabase := bytes.HasPrefix(data, []byte("SQLite format 3\x00"))
	isJaCoCos := bytes.HasPrefix(data, []byte("\x01\xc0\xc0"))
	return goProfile.Match(data) || isJaCoCos || isDatabase && bytes.Contains(data, []byte("CREATE TABLE coverage_schema"))
}
