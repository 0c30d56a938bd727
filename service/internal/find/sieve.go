package find

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"example.com/sigilo.git/service/internal/ident"
)

// scan appends the matches that start in text[from:to]. It gives what try
// gives, but tries only where an identifier has room.
func (s *scanner) scan(dst []Match, from, to int) []Match {
	switch {
	case s.kinds&(ident.CNPJ|ident.Phone|ident.Email) != 0:
		return s.scanWords(dst, from, to)
	case len(s.text) < minDigits:
		return dst
	case len(s.text) < block || s.named != 0:
		return s.scanRegion(dst, from, len(s.text), to)
	}
	return s.scanSamples(dst, from, to)
}

// Most of a text is letters that no number holds. The shortest number, with the
// byte before it, is ten bytes without one, and so five even-numbered bytes.
const (
	samples = 64
	inARow  = 5
	block   = 2 * samples
)

// scanSamples is the first sieve. It looks at every second byte of a block,
// without a branch, and hands on the regions that have five open bytes in a row.
func (s *scanner) scanSamples(dst []Match, from, to int) []Match {
	text := s.text
	i := max(from-1, 0)
	for i < to && i+block <= len(text) {
		open := sample((*[block]byte)(text[i:]))
		rows := open & (open << 1)
		rows &= rows << 2 & (open << 4)
		next := i + block - 2*(inARow-1)
		for rows != 0 {
			skip := bits.LeadingZeros64(rows) // the first sample is the highest bit
			length := bits.LeadingZeros64(^(open << skip))
			start, end := max(i+2*skip-1, from), i+2*(skip+length)
			if skip+length < samples {
				if !sparse(text[start:], end-start) {
					dst = s.scanRegion(dst, start, end, to)
				}
			} else if skip > 0 {
				next = i + 2*skip // the region goes on in the next block
			} else {
				dst, from = s.scanRegion(dst, start, len(text), min(next, to)), max(from, next)
			}
			rows &= 1<<(samples-skip-length) - 1
		}
		i = next
	}
	return s.scanRegion(dst, max(i-1, from), len(text), to)
}

// sample returns a bit for each even-numbered byte that is open.
func sample(b *[block]byte) (open uint64) {
	t := &isOpen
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

var isOpen = func() (table [256]uint32) {
	for c := range table {
		if !isLetter(byte(c)) || lookalikes[c] != 0 {
			table[c] = 1
		}
	}
	return table
}()

// These repeat a bit in each byte of a word.
const (
	ones = 0x0101010101010101
	tops = 0x80 * ones
)

// sparse reports whether the first size bytes have too few digits for a number,
// as dates and doses do. To be quick, it takes some other bytes for digits too.
func sparse(text []byte, size int) bool {
	if uint(size) >= uint(len(firstBytes)) || len(text) < 24 {
		return false
	}
	var digits, letters uint64 // a bit for each byte, three to a byte
	add := func(word uint64, shift int) {
		digits |= (word<<2&(word<<3)&^(word|word<<1) | word&(word<<1)&(word<<2)) & tops >> shift // 0011…, 111…
		letters |= word << 1 &^ word & tops >> shift                                             // 01…
	}
	add(binary.LittleEndian.Uint64(text), 0)
	add(binary.LittleEndian.Uint64(text[8:]), 1)
	add(binary.LittleEndian.Uint64(text[16:]), 2)
	inside := firstBytes[size]
	return max(bits.OnesCount64(digits&inside)+2, bits.OnesCount64((digits|letters)&inside)) < minDigits+2
}

// firstBytes has, for each size, the bits that sparse gives to that many bytes.
var firstBytes = func() (table [25]uint64) {
	for i := range 24 {
		table[i+1] = table[i] | 0x80<<(i%8*8)>>(i/8)
	}
	return table
}()

const window = 32

// scanRegion is the second sieve, for a region that no number reaches out of. It
// tries the first of each group of digits or letters that has enough more after
// it, which dates and doses have not.
func (s *scanner) scanRegion(dst []Match, from, end, to int) []Match {
	to = min(to, end-minDigits+1)
	for from = max(from, s.floor); from < to; {
		digits, letters, ascii := classify(s.text[from:])
		next := from + window
		if next >= end {
			inside := uint32(1<<(end-from) - 1)
			digits, letters = digits&inside, letters&inside
		}
		if !ascii && bytes.IndexByte(s.text[from:min(next, end)], fullWidthLead) >= 0 {
			dst = s.try(dst, from, min(next, to))
			from = max(next, s.floor)
			continue
		}
		for starts := digits&^(digits<<1) | letters&^(letters<<1); starts != 0; starts &= starts - 1 {
			k := bits.TrailingZeros32(starts)
			if next >= end && !enough(digits>>k, letters>>k) || from+k >= to {
				break
			}
			if c := s.text[from+k]; isLetter(c) && (lookalikes[c] == 0 || isOpen[s.text[from+k+1]] == 0) {
				continue
			}
			var found bool
			if dst, found = s.shortcut(dst, from+k, digits>>k); !found {
				dst, found = s.appendAt(dst, from+k)
			}
			if found {
				next = s.floor
				break
			}
		}
		from = next
	}
	return dst
}

// enough reports whether these digits and letters could make a number: only one
// of full length may have letters, and the shortest has no separators.
func enough(digits, letters uint32) bool {
	row := digits & (digits >> 1)
	row &= row >> 2
	row &= row >> 4 & (digits >> 8)
	return row != 0 || bits.OnesCount32(digits) > minDigits || digits != 0 && bits.OnesCount32(digits|letters) >= cpf.size
}

// classify returns a bit for each of the next 32 bytes that is a digit, and one
// for each that is a letter, from the lowest bit up. It takes eight at a time.
func classify(text []byte) (digits, letters uint32, ascii bool) {
	const gather = 0x0002040810204081 // moves each byte's top bit into the top byte
	if len(text) < window {
		var padded [window]byte
		copy(padded[:], text)
		text = padded[:]
	}
	var all uint64
	for p, i := (*[window]byte)(text), 0; i <= window-8; i += 8 {
		word := binary.LittleEndian.Uint64(p[i:])
		// Adding 0x80-c to a byte sets its top bit if the byte is at least c.
		low, plain := word&^tops, ^word&tops
		lower := low | 0x20*ones
		digit := (low + (0x80-'0')*ones) &^ (low + (0x80-'9'-1)*ones) & plain
		letter := (lower + (0x80-'a')*ones) &^ (lower + (0x80-'z'-1)*ones) & plain
		digits = digits>>8 | uint32(digit*gather>>56)<<24
		letters = letters>>8 | uint32(letter*gather>>56)<<24
		all |= word
	}
	return digits, letters, all&tops == 0
}

// scanWords is the sieve for the kinds that are short, or hold letters. It goes
// by words, and tries in full those that could be an address or a CNPJ.
func (s *scanner) scanWords(dst []Match, from, to int) []Match {
	text := s.text[:min(len(s.text), to+maxLocal+4)]
	for i := from; i < to; i++ {
		start, digits, special := i, 0, false
		for ; i < len(text) && text[i] > ' '; i++ {
			if c := text[i]; isDigit(c) {
				digits++
			} else if c == '@' || c == fullWidthLead {
				special = true
			}
		}
		if special || digits >= 2 && i-start >= cnpj.size {
			dst = s.try(dst, start, min(i, to))
			continue
		}
		for j := start; j < min(i, to); j++ {
			c, previous := text[j], at(text, j-1)
			if j >= s.floor && (isDigit(c) && !isDigit(previous) || lookalikes[c] != 0 && !isLetter(previous) || c == '(' || c == '+' || j == s.floor) {
				dst, _ = s.appendAt(dst, j)
			}
		}
	}
	return dst
}
