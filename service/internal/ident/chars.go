package ident

// A Mark is a set of the characters that people, and their editors, put between
// an identifier's digits.
type Mark uint16

// The marks.
const (
	Blank Mark = 1 << iota
	Dot
	Dash
	Slash
	Invisible
)

// MarkOf returns the mark that r is, or 0.
func MarkOf(r rune) Mark {
	switch r {
	case ' ', '\u00a0', '\u202f', '\u205f', '\u3000':
		return Blank
	case '.', '·', '․', '•', '∙', '．':
		return Dot
	case '-', '−', '﹣', '－':
		return Dash
	case '/', '⁄', '∕', '／':
		return Slash
	case '\u00ad', '\ufeff': // soft hyphen, byte-order mark
		return Invisible
	}
	switch {
	case '\u2000' <= r && r <= '\u200a': // en space to hair space
		return Blank
	case '\u2010' <= r && r <= '\u2015': // hyphen to horizontal bar
		return Dash
	case '\u200b' <= r && r <= '\u200f', '\u202a' <= r && r <= '\u202e', '\u2060' <= r && r <= '\u2069':
		return Invisible // zero-width characters and direction marks
	}
	return 0
}

// DigitOf returns the ASCII form of a digit, plain or full-width, or 0.
func DigitOf(r rune) byte {
	switch {
	case '0' <= r && r <= '9':
		return byte(r)
	case '０' <= r && r <= '９':
		return byte(r - '０' + '0')
	}
	return 0
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
