package fixed

import (
	"bytes"
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/document/stream"
	"example.com/sigilo.git/service/internal/masking/lazy"
)

// chance is how often digits of other fields pass each kind's check, at the most.
var chance = map[ident.Kinds]float64{ident.CPF: 1. / 50, ident.CNS: 1. / 11, ident.CNPJ: 1. / 50, ident.PIS: 1. / 9}

const (
	// sure is the evidence, in nats, that chance gives once in 8,000 positions.
	sure = 9
	// enough is how many lines of one length would show a column, if they had one.
	enough = 12
	// maxSample is how many different values of a position are weighed.
	maxSample = 128
)

// A field is one value of a column.
type field struct {
	start, end int // in the batch; further apart than the kind's length if in doubt
	kind       ident.Kinds
	glued      bool // to other digits, so that prose would not show it
}

// A verdict is what a batch of lines shows.
type verdict struct {
	fields []field // in order
	tooFew bool    // a number passes the check, and there is no telling if by chance
}

// A record is a line with a byte for each position. Fields that were found are
// struck out of it.
type record struct {
	text   []byte
	offset int   // in the batch
	shifts []int // of each position, in bytes; nil if it is the position
	masked bool  // it has a field, or had one before it was masked
}

// A column is a position that was weighed.
type column struct {
	at             int
	kind           ident.Kinds
	filled, passed int     // lines with digits there, and those that pass
	different      int     // values among those that pass
	evidence       float64 // against chance
}

// findFields finds the fields in a batch of lines. If they are known to be records,
// it takes two lines' word for a column.
func findFields(batch []byte, kinds ident.Kinds, known bool) (v verdict) {
	all := split(batch)
	groups := byLength(all)
	for _, length := range slices.Sorted(maps.Keys(groups)) {
		v.takeColumns(groups[length], kinds, known, true)
	}
	if len(groups) > 1 { // an editor may have trimmed the blanks off each line
		v.takeColumns(all, kinds, false, false)
	}
	for _, group := range groups {
		isHeader := len(group) == 1 && group[0].offset == 0 && len(groups) < len(all)
		v.tooFew = v.tooFew || known && isInDoubt(group, kinds, isHeader)
	}
	slices.SortFunc(v.fields, func(a, b field) int { return a.start - b.start })
	return v
}

// split counts positions in characters, unless the writer counted bytes.
func split(batch []byte) []*record {
	var inBytes, inChars []*record
	offset := 0
	for line := range stream.Lines(batch) {
		text := bytes.TrimRight(line, "\r\n\x1A")
		if len(text) <= maxRecord {
			r := &record{text: slices.Clone(text), offset: offset, masked: placeholder().Match(text)}
			for start, end := range digitRuns(text) {
				if isKey(text[start:end]) {
					clear(r.text[start:end])
				}
			}
			inBytes, inChars = append(inBytes, r), append(inChars, r.inChars())
		}
		offset += len(line)
	}
	if len(byLength(inBytes)) < len(byLength(inChars)) {
		return inBytes
	}
	return inChars
}

var placeholder = lazy.Regexp(`\[[A-Z]{3,4}\]|\*\*\*`)

func (r *record) inChars() *record {
	if utf8.RuneCount(r.text) == len(r.text) {
		return r
	}
	chars := &record{offset: r.offset, masked: r.masked}
	for i := range string(r.text) {
		chars.text, chars.shifts = append(chars.text, r.text[i]), append(chars.shifts, i)
	}
	return chars
}

func byLength(records []*record) map[int][]*record {
	groups := map[int][]*record{}
	for _, r := range records {
		groups[len(r.text)] = append(groups[len(r.text)], r)
	}
	return groups
}

// takeColumns takes the likeliest column, and weighs the others again without its
// digits, until none is left. Where lines are alike and nearly all pass, those
// that fail are taken too: they are mistyped.
func (v *verdict) takeColumns(records []*record, kinds ident.Kinds, known, alike bool) {
	unlikely := func(c column) bool {
		always := known && c.kind != ident.PIS && c.passed >= 2 && c.passed*10 >= c.filled*9
		return c.evidence < sure && !always
	}
	columns := slices.DeleteFunc(weighAll(records, kinds), unlikely)
	for len(columns) > 0 {
		best, width := choose(columns, records)
		for _, r := range records {
			value, mostly := r.digits(best), alike && best.passed*10 >= best.filled*7
			if value != nil && ident.Holds(best.kind, value) && (mostly || isFilled(value)) || isFilled(value) && mostly && width == len(value) {
				v.take(r, best, width)
			}
		}
		for i, c := range columns {
			if c.overlaps(best.at, width) {
				columns[i] = weigh(records, c)
			}
		}
		columns = slices.DeleteFunc(columns, unlikely)
	}
}

// choose returns the likeliest column. Digits that are the same on every line may
// pass at overlapping places. Then one that starts or ends where another field
// does wins, and failing that the width covers them all.
func choose(columns []column, records []*record) (best column, width int) {
	best = slices.MaxFunc(columns, func(a, b column) int {
		return cmp.Or(cmp.Compare(a.evidence, b.evidence), cmp.Compare(a.passed, b.passed))
	})
	if best.evidence >= sure {
		return best, best.kind.Length()
	}
	tied := slices.DeleteFunc(slices.Clone(columns), func(c column) bool {
		return c.passed < best.passed || c.different < best.different || !c.overlaps(best.at, best.kind.Length())
	})
	r := records[slices.IndexFunc(records, func(r *record) bool { return isFilled(r.digits(best)) })]
	if bordered := slices.DeleteFunc(slices.Clone(tied), func(c column) bool { return !r.borders(c) }); len(bordered) > 0 {
		tied = bordered
	}
	best = slices.MinFunc(tied, func(a, b column) int { return a.at - b.at })
	for _, c := range tied {
		width = max(width, c.at+c.kind.Length()-best.at)
	}
	return best, width
}

func (c column) overlaps(at, width int) bool { return c.at < at+width && at < c.at+c.kind.Length() }

// Records are full of billing periods and dates, year first.
var (
	endsInDate   = lazy.Regexp(`(?:^|\D|(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-3]\d)?)$`)
	startsInDate = lazy.Regexp(`^(?:$|\D|(?:19|20)\d\d(?:0[1-9]|1[0-2]))`)
)

// borders reports whether a date, or what is no digit, is next to a column.
func (r *record) borders(c column) bool {
	before := r.text[:min(len(r.text), c.at)]
	return endsInDate().Match(before[max(0, len(before)-len("20260131")):]) || startsInDate().Match(r.text[min(len(r.text), c.at+c.kind.Length()):])
}

func (v *verdict) take(r *record, c column, width int) {
	end := c.at
	for end < min(len(r.text), c.at+width) && isDigit(r.text[end]) {
		end++
	}
	f := field{start: r.offset + c.at, kind: c.kind}
	if r.shifts != nil {
		f.start = r.offset + r.shifts[c.at]
	}
	f.end, f.glued = f.start+end-c.at, !r.isEdge(c.at-1) || !r.isEdge(end)
	clear(r.text[c.at:end])
	v.fields, r.masked = append(v.fields, f), true
}

func (r *record) isEdge(i int) bool { return i < 0 || i >= len(r.text) || !isDigit(r.text[i]) }

// digits returns what a record has in a column, if that is all digits.
func (r *record) digits(c column) []byte {
	end := c.at + c.kind.Length()
	if end > len(r.text) || slices.ContainsFunc(r.text[c.at:end], func(b byte) bool { return !isDigit(b) }) {
		return nil
	}
	return r.text[c.at:end]
}

// isFilled reports whether digits could be someone's. A field that is mostly zeros
// is empty, or an amount.
func isFilled(value []byte) bool {
	return value != nil && !ident.Repeated(value) && !ident.IsZeros(value[:4]) && !ident.IsZeros(value[len(value)-7:])
}

// weighAll returns the columns at which some line passes.
func weighAll(records []*record, kinds ident.Kinds) (columns []column) {
	for _, kind := range []ident.Kinds{ident.CNS, ident.CNPJ, ident.CPF, ident.PIS} {
		if kinds&kind == 0 {
			continue
		}
		var passes [maxRecord]bool
		for _, r := range records {
			for start, end := range digitRuns(r.text) {
				for at := start; at+kind.Length() <= end; at++ {
					passes[at] = passes[at] || ident.Holds(kind, r.text[at:at+kind.Length()])
				}
			}
		}
		for at, passed := range passes {
			if passed {
				columns = append(columns, weigh(records, column{at: at, kind: kind}))
			}
		}
	}
	return columns
}

// weigh fills in a column's figures. A value that repeats is no new evidence.
func weigh(records []*record, c column) column {
	c = column{at: c.at, kind: c.kind}
	seen := map[string]bool{}
	for _, r := range records {
		value := r.digits(c)
		if !isFilled(value) {
			continue
		}
		holds := ident.Holds(c.kind, value)
		c.filled++
		if holds {
			c.passed++
		}
		if len(seen) < maxSample && !seen[string(value)] {
			seen[string(value)] = true
			if holds {
				c.different++
			}
		}
	}
	// The log of how much likelier the passes are at their own rate than by chance.
	if good, n, p := float64(c.different), float64(len(seen)), chance[c.kind]; good > n*p {
		c.evidence = good * math.Log(good/n/p)
		if good < n {
			c.evidence += (n - good) * math.Log((1-good/n)/(1-p))
		}
	}
	return c
}

// isInDoubt reports whether lines of one length still have glued digits that pass
// the check, with too few lines beside them to tell why. A file's header is
// always alone, so there only the ends of a run count.
func isInDoubt(group []*record, kinds ident.Kinds, isHeader bool) bool {
	masked := 0
	for _, r := range group {
		if r.masked {
			masked++
		}
	}
	few := len(group) < enough && masked*2 <= len(group)
	return slices.ContainsFunc(weighAll(group, kinds&^ident.PIS), func(c column) bool {
		return (few || c.filled == 1 && len(group) > 1) && slices.ContainsFunc(group, func(r *record) bool {
			value, left, right := r.digits(c), r.isEdge(c.at-1), r.isEdge(c.at+c.kind.Length())
			return isFilled(value) && ident.Holds(c.kind, value) && !isMessage(r.text) && (left != right || !left && !isHeader)
		})
	})
}

// isKey reports whether digits are an invoice's access key, by its length and
// the model in it, or as long as the number of a bill.
func isKey(digits []byte) bool {
	const keySize = 44
	if len(digits) != keySize {
		return len(digits) == 47 || len(digits) == 48 && digits[0] == '8'
	}
	model := string(digits[20:22])
	return model == "55" || model == "65" || model == "57" || model == "58" || model == "59" || model == "67"
}

// digitRuns yields the start and end of each run of digits.
func digitRuns(text []byte) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for i := 0; i < len(text); i++ {
			start := i
			for i < len(text) && isDigit(text[i]) {
				i++
			}
			if i > start && !yield(start, i) {
				return
			}
		}
	}
}

func isDigit(c byte) bool { return c-'0' < 10 }
