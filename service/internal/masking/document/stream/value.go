package stream

import (
	"slices"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/decode"
	"example.com/sigilo.git/service/internal/masking/find"
)

const (
	// maxField is the length past which a value is prose, whatever its name, and
	// is searched as it streams by.
	maxField = 32 << 10
	// maxSpread is how much markup may lie within a value's unsearched text.
	maxSpread = 1 << 20
)

// A Value gathers one value of a format as its reader would see it: the format's
// escapes decoded, and pieces joined. It searches that text, and edits the input
// where the text came from. After End it is ready for the next value.
type Value struct {
	// Named is the kinds that the value's column, key or element is named for.
	Named ident.Kinds
	// Spell, if set, appends what to write in place of a match, where the
	// placeholder would break the format.
	Spell decode.Speller
	// Quiet masks without reporting, for a copy of what was reported elsewhere.
	Quiet bool
	// Ignore is the kinds that do not count here, as a date in a namespace does not.
	Ignore ident.Kinds

	in     *Stream
	text   []byte
	source decode.Map // from text to the input
	// Of a value that is too long to hold, text has only the end. It is searched
	// up to searched, and its last finding ended at floor.
	searched, floor int
	found           int

	findings []decode.Finding
	editor   decode.Editor
	edits    []decode.Edit
}

// NewValue returns an empty value, which holds back the stream as it needs.
func (s *Stream) NewValue() *Value {
	v := &Value{in: s}
	s.values = append(s.values, v)
	return v
}

// Add appends text, which the input spells from start to end.
func (v *Value) Add(text []byte, start, end int64) {
	v.text = append(v.text, text...)
	v.source.Add(len(text), int(start), int(end))
}

// Take appends the stream's next n bytes, and passes over them.
func (v *Value) Take(n int) { v.TakeAs(v.in.buf[v.in.pos:v.in.pos+n], n) }

// TakeAs appends text, and passes over the next n bytes, which spell it.
func (v *Value) TakeAs(text []byte, n int) {
	v.Add(text, v.in.Offset(), v.in.Offset()+int64(n))
	v.in.pos += n
}

// TakeUntil takes the stream up to the next byte that is in stops.
func (v *Value) TakeUntil(stops *ByteSet) {
	for n := stops.Span(v.in.Peek(1)); n > 0; n = stops.Span(v.in.Peek(1)) {
		v.Take(n)
	}
}

// Seam asks for text to be inserted at offset if a finding lies across it.
func (v *Value) Seam(offset int64, text string) {
	if len(v.text) > 0 {
		v.source.Seam(int(offset), text)
	}
}

// Text returns the value so far or, if it is very long, its end.
func (v *Value) Text() []byte { return v.text }

// End searches the value and empties it. It returns the number of findings.
func (v *Value) End() int {
	switch {
	case len(v.text) == 0:
		return 0
	case v.searched == 0:
		v.findings = v.in.job.search(v.findings[:0], v.text, v.Named, v.Ignore)
		v.record(v.findings)
		if v.in.check != nil && isSelfContained(v.text) {
			v.Exempt()
		}
	default:
		v.searchUpTo(len(v.text))
	}
	found := v.found
	v.reset()
	return found
}

// Discard empties a short value without searching it.
func (v *Value) Discard() {
	if v.searched > 0 {
		v.End()
	}
	v.reset()
}

func (v *Value) reset() {
	v.text, v.searched, v.floor, v.found = v.text[:0], 0, 0, 0
	v.source.Reset()
}

// Search takes a whole value that is in the window just as it reads, from
// offset start. It spares the copy that Add makes. The Value must be empty.
func (v *Value) Search(text []byte, start int64) int {
	if v.findings = v.in.job.search(v.findings[:0], text, v.Named, v.Ignore); len(v.findings) > 0 {
		v.source.Add(len(text), int(start), int(start)+len(text))
		v.record(v.findings)
		v.reset()
	}
	if v.in.check != nil && isSelfContained(text) {
		v.in.Exempt(start, start+int64(len(text)))
	}
	return len(v.findings)
}

// SearchNumber is Search for a number that the format writes without quotes. Unless
// its replacement is a number too, it gets the given quote to each side. The
// crosscheck could not add those, so the number's label is looked for here, unless
// it is in a table.
func (v *Value) SearchNumber(text []byte, start int64, quote byte, inTable bool) {
	const shortest = 8 // of any finding
	in, end := v.in, start+int64(len(text))
	if len(text) >= shortest {
		if v.Named == 0 && !inTable {
			v.Named = in.labelled(start, end)
		}
		in.Exempt(start, end)
	}
	if v.Search(text, start) > 0 && len(v.edits) > 0 && !decode.IsNumeral(v.edits[0].Text) {
		in.Edit(start, start, []byte{quote})
		in.Edit(end, end, []byte{quote})
	}
}

// labelled returns the kind that plain text would take a number for, if any.
func (s *Stream) labelled(start, end int64) ident.Kinds {
	text := s.slice(max(s.base, start-find.Reach), end)
	from := len(text) - int(end-start)
	if found := s.job.Searcher.Finder.AppendRange(nil, text, 0, from, from+1); len(found) > 0 {
		return ident.SetOf(found[0].Kind)
	}
	return 0
}

// Prose reads the rest of the stream as one value, where it lies in the window.
func (s *Stream) Prose() {
	v, floor := &Value{in: s}, s.Offset()
	for rest := s.Peek(2 * decode.Reach); len(rest) > 0; rest = s.Peek(2 * decode.Reach) {
		start, limit := max(s.Offset()-find.Reach, floor), len(rest)
		if !s.atEOF {
			limit -= decode.Reach
		}
		v.text, v.searched = s.buf[start-s.base:], int(s.Offset()-start)
		v.source.Add(len(v.text), int(start), int(start)+len(v.text))
		v.searchUpTo(v.searched + limit)
		if v.floor > 0 {
			floor = start + int64(v.floor)
		}
		s.pos = int(start-s.base) + v.searched
		v.reset()
	}
}

// drain lets go of as much of a long value as it can, and returns the offset
// from which it still needs the input.
func (v *Value) drain() int64 {
	if len(v.text) > maxField {
		v.searchUpTo(len(v.text) - decode.Reach)
		drop := v.searched - find.Reach
		v.text = slices.Delete(v.text, 0, drop)
		v.source.Drop(drop)
		v.searched, v.floor = v.searched-drop, max(0, v.floor-drop)
	}
	if len(v.text) == 0 {
		return noHold
	}
	start, _ := v.source.Source(0, len(v.text))
	if v.in.Offset()-int64(start) > maxSpread {
		v.End()
		return noHold
	}
	return int64(start)
}

func (v *Value) searchUpTo(limit int) {
	v.findings = Without(v.in.job.Searcher.AppendRange(v.findings[:0], v.text, v.floor, v.searched, limit), v.Ignore)
	v.record(v.findings)
	if n := len(v.findings); n > 0 {
		v.floor = v.findings[n-1].End
	}
	v.searched = max(limit, v.floor)
}

// record counts, reports and masks findings in the value's text.
func (v *Value) record(findings []decode.Finding) {
	in := v.in
	v.found += len(findings)
	if len(findings) == 0 || in.err != nil {
		return
	}
	for i := range findings {
		f := &findings[i]
		start, end := v.source.Source(f.Start, f.End)
		in.Exempt(int64(start), int64(end))
		if !v.Quiet {
			in.report(findings[i:i+1], int64(start), int64(end))
		}
	}
	if in.dst != nil {
		v.mask(findings)
	}
}

// report counts or emits one finding, which the input spells from start to end.
func (s *Stream) report(one []decode.Finding, start, end int64) {
	switch job := s.job; {
	case job.Emit == nil:
		job.count(&one[0].Match)
	case s.Part != nil:
		s.Fail(job.Report(s.Part(), one))
	default:
		job.count(&one[0].Match)
		finding := job.finding(&one[0])
		finding.Position = &api.Position{ByteStart: start, ByteEnd: end} // which emit completes
		s.findings = append(s.findings, finding)
	}
}

func (v *Value) mask(findings []decode.Finding) {
	spell := v.Spell
	if spell == nil {
		spell = v.in.job.Placeholder
	}
	edits, err := v.editor.Mask(findings, spell)
	v.in.Fail(err)
	v.edits = v.source.Lift(v.edits[:0], nil, edits)
	for _, e := range v.edits {
		if e.Quote != (decode.Span{}) {
			quote := v.in.slice(int64(e.Quote.Start), int64(e.Quote.End))
			e.Text = slices.Concat(quote, e.Text, quote)
		}
		v.in.Edit(int64(e.Start), int64(e.End), e.Text)
	}
}
