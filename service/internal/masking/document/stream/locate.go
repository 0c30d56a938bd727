package stream

import (
	"bytes"
	"cmp"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident/charset"
)

// emit gives the findings before limit their positions, and hands them over.
// Only scanning pays for counting lines.
func (s *Stream) emit(limit int64) {
	slices.SortFunc(s.findings, func(a, b api.Finding) int { return cmp.Compare(a.ByteStart, b.ByteStart) })
	l, emitted := &s.locator, 0
	for _, f := range s.findings {
		if f.ByteStart >= limit || s.err != nil {
			break
		}
		l.advance(s.slice(l.offset, f.ByteStart))
		size := l.storedSize(s.slice(f.ByteStart, f.ByteEnd))
		*f.Position = api.Position{Line: l.line, Column: l.column, ByteStart: l.stored, ByteEnd: l.stored + size}
		s.Fail(s.job.Emit(f))
		emitted++
	}
	s.findings = slices.Delete(s.findings, 0, emitted)
	l.advance(s.slice(l.offset, limit))
}

// A locator follows the decoded text, and knows where that is in the input.
type locator struct {
	encoding     charset.Encoding
	offset       int64 // in the decoded text
	stored       int64 // in the input
	line, column int64
	afterCR      bool
}

func (l *locator) advance(text []byte) {
	if len(text) == 0 {
		return
	}
	atStart := l.offset == 0
	l.offset += int64(len(text))
	l.stored += l.storedSize(text)
	if l.afterCR && text[0] == '\n' {
		l.line--
	}
	l.afterCR = text[len(text)-1] == '\r'
	if atStart {
		text = api.TrimBOM(text)
	}

	ends := bytes.Count(text, []byte("\n"))
	if returns := bytes.Count(text, []byte("\r")); returns > 0 {
		ends += returns - bytes.Count(text, []byte("\r\n"))
	}
	if ends > 0 {
		l.line, l.column = l.line+int64(ends), 1
		text = text[bytes.LastIndexAny(text, "\r\n")+1:]
	}
	l.column += int64(utf8.RuneCount(text)) // a Windows-1252 byte counts as one
}

func (l *locator) storedSize(text []byte) int64 {
	if l.encoding == charset.EightBit {
		return int64(len(text))
	}
	var units int64
	for len(text) > 0 {
		r, size := charset.DecodeWide(text)
		units, text = units+int64(max(1, utf16.RuneLen(r))), text[size:]
	}
	return 2 * units
}
