package find

import (
	"math/bits"
	"unicode/utf8"

	"example.com/sigilo.git/service/internal/ident"
)

// scan appends the matches that start in text[from:to]. It gives what try
// gives, but tries only where an identifier has room.
func (s *scanner) scan(dst []Match, from, to int) []Match {
	switch {
	case len(s.text) < minPhone && s.kinds&ident.Email == 0:
		return dst
	case s.kinds&(ident.Email|ident.CNPJ) != 0:
		return s.scanWords(dst, from, to)
	case s.kinds&ident.Phone != 0 || s.named != 0:
		// Their shortest numbers could fall between the samples.
		dst, _ = s.scanNumbers(dst, from, to, to)
		return dst
	}
	return s.scanSamples(dst, from, to)
}

// Most of a text is letters that no number holds. A number with no such letter
// just before it is ten bytes without one, and so five even-numbered bytes.
const (
	samples = 64
	inARow  = 5
	block   = 2 * samples
)

// scanSamples is the first sieve. It looks at every second byte of a block,
// without a branch, and hands on the few places that pass.
func (s *scanner) scanSamples(dst []Match, from, to int) []Match {
	text := s.text
	done := from // text[from:done] has been through the second sieve
	i := max(from-1, 0)
	for ; i < to && i+block <= len(text); i += block - 2*(inARow-1) {
		open := sample((*[block]byte)(text[i:]))
		rows := open & (open << 1)
		rows &= rows << 2 & (open << 4)
		for rows != 0 {
			// The first sample is the highest bit.
			skip := bits.LeadingZeros64(rows)
			length := bits.LeadingZeros64(^(rows << skip))
			rows &= 1<<(samples-skip-length) - 1
			if last := i + 2*(skip+length); last >= done {
				dst, done = s.scanNumbers(dst, max(i+2*skip-1, done), last+1, to)
			}
		}
	}
	dst, _ = s.scanNumbers(dst, max(i-1, done), to, to)
	return dst
}

// sample returns a bit for each even-numbered byte that is not such a letter.
func sample(b *[block]byte) uint64 {
	t := &notALetter
	var open uint64
	for i := 0; i <= block-32; i += 32 {
		p := (*[32]byte)(b[i:])
		first := ((t[p[0]]*2+t[p[2]])*2+t[p[4]])*2 + t[p[6]]
		second := ((t[p[8]]*2+t[p[10]])*2+t[p[12]])*2 + t[p[14]]
		third := ((t[p[16]]*2+t[p[18]])*2+t[p[20]])*2 + t[p[22]]
		fourth := ((t[p[24]]*2+t[p[26]])*2+t[p[28]])*2 + t[p[30]]
		open = open<<16 | uint64(first<<12|second<<8|third<<4|fourth)
	}
	return open
}

var notALetter = func() (table [256]uint32) {
	for c := range table {
		if !isLetter(byte(c)) || lookalikes[c] != 0 {
			table[c] = 1
		}
	}
	return table
}()

// A weight is what a byte adds to a run of bytes that could be one number. Sums
// of weights count three things at once.
const (
	inRun       = 1
	asLookalike = 1 << 20
	asDigit     = 1 << 40

	maxRun = asLookalike - 1
)

var weights = func() (table [256]uint64) {
	for i := range table {
		switch c := byte(i); {
		case isDigit(c), c == fullWidthLead:
			table[c] = inRun + asDigit
		case lookalikes[c] != 0:
			table[c] = inRun + asLookalike
		case asciiMarks[c] != 0, isBreak(c), c == '\t', c == '=', c == '>', c == '+', c >= utf8.RuneSelf:
			table[c] = inRun
		}
	}
	return table
}()

// scanNumbers is the second sieve. It tries the runs that start in
// text[from:until] and have enough digits, and returns where the last one ends.
func (s *scanner) scanNumbers(dst []Match, from, until, to int) ([]Match, int) {
	fewest := uint64(minDigits)
	if s.kinds&ident.Phone != 0 {
		fewest = minPhone
	}
	text := s.text[:min(len(s.text), to+maxNumber+2)]
	for until = min(until, to); from < until; from++ {
		start := from
		var sum uint64
		for ; from < len(text) && weights[text[from]] != 0; from++ {
			sum += weights[text[from]]
		}
		// Only a number of full length may have letters for digits.
		digits, letters := sum/asDigit, sum/asLookalike&maxRun
		if digits >= fewest || digits >= 2 && digits+letters >= 11 || from-start > maxRun {
			dst = s.tryStarts(dst, start, min(from-minPhone+1, to))
		}
	}
	return dst, from
}

// tryStarts is try, for a text without identifiers that are words.
func (s *scanner) tryStarts(dst []Match, from, to int) []Match {
	text := s.text[:max(to, 0)]
	for i := max(from, s.floor); i < len(text); i++ {
		if c := text[i]; weights[c] > inRun || c == '(' || c == '+' {
			if dst = s.try(dst, i, i+1); s.floor > i {
				i = s.floor - 1
			}
		}
	}
	return dst
}

// scanWords tries in full the words that could be an e-mail address or a
// lettered CNPJ, and leaves what is between them to scanNumbers.
func (s *scanner) scanWords(dst []Match, from, to int) []Match {
	text := s.text[:min(len(s.text), to+maxLocal+1)]
	done := from
	for i := from; i < to; i++ {
		start, digits, address := i, 0, false
		for ; i < len(text) && text[i] > ' '; i++ {
			digits += int(weights[text[i]] / asDigit)
			address = address || text[i] == '@'
		}
		if address || digits >= 2 && i-start >= cnpj.size {
			dst, _ = s.scanNumbers(dst, done, start, start)
			done = min(i, to)
			dst = s.try(dst, start, done)
		}
	}
	dst, _ = s.scanNumbers(dst, done, to, to)
	return dst
}
