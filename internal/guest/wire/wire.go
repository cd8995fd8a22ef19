// Package wire carries messages between Go and a child in Python or on the JVM, over its pipes.
// A message is one line: a marker, and a JSON object that starts with its op. A value.Value in it
// has the tagged spelling of package jsonvalue. Whatever else is on the pipe was
// printed, and is passed on. python/twsrun/_shared/wire.py and the guest's
// Connection.java are the other end.
package wire

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/twsrun/twsrun/internal/value"
	"github.com/twsrun/twsrun/internal/value/jsonvalue"
)

// Version is that of the protocol, which both ends must have.
const Version = 3

const (
	marker  = "\x1etws"
	opening = `{"op":"`
)

// IsMessage reports whether a line is a message.
func IsMessage(line []byte) bool { return bytes.HasPrefix(line, []byte(marker)) }

// Incoming is a message that has been received. A [Handler] reads it.
type Incoming struct {
	op   string
	text []byte
}

var readsValues = json.WithUnmarshalers(json.UnmarshalFromFunc(func(dec *jsontext.Decoder, to *value.Value) error {
	var err error
	*to, err = jsonvalue.ReadUntyped(dec)
	return err
}))

func (m Incoming) decode(to any) error {
	if err := json.Unmarshal(m.text, to, readsValues); err != nil {
		return fmt.Errorf("an unreadable message: %w", err)
	}
	return nil
}

// Conn is one end of a conversation. What it sends is buffered until it waits
// for an answer.
type Conn struct {
	in      *bufio.Reader
	out     *bufio.Writer
	printed io.Writer
}

// NewConn returns a connection that copies stray output to printed.
func NewConn(in io.Reader, out, printed io.Writer) *Conn {
	return &Conn{bufio.NewReaderSize(in, 64<<10), bufio.NewWriterSize(out, 64<<10), printed}
}

// send sends one message with the fields of all the parts.
func (c *Conn) send(op string, parts ...any) {
	line := append(c.out.AvailableBuffer(), marker+opening...)
	line = append(append(line, op...), `",`...)
	for _, part := range parts {
		line = appendFields(line, reflect.ValueOf(part))
	}
	_, _ = c.out.Write(append(closeWith(line, '}'), '\n')) // a failure shows in the next flush
}

// Next waits for the next message.
func (c *Conn) Next() (Incoming, error) {
	if err := c.out.Flush(); err != nil {
		return Incoming{}, err
	}
	for {
		line, err := c.in.ReadBytes('\n')
		printed, text, found := bytes.Cut(line, []byte(marker))
		if len(printed) > 0 {
			_, _ = c.printed.Write(printed) // only a courtesy
		}
		if err != nil {
			return Incoming{}, err
		}
		if !found {
			continue
		}
		rest, opens := bytes.CutPrefix(text, []byte(opening))
		if !opens {
			return Incoming{}, errors.New("an unreadable message: it does not start with its op")
		}
		op, _, _ := bytes.Cut(rest, []byte(`"`))
		return Incoming{string(op), bytes.TrimSpace(text)}, nil
	}
}

// Hello is the first message of a conversation. Its form is the same in every version, so that any two can
// refuse each other.
const Hello Op[Greeting, Greeting] = "hello"

// Greeting is what each side says in it.
type Greeting struct {
	Protocol int    `json:"protocol"`
	Spark    string `json:"spark,omitzero"` // the version of the libraries of a child in Python or on the JVM
}

// Check returns an error if the other side speaks another protocol.
func (g Greeting) Check() error {
	if g.Protocol != Version {
		return fmt.Errorf("the Python package speaks protocol %d and the Go binary %d; "+
			"take both from one version of twsrun", g.Protocol, Version)
	}
	return nil
}
