// Package find finds identifiers in UTF-8 text. A byte that is not UTF-8 is
// read as Windows-1252.
//
// The rules are in rules.go (what is an identifier) and in context.go and
// lookalike.go (what only looks like one). They judge one position at a time, and
// see a bounded distance to each side of it, which is why a stream can be split
// anywhere. The tuned part is sieve.go, which rules out positions, and
// shortcut.go, which spares the commonest finding the rules. A test holds both to
// trying every position.
//
// Names, dates and addresses have their rules in package prose, and personal.go
// fits them in between the identifiers.
//
// The package knows nothing of file formats, and replaces nothing.
package find

import (
	"bytes"
	"strings"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/ident/charset"
	"example.com/sigilo.git/service/internal/masking/find/prose"
)

// A Finder looks for some kinds of identifier. It is safe for concurrent use.
type Finder struct {
	kinds     ident.Kinds // of identifier
	personal  ident.Kinds
	validOnly bool
}

// New returns a Finder for the options' kinds.
func New(opts api.FindOptions) (*Finder, error) {
	kinds, err := ident.ParseKinds(opts.Kinds)
	if err != nil {
		return nil, err
	}
	return &Finder{kinds &^ ident.Personal, kinds & ident.Personal, opts.ValidOnly}, nil
}

// Kinds returns the kinds that f looks for.
func (f *Finder) Kinds() ident.Kinds { return f.kinds | f.personal }

// A Match is one identifier, name, date or address. It may span a line break.
type Match struct {
	Start, End int // in bytes; End is exclusive
	Kind       api.Kind
	Status     api.Status

	value [maxDigits]byte // canonical, for a number
	size  uint8
}

func (m *Match) set(start, end int, kind api.Kind, valid bool, value []byte) {
	m.Start, m.End, m.Kind, m.Status = start, end, kind, api.StatusSuspect
	if valid {
		m.Status = api.StatusValid
	}
	// 000.000.000-00 and 999.999.999-99 stand for "unknown", not for a person.
	if len(value) <= maxDigits && !ident.Repeated(value) {
		m.size = uint8(copy(m.value[:], value))
	}
}

func (m *Match) valid() bool { return m.Status == api.StatusValid }

// AppendValue appends the canonical value to dst: the same bytes for every
// spelling of one identifier. text is what m was found in. The result is false
// if the value tells no one apart, because its digits are lost or all the same.
func (m *Match) AppendValue(dst, text []byte) ([]byte, bool) {
	switch m.Kind {
	case api.KindEmail:
		return append(dst, strings.ToLower(charset.String(text[m.Start:m.End]))...), true
	case api.KindName, api.KindDate, api.KindAddress:
		value := prose.AppendValue(dst, text[m.Start:m.End], ident.SetOf(m.Kind))
		return value, len(bytes.Trim(value[len(dst):], "0 ")) > 0
	}
	return append(dst, m.value[:m.size]...), m.size > 0
}

// Append appends the matches in a whole text to dst, in order and without
// overlap. It allocates only to grow dst.
func (f *Finder) Append(dst []Match, text []byte) []Match {
	s := scanner{Finder: f, text: text}
	return s.search(dst, 0, len(text))
}

// Reach is more than the rules read before or after a position.
const Reach = 1024

// AppendRange is Append for a text that comes in pieces. It appends the matches
// that start in text[from:to], given that the last one ended at floor. With
// [Reach] bytes to each side, they are those that the whole text would give.
// With names, dates or addresses, it may go on to an identifier just past to.
func (f *Finder) AppendRange(dst []Match, text []byte, floor, from, to int) []Match {
	s := scanner{Finder: f, text: text, floor: floor}
	return s.search(dst, from, to)
}

// A scanner is a Finder at work on one text.
type scanner struct {
	*Finder
	text []byte
	// floor is where the last match ended. The rules see nothing before it, as
	// they would see nothing before the placeholder that takes its place.
	floor int
	// named is what the text's column or key is named for. It labels every number.
	named ident.Kinds
	// trusting turns context.go off, to ask what could be an identifier.
	trusting bool
}

// try appends the matches that start in text[from:to], trying every position.
func (s *scanner) try(dst []Match, from, to int) []Match {
	for i := max(from, s.floor); i < to; i = max(i+1, s.floor) {
		dst, _ = s.appendAt(dst, i)
	}
	return dst
}

// appendAt appends the match that matchAt finds, if it finds one.
func (s *scanner) appendAt(dst []Match, i int) ([]Match, bool) {
	var m Match
	if !s.matchAt(&m, i) {
		return dst, false
	}
	s.floor = m.End
	return append(dst, m), true
}
