package column

import (
	"slices"
	"strings"
	"sync"

	"example.com/sigilo.git/service/internal/ident"
)

// A Title is what a column's title or a key says of the values under it.
type Title struct {
	Kind  ident.Kinds // a name, a date, an address, or none
	Birth bool        // the date is one of birth
	// Weak is set if it only names a person, as "Paciente" does. The values may be
	// codes or whole records, and the word itself may be data.
	Weak bool
	// Thing is set if it names what is no person, or a fact about a value. What is
	// nested in it is no one's name or address, unless its own title says whose.
	Thing bool
	// Anyone is set if it does not say whose name or address it is.
	Anyone bool
	// Nearby is set if it is part of an address where it follows one: "Número".
	Nearby bool
	// Known is set if every word is in titles.txt, so that it can be no one's data.
	Known bool
}

// What words say, as the first column of ident/titles.txt names it.
const (
	filler ident.Sense = 1 << iota
	name
	person
	birth
	date
	timeOfDay
	address
	number
	nearby
	thing
	about
	index // a lone letter or a short number: "Endereço 2", but also "Rua B"
	unknown
)

var vocabulary = sync.OnceValue(func() ident.Vocabulary {
	return ident.ReadVocabulary(0, "filler", "name", "person", "birth", "date", "time", "address", "number", "nearby", "thing", "about")
})

// ReadTitle understands a title in any case, with or without accents or spaces.
func ReadTitle(text string) Title {
	title, _, _ := strings.Cut(text, "(") // an aside: Nome (sem abreviar)
	if _, value, _ := strings.Cut(title, ":"); strings.TrimSpace(value) != "" || strings.HasPrefix(title, "[") {
		return Title{} // a label with its value, or a placeholder
	}
	words := ident.Words(title)
	var says, owner ident.Sense // the first of a person and a thing owns the value
	for _, word := range words {
		for _, s := range sensesOf(word) {
			says |= s
			if owner == 0 {
				owner = s & (person | thing)
			}
		}
	}
	only := func(allowed ident.Sense) bool { return says&^(allowed|filler|index) == 0 }
	t := Title{Anyone: owner == 0, Known: says&^filler != 0 && says&(unknown|index) == 0 && title == text}
	switch {
	case says&about != 0:
		t.Thing = true
	case says&birth != 0 && says&thing == 0 && (says&date != 0 || only(birth|person|timeOfDay)):
		t.Kind, t.Birth = ident.Date, true
	case says&date != 0 && (len(words) <= 3 || words[0] == "data") && says&name == 0:
		t.Kind, t.Weak = ident.Date, true
	case says&address != 0 && says&thing == 0 && isAddress(words, says):
		t.Kind = ident.Address
	case says&nearby != 0 && only(nearby|name|number), only(number) && says&number != 0 && !slices.Contains(words, "id") && !slices.Contains(words, "codigo"):
		t.Nearby = true
	case says&name != 0 && owner != thing && (len(words) <= 3 || owner == person || words[0] == "nome"):
		t.Kind = ident.Name
	case len(words) > 1 && words[0] == "no" && only(number|person): // no_cidadao, no_social
		t.Kind = ident.Name
	case says&person != 0 && only(person):
		t.Kind, t.Weak = ident.Name, true
	default:
		t.Thing = owner == thing
	}
	return t
}

// isAddress tells "Endereço para entrega" from "Rua das Flores", and from the
// English "end".
func isAddress(words []string, says ident.Sense) bool {
	if slices.Contains(words, "end") {
		return len(words) > 1 && says&unknown == 0 && says&person != 0
	}
	return says&(unknown|index) == 0 || slices.ContainsFunc(words, func(word string) bool {
		return word == "endereco" || word == "address" || word == "logradouro" || word == "cep"
	}) && !slices.ContainsFunc(words, func(word string) bool { return len(word) > 2 && word[0] <= '9' })
}

func sensesOf(word string) []ident.Sense {
	if len(word) == 1 || len(word) == 2 && word[0] <= '9' {
		return []ident.Sense{index}
	}
	if senses := vocabulary().Senses(word); senses != nil {
		return senses
	}
	return []ident.Sense{unknown}
}
