package find

import (
	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/find/prose"
)

// search appends the matches that start in text[from:to].
func (s *scanner) search(dst []Match, from, to int) []Match {
	if s.personal == 0 {
		return s.scan(dst, from, to)
	}
	// A step at a time, or each of many findings could look ahead to the text's end.
	const step = 4 * Reach
	for from = max(from, s.floor); from < to; from = max(from+step, s.floor) {
		dst = s.scanPersonal(dst, from, min(from+step, to))
	}
	return dst
}

// scanPersonal is scan with names, dates and addresses, which it calls spans. It
// finds each identifier first, and then the spans before it, so the identifier
// always wins.
func (s *scanner) scanPersonal(dst []Match, from, to int) []Match {
	for from < to {
		next, limit := s.firstIdentifier(from, to+near+prose.Reach), to
		if next.Start < to+maxLeadIn {
			limit = max(to, next.Start+1)
		}
		for from < limit {
			m := s.cutAt(next.Start).firstUncovered(from, limit)
			if m.Kind == "" {
				break
			}
			if !ident.Personal.Has(m.Kind) {
				next = m
				continue
			}
			dst, s.floor, from = append(dst, m), m.End, m.End
			// Masking the span must not uncover an identifier after it either.
			if after := s.firstIdentifier(from, min(from+reachBefore, next.Start)); after.Start < next.Start {
				next = after
			}
			// In "CPF da Maria: 123…" the span hides the label from a search that
			// starts after it, so this search has to go on to the number.
			if next.Start < from+reachBefore {
				limit = max(limit, next.Start+1)
			}
		}
		if next.Kind == "" || next.Start >= limit {
			break
		}
		dst, s.floor, from = append(dst, next), next.End, next.End
	}
	return dst
}

// maxLeadIn is how many bytes before its start an identifier may be found: at the
// digits of an escape or a placeholder. A search that starts after them misses it.
const maxLeadIn = 4

// near is how many bytes before a span its words may count against another match.
const near = 64

// firstUncovered returns the first span that starts in text[from:to]. If masking
// it would uncover a match before it, it returns that one instead, so that masking
// twice changes nothing.
func (s *scanner) firstUncovered(from, to int) Match {
	m := s.firstSpan(from, to+near)
	if m.Kind != "" {
		before, start := s.cutAt(m.Start), max(from, m.Start-near)
		if id := before.firstIdentifier(start, m.Start); id.Kind != "" {
			return id
		}
		if span := before.firstSpan(start, m.Start); span.Kind != "" {
			m = span
		}
	}
	if m.Start >= to {
		return Match{}
	}
	return m
}

// cutAt returns a scanner whose text ends at i.
func (s scanner) cutAt(i int) *scanner {
	s.text = s.text[:i]
	return &s
}

// firstSpan returns the first span that starts in text[from:to], or a match of no kind.
func (s *scanner) firstSpan(from, to int) Match {
	span, ok := prose.First(s.text[s.floor:], from-s.floor, to-s.floor, s.personal)
	if !ok {
		return Match{}
	}
	return personalMatch(span, s.floor)
}

// firstIdentifier returns the first identifier that starts in text[from:to], or
// else a match of no kind at the end of the text.
func (s *scanner) firstIdentifier(from, to int) Match {
	const step = 128 // bytes; whatever else a step finds is thrown away
	var found [8]Match
	for to = min(to, len(s.text)); s.kinds != 0 && from < to; from += step {
		ahead := *s
		if found := ahead.scan(found[:0], from, min(from+step, to)); len(found) > 0 {
			return found[0]
		}
	}
	return Match{Start: len(s.text), End: len(s.text)}
}

func personalMatch(span prose.Span, offset int) (m Match) {
	m.set(offset+span.Start, offset+span.End, span.Kind.Kind(), true, nil)
	return m
}

// personalField is AppendField for a Finder of names, dates or addresses.
func (f *Finder) personalField(dst []Match, value []byte, named ident.Kinds) []Match {
	s := scanner{Finder: f, text: value}
	if named&f.kinds != 0 {
		s.named = named &^ ident.Personal
	}
	span, isWhole := prose.Whole(value, named&f.personal)
	if isWhole || s.named != 0 {
		found := f.appendField(dst, value, s.named)
		if len(found) == len(dst)+1 && fills(found[len(dst)], value) {
			return found
		}
	}
	if isWhole {
		return append(dst, personalMatch(span, 0))
	}
	return s.search(dst, 0, len(value))
}

// fills reports whether value has nothing but m and padding.
func fills(m Match, value []byte) bool {
	start, end := unpadded(value)
	return m.Start <= start && m.End >= end
}
