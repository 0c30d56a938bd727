// Package names splits people's names into words, and says which names are alike.
// It knows nothing of patients or of SQL.
package names

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Words returns a name's words, in lower case and without accents. The index
// holds these, so changing them takes a migration.
func Words(name string) []string {
	folded := make([]byte, 0, len(name))
	var char [utf8.UTFMax]byte
	for _, r := range name {
		if r >= utf8.RuneSelf {
			if parts := norm.NFKD.Properties(utf8.AppendRune(char[:0], r)).Decomposition(); parts != nil {
				for _, part := range string(parts) {
					folded = appendFolded(folded, part)
				}
				continue
			}
		}
		folded = appendFolded(folded, r)
	}
	return strings.Fields(string(folded))
}

func appendFolded(dst []byte, r rune) []byte {
	switch {
	case unicode.IsLetter(r), unicode.IsDigit(r):
		return utf8.AppendRune(dst, unicode.ToLower(r))
	case unicode.Is(unicode.Mn, r): // an accent
		return dst
	}
	return append(dst, ' ')
}

// IndexWords lets both "ana" and "santana" find Sant'Ana.
func IndexWords(name string) []string {
	words := allWords(name)
	slices.Sort(words)
	return slices.Compact(words)
}

// allWords keeps a word as often as the name repeats it.
func allWords(name string) []string {
	words := Words(name)
	if joined := strings.Map(dropApostrophe, name); joined != name {
		return append(words, slices.DeleteFunc(Words(joined), func(word string) bool { return slices.Contains(words, word) })...)
	}
	return words
}

func dropApostrophe(r rune) rune {
	if r == '\'' || r == '’' || r == '´' || r == '`' {
		return -1
	}
	return r
}
