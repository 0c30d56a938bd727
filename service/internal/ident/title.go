package ident

import (
	_ "embed"
	"slices"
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
		last = r
		if inWord {
			b.WriteRune(unicode.ToLower(r))
		}
	}
	return strings.Fields(b.String())
}

// FoldTitle returns what the spellings of a column's title have in common:
// "Nome da Mãe" and "nome_da_mae" are both "nomedamae".
func FoldTitle(title string) string { return strings.Join(Words(title), "") }

//go:embed titles.txt
var titleWords string

// A Sense is a set of the things that the words of a title say.
type Sense uint

// A Vocabulary gives the sense of each word that it knows.
type Vocabulary map[string]Sense

// ReadVocabulary reads the first (0) or second (1) column of senses in titles.txt.
// Bit i of a Sense stands for the i-th of the names.
func ReadVocabulary(column int, names ...string) Vocabulary {
	v := Vocabulary{}
	for line := range strings.Lines(titleWords) {
		if fields := strings.Fields(line); len(fields) > 0 && fields[0] != "#" && fields[column] != "-" {
			for _, word := range fields[2:] {
				v[word] = 1 << slices.Index(names, fields[column])
			}
		}
	}
	return v
}

// Senses returns the sense of a word, or those of several that were written as one,
// such as DTNASC. It returns nil for an unknown word.
func (v Vocabulary) Senses(word string) []Sense {
	if s := v[word]; s != 0 {
		return []Sense{s}
	}
	// upTo[i] is what word[:i] says, if it is made of known words.
	upTo := make([][]Sense, len(word)+1)
	for start := range word {
		for end := start + 2; end <= len(word) && (start == 0 || upTo[start] != nil); end++ {
			if s := v[word[start:end]]; s != 0 && upTo[end] == nil {
				upTo[end] = append(slices.Clone(upTo[start]), s)
			}
		}
	}
	return upTo[len(word)]
}
