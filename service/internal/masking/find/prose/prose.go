// Package prose finds people's names, dates and addresses in Portuguese text. A
// byte that is not UTF-8 is read as Windows-1252.
//
// The text is read as tokens, and the lists in words/ tag each word. The rules
// in name.go, date.go and address.go then judge one token at a time, and see a
// bounded distance to each side of it. They never see past a placeholder.
//
// The package finds no identifiers, knows no file format, and replaces nothing.
package prose

import (
	"sync"

	"example.com/sigilo.git/service/internal/ident"
)

// A Span is one name, date or address.
type Span struct {
	Start, End int // in bytes; End is exclusive
	Kind       ident.Kinds
}

// The rules see this many bytes before and after the start of a span.
const (
	reachBefore = 128
	reachAfter  = 240
	// slack is enough text to tell where a token starts or ends.
	slack = 64
	// Reach is how much text [First] needs to each side of its range.
	Reach = reachAfter + slack
)

// First returns the first span of the given kinds that starts in text[from:to].
func First(text []byte, from, to int, kinds ident.Kinds) (Span, bool) {
	r := newReader(text[:min(len(text), to+Reach)], max(0, from-reachBefore-slack))
	defer r.release()
	for i := 0; ; i++ {
		if i = r.moveTo(i); i < 0 || r.origin >= to {
			return Span{}, false
		}
		if r.origin < from {
			continue
		}
		if next, kind := r.spanAt(i, kinds); next > i {
			return Span{r.origin, r.tokens[next-1].end, kind}, true
		}
	}
}

// spanAt returns the kind of the span that starts with token i, and the token
// after it. Like every rule, it returns 0 for that if there is no such span.
func (r *reader) spanAt(i int, kinds ident.Kinds) (next int, kind ident.Kinds) {
	if !r.mayStartSpan(i) {
		return 0, 0
	}
	if kinds&ident.Address != 0 {
		if next := r.address(i); next > 0 {
			return next, ident.Address
		}
	}
	if kinds&ident.Date != 0 {
		if next, _ := r.date(i); next > 0 {
			return next, ident.Date
		}
	}
	if kinds&ident.Name != 0 {
		return r.name(i), ident.Name
	}
	return 0, 0
}

// mayStartSpan spares the rules most of a text: its signs, and the ordinary words
// that are within a sentence.
func (r *reader) mayStartSpan(i int) bool {
	const starters = given | surname | month | numeral | street | ruralStreet | maybeStreet | complement | state
	t := r.at(i)
	isPlain := t.has(ordinary) && !t.has(starters|guessed) && t.shape == lower && t.size > 1 && r.at(i-1).kind == word
	return t.kind != sign && !isPlain
}

// A reader holds the tokens around the one that is being judged.
type reader struct {
	*lexicon
	text   []byte
	tokens []token
	unread int  // where the next token is read from
	ended  bool // at a placeholder, or at the end of the text
	origin int  // where the token that is being judged starts
}

var readers = sync.Pool{New: func() any { return new(reader) }}

func newReader(text []byte, from int) *reader {
	r := readers.Get().(*reader)
	*r = reader{lexicon: loadLexicon(), text: text, tokens: r.tokens[:0], unread: from}
	return r
}

func (r *reader) release() {
	r.text = nil
	readers.Put(r)
}

// moveTo starts judging token i, and forgets the tokens that are out of reach. It
// returns the token's new number, or -1 at the end of the text.
func (r *reader) moveTo(i int) int {
	if i > 4*reachBefore {
		r.tokens, i = r.tokens[:copy(r.tokens, r.tokens[i-reachBefore:])], reachBefore
	}
	for i == len(r.tokens) && !r.readToken() {
		size := placeholderSize(r.text[r.unread:])
		if size == 0 {
			return -1
		}
		r.tokens, r.unread, r.ended, i = r.tokens[:0], r.unread+size, false, 0
	}
	r.origin = r.tokens[i].start
	return i
}

var outOfReach = token{gap: paragraph}

// at returns token i, or an edge if the rules may not see it.
func (r *reader) at(i int) *token {
	for i >= len(r.tokens) {
		if r.unread > r.origin+reachAfter || !r.readToken() {
			return &outOfReach
		}
	}
	if i < 0 || r.tokens[i].start < r.origin-reachBefore || r.tokens[i].end > r.origin+reachAfter {
		return &outOfReach
	}
	return &r.tokens[i]
}

func (r *reader) readToken() bool {
	if r.ended {
		return false
	}
	r.tokens = append(r.tokens, token{})
	last := len(r.tokens) - 1
	t := &r.tokens[last]
	t.read(r.text, r.unread)
	if t.kind == edge || t.kind == sign && placeholderSize(r.text[t.start:]) > 0 {
		r.tokens, r.unread, r.ended = r.tokens[:last], t.start, true
		return false
	}
	if last == 0 {
		t.gap = paragraph // masking may leave a line break here
	}
	if t.kind == word {
		r.tag(t)
	}
	r.unread = t.end
	return true
}

// skip returns i+1 if token i is one of the texts, and else i.
func (r *reader) skip(i int, texts ...string) int {
	if t := r.at(i); t.gap < paragraph && t.is(texts...) {
		return i + 1
	}
	return i
}

// afterDot passes over the dot of an abbreviation, if token i is one.
func (r *reader) afterDot(i int) int {
	if r.at(i).is(".") && r.at(i).gap == glued {
		return i + 1
	}
	return i
}

// joins reports whether token i is one of the signs, with no blank to either side.
func (r *reader) joins(i int, signs ...string) bool {
	return r.at(i).gap == glued && r.at(i).is(signs...) && r.at(i+1).gap == glued
}

// follows reports whether one of the n tokens before i, in the same sentence, has
// one of the tags.
func (r *reader) follows(i, n int, tags tag) bool {
	for j := i - 1; j >= i-n && r.at(j+1).gap < paragraph; j-- {
		if r.at(j).has(tags) {
			return true
		}
		if r.at(j).is(";") || r.at(j).is(".") && r.at(j+1).gap != glued && r.at(j-1).size > 4 {
			break
		}
	}
	return false
}
