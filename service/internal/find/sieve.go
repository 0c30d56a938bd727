package find

import (
	"math/bits"
	"strings"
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
			first, last := i+2*skip-1, i+2*(skip+length)
			// A row that ends within the block lies between two letters.
			size := last + 2*(inARow-1) - first
			if skip > 0 && skip+length+inARow <= samples && sparse(text[first:], size) {
				continue
			}
			if last >= done {
				dst, done = s.scanNumbers(dst, max(first, done), last+1, to)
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

// sparse reports whether the first size bytes have too few digits, as dates and
// doses do. It counts a fixed number of bytes, because a loop that stops at size
// costs more in mispredicted branches than it saves.
func sparse(text []byte, size int) bool {
	const most = 20
	if size > most || len(text) < most {
		return false
	}
	var seen uint64 // in each half, a bit for each byte
	for p, i := (*[most]byte)(text), 0; i <= most-4; i += 4 {
		seen = seen<<4 + ((weights[p[i]]*2+weights[p[i+1]])*2+weights[p[i+2]])*2 + weights[p[i+3]]
	}
	digits := bits.OnesCount32(uint32(seen>>32) & (1<<most - 1) >> (most - size))
	return digits < minDigits && bits.OnesCount32(uint32(seen)>>(most-size)) < 11
}

var notALetter = func() (table [256]uint32) {
	for c := range table {
		if !isLetter(byte(c)) || lookalikes[c] != 0 {
			table[c] = 1
		}
	}
	return table
}()

// A weight is what a byte adds to a run of bytes that could be one number. The
// low half of a sum of weights counts digits and the letters that pass for them;
// the high half counts digits alone.
const (
	asLookalike = 1
	asDigit     = 1 + 1<<32
	outside     = 1 << 63
)

var weights = func() (table [256]uint64) {
	for i := range table {
		switch c := byte(i); {
		case isDigit(c), c == fullWidthLead:
			table[c] = asDigit
		case lookalikes[c] != 0:
			table[c] = asLookalike
		case asciiMarks[c] == 0 && c < utf8.RuneSelf && !strings.ContainsRune("\r\n\t=>+", rune(c)):
			table[c] = outside
		}
	}
	return table
}()

// scanNumbers is the second sieve. In each run that starts in text[from:until],
// it tries the positions that have enough digits after them. It returns where
// the last run ends.
func (s *scanner) scanNumbers(dst []Match, from, until, to int) ([]Match, int) {
	fewest := uint64(minDigits) << 32
	if s.kinds&ident.Phone != 0 {
		fewest = minPhone << 32
	}
	text := s.text[:min(len(s.text), to+maxNumber+2)]
	for until = min(until, to); from < until; from++ {
		i, sum := from, uint64(0)
		for ; from < len(text) && weights[text[from]] != outside; from++ {
			sum += weights[text[from]]
		}
		// Only a number of full length may have letters for digits.
		for ; i < to && (sum >= fewest || sum >= 2<<32 && uint32(sum) >= 11); i++ {
			c := text[i]
			sum -= weights[c]
			if i < s.floor || weights[c] == 0 && c != '(' && c != '+' || i > s.floor && inside(text, i) {
				continue
			}
			if m, ok := s.matchAt(i); ok {
				dst, s.floor = append(dst, m), m.End
				if from-m.End < minPhone {
					break
				}
			}
		}
	}
	return dst, from
}

// inside reports whether text[i] is plainly in the middle of a word or a number.
func inside(text []byte, i int) bool {
	previous, c := text[i-1], text[i]
	return isLetter(previous) && isLetter(c) ||
		isDigit(previous) && isDigit(c) && at(text, i-3) != '%' && at(text, i-6) != '*'
}

// scanWords tries in full the words that could be an e-mail address or a
// lettered CNPJ, and leaves what is between them to scanNumbers.
func (s *scanner) scanWords(dst []Match, from, to int) []Match {
	text := s.text[:min(len(s.text), to+maxLocal+1)]
	done := from
	for i := from; i < to; i++ {
		start, digits, address := i, 0, false
		for ; i < len(text) && text[i] > ' '; i++ {
			digits += int(weights[text[i]] >> 32 & 1)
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
