package ident

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Words returns the runs of letters and of digits in text, in lower case and
// without accents. A capital after a small letter starts a word.
func Words(text string) []string {
	var b strings.Builder
	var last rune
	for _, r := range norm.NFD.String(text) {
		if unicode.Is(unicode.Mn, r) {
			continue
		}
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		if !inWord || unicode.IsDigit(r) != unicode.IsDigit(last) || unicode.IsUpper(r) && unicode.IsLower(last) {
			b.WriteByte(' ')
		}
		if last = r; inWord {
			b.WriteRune(unicode.ToLower(r))
		}
	}
	return strings.Fields(b.String())
}

// FoldTitle returns what the spellings of a column's title have in common:
// "Nome da Mãe" and "nome_da_mae" are both "nomedamae".
func FoldTitle(title string) string { return strings.Join(Words(title), "") }
