package names

import (
	"maps"
	"slices"
	"strings"
)

// homophones are pairs of ways to write one sound in a Brazilian name. ^ and $ stand
// for the ends of a word, and a ç has become a c.
var homophones = strings.Fields(`s/z i/y v/w c/k k/qu f/ph t/th x/ch ch/sh c/ss ce/se ci/si ge/je gi/ji m$/n$ ^/^h $/h$
	b/bb c/cc d/dd f/ff l/ll m/mm n/nn p/pp r/rr s/ss t/tt z/zz`)

// The lengths from which a slip of the hand is likelier than another name, and up to
// which a word is taken for a name at all.
const (
	shortestSwapped  = 4
	shortestMistyped = 6
	longestWord      = 16
)

// spellings returns a word and those near it: with up to two sounds written another
// way, or with one slip.
func spellings(word string) map[string]bool {
	all := map[string]bool{word: true}
	if len(word) > longestWord {
		return all
	}
	for range 2 {
		for _, known := range slices.Collect(maps.Keys(all)) {
			for _, pair := range homophones {
				a, b, _ := strings.Cut(pair, "/")
				respell(all, known, a, b)
				respell(all, known, b, a)
			}
		}
	}
	mistype(all, []rune(word))
	maps.DeleteFunc(all, func(s string, _ bool) bool { return s != word && len(s) < 2 })
	return all
}

// respell adds the words in which one from has become to.
func respell(all map[string]bool, word, from, to string) {
	word = "^" + word + "$"
	for i := range word {
		if rest, ok := strings.CutPrefix(word[i:], from); ok {
			all[strings.Trim(word[:i]+to+rest, "^$")] = true
		}
	}
}

// mistype adds the words with two letters swapped, or one dropped, added or replaced.
func mistype(all map[string]bool, word []rune) {
	for i := 0; i+1 < len(word) && len(word) >= shortestSwapped; i++ {
		all[string(word[:i])+string(word[i+1])+string(word[i])+string(word[i+2:])] = true
	}
	for i := 0; i <= len(word) && len(word) >= shortestMistyped; i++ {
		head, tail, rest := string(word[:i]), string(word[i:]), string(word[min(i+1, len(word)):])
		all[head+rest] = true
		for letter := 'a'; letter <= 'z'; letter++ {
			all[head+string(letter)+tail], all[head+string(letter)+rest] = true, true
		}
	}
}
