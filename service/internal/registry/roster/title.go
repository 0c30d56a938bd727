package roster

import (
	"slices"
	"strings"
	"sync"

	"example.com/sigilo.git/service/internal/ident"
)

// A role is what a column holds.
type role int

const (
	roleName role = iota
	roleSurname
	roleBirth
	roleCPF
	roleCNS
	roleEither // CPF in some rows, CNS in others
	roles
	roleNone = role(-1)
)

// A claim is how surely a title means the patient's own value.
type claim int

const (
	doubtful claim = iota + 1 // "CPF do titular": only columns can take it
	likely                    // "Paciente": taken if there is nothing better
	certain                   // "CPF do paciente"
)

// A title is a cell of the header, understood.
type title struct {
	role  role
	claim claim
}

// maxTitle is the length past which a cell is prose.
const maxTitle = 100

// What words say, as the second column of ident/titles.txt names it.
const (
	filler ident.Sense = 1 << iota
	saysPatient
	saysName
	saysFirst
	saysLast
	saysBirth
	saysDate
	saysDatePart
	saysIdentifier
	saysOther // another person's value, or another thing about the patient
	unknown
)

var vocabulary = sync.OnceValue(func() ident.Vocabulary {
	return ident.ReadVocabulary(1, "filler", "patient", "name", "first", "last", "birth", "date", "part", "identifier", "other")
})

// readTitle says what a column with this title holds, and how surely.
func readTitle(cell string) title {
	if len(cell) > maxTitle {
		return title{role: roleNone}
	}
	var says ident.Sense
	list := ident.Words(cell)
	for _, word := range list {
		says |= senseOf(word)
	}
	// claimOf is certain if the title says nothing but what is expected.
	claimOf := func(expected ident.Sense) claim {
		if says&^(expected|filler|saysPatient) == 0 {
			return certain
		}
		return doubtful
	}
	switch identifier := identifierRole(cell); {
	case says&saysOther != 0:
	case identifier != roleNone && says&(saysName|saysDate) == 0:
		return title{identifier, claimOf(saysIdentifier)}
	case says&saysBirth != 0 && says&saysDate != 0:
		return title{roleBirth, claimOf(saysBirth | saysDate | saysDatePart)}
	case says&saysBirth != 0 && claimOf(saysBirth) == certain: // among other words, Nascimento is a surname
		return title{roleBirth, likely}
	case says&saysName != 0 && (slices.Contains(list, "e") || slices.Contains(list, "and")): // Nome e sobrenome
		return title{roleName, claimOf(saysName | saysFirst | saysLast)}
	case says&saysLast != 0 && claimOf(saysLast|saysName) == certain:
		return title{roleSurname, certain}
	case says&saysFirst != 0 && claimOf(saysFirst|saysName) == certain:
		return title{roleName, likely}
	case says&saysName != 0:
		return title{roleName, claimOf(saysName)}
	case says == saysPatient, says == saysPatient|filler && strings.HasPrefix(list[0], "no"): // no_cidadao, but not nu_cidadao
		return title{roleName, likely}
	}
	return title{role: roleNone}
}

func senseOf(word string) (says ident.Sense) {
	if len(word) == 1 || len(word) == 2 && isDigits(word) {
		return filler
	}
	senses := vocabulary().Senses(word)
	for _, s := range senses {
		says |= s
	}
	if says == 0 || says == filler && len(senses) > 1 { // "dono" is not "do no"
		return unknown
	}
	return says
}
