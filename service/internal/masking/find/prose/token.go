package prose

import (
	"unicode"
	"unicode/utf8"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/ident/charset"
)

// A token is a word, a run of digits, or one other character.
type token struct {
	start, end int
	kind       kind
	gap        gap // before it
	shape      shape
	accented   bool
	tags       tag
	value      int // of a number, or of a word that spells one or names a month

	folded [maxWord]byte // in lower case, without accents
	size   int
}

const maxWord = 24 // letters; no list has a longer word

type kind uint8

const (
	edge kind = iota // the end of what the rules may see
	word
	number
	sign
)

// A gap is the blank space between two tokens, from the narrowest up.
type gap uint8

const (
	glued gap = iota
	space
	wide // a tab or several spaces, as between a form's fields
	lineBreak
	paragraph
)

const maxGap = 48 // bytes; more blanks part two tokens as an empty line does

// A shape is a word's letter case.
type shape uint8

const (
	lower shape = iota + 1
	capitalised
	upper
)

func (t *token) has(tags tag) bool { return t.tags&tags != 0 }

// is reports whether the token, folded, is one of the texts.
func (t *token) is(texts ...string) bool {
	for _, text := range texts {
		if len(text) == t.size && text[0] == t.folded[0] && string(t.folded[:t.size]) == text {
			return true
		}
	}
	return false
}

// digits returns how many digits a number has, or 0 for any other token.
func (t *token) digits() int {
	if t.kind != number {
		return 0
	}
	return t.end - t.start
}

func (t *token) isLetter() bool { return t.kind == word && t.size == 1 }
func (t *token) sameLine() bool { return t.gap < lineBreak }

func (t *token) add(c byte) {
	if t.size < maxWord {
		t.folded[t.size] = c
		t.size++
	}
}

// read makes t the first token in text[i:], or an edge if there is none.
func (t *token) read(text []byte, i int) {
	*t = token{}
	t.gap, t.start = readGap(text, i)
	t.end = t.start
	r, size := runeAt(text, t.start)
	switch {
	case size == 0:
	case isDigit(r):
		for t.kind = number; t.end < len(text) && isDigit(rune(text[t.end])); t.end++ {
			t.value = min(t.value*10+int(text[t.end]-'0'), 1e8)
			t.add(text[t.end])
		}
	case fold(r) != 0:
		t.readWord(text)
	default:
		if next, more := runeAt(text, t.start+size); r == '.' && isOrdinal(next) { // n.º
			r, size = next, size+more
		}
		t.kind, t.end = sign, t.start+size
		t.add(plainSign(r))
	}
}

func readGap(text []byte, from int) (g gap, end int) {
	blanks, breaks := 0, 0
	for end = from; ; {
		r, size := runeAt(text, end)
		switch {
		case r == ' ':
			blanks++
		case r == '\t':
			blanks += 3
		case r == '\n', r == '\f', r == '\r' && (end+1 == len(text) || text[end+1] != '\n'):
			breaks++
		case r == '\r', r >= utf8.RuneSelf && ident.MarkOf(r) == ident.Invisible:
		case r >= utf8.RuneSelf && ident.MarkOf(r) == ident.Blank:
			blanks++
		case breaks > 1 || end-from > maxGap:
			return paragraph, end
		case breaks == 1:
			return lineBreak, end
		case blanks > 2:
			return wide, end
		case blanks > 0:
			return space, end
		default:
			return glued, end
		}
		end += size
	}
}

// readWord reads letters up to where lower case turns upper, as in nomeMae.
func (t *token) readWord(text []byte) {
	t.kind, t.shape = word, lower
	afterLower := false
	for i := t.start; ; {
		r, size := runeAt(text, i)
		letter, capital := fold(r), isCapital(r)
		if letter == 0 || capital && afterLower && i == t.end {
			return
		}
		switch {
		case capital && t.size == 0:
			t.shape = upper
		case capital && afterLower, !capital && t.shape == upper: // d'Ávila, Ana
			t.shape = capitalised
		}
		t.add(letter)
		t.end, afterLower, t.accented = i+size, !capital, t.accented || r >= utf8.RuneSelf
		if r, size := runeAt(text, t.end); isAccent(r) {
			t.end, t.accented = t.end+size, true
		}
		i = t.end + joinerSize(text, t.end)
	}
}

// joinerSize returns the size of what may stand inside a word at text[i]: an
// apostrophe, an invisible character, or the hyphen that ends a line.
func joinerSize(text []byte, i int) int {
	switch r, size := runeAt(text, i); {
	case r == '\'', r >= utf8.RuneSelf && (r == '’' || ident.MarkOf(r) == ident.Invisible):
		return size
	case r == '-':
		if cr, _ := runeAt(text, i+size); cr == '\r' {
			size++
		}
		lf, _ := runeAt(text, i+size)
		inCapitals := i > 0 && 'A' <= text[i-1] && text[i-1] <= 'Z'
		if next, _ := runeAt(text, i+size+1); lf == '\n' && fold(next) != 0 && (!isCapital(next) || inCapitals) {
			return size + 1
		}
	}
	return 0
}

// runeAt returns the character at text[i] and its size, which is 0 past the end.
func runeAt(text []byte, i int) (rune, int) {
	if i < len(text) && text[i] < utf8.RuneSelf {
		return rune(text[i]), 1
	}
	return charset.DecodeRune(text[min(i, len(text)):])
}

// unaccented has the letters from U+00C0 to U+017F, and a blank for × and ÷.
const unaccented = "aaaaaaaceeeeiiiidnooooo ouuuuyts" + "aaaaaaaceeeeiiiidnooooo ouuuuyty" +
	"aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiiiiijjkkklllllll" +
	"lllnnnnnnnnnoooooooorrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs"

// fold returns a Latin letter in lower case and without its accent, or else 0.
func fold(r rune) byte {
	switch {
	case 'a' <= r|0x20 && r|0x20 <= 'z':
		return byte(r | 0x20)
	case 'À' <= r && r <= 'ſ' && unaccented[r-'À'] != ' ':
		return unaccented[r-'À']
	}
	return 0
}

// plainSign returns the ASCII sign that does the same job as r.
func plainSign(r rune) byte {
	switch {
	case r < utf8.RuneSelf:
		return byte(r)
	case isOrdinal(r):
		return ordinal[0]
	case r == '“', r == '”', r == '‘', r == '’':
		return '"'
	case r == '•', r == '·':
		return '|'
	case ident.MarkOf(r) == ident.Dash:
		return '-'
	}
	return '~'
}

// ordinal is how the º of "1º" and "nº" is folded.
const ordinal = "^"

func isDigit(r rune) bool   { return '0' <= r && r <= '9' }
func isCapital(r rune) bool { return 'A' <= r && r <= 'Z' || r >= 'À' && unicode.IsUpper(r) }
func isOrdinal(r rune) bool { return r == 'º' || r == 'ª' || r == '°' }
func isAccent(r rune) bool  { return 0x300 <= r && r <= 0x36f }
