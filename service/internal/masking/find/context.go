package find

import (
	"bytes"

	"example.com/sigilo.git/service/internal/ident"
)

// The tests in this file see this many bytes before and after a number.
const (
	reachBefore = 96
	reachAfter  = 40
)

// startsNumber reports whether text starts with the first digit of a number.
func startsNumber(before, text []byte) bool {
	switch {
	case isDigit(back(before, 1)):
		return false
	case back(before, 3) == fullWidthLead && startsWithDigit(before[len(before)-3:]):
		return false
	case isLetter(text[0]): // unless it ends a word
		return lookalikes[text[0]] != 0 && !endsInLetter(before)
	}
	return startsWithDigit(text)
}

// escapeRest returns how many characters are missing from the escape that text
// ends in, as in a URL's %20, a logged \u0022 or \xa0, or an e-mail's =A0. Its
// digits are no number's.
func escapeRest(text []byte) int {
	for seen := range 4 {
		switch c := back(text, seen+1); {
		case c == '%' && seen < 2, c == 'x' && seen < 2 && back(text, seen+2) == '\\', c == '=' && seen == 1 && back(text, 1) == 'A':
			return 2 - seen
		case c == 'u' && back(text, seen+2) == '\\':
			return 4 - seen
		case !isHex(c):
			return 0
		}
	}
	return 0
}

// label returns the kinds whose label comes before text[i].
func (s *scanner) label(i int) ident.Kinds {
	if kinds := ident.Labelled(s.before(i)); kinds != 0 {
		return kinds
	}
	return s.named
}

// inProse reports whether a word and a space come before text[i].
func (s *scanner) inProse(i int) bool {
	before := s.text[s.floor:i]
	c := back(before, 2)
	return back(before, 1) == ' ' && (isLetter(c) || c == ':' || c >= 0x80 && c != "€"[2])
}

// endsClause reports whether text, which follows a number, shows that no more
// digits belong to it.
func endsClause(text []byte) bool {
	c := at(text, 0)
	return (c == ' ' || c == '.' || c == ',' || c <= '\r') && !isDigit(at(text, 1))
}

// standsAlone reports whether the claimed digits are a number of their own.
//
// Another identifier never counts against it, since masking removes that one and
// must not uncover this one. The floor sees to that on the left. On the right,
// the text is also tried as if it ended wherever an identifier could start.
func (s *scanner) standsAlone(n *number, claim claim) bool {
	end := n.end(claim.size)
	if s.trusting || s.inProse(n.start) && endsClause(s.text[end:]) {
		return true
	}
	c := context{claim, n, s.before(n.start), s.text[n.start:end], s.text[end:min(len(s.text), end+reachAfter)]}
	if !c.isPartOfMore() {
		return true
	}
	if isDigit(back(c.text, 1)) && isDigit(at(c.after, 0)) && (claim.why == byLabel || claim.layout == phone) {
		return false // nothing says where in these digits it would end
	}
	after, ahead := c.after, *s
	ahead.floor, ahead.trusting = end, true
	for i := range after {
		c.after = after[:i]
		if c.isPartOfMore() {
			if i == 0 {
				return false // the fault is on the left
			}
			continue
		}
		// Bare digits that run on are one long number, whatever their parts pass for.
		var m Match
		if ahead.matchAt(&m, end+i) && (i > 0 || leading(s.text[n.start:m.End], isDigit) < m.End-n.start) {
			return true
		}
	}
	return false
}

// A context is a number and the text around it.
type context struct {
	claim
	n                   *number
	before, text, after []byte
}

// isPartOfMore reports whether the number is part of something else.
func (c *context) isPartOfMore() bool {
	next := at(c.after, 0)
	if startsWithDigit(c.after) {
		return true
	}
	if isLetter(back(c.text, 1)) && (isLetter(next) || accentedAt(c.after) > 0) {
		return true // its last "digits" begin a word
	}
	if c.inHash() || c.inUUID() {
		return true
	}
	if c.why == byLabel {
		// "CPF 12.345.678/0001-95" is not a CPF with a digit too many.
		return !c.n.proves(c.claim) && c.joinedAfter()&(dot|dash) != 0 && !isZeroFraction(c.after)
	}
	return c.continuesBefore() || c.continuesAfter() || c.inRow() || c.isMoney()
}

// joinedBefore returns the mark that joins a digit to the number's start, or 0.
func (c *context) joinedBefore() ident.Mark {
	if !isDigit(back(c.before, 2)) {
		return 0
	}
	return asciiMarks[back(c.before, 1)]
}

// joinedAfter returns the mark that joins the number's end to a digit, or 0.
func (c *context) joinedAfter() ident.Mark {
	if !isDigit(at(c.after, 1)) {
		return 0
	}
	return asciiMarks[c.after[0]]
}

func (c *context) cuts() places { return c.n.cuts.below(c.size) }
func (c *context) inOwn() bool  { return c.layout != phone && c.n.inOwn(c.layout) }

// continuesBefore reports whether the number is the end of a longer one, or a
// decimal fraction.
func (c *context) continuesBefore() bool {
	mark := c.joinedBefore()
	if mark&(dot|dash|slash|comma) == 0 {
		return false
	}
	digits := trailing(c.before[:len(c.before)-1], isDigit)
	outer := back(c.before, digits+2)
	switch {
	case c.cuts() == 0 && mark == comma: // unless commas part a list: 7,52998224725,80
		return digits < 7 && outer != ',' && outer != '/' && outer != '-' && outer != ':' &&
			(at(c.after, 0) != ',' || at(c.after, 1) == ' ')
	case c.cuts() == 0: // unless dots part a file's name: 2024.52998224725.pdf
		return mark == dot && (at(c.after, 0) != '.' || !isLetter(at(c.after, 1)))
	case c.inOwn() && digits <= 2 && (outer == 0 || isBreak(outer)):
		return false // an item of a numbered list
	}
	first := c.n.gaps[c.cuts().first()]
	return first == mark || first&punctuation == 0 && !c.inOwn() && mark != comma
}

// continuesAfter reports whether the number is the start of a longer one, or
// has decimals.
func (c *context) continuesAfter() bool {
	mark := c.joinedAfter()
	if at(c.after, 0) == ':' && isDigit(at(c.after, 1)) {
		mark = slash // an hour goes on as a date does
	}
	if mark&(dot|dash|slash|comma) == 0 {
		return false
	}
	digits := leading(c.after[1:], isDigit)
	outer, further := at(c.after, digits+1), at(c.after, digits+2)
	switch {
	case c.cuts() == 0 && mark == comma: // unless commas part a list
		listed := back(c.before, 1) == ',' || outer == ',' && further != ' ' || outer == '/' || outer == '-'
		return digits <= 4 && !listed && !isZeroFraction(c.after)
	case c.cuts() == 0 && mark == dash: // a bill's blocks of 11 digits and a check digit
		return c.size == 11 && digits == 1 && !isLetter(outer) && outer != '.'
	case c.cuts() == 0:
		return mark == dot && !isZeroFraction(c.after) && (outer != '.' || !isLetter(further))
	case c.inOwn():
		return c.why == byLayout && mark&(dot|dash) != 0
	}
	last := c.n.gaps[c.cuts().last()]
	return last == mark || last&punctuation == 0 || last == dot && mark == comma
}

// isZeroFraction reports whether text starts with ".0" or ",00", as what follows
// a whole number that a program printed as a float does.
func isZeroFraction(text []byte) bool {
	if point := at(text, 0); point != '.' && point != ',' {
		return false
	}
	fraction := text[1:][:leading(text[1:], isDigit)]
	return len(fraction) > 0 && len(fraction) <= 2 && ident.IsZeros(fraction)
}

// inRow reports whether a number in groups with blanks between them is some of
// the values in a row. A single neighbour may be a bed or an age.
func (c *context) inRow() bool {
	if c.n.marks(c.size)&^wrap != blank {
		return false
	}
	shortest, enough := 1, 2
	if c.inOwn() {
		shortest = 4
		if c.why == byLayout {
			enough = 1
		}
	}
	neighbours := 0
	for text := c.before; back(text, 1) == ' ' && neighbours < enough; neighbours++ {
		digits := trailing(text[:len(text)-1], isDigit)
		text = text[:len(text)-1-digits]
		if outer := back(text, 1); digits < shortest || digits > 4 || outer == ':' || asciiMarks[outer]&(dot|dash|slash|comma) != 0 {
			break
		}
	}
	for text := c.after; at(text, 0) == ' ' && neighbours < enough; neighbours++ {
		digits := leading(text[1:], isDigit)
		text = text[1+digits:]
		if digits < shortest || digits > 4 || at(text, 0) != ' ' && !isBreak(at(text, 0)) && isDigit(at(text, 1)) {
			break
		}
	}
	return neighbours >= enough
}

func (c *context) isMoney() bool {
	before := bytes.TrimSuffix(bytes.TrimSuffix(c.before, []byte(" ")), []byte("\u00a0"))
	currency := back(before, 1) == '$' && isLetter(back(before, 2)) || bytes.HasSuffix(before, []byte("€"))
	return currency && !c.inOwn()
}

// inHash reports whether the number is inside a word of hexadecimal digits.
func (c *context) inHash() bool {
	left, right := trailing(c.before, isHex), leading(c.after, isHex)
	outer := back(c.before, left+1)
	if outer == 'x' && back(c.before, left+2) == '0' {
		return true
	}
	// A long run is a hash even if a word is glued to it.
	whole := !isLetter(outer) && !isLetter(at(c.after, right))
	return c.cuts() == 0 && (left+right >= 4 && whole || left+right >= 12)
}

func (c *context) inUUID() bool {
	const shape = "00000000-0000-0000-0000-000000000000"
	part := func(c byte) bool { return isHex(c) || c == '-' }
	left := min(trailing(c.before, part), len(shape))
	right := leading(c.after, part)
	if left+len(c.text)+right < len(shape) || len(c.text) > len(shape) {
		return false
	}
	var buf [2*len(shape) + reachAfter]byte
	run := append(append(append(buf[:0], c.before[len(c.before)-left:]...), c.text...), c.after[:right]...)
	for i, b := range run {
		if isHex(b) {
			run[i] = '0'
		}
	}
	// Only a UUID that covers the number can lie in this part of the run.
	from := max(0, left+len(c.text)-len(shape))
	return bytes.Contains(run[from:min(len(run), left+len(shape))], []byte(shape))
}
