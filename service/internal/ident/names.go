package ident

import "strings"

// maxName is the longest header that is a name rather than a sentence.
const maxName = 96

// Named returns the kinds that a column header or a JSON key is named for, in
// any case, with or without accents and among other words: nu_cpf_cidadao,
// numeroCNS, Cartão SUS, CPF/CNS. A question or a fact about an identifier (Tem
// CPF?, tipo_cpf) is named for none.
func Named(name string) Kinds {
	if len(name) > maxName {
		return 0
	}
	var (
		buf         [maxName]byte
		kinds       Kinds
		asks, count = strings.Contains(name, "?"), 0
		aside       = strings.IndexByte(name, '(')
	)
	for w := (words{text: append(buf[:0], name...), start: len(name)}); w.previous(); count++ {
		switch m := w.meaning(); {
		case m.role == about, m.role == having && kinds != 0:
			// "CPF (se não tem, deixe em branco)" is still a CPF.
			if aside <= 0 || w.start < aside {
				return 0
			}
		case string(w.word()) == "qual":
			asks = false // a form's "Qual o seu CPF?" is answered with one
		case string(w.word()) == "sus" && count == 0 && w.start == 0:
			kinds |= CNS
		default:
			kinds |= m.kinds
		}
	}
	if asks {
		return 0
	}
	return kinds
}

// Labelled returns the kinds whose label ends text, so that a number right after
// it is given as one of them: "CPF nº ", "cartão do SUS da mãe: ", `"nu_cns":"`.
func Labelled(text []byte) Kinds {
	w := words{text: text, start: len(text), onePhrase: true}
	var (
		strangers int  // unknown words that nothing accounts for yet
		field     bool // the phrase ends as a field's name does
	)
	for n := 0; n < 8 && w.previous(); n++ {
		m := w.meaning()
		if string(w.word()) == "sus" { // before so long a number, it can only be the card
			m.kinds = CNS
		}
		if n == 0 {
			field = w.gap&assign != 0
		}
		// An unknown word after punctuation starts a phrase of its own.
		if strangers > 0 && w.gap&^numeral != 0 {
			return 0
		}
		switch {
		case m.kinds != 0 && (strangers == 0 || field && strangers <= 2):
			return w.alternatives(m.kinds)
		case m.kinds != 0, m.role == other, strangers > 3:
			return 0
		case m.role == of:
			strangers = 0
		case m.role != filler:
			strangers++
			if w.gap&pause != 0 && !field {
				return 0
			}
		}
	}
	return 0
}

// alternatives adds to a label's kinds those just before it: "CPF/CNS", "CPF ou
// CNS". "Sem CPF" is no label.
func (w *words) alternatives(kinds Kinds) Kinds {
	for kinds&Checked != 0 && w.previous() && w.gap == 0 {
		switch m, word := w.meaning(), w.word(); {
		case m.kinds != 0:
			kinds |= m.kinds
		case string(word) == "sem":
			return 0
		case string(word) != "ou" && string(word) != "e" && string(word) != "cartao":
			return kinds
		}
	}
	return kinds
}

// A Hint is what the words before a number suggest, short of being its label.
type Hint uint8

// The hints.
const (
	NoHint      Hint = iota
	ContactHint      // it is a way to reach someone: "Contato do responsável: "
	RecordHint       // it numbers something else: "protocolo nº "
)

// PhoneHint returns the hint that ends text, for a number that may be a phone's.
func PhoneHint(text []byte) Hint {
	w := words{text: text, start: len(text), onePhrase: true}
	strangers, field := 0, false
	for n := 0; n < 8 && w.previous(); n++ {
		m := w.meaning()
		if n == 0 {
			field = w.gap&assign != 0
		}
		hint := phoneHints[string(w.word())]
		switch {
		case hint == ContactHint, m.kinds&Phone != 0:
			return ContactHint
		case hint == RecordHint, m.role == other:
			if strangers == 0 || strangers == 1 && field && w.gap == 0 { // Protocolo SISREG:
				return RecordHint
			}
			return NoHint
		case m.role != filler && m.role != of:
			strangers++
		}
	}
	return NoHint
}
