package find

import (
	"unicode/utf8"

	"example.com/sigilo.git/service/internal/ident/charset"
)

// at returns text[i], or 0 outside the text.
func at(text []byte, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

// back returns the i-th byte from the end of text, counting from 1, or 0.
func back(text []byte, i int) byte { return at(text, len(text)-i) }

// leading counts the bytes at the start of text that pass the test.
func leading(text []byte, test func(byte) bool) (n int) {
	for n < len(text) && test(text[n]) {
		n++
	}
	return n
}

// trailing counts the bytes at the end of text that pass the test.
func trailing(text []byte, test func(byte) bool) (n int) {
	for n < len(text) && test(text[len(text)-1-n]) {
		n++
	}
	return n
}

// accentedAt returns the size of the accented letter that text starts with, or 0.
func accentedAt(text []byte) int {
	if at(text, 0) >= 0xc0 {
		if r, size := charset.DecodeRune(text); 'À' <= r && r <= 'ÿ' {
			return size
		}
	}
	return 0
}

// endsInLetter reports whether text ends in a letter, accented or not.
func endsInLetter(text []byte) bool {
	return isLetter(back(text, 1)) || back(text, 1) >= 0xc0 || back(text, 1) >= utf8.RuneSelf && back(text, 2) == 0xc3
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return c|0x20-'a' < 26 }
func isAlnum(c byte) bool  { return isDigit(c) || isLetter(c) }
func isHex(c byte) bool    { return isDigit(c) || c|0x20-'a' < 6 }
func isBreak(c byte) bool  { return c == '\n' || c == '\r' }
