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

// A sense is what the words of a title say.
type sense int

const (
	filler sense = 1 << iota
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

var vocabulary = sync.OnceValue(func() map[string]sense {
	senses := map[string]sense{}
	for s, list := range map[sense]string{
		filler: `de do da dos das ou of the or and no nº nu nr nro num numero number ds tx completo completa full civil legal
			qual seu sua your obrigatorio opcional required optional dd mm aaaa yyyy sem com pontos pontuacao apenas somente numeros digitos`,
		saysPatient: `paciente pacientes pacient pacien pcnte pcte pac patient patients cidadao cidada cidadaos citizen usuario usuaria
			usu user cliente client pessoa person individuo beneficiario beneficiaria segurado morador`,
		saysName:       `nome nomes nm nom name`,
		saysFirst:      `primeiro prenome first given`,
		saysLast:       `sobrenome ultimo last surname family`,
		saysBirth:      `nascimento nascto nascim nasc nasci nascido birth birthday born dob dn aniversario`,
		saysDate:       `data dt dta date em`,
		saysDatePart:   `dia mes ano hora day month year time`,
		saysIdentifier: `cpf cns sus cartao nacional saude cadastro fisica card id doc documento co cod codigo`,
		saysOther: `mae pai pais filiacao genitor genitora responsavel resp conjuge esposo esposa acompanhante cuidador cuidadora tutor
			contato familiar representante mother father parent guardian spouse kin contact caregiver emergency
			medico medica med dr dra doutor profissional prof enfermeiro enfermeira dentista tecnico agente acs solicitante
			executante executor prescritor autorizador regulador operador digitador atendente notificador notificante vacinador
			cadastrador auditor gestor diretor prestador doctor physician nurse provider practitioner professional operator
			social apelido fantasia equipe unidade estabelecimento hospital clinica empresa convenio plano escola
			municipio mun cidade estado uf bairro logradouro rua local peso idade certidao
			exame procedimento medicamento vacina arquivo relatorio company facility city state country place weight age
			tem possui has situacao status valido valid motivo tipo type emissao validade`,
	} {
		for word := range strings.FieldsSeq(list) {
			senses[word] = s
		}
	}
	return senses
})

// readTitle says what a column with this title holds, and how surely.
func readTitle(cell string) title {
	if len(cell) > maxTitle {
		return title{role: roleNone}
	}
	var says sense
	list := ident.Words(cell)
	for _, word := range list {
		says |= senseOf(word)
	}
	// claimOf is certain if the title says nothing but what is expected.
	claimOf := func(expected sense) claim {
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

// senseOf also takes apart words that were written as one, such as DTNASC.
func senseOf(word string) sense {
	if len(word) == 1 || len(word) == 2 && isDigits(word) {
		return filler
	}
	if s := vocabulary()[word]; s != 0 {
		return s
	}
	// upTo[i] is what word[:i] says, if it is made of known words.
	upTo := make([]sense, len(word)+1)
	for start := range word {
		for end := start + 2; end <= len(word) && (start == 0 || upTo[start] != 0); end++ {
			if s := vocabulary()[word[start:end]]; s != 0 && upTo[end] == 0 {
				upTo[end] = upTo[start] | s
			}
		}
	}
	if s := upTo[len(word)]; s > filler {
		return s
	}
	return unknown
}
