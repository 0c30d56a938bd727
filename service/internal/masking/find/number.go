package find

import (
	"math/bits"
	"unicode/utf8"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/ident/charset"
)

const (
	maxDigits = 16  // a CNS with a digit too many
	maxGap    = 40  // bytes between two digits: a line wrap with its indentation
	maxNumber = 200 // bytes in all
)

// The marks that a gap between two digits can hold, one to a bit: gap&dash != 0 says
// that it has a dash, and gap&^dash == 0 that it has nothing else. The first five are
// those that validation ignores too.
const (
	blank     = ident.Blank
	dot       = ident.Dot
	dash      = ident.Dash
	slash     = ident.Slash
	invisible = ident.Invisible

	underscore = invisible << 1
	comma      = invisible << 2
	paren      = invisible << 3
	wrap       = invisible << 4 // a line break
	wide       = invisible << 5 // several blanks and nothing else, as between columns

	punctuation = dot | dash | slash | underscore | comma | paren
)

// lookalikes maps the letters that optical character recognition reads for digits.
var lookalikes = [256]byte{'O': '0', 'o': '0', 'l': '1', 'I': '1', 'Z': '2', 'S': '5', 'G': '6', 'B': '8'}

// places is a set of places in a number, one to a bit. Place i is digit i, or the gap
// before it: 529.982.247-25 has gaps in places 3, 6 and 9.
type places uint32

func placesOf(list ...int) (p places) {
	for _, i := range list {
		p |= 1 << i
	}
	return p
}

// below keeps the places of the first n digits.
func (p places) below(n int) places      { return p & (1<<n - 1) }
func (p places) without(q places) places { return p &^ q }
func (p places) within(q places) bool    { return p&^q == 0 }
func (p places) has(i int) bool          { return p>>i&1 != 0 }
func (p places) count() int              { return bits.OnesCount32(uint32(p)) }
func (p places) first() int              { return bits.TrailingZeros32(uint32(p)) }
func (p places) last() int               { return bits.Len32(uint32(p)) - 1 }
func (p places) withoutFirst() places    { return p & (p - 1) }

// makeLongGroups reports whether gaps in these places part size digits into groups
// of three or more: none is one or two places from the next, or from an end.
func (p places) makeLongGroups(size int) bool {
	edges := p | 1 | 1<<size
	return edges&(edges<<1|edges<<2) == 0
}

// A number is the digits that could belong together from some position on. The
// rules decide how many of them do.
type number struct {
	start   int
	count   int
	digits  [maxDigits]byte
	ends    [maxDigits]uint8      // where each digit ends, counted from start
	gaps    [maxDigits]ident.Mark // what stands before each digit
	seen    ident.Mark            // all that is in the gaps
	cuts    places                // the gaps that are not empty
	letters places                // the digits that were written as letters
}

// read reads the number whose first digit is at text[start].
func (n *number) read(text []byte, start int) {
	text = text[start:min(len(text), start+maxNumber)]
	count, i := 0, 0
	for gap := ident.Mark(0); count < maxDigits; {
		digit, size := at(text, i), 1
		if !isDigit(digit) {
			if digit, size = digitAt(text[i:]); size == 0 {
				break
			}
			if size == 1 {
				n.letters |= 1 << count
			}
		}
		if gap != 0 {
			n.cut(count, gap)
		}
		n.digits[count], n.ends[count] = digit, uint8(i+size)
		for count, i = count+1, i+size; count < maxDigits && i < len(text) && isDigit(text[i]); count, i = count+1, i+1 {
			n.digits[count], n.ends[count] = text[i], uint8(i+1)
		}
		if gap, size = asciiMarks[at(text, i)], 1; gap == 0 || !isAlnum(at(text, i+1)) {
			gap, size = readGap(text[i:])
		}
		i += size
	}
	n.start, n.count = start, count
}

func (n *number) cut(place int, gap ident.Mark) {
	n.gaps[place], n.cuts, n.seen = gap, n.cuts|1<<place, n.seen|gap
}

// end returns the position after the first size digits.
func (n *number) end(size int) int { return n.start + int(n.ends[size-1]) }

// marks returns all that stands between the first size digits.
func (n *number) marks(size int) (marks ident.Mark) {
	for cuts := n.cuts.below(size); cuts != 0; cuts = cuts.withoutFirst() {
		marks |= n.gaps[cuts.first()]
	}
	return marks
}

// with returns the gaps between the first size digits that hold one of the marks.
func (n *number) with(marks ident.Mark, size int) (p places) {
	for cuts := n.cuts.below(size); cuts != 0 && n.seen&marks != 0; cuts = cuts.withoutFirst() {
		if i := cuts.first(); n.gaps[i]&marks != 0 {
			p |= 1 << i
		}
	}
	return p
}

// digitAt returns the digit that text starts with, and its size, or zeros.
func digitAt(text []byte) (digit byte, size int) {
	switch {
	case len(text) == 0:
		return 0, 0
	case isDigit(text[0]):
		return text[0], 1
	case lookalikes[text[0]] != 0:
		return lookalikes[text[0]], 1
	case text[0] == fullWidthLead:
		if r, size := utf8.DecodeRune(text); ident.DigitOf(r) != 0 {
			return ident.DigitOf(r), size
		}
	}
	return 0, 0
}

// startsWithDigit is true of a real digit, not of a letter that passes for one.
func startsWithDigit(text []byte) bool {
	if at(text, 0) != fullWidthLead {
		return isDigit(at(text, 0))
	}
	_, size := digitAt(text)
	return size > 0
}

// fullWidthLead is the first byte of a full-width digit.
const fullWidthLead = 0xef

// readGap reads the separators that text starts with. It stops short of the next
// digit if they part two numbers: a tab, a blank line, a comma and a space.
func readGap(text []byte) (gap ident.Mark, size int) {
	blanks, signs := 0, 0
	for size < min(len(text), maxGap) {
		mark, width := asciiMarks[text[size]], 1
		switch c := text[size]; {
		case mark != 0:
		case c >= utf8.RuneSelf:
			var r rune
			r, width = charset.DecodeRune(text[size:])
			mark = ident.MarkOf(r)
		case c == '\r' && at(text, size+1) == '\n', c == '=' && isBreak(at(text, size+1)):
			mark = invisible // the rest of a line break, in Windows and in e-mail
		case isBreak(c) && gap&wrap == 0:
			mark = wrap
		case (c == '\t' || c == '>') && gap&wrap != 0:
			mark = blank // indentation, or an e-mail's quoting
		case c == '%' && at(text, size+1) == '2' && at(text, size+2) == '0':
			mark, width = blank, 3 // in a URL
		case c == '+' && size == 0 && isDigit(at(text, 1)):
			return blank | wide, 1 // in a URL too, but as likely a sum
		}
		if mark == 0 {
			break
		}
		if mark == blank {
			blanks++
		} else if mark&punctuation != 0 {
			signs++
		}
		gap, size = gap|mark, size+width
	}
	switch gap &^= invisible; {
	case signs > 2, gap&comma != 0 && gap != comma:
		return 0, 0
	case gap == blank && blanks > 1:
		gap |= wide
	}
	return gap, size
}

var asciiMarks = [256]ident.Mark{
	' ': blank, '.': dot, '-': dash, '/': slash, '\\': slash, '_': underscore, ',': comma, '(': paren, ')': paren,
}
