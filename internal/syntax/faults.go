package syntax

import (
	"bytes"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/twsrun/twsrun/internal/diag"
)

var (
	syntaxMessage = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)$`)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
)

func syntaxError(path string, data []byte, err error) error {
	pos := diag.Pos{File: path, Line: 1, Col: 1}
	message := err.Error()
	if m := syntaxMessage.FindStringSubmatch(message); m != nil {
		line, _ := strconv.Atoi(m[1]) // 0 where the library names no line
		pos.Line, message = max(line, 1), m[2]
	}
	find := func(has func(line []byte) bool) {
		pos.Line = max(pos.Line, 1+slices.IndexFunc(slices.Collect(bytes.Lines(data)), has))
	}
	switch anchor := unknownAnchor.FindStringSubmatch(message); {
	case anchor != nil:
		find(func(line []byte) bool { return bytes.Contains(line, []byte("*"+anchor[1])) })
	case strings.Contains(message, "UTF-8"):
		find(func(line []byte) bool { return !utf8.Valid(line) })
		message = "the text is not UTF-8; save the file as UTF-8"
	case strings.Contains(message, "max depth"):
		message = errTooDeep.Error()
	case bytes.Contains(data, []byte("\n<<<<<<< ")), bytes.HasPrefix(data, []byte("<<<<<<< ")):
		pos.Line = 1
		find(func(line []byte) bool { return bytes.HasPrefix(line, []byte("<<<<<<< ")) })
		message = "it has merge-conflict markers"
	case strings.Contains(message, "cannot start any token"):
		message += " (indent with spaces, not tabs, and quote a value that starts with @, ` or %)"
	case len(data) <= maxSearched:
		pos.Line = faultyLine(data, err)
	}
	if strings.Contains(message, "'-' indicator") {
		message += " (check how far this line is indented)"
	}
	if hint := unsupported(message, data, pos.Line); hint != "" {
		return pos.Errorf("this is valid YAML 1.2 that the YAML library cannot read: %s", hint)
	}
	return pos.Errorf("invalid YAML: %s", message)
}

const maxSearched = 1 << 20

// faultyLine returns the first line with which the file gives this error. The
// library often names the line where the enclosing block starts.
func faultyLine(data []byte, fault error) int {
	var ends []int
	end := 0
	for line := range bytes.Lines(data) {
		end += len(line)
		ends = append(ends, end)
	}
	return 1 + sort.Search(len(ends)-1, func(i int) bool {
		_, err := decode(data[:ends[i]])
		return err != nil && err.Error() == fault.Error()
	})
}

// gaps are where the YAML library falls short of YAML 1.2: its message, the text at
// fault, and what to write instead.
var gaps = []struct {
	message string
	text    *regexp.Regexp
	hint    string
}{
	{"incompatible YAML document", regexp.MustCompile(``), "it knows only %YAML 1.1; remove the %YAML line"},
	{"unknown escape character", regexp.MustCompile(`\\/`), `it lacks the escape \/; write / alone`},
	{
		"invalid Unicode character escape", regexp.MustCompile(`(?i)\\ud[89ab]`),
		`it takes no surrogate pair such as \ud83d\ude00; write the character itself, or as \U0001F600`,
	},
	{
		"did not find expected", regexp.MustCompile(`[\[{,:]\s*[^\s"'\[\]{},][^"'\[\]{},]*\?`),
		"within { } or [ ] it ends unquoted text at a ?; put the text in quotes",
	},
	{"cannot start any token", regexp.MustCompile(`^ *(- *|[^:]+: *)\t`), "it takes no tab after - or :; write a space"},
}

func unsupported(message string, data []byte, line int) string {
	lines := bytes.SplitN(data, []byte("\n"), line+1)
	for _, gap := range gaps {
		if strings.Contains(message, gap.message) && gap.text.Match(lines[min(line, len(lines))-1]) {
			return gap.hint
		}
	}
	return ""
}
