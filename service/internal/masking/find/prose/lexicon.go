package prose

import (
	"bytes"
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
	clinical
	drug
	drugCue
	trait
	guessed // the other tags come from the word's ending
	title
	maybeTitle
	kin
	role
	staff
	abbreviation
	nameLabel
	labelPart
	personVerb
	credential
	doneBy
	company
	honorific
	origin
	codeLabel
	eponymHead
	eponym
	institution
	place
	placePart // of a place whose name has several words
	placeHead
	state
	street
	ruralStreet
	farm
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
	counted
	none
)

var tagNames = map[string]tag{
	"given": given, "surname": surname, "particle": particle, "generation": generation, "ordinary": ordinary,
	"grammar": grammar, "verb": verb, "clinical": clinical, "drug": drug, "drug-cue": drugCue, "trait": trait,
	"title": title, "maybe-title": maybeTitle, "kin": kin, "role": role, "staff": staff, "abbreviation": abbreviation,
	"name-label": nameLabel, "label-part": labelPart, "person-verb": personVerb, "credential": credential,
	"company": company, "done-by": doneBy, "honorific": honorific, "origin": origin, "code-label": codeLabel,
	"eponym-head": eponymHead, "eponym": eponym, "institution": institution, "place": place, "place-head": placeHead,
	"state": state, "street": street, "farm": farm, "rural-street": ruralStreet, "maybe-street": maybeStreet,
	"block": block, "complement": complement, "residence": residence, "cep-label": cepLabel, "month": month,
	"numeral": numeral, "date-cue": dateCue, "date-label": dateLabel, "measure": measure, "unit": unit,
	"counted": counted, "none": none,
}

type entry struct {
	tags  tag
	value int
}

// A lexicon holds the word lists. A phrase has "_" between its words.
type lexicon struct {
	words   map[string]entry
	affixes map[string]tag // "-mente", "hiper-"
	sounds  map[string]tag // the names that are no ordinary words, by appendSound
}

//go:embed words/*.txt
var lists embed.FS

// loadLexicon reads the lists when they are first needed, so that a search for
// identifiers alone never pays for them.
var loadLexicon = sync.OnceValue(func() *lexicon {
	l := &lexicon{words: make(map[string]entry, 1<<15), affixes: map[string]tag{}, sounds: map[string]tag{}}
	inflected := map[string]tag{}
	paths, _ := fs.Glob(lists, "words/*.txt") // neither call can fail on embedded files
	for _, path := range paths {
		list, _ := lists.ReadFile(path)
		l.addList(string(list), inflected)
	}
	// Marcos is a name, though it is also the plural of marco.
	for form, tags := range inflected {
		if e := l.words[form]; e.tags&(given|surname) == 0 {
			l.words[form] = entry{e.tags | tags, e.value}
		}
	}
	for text, e := range l.words {
		if name := e.tags & (given | surname); name != 0 && e.tags&(ordinary|eponym) == 0 {
			l.sounds[string(appendSound(nil, []byte(text)))] |= name
		}
	}
	return l
})

// addList adds a list's words, and puts their other forms in inflected.
func (l *lexicon) addList(list string, inflected map[string]tag) {
	var tags tag
	for line := range strings.Lines(list) {
		line, _, _ = strings.Cut(line, "#")
		if heading, ok := strings.CutPrefix(strings.TrimSpace(line), "["); ok {
			tags = parseTags(strings.TrimSuffix(heading, "]"))
			continue
		}
		for text := range strings.FieldsSeq(line) {
			l.add(text, tags)
			if tags&ordinary != 0 && tags&(grammar|abbreviation|drug) == 0 && !strings.ContainsAny(text, "-=") {
				for form := range forms(text, tags) {
					inflected[form] |= tags & (ordinary | verb | clinical | trait)
				}
			}
		}
	}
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
	if strings.Contains(text, "-") {
		l.affixes[text] = tags | guessed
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

// tag looks a word up, and guesses at one that no list has.
func (l *lexicon) tag(t *token) {
	text := t.folded[:t.size]
	e := l.words[string(text)]
	if t.tags, t.value = e.tags, e.value; t.tags&^placePart != 0 {
		return
	}
	if name := l.variant(text); name != 0 {
		t.tags |= name
		return
	}
	t.tags |= l.guess(text)
}

// guess returns the tags of a word's longest listed ending, or else those of its
// beginning, or of its singular's ending.
func (l *lexicon) guess(text []byte) tag {
	const longestAffix, shortestStem = 8, 2
	var buf [longestAffix + 1]byte
	for size := min(longestAffix, len(text)-shortestStem); size > 1; size-- {
		if tags := l.affixes[string(append(append(buf[:0], '-'), text[len(text)-size:]...))]; tags != 0 {
			return tags
		}
	}
	for size := min(longestAffix, len(text)-shortestStem); size > 2; size-- {
		if tags := l.affixes[string(append(append(buf[:0], text[:size]...), '-'))]; tags != 0 {
			return tags
		}
	}
	if singular, ok := bytes.CutSuffix(text, []byte("s")); ok && !bytes.HasSuffix(singular, []byte("s")) && l.guess(singular)&ordinary != 0 {
		return ordinary | guessed
	}
	return 0
}
