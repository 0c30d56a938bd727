package names

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Query finds the names that have each of its words, in any order.
type Query struct {
	exact    []string
	full     []fullWord // if there are none, only exact counts
	initials []string
}

type fullWord struct {
	initial   string
	spellings map[string]bool
}

// Exact returns the query for a name's words as they are written.
func Exact(name string) Query { return Query{exact: Words(name)} }

// Similar returns a query that also takes a near spelling or an initial for a word,
// and a word for an initial, and that needs no "de" or "da".
func Similar(name string) Query {
	q := Exact(name)
	for _, word := range slices.Compact(slices.Sorted(slices.Values(significant(name, q.exact)))) {
		if initial(word) == word {
			q.initials = append(q.initials, word)
		} else {
			q.full = append(q.full, fullWord{initial(word), spellings(word)})
		}
	}
	return q
}

// Alike reports whether two names could be one person's.
func Alike(a, b string) bool {
	return Similar(a).Matches(b) || Similar(b).Matches(a) || strings.Join(Words(a), "") == strings.Join(Words(b), "")
}

// Terms returns lists of words. A name that matches has one from each list among
// its [IndexWords].
func (q Query) Terms() (terms [][]string) {
	for _, word := range q.full {
		term := slices.Sorted(maps.Keys(word.spellings))
		if len(q.full) > 1 {
			term = append(term, word.initial)
		}
		terms = append(terms, term)
	}
	if terms == nil {
		for _, word := range q.exact {
			terms = append(terms, []string{word})
		}
	}
	return terms
}

// Matches reports whether the query finds a name. Initials alone never do, and each
// of the name's words answers for only one of the query's.
func (q Query) Matches(name string) bool {
	words := allWords(name)
	if !slices.ContainsFunc(q.exact, func(word string) bool { return !slices.Contains(words, word) }) {
		return true
	}
	words = significant(name, words)
	var tests []func(string) bool
	spelled := false
	for _, word := range q.full {
		tests = append(tests, func(s string) bool { return word.spellings[s] || s == word.initial })
		spelled = spelled || slices.ContainsFunc(words, func(s string) bool { return word.spellings[s] })
	}
	for _, letter := range q.initials {
		tests = append(tests, func(s string) bool { return initial(s) == letter })
	}
	return spelled && assign(tests, words)
}

// assign reports whether each test can have a word of its own that passes it. It is
// the usual search for a bipartite matching: a test may move an earlier one on.
func assign(tests []func(string) bool, words []string) bool {
	holders := make([]func(string) bool, len(words))
	var place func(test func(string) bool, tried []bool) bool
	place = func(test func(string) bool, tried []bool) bool {
		for i, word := range words {
			if tried[i] || !test(word) {
				continue
			}
			tried[i] = true
			if holders[i] == nil || place(holders[i], tried) {
				holders[i] = test
				return true
			}
		}
		return false
	}
	return !slices.ContainsFunc(tests, func(test func(string) bool) bool { return !place(test, make([]bool, len(words))) })
}

func initial(word string) string {
	_, size := utf8.DecodeRuneInString(word)
	return word[:size]
}

// significant returns a name's words without those that only join the others.
func significant(name string, words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return slices.Contains([]string{"da", "das", "de", "do", "dos"}, word) || word == "e" && !strings.Contains(strings.ToLower(" "+name), " e.")
	})
}
