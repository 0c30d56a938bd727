package prose

import (
	"bytes"
	"fmt"
	"unicode"

	"example.com/sigilo.git/service/internal/ident"
)

// A longer value, in bytes, is a text, whatever its title says.
const (
	maxName    = 120
	maxDate    = 64
	maxAddress = 250
)

// Whole reads a value whose column or key is named for some kinds as one span.
// It fails for a value that says "none", is long, or was masked before.
func Whole(value []byte, named ident.Kinds) (Span, bool) {
	const blanks = " \t\r\n"
	end := len(bytes.TrimRight(value, blanks))
	text := bytes.TrimLeft(value[:end], blanks)
	span := Span{Start: end - len(text), End: end}
	switch {
	case named&ident.Date != 0 && len(text) <= maxDate && bytes.ContainsFunc(text, isDigit):
		span.Kind = ident.Date
	case named&ident.Name != 0 && len(text) <= maxName:
		span.Kind = ident.Name
	case named&ident.Address != 0 && len(text) <= maxAddress:
		span.Kind = ident.Address
	default:
		return Span{}, false
	}
	return span, !hasPlaceholder(text) && !saysNone(text)
}

func saysNone(text []byte) bool {
	var buf [maxAddress]byte
	phrase := appendWords(buf[:0], text, '_')
	return len(phrase) == 0 || loadLexicon().words[string(phrase)].tags&none != 0
}

// AppendValue appends the canonical value of a span's text: the same bytes for
// every spelling of it. A date is 1980-03-05, 1980-03 or --03-05 where that is
// sure. Anything else is its words, in lower case and without accents.
func AppendValue(dst, text []byte, kind ident.Kinds) []byte {
	switch kind {
	case ident.Date:
		if d, ok := parseDate(text); ok {
			return d.appendTo(dst)
		}
	case ident.Address:
		if isCEP(text) {
			return append(dst, bytes.Map(digitsOnly, text)...)
		}
	}
	return appendWords(dst, text, ' ')
}

func isCEP(text []byte) bool {
	return len(bytes.Map(digitsOnly, text)) == 8 && len(bytes.Trim(text, "0123456789.- ")) == 0
}

func digitsOnly(r rune) rune {
	if !isDigit(r) {
		return -1
	}
	return r
}

// appendWords appends text's words and numbers, folded, with a separator between them.
func appendWords(dst, text []byte, separator byte) []byte {
	start, parted := len(dst), false
	for i := 0; i < len(text); {
		r, size := runeAt(text, i)
		switch joiner := joinerSize(text, i); {
		case joiner > 0:
			size = joiner
		case isAccent(r):
		case isDigit(r) || unicode.IsLetter(r) && !isOrdinal(r):
			if parted && len(dst) > start {
				dst = append(dst, separator)
			}
			dst, parted = appendFolded(dst, r), false
		default:
			parted = true
		}
		i += size
	}
	return dst
}

func appendFolded(dst []byte, r rune) []byte {
	if letter := fold(r); letter != 0 {
		return append(dst, letter)
	}
	return append(dst, string(unicode.ToLower(r))...)
}

// parseDate reads a text that is one date, perhaps with a time of day after it.
func parseDate(text []byte) (date, bool) {
	r := newReader(text, 0)
	defer r.release()
	if r.moveTo(0) < 0 {
		return date{}, false
	}
	next, d := r.writtenDate(0)
	if next == 0 {
		next, d = r.compactDate(0)
	}
	hour := r.skip(next, "t")
	return d, next > 0 && (r.at(next).kind == edge || r.at(hour).kind == number && r.at(hour+1).is(":"))
}

func (d date) appendTo(dst []byte) []byte {
	if d.yearDigits == 0 {
		dst = append(dst, '-')
	} else { // a year of two digits stays so, since its century is not sure
		dst = fmt.Appendf(dst, "%0*d", d.yearDigits, d.year)
	}
	dst = fmt.Appendf(dst, "-%02d", d.month)
	if d.day > 0 {
		dst = fmt.Appendf(dst, "-%02d", d.day)
	}
	return dst
}
