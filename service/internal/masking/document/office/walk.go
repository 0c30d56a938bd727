package office

import (
	"example.com/sigilo.git/service/internal/masking/document/markup"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/masking/document/zipfile"
)

// A walker is a lexer that knows where it is. Names are without their prefix:
// writers choose their own.
type walker struct {
	in    *stream.Stream
	lexer *markup.Lexer
	open  []string
	pop   bool // the last token closed an element

	attr               string
	attrValue          []byte // the start of it, which is all that a reference or a name has
	attrStart, attrEnd int64
}

func newWalker(in *stream.Stream) *walker {
	return &walker{in: in, lexer: markup.NewLexer(in)}
}

// next returns the next token. An element is current from its Open to its Close.
func (w *walker) next() markup.Token {
	if w.pop && len(w.open) > 0 {
		w.open = w.open[:len(w.open)-1]
	}
	token := w.lexer.Next()
	w.pop = token.Kind == markup.Close
	switch token.Kind {
	case markup.Open:
		if len(w.open) == stream.MaxDepth {
			w.in.Fail(zipfile.Damaged())
			return markup.Token{}
		}
		w.open = append(w.open, string(markup.Local(token.Text)))
	case markup.Attr:
		w.attr, w.attrValue = string(markup.Local(token.Text)), w.attrValue[:0]
	case markup.AttrText:
		if len(w.attrValue) == 0 {
			w.attrStart = token.Start
		}
		w.attrEnd = token.End
		if len(w.attrValue) < 1024 {
			w.attrValue = append(w.attrValue, token.Text...)
		}
	default:
	}
	return token
}

// element returns the name of the current element.
func (w *walker) element() string { return w.above(0) }

// above returns the name of the element n levels out from the current one.
func (w *walker) above(n int) string {
	if n >= len(w.open) {
		return ""
	}
	return w.open[len(w.open)-1-n]
}

// inString reports whether text here belongs to a workbook's string, and is not
// its phonetic guide.
func (w *walker) inString() bool { return w.element() == "t" && w.above(1) != "rPh" }
