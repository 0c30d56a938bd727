package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/masking/lazy"
)

// isJSON reports whether a text starts as JSON does. A log line such as
// "[2026] started" does not.
func isJSON(head []byte, whole bool) bool {
	// JSON comes with comments above it, or in a Markdown fence.
	for {
		head = bytes.TrimLeft(head, " \t\r\n\x1E")
		if !bytes.HasPrefix(head, []byte("//")) && !bytes.HasPrefix(head, []byte("```")) {
			break
		}
		head = head[lineEnds.Span(head):]
	}
	if len(head) == 0 || head[0] != '{' && head[0] != '[' {
		return false
	}
	if startsObject().Match(head[:min(len(head), 1024)]) {
		return true
	}
	decoder := json.NewDecoder(bytes.NewReader(head))
	var first json.RawMessage
	if err := decoder.Decode(&first); err != nil {
		return !whole && errors.Is(err, io.ErrUnexpectedEOF)
	}
	after := bytes.TrimLeft(head[decoder.InputOffset():], " \t")
	return len(after) == 0 || lineEnds[after[0]]
}

var (
	lineEnds     = stream.NewByteSet("\r\n")
	startsObject = lazy.Regexp(`^[\[\s]*\{\s*(//.*\s*)*"([^"\\]|\\.)*"\s*:`)
)

// siblingRange is how far past a value its "system" is looked for.
const siblingRange = 1024

// namedLater returns the kinds that a later member of the open object names.
// Keys come in any order.
func (r *jsonReader) namedLater(after []byte) ident.Kinds {
	depth, tells, isValue := 0, false, false
	for i := 0; i < len(after) && depth >= 0; i++ {
		switch after[i] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case ':', ',':
			isValue = after[i] == ':'
		case '"':
			start := i + 1
			for i++; i < len(after) && after[i] != '"'; i++ {
				if after[i] == '\\' {
					i++
				}
			}
			switch {
			case depth > 0 || i >= len(after):
			case !isValue:
				tells = r.names.Role(after[start:i]).Tells
			case tells:
				if kinds := r.names.Label(after[start:i]); kinds != 0 {
					return kinds
				}
			}
		}
	}
	return 0
}
