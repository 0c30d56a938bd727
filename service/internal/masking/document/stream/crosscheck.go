package stream

import (
	"bytes"
	"cmp"
	"slices"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/decode"
	"example.com/sigilo.git/service/internal/masking/document/field"
	"example.com/sigilo.git/service/internal/masking/find"
)

// A crosscheck searches the input as plain text too, behind the format's reader.
// A format that was only guessed must not hide a number that is wrapped across two
// of its values, or part a number from its label.
type crosscheck struct {
	borders  *ByteSet
	value    *Value
	settled  []span // what is left to the format's reader
	done     int64
	floor    int64 // where the last finding or settled span ended
	findings []decode.Finding
}

type span struct{ start, end int64 }

// Crosscheck has the rest of the input searched as plain text too, except for
// numbers with one of the format's borders in them.
func (s *Stream) Crosscheck(borders string, spell decode.Speller) {
	v := &Value{in: s, Spell: spell, editor: decode.Editor{NoQuotes: true}}
	s.check = &crosscheck{borders: NewByteSet(borders), value: v, done: s.Offset()}
}

// TrustTitles keeps names, dates and addresses out of the crosscheck. The reader has
// found titles or keys, which tell better than plain text whose name a value is.
func (s *Stream) TrustTitles() {
	if s.check != nil {
		s.check.value.Ignore = ident.Personal
	}
}

// Exempt exempts a stretch of the input from [Stream.Crosscheck], because the
// reader has shown that it is what the format takes it for.
func (s *Stream) Exempt(start, end int64) {
	c := s.check
	if c == nil {
		return
	}
	for n := len(c.settled); n > 0 && c.settled[n-1].end >= start && c.settled[n-1].start <= end; n-- {
		start, end = min(start, c.settled[n-1].start), max(end, c.settled[n-1].end)
		c.settled = c.settled[:n-1]
	}
	c.settled = append(c.settled, span{start, end})
}

// Exempt is [Stream.Exempt] for the value so far.
func (v *Value) Exempt() {
	if len(v.text) > 0 {
		start, end := v.source.Source(0, len(v.text))
		v.in.Exempt(int64(start), int64(end))
	}
}

// crosscheckUpTo searches between the settled spans, and returns how far it got.
func (s *Stream) crosscheckUpTo(limit int64) int64 {
	c := s.check
	s.check = nil // its own findings need no settling
	defer func() { s.check = c }()
	slices.SortFunc(c.settled, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	used := 0
	for c.done < limit {
		next := span{s.base + int64(len(s.buf)), noHold}
		if used < len(c.settled) {
			next = c.settled[used]
		}
		if next.start > c.done {
			c.search(s, min(limit, next.start), next.start)
		}
		if next.start < limit {
			c.done, c.floor, used = max(c.done, next.end), max(c.floor, next.end), used+1
		}
	}
	c.settled = slices.Delete(c.settled, 0, used)
	return min(c.done, limit)
}

// search records the findings that start before to, in the text that ends at end.
func (c *crosscheck) search(s *Stream, to, end int64) {
	start := max(s.base, c.floor, c.done-find.Reach)
	text := s.slice(start, end)
	c.findings = s.job.Searcher.AppendRange(c.findings[:0], text, 0, int(c.done-start), int(to-start))
	c.findings = slices.DeleteFunc(Without(c.findings, c.value.Ignore), func(f decode.Finding) bool {
		number := f.Text[f.Match.Start:f.Match.End]
		inEscape := c.borders['\\'] && bytes.Contains(text[max(0, f.Start-len(`\u000`)):f.Start], []byte(`\u`))
		return inEscape || c.borders.Span(number) < len(number)
	})
	c.done = to
	if len(c.findings) > 0 {
		c.value.source.Add(len(text), int(start), int(end))
		c.value.record(c.findings)
		c.value.reset()
		c.floor = start + int64(c.findings[len(c.findings)-1].End)
		c.done = max(c.done, c.floor)
	}
}

// isSelfContained reports whether a long value is prose that nothing outside it
// bears on: no number is cut at its ends, or near enough to its start to be
// labelled from before it. Searching it as plain text again would add nothing.
func isSelfContained(text []byte) bool {
	const long, labelReach, number, fewest = 128, 96, 20, 9
	if len(text) < long || text[0]|0x20-'a' >= 26 || field.Digits(text[len(text)-4:]) > 0 {
		return false
	}
	first := bytes.IndexAny(text[:labelReach], "0123456789") // a label stops at the first number
	return first < 0 || field.Digits(text[first:first+number]) < fewest
}
