package prose

import (
	"embed"
	"io/fs"
	"strconv"
	"strings"
	"sync"
)

// A tag is a set of the things that a word can be. words/README.md explains the
// lists, and each list says what its tags mean.
type tag uint64

const (
	given tag = 1 << iota
	surname
	particle
	generation
	ordinary
	grammar
	verb
	guessed // the other tags come from the word's ending
	title
	kin
	role
	nameLabel
	labelPart
	personVerb
	credential
	eponymHead
	eponym
	institution
	place
	placePart // of a place whose name has several words
	placeHead
	state
	street
	maybeStreet
	block
	complement
	residence
	cepLabel
	month
	numeral
	dateCue
	dateLabel
	measure
	unit
	none
)

var tagNames = map[string]tag{
	"given": given, "surname": surname, "particle": particle, "generation": generation,
	"ordinary": ordinary, "grammar": grammar, "verb": verb,
	"title": title, "kin": kin, "role": role, "name-label": nameLabel, "label-part": labelPart,
	"person-verb": personVerb, "credential": credential,
	"eponym-head": eponymHead, "eponym": eponym, "institution": institution,
	"place": place, "place-head": placeHead, "state": state,
	"street": street, "maybe-street": maybeStreet, "block": block, "complement": complement, "residence": residence, "cep-label": cepLabel,
	"month": month, "numeral": numeral, "date-cue": dateCue, "date-label": dateLabel, "measure": measure, "unit": unit,
	"none": none,
}

type entry struct {
	tags  tag
	value int
}

// A lexicon holds the word lists. A phrase has "_" between its words.
type lexicon struct {
	words   map[string]entry
	endings map[string]tag
}

//go:embed words/*.txt
var lists embed.FS

// loadLexicon reads the lists when they are first needed, so that a search for
// identifiers alone never pays for them.
var loadLexicon = sync.OnceValue(func() *lexicon {
	l := &lexicon{words: make(map[string]entry, 1<<15), endings: map[string]tag{}}
	var inflected []string
	paths, _ := fs.Glob(lists, "words/*.txt") // neither call can fail on embedded files
	for _, path := range paths {
		list, _ := lists.ReadFile(path)
		inflected = l.addList(string(list), inflected)
	}
	// Marcos is a name, though it is also the plural of marco.
	for _, form := range inflected {
		if e := l.words[form]; e.tags&(given|surname) == 0 {
			l.words[form] = entry{e.tags | ordinary, e.value}
		}
	}
	return l
})

// addList adds a list's words, and appends their other forms to inflected.
func (l *lexicon) addList(list string, inflected []string) []string {
	var tags tag
	for line := range strings.Lines(list) {
		line, _, _ = strings.Cut(line, "#")
		if heading, ok := strings.CutPrefix(strings.TrimSpace(line), "["); ok {
			tags = parseTags(strings.TrimSuffix(heading, "]"))
			continue
		}
		for text := range strings.FieldsSeq(line) {
			if l.add(text, tags); tags&^verb == ordinary && text[0] != '-' {
				inflected = appendForms(inflected, text, tags)
			}
		}
	}
	return inflected
}

func parseTags(names string) (tags tag) {
	for name := range strings.FieldsSeq(names) {
		if tagNames[name] == 0 {
			panic("prose: a word list has the unknown tag " + name)
		}
		tags |= tagNames[name]
	}
	return tags
}

func (l *lexicon) add(text string, tags tag) {
	if ending, ok := strings.CutPrefix(text, "-"); ok {
		l.endings[ending] = tags | guessed
		return
	}
	text, digits, _ := strings.Cut(text, "=")
	value, _ := strconv.Atoi(digits)
	e := l.words[text]
	l.words[text] = entry{e.tags | tags, max(e.value, value)}
	if first, _, isPhrase := strings.Cut(text, "_"); isPhrase && tags&place != 0 {
		l.add(first, placePart)
	}
}

// tag looks a word up. The longest listed ending decides for one that no list has.
func (l *lexicon) tag(t *token) {
	const longestEnding, shortestStem = 7, 2
	text := t.folded[:t.size]
	e := l.words[string(text)]
	t.tags, t.value = e.tags, e.value
	for i := max(shortestStem, t.size-longestEnding); t.tags&^placePart == 0 && i < t.size-1; i++ {
		t.tags |= l.endings[string(text[i:])]
	}
}
