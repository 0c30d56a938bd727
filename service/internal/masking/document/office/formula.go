package office

import (
	"bytes"
	"strings"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/document/field"
	"example.com/sigilo.git/service/internal/masking/document/markup"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/masking/find"
)

func isFormula(element string) bool {
	return element == "f" || element == "definedName" || element == "sqref" ||
		strings.HasPrefix(element, "formula") || strings.HasSuffix(element, "Formula") || strings.HasPrefix(element, "Fmla")
}

// A formula is searched term by term, so that it is still a formula afterwards.
type formula struct {
	*file
	value *stream.Value
	quote byte        // that opened the term: " for text, ' for a sheet's name
	named ident.Kinds // by the cell's column
}

var endsTerm = stream.NewByteSet(`"',;(){}=<>&*+`)

func (f *formula) add(token markup.Token) {
	f.value.Spell = f.spell
	for text, start := token.Text, token.Start; len(text) > 0; {
		n := endsTerm.Span(text)
		if f.quote != 0 {
			if n = bytes.IndexByte(text, f.quote); n < 0 {
				n = len(text)
			}
		}
		if n == len(text) {
			f.value.Add(text, start, token.End)
			return
		}
		f.value.Add(text[:n], start, start+int64(n))
		opened := f.quote == 0 && (text[n] == '"' || text[n] == '\'')
		f.end()
		if opened {
			f.quote = text[n]
		}
		text, start = text[n+1:], start+int64(n)+1
	}
}

// end ends a term.
func (f *formula) end() {
	f.value.Named = 0
	if field.Plausible(f.value.Text()) {
		f.value.Named = f.named
	}
	f.value.Ignore = 0
	if f.quote == 0 { // 1/12 is no date
		f.value.Ignore = ident.Date | ident.Address
	}
	if text := f.value.Text(); isPattern(text) && (f.job.Plan.Wanted() == 0 || f.quote == 0 && !bytes.Contains(text, []byte("!")) || bytes.Contains(text, []byte("000"))) {
		f.value.Discard()
	}
	f.value.End()
	f.quote = 0
}

// isPattern reports whether text could be a number format, as in
// TEXT(A1,"000.000.000-00"), and so no one's identifier.
func isPattern(text []byte) bool { return !bytes.ContainsAny(text, "123456789@") }

func (f *formula) spell(dst, text []byte, m find.Match) ([]byte, error) {
	switch {
	case f.quote == '"':
		return f.job.Placeholder(dst, text, m)
	case f.quote == 0 && len(bytes.Trim(text[:m.Start], " -/")) == 0 && len(bytes.Trim(text[m.End:], " -/")) == 0:
		dst, err := f.job.Placeholder(append(dst, '"'), text, m)
		return append(dst, '"'), err
	}
	return f.standIn(dst, text, m)
}
