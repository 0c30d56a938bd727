// Package decode finds the identifiers that escapes hide, and maps them back to
// the bytes that spell them. Every value of every format goes through it.
//
// It does not ask which encoding a text is in. It searches the text as it stands,
// then takes off one layer of whatever reads as an escape, and searches that view
// the same way. A wrong guess therefore hides nothing. It knows no file format.
package decode

import (
	"slices"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/find"
)

const (
	// maxDepth is how many layers are taken off. A text with more is unread.
	maxDepth = 16
	// margin is how much text is decoded to each side of an escape: room for a
	// number and its label. Within edge of a cut, the rules see too little.
	margin, edge = 512, 128
	// longestLayout is that of a CNS or a CNPJ. A value that is just that hides nothing.
	longestLayout = 18
	// Reach is how much text a search needs to each side of its range.
	Reach = 2*MaxToken + find.Reach
)

// A Finding is an identifier in a text. Several in one token share their place.
type Finding struct {
	Start, End int        // the bytes that spell it
	Match      find.Match // in Text
	Text       []byte     // the text itself, or a decoded view of it
	view       *view      // nil for the text itself
}

// A Searcher searches one text after another. It is not safe for concurrent use.
type Searcher struct {
	Finder *find.Finder
	// Unread is set once a text held encoded data that could not be searched.
	Unread bool

	matches []find.Match
}

// Append appends to dst, in order, the findings in a whole value that is named
// for the given kinds.
func (s *Searcher) Append(dst []Finding, text []byte, named ident.Kinds) []Finding {
	found := s.search(dst, text, named, nil)
	if named&ident.Checked != 0 && len(found) == len(dst) && isScrambled(text) {
		s.Unread = true
	}
	return found
}

// AppendRange is Append for a text that comes in pieces, as
// [find.Finder.AppendRange] is.
func (s *Searcher) AppendRange(dst []Finding, text []byte, floor, from, to int) []Finding {
	s.matches = s.Finder.AppendRange(s.matches[:0], text, floor, from, to)
	plain := len(dst)
	dst = s.appendMatches(dst, text, nil)
	if n := len(s.matches); n > 0 { // the last one may start past to
		to = max(to, s.matches[n-1].Start+1)
	}
	hidden := slices.DeleteFunc(s.searchViews(text, 0, nil), func(f Finding) bool { return f.Start < from || f.Start >= to })
	return merge(dst, plain, hidden)
}

func (s *Searcher) search(dst []Finding, text []byte, named ident.Kinds, in *view) []Finding {
	s.matches = s.Finder.AppendField(s.matches[:0], text, named)
	plain := len(dst)
	dst = s.appendMatches(dst, text, in)
	isWhole := len(s.matches) == 1 && s.matches[0].End-s.matches[0].Start == len(text) && s.matches[0].Status == api.StatusValid
	if isWhole && isDigit(text[0]) && len(text) <= longestLayout || len(text) < shortText && !mayHide(text) {
		return dst
	}
	return merge(dst, plain, s.searchViews(text, named, in))
}

func (s *Searcher) appendMatches(dst []Finding, text []byte, in *view) []Finding {
	for i := range s.matches {
		m := &s.matches[i]
		dst = append(dst, Finding{m.Start, m.End, *m, text, in})
	}
	return dst
}

// searchViews returns the findings in the decoded surroundings of each escape.
func (s *Searcher) searchViews(text []byte, named ident.Kinds, in *view) (found []Finding) {
	for escapes := s.escapes(text, in); len(escapes) > 0; {
		n, end := 1, escapes[0].end
		for ; n < len(escapes) && escapes[n].start-end < 2*margin; n++ {
			end = max(end, escapes[n].end)
		}
		from, to := max(0, escapes[0].start-margin), min(len(text), end+margin)
		v := newView(in, text, from, to, escapes[:n])
		escapes = escapes[n:]
		if v.depth > maxDepth {
			s.Unread = true
			continue
		}
		for _, f := range s.search(nil, v.text, named, v) {
			f.Start, f.End = v.Source(f.Start, f.End)
			if (from == 0 || f.Start >= from+edge) && (to == len(text) || f.End <= to-edge) {
				found = append(found, f)
			}
		}
	}
	return found
}

// merge joins the hidden findings to the plain ones in dst[start:]. Where two
// overlap the hidden one saw more, and stays, unless only the plain one is a
// valid identifier.
func merge(dst []Finding, start int, hidden []Finding) []Finding {
	if len(hidden) == 0 {
		return dst
	}
	plain, dst := slices.Clone(dst[start:]), dst[:start]
	for _, h := range hidden {
		for len(plain) > 0 && plain[0].End <= h.Start {
			dst, plain = append(dst, plain[0]), plain[1:]
		}
		if len(plain) > 0 && plain[0].Start < h.End && outweighs(plain[0], h) {
			continue
		}
		for len(plain) > 0 && plain[0].Start < h.End {
			plain = plain[1:]
		}
		dst = append(dst, h)
	}
	return append(dst, plain...)
}

func outweighs(plain, hidden Finding) bool {
	const slack = 2 // a suspect may have a digit too many; more is an escape or a token
	return plain.Match.Status == api.StatusValid && !ident.Personal.Has(plain.Match.Kind) && hidden.Match.Status != api.StatusValid &&
		hidden.Match.End-hidden.Match.Start <= plain.End-plain.Start+slack && !hidden.view.unpacks()
}
