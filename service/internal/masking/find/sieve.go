package find

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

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

// Most of a text is letters that no number holds; call the other bytes open. The
// shortest number, with the byte before it, is ten open bytes, and so five in a
// row among every second byte. A block has a sample for each bit of a word.
const block = 2 * 64

// scanSamples is the first sieve. It hands on the regions that have five open
// samples in a row.
func (s *scanner) scanSamples(dst []Match, from, to int) []Match {
	text := s.text[:min(len(s.text), to+maxNumber+2)]
	i := max(from-1, 0)
	// Sampling runs two blocks ahead, so that the branches below never wait for it.
	var previous uint64
	open, next := sample(text, i), sample(text, i+block)
	for ; i <= to; i += block {
		further := sample(text, i+2*block)
		rows := open & (open>>1 | next<<63) & (open>>2 | next<<62) & (open>>3 | next<<61) & (open>>4 | next<<60)
		for starts := rows &^ (open<<1 | previous>>63); starts != 0; starts &= starts - 1 {
			k := bits.TrailingZeros64(starts)
			length := bits.TrailingZeros64(^(open>>k | next<<1<<(63-k)))
			start, end := max(i+2*k-1, from), i+2*(k+length)
			if sparse(text[min(start, len(text)):], end-start) {
				continue
			}
			for end < len(text) && isOpen[text[end]] != 0 { // longer than a block
				end += 2
			}
			dst = s.scanRegion(dst, start, min(end, len(text)), to)
		}
		previous, open, next = open, next, further
	}
	return dst
}

// sample returns a bit for every second byte of the block at i, from the lowest
// bit up, that is set if the byte is open. It has no branch to mispredict.
func sample(text []byte, i int) (open uint64) {
	t := &isOpen
	if i+block > len(text) {
		for k := 0; i+2*k < len(text); k++ {
			open |= uint64(t[text[i+2*k]]) << k
		}
		return open
	}
	for b, i := (*[block]byte)(text[i:]), 0; i <= block-32; i += 32 {
		p := (*[32]byte)(b[i:])
		first := ((t[p[6]]*2+t[p[4]])*2+t[p[2]])*2 + t[p[0]]
		second := ((t[p[14]]*2+t[p[12]])*2+t[p[10]])*2 + t[p[8]]
		third := ((t[p[22]]*2+t[p[20]])*2+t[p[18]])*2 + t[p[16]]
		fourth := ((t[p[30]]*2+t[p[28]])*2+t[p[26]])*2 + t[p[24]]
		open = open>>16 | uint64(fourth<<12|third<<8|second<<4|first)<<48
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
// goes a window at a time.
func (s *scanner) scanRegion(dst []Match, from, end, to int) []Match {
	to = min(to, end-minDigits+1)
	for from = max(from, s.floor); from < to; {
		digits, letters, exotic := classify(s.text[from:])
		next := from + window
		if exotic {
			dst = s.try(dst, from, min(next, to))
			from = max(next, s.floor)
			continue
		}
		if next > end { // pretend that a letter ends the window
			wall := uint32(1) << (end - from)
			digits, letters = digits&(wall-1), letters&(wall-1)|wall
		}
		// A number starts where a group of digits or of letters does.
		for starts := digits&^(digits<<1) | letters&^(letters<<1); starts != 0; starts &= starts - 1 {
			k := bits.TrailingZeros32(starts)
			i, d, l := from+k, digits>>k, letters>>k
			if i >= to {
				break
			}
			var found bool
			if d&1 != 0 {
				dst, found = s.shortcut(dst, i, d)
			} else if i > s.floor && isLetter(s.text[i-1]) {
				continue
			}
			if !found {
				if size := s.reach(i, end, l); size < window && !couldBeNumber(d&(1<<size-1), l&(1<<size-1)) {
					starts &= ^uint32(0)<<(k+size) | 1<<k
					continue
				}
				dst, found = s.appendAt(dst, i)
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

// reach returns the distance from i to the first of the letters that no number
// holds, or the window's size.
func (s *scanner) reach(i, end int, letters uint32) int {
	for ; letters != 0; letters &= letters - 1 {
		if k := bits.TrailingZeros32(letters); i+k >= end || lookalikes[s.text[i+k]] == 0 {
			return k
		}
	}
	return window
}

// couldBeNumber reports whether these digits and letters could make a number: only one
// of full length may have letters, and the shortest has no separators.
func couldBeNumber(digits, letters uint32) bool {
	row := digits & (digits >> 1)
	row &= row >> 2
	row &= row >> 4 & (digits >> 8)
	return row != 0 || bits.OnesCount32(digits) > minDigits || digits != 0 && bits.OnesCount32(digits|letters) >= cpf.size
}

// classify returns a bit for each of the next 32 bytes that is a digit, and one
// for each that is a letter, from the lowest bit up. It takes eight at a time.
// They are exotic if they may hold a full-width digit.
func classify(text []byte) (digits, letters uint32, exotic bool) {
	const gather = 0x0002040810204081 // moves each byte's top bit into the top byte
	if len(text) < window {
		var padded [window]byte
		copy(padded[:], text)
		text = padded[:]
	}
	var leads uint64
	for p, i := (*[window]byte)(text), 0; i <= window-8; i += 8 {
		word := binary.LittleEndian.Uint64(p[i:])
		// Adding 0x80-c to a byte sets its top bit if the byte is at least c.
		low, plain := word&^tops, ^word&tops
		lower := low | 0x20*ones
		digit := (low + (0x80-'0')*ones) &^ (low + (0x80-'9'-1)*ones) & plain
		letter := (lower + (0x80-'a')*ones) &^ (lower + (0x80-'z'-1)*ones) & plain
		digits = digits>>8 | uint32(digit*gather>>56)<<24
		letters = letters>>8 | uint32(letter*gather>>56)<<24
		leads |= (low + (0x80-fullWidthLead&0x7f)*ones) &^ (low + (0x7f-fullWidthLead&0x7f)*ones) & word
	}
	return digits, letters, leads&tops != 0
}

// scanWords is the sieve for the kinds that are short, or hold letters. It goes
// from blank to blank, and tries in full what could be an address or a CNPJ.
func (s *scanner) scanWords(dst []Match, from, to int) []Match {
	text := s.text[:min(len(s.text), to+maxLocal+4)]
	for i := from; i < to; i++ {
		start, weight := i, 0
		for ; i < len(text) && text[i] > ' '; i++ {
			weight += int(wordWeights[text[i]])
		}
		switch word := text[start:i]; {
		case weight >= 2 && len(word) >= cnpj.size, weight >= exoticWeight:
			dst = s.try(dst, start, min(i, to))
		case weight > 0, isOpen[back(word, 1)]&isOpen[back(word, 2)] != 0: // or it may end in OOl
			for j := max(start, s.floor); j < min(i, to); j = max(j+1, s.floor) {
				c, previous := text[j], back(text[s.floor:j], 1)
				if isDigit(c) && !isDigit(previous) || lookalikes[c] != 0 && !isLetter(previous) || c == '(' || c == '+' {
					dst, _ = s.appendAt(dst, j)
				}
			}
		}
	}
	return dst
}

const exoticWeight = 16

var wordWeights = [256]uint8{'0': 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, '@': exoticWeight, fullWidthLead: exoticWeight}

// Share returns a byte's weight, rounded up, such that the bytes of any match weigh
// at least whole together. So a lighter text needs no search, unless it is named.
func (f *Finder) Share(c byte, whole int) int {
	wordy := f.kinds&(ident.CNPJ|ident.Phone|ident.Email) != 0
	switch {
	case c == fullWidthLead, c == '@' && wordy:
		return whole
	case f.personal != 0 && (isAlnum(c) || c >= utf8.RuneSelf):
		return whole/2 + 1 // as in Zé, or 5/3
	case isDigit(c) && wordy:
		return whole/2 + 1 // a CNPJ may have letters but for its check digits
	case isDigit(c):
		return whole/minDigits + 1
	case lookalikes[c] != 0:
		return whole/cpf.size + 1
	}
	return 0
}
