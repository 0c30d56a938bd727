package rank

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// What the terms of a query are worth, against 1 for a plain word.
const (
	lightWeight    = 0.65
	argumentWeight = 0.4 // a word inside a URL or a path, which seldom names the tool
	shapeWeight    = 0.7 // the kind of thing that such an argument is
	partWeight     = 0.5 // a word of an idiom, taken literally
	idiomWeight    = 0.9 // what the idiom stands for
	questionWeight = 0.5
)

// A term is one thing that a query asks for.
type term struct {
	word   string
	weight float64
	senses []string // stems that may stand for it, besides its synonyms
	others []string // for a translated word: its other translations
	source []string // and what the query said, for tools in that language
	hint   bool     // it orders the tools that earlier terms found, and finds none
}

// terms reads a query: its words, in English where a glossary has them, then
// what its arguments and idioms imply.
func terms(query string) []term {
	var said, implied []term
	var prose []string // the words outside arguments, stop words included
	for token := range strings.FieldsSeq(spaceScripts(fold(query))) {
		bare := strings.ToLower(strings.TrimRight(strings.TrimLeft(token, "\"'`(<“¿¡"), "\"'`)>”.,;:!?"))
		weight := 1.0
		if i := slices.IndexFunc(shapes(), func(s shape) bool { return s.pattern.MatchString(bare) }); i >= 0 {
			weight = argumentWeight
			implied = imply(implied, shapes()[i].meaning, shapeWeight)
		} else {
			prose = append(prose, strings.FieldsFunc(bare, func(r rune) bool { return strings.ContainsRune("-_/'’", r) })...)
		}
		for _, w := range words(token) {
			said = append(said, term{word: w, weight: weight, senses: senses()[stem(w)]})
		}
	}

	asks := len(prose) > 0 && questionWords()[prose[0]]
	if found := translate(prose); found != nil {
		said, prose = inEnglish(said, found)
		// Other languages may put the question word anywhere, or have none.
		asks = strings.Contains(fold(query), "?") || slices.ContainsFunc(prose, func(w string) bool { return questionWords()[w] })
	}
	meanings, parts := findIdioms(stems(prose))
	for _, meaning := range meanings {
		implied = imply(implied, meaning, idiomWeight)
	}
	for i, t := range said {
		if parts[stem(t.word)] {
			said[i].weight = min(t.weight, partWeight)
		} else if lightWords()[t.word] {
			said[i].weight = min(t.weight, lightWeight)
		}
	}
	if asks { // Whoever asks wants a tool that reads.
		implied = append(implied, term{word: "get", weight: questionWeight, senses: []string{"list", "search"}, hint: true})
	}

	for _, t := range implied {
		if i := indexOf(said, t.word); i >= 0 {
			said[i].weight = max(said[i].weight, t.weight)
		} else {
			said = append(said, t)
		}
	}
	return said
}

// inEnglish puts translations in place of the terms that they explain, and
// returns them as prose too.
func inEnglish(said []term, found []translation) (_ []term, prose []string) {
	var english []term
	for _, t := range found {
		source := t.source
		if hasHan(source[0]) {
			source = nil // Its characters stay terms of their own.
		}
		said = slices.DeleteFunc(said, func(s term) bool { return slices.Contains(source, s.word) })
		for choice := range strings.FieldsSeq(t.meaning) {
			ws := strings.Split(choice, "/")
			prose = append(prose, ws[0])
			if !stopWords()[ws[0]] {
				english = append(english, term{word: ws[0], weight: 1, senses: senses()[stem(ws[0])], others: ws[1:], source: source})
				source = nil // It counts once.
			}
		}
	}
	return append(said, english...), prose
}

// imply adds the terms of a meaning, written as in en/idioms.txt, that list lacks.
func imply(list []term, meaning string, weight float64) []term {
	for choice := range strings.FieldsSeq(meaning) {
		if ws := strings.Split(choice, "/"); indexOf(list, ws[0]) < 0 {
			list = append(list, term{word: ws[0], weight: weight, senses: stems(ws[1:])})
		}
	}
	return list
}

func indexOf(list []term, word string) int {
	return slices.IndexFunc(list, func(t term) bool { return t.word == word })
}

// A shape is a way of writing that tells what kind of thing an argument is.
type shape struct {
	pattern *regexp.Regexp
	meaning string
}

// shapes are tried in order on each lower-case token.
var shapes = sync.OnceValue(func() []shape {
	is := func(pattern, meaning string) shape { return shape{regexp.MustCompile(pattern), meaning} }
	return []shape{
		is(`^[\w.+-]+@[\w-]+\.\w`, "email/user"),
		is(`^(https?://|www\.|localhost\b)|^[\w.-]+\.(com|org|net|io|dev|edu|gov)(/|$)`, "url/webpage"),
		is(`\.(png|jpe?g|gif|svg|webp)$`, "image file"),
		is(`\.(mp3|wav|mp4|mov)$`, "audio/video/media file"),
		is(`\.(txt|md|json|ya?ml|toml|xml|csv|log|env|ini|html|css|[jt]sx?|py|go|rs|rb|java|c|h|cpp|sh|sql|pdf|docx?|xlsx?|pptx?|zip)$`, "file"),
		is(`^(~|\.\.?)?/\w|\w/$|^[a-z]:\\`, "directory/path"),
		is(`^#\d+$`, "issue/pull"),
		is(`^#[a-z]`, "channel"),
		is(`^@\w+$`, "user"),
		is(`^\d\d?(:\d\d|(:\d\d)?[ap]m)$`, "time"),
		is(`^v\d+\.\d|^\d+\.\d+\.\d+$`, "version/tag"),
		is(`^\d{3,4}x\d{3,4}$`, "width height"),
	}
})
