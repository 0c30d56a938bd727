package transcript

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"example.com/sigilo.git/mcpserver/toolfold/internal/textfile"
)

const (
	maxString = 300     // bytes that are kept of a JSON string: more than any name or id has
	maxLine   = 8 << 20 // once its strings are cut
)

// records hands each record in text to the client's format. They are lines,
// unless text is one document with a list of messages.
func (c *conversation) records(text io.Reader, document bool) error {
	in := bufio.NewReaderSize(&cutter{in: text}, 64<<10)
	start, _ := in.Peek(3)
	_, _ = in.Discard(len(start) - len(textfile.TrimBOM(start)))
	if document {
		return c.messages(json.NewDecoder(in))
	}
	var line []byte
	for c.ctx.Err() == nil {
		part, err := in.ReadSlice('\n')
		if len(line) <= maxLine {
			line = append(line, part...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		record := bytes.Trim(line, " \t\r\n\x00")
		if len(line) > maxLine {
			c.Damaged++
		} else if len(record) > 0 {
			c.record(record)
		}
		line = line[:0]
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (c *conversation) messages(dec *json.Decoder) error {
	if _, err := dec.Token(); err != nil {
		return err
	}
	var value json.RawMessage
	for {
		key, err := dec.Token()
		if key == "messages" {
			break
		}
		if err == nil {
			err = dec.Decode(&value)
		}
		if err != nil {
			return err
		}
	}
	if _, err := dec.Token(); err != nil {
		return err
	}
	for dec.More() && c.ctx.Err() == nil {
		if err := dec.Decode(&value); err != nil {
			return err
		}
		c.record(value)
	}
	_, err := dec.Token()
	return err
}

// decode reports whether record is JSON. A field of another type is no damage:
// each kind of record has its own shape, and the rest is still filled in.
func (c *conversation) decode(record []byte, into any) bool {
	if _, broken := errors.AsType[*json.SyntaxError](json.Unmarshal(record, into)); broken {
		c.Damaged++
		return false
	}
	return true
}

// A cutter passes JSON on with its long strings cut short. Nearly all of a
// transcript is such strings, and one of them can be an image or a whole log.
type cutter struct {
	in       io.Reader
	inString bool
	length   int  // of the string so far
	escape   int  // bytes that are left of an escape; -1 just after its backslash
	dropping bool // the rest of this string
}

func (c *cutter) Read(p []byte) (kept int, err error) {
	for kept == 0 && err == nil && len(p) > 0 {
		var n int
		n, err = c.in.Read(p)
		for _, b := range p[:n] {
			if c.dropping && c.escape == 0 && b != '"' && b != '\\' && b != '\n' {
				continue // the common case, spared a call
			}
			if c.keep(b) {
				p[kept] = b
				kept++
			}
		}
	}
	return kept, err
}

func (c *cutter) keep(b byte) bool {
	if !c.inString {
		c.inString = b == '"'
		return true
	}
	if b == '\n' || b == '"' && c.escape >= 0 { // No string spans lines, so damage ends with its line.
		*c = cutter{in: c.in}
		return true
	}
	c.dropping = c.dropping || c.length >= maxString && c.escape == 0
	c.length++
	switch {
	case c.escape < 0 && b == 'u':
		c.escape = 4
	case c.escape < 0:
		c.escape = 0
	case b == '\\':
		c.escape = -1
	case c.escape > 0:
		c.escape--
	}
	return !c.dropping
}
