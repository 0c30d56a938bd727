package ident

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A role is what a word does in a header or a label.
type role uint8

const (
	unknown role = iota
	filler       // may stand between a label and its value: "nº", "informado"
	of           // brings in an owner, who may have any name: "CPF da Maria"
	other        // names some other number: "protocolo"
	about        // makes a header a fact about the identifier: "tipo", "tem"
	having       // before a kind, makes a header a yes or no, or a count: "sem CPF"
)

type meaning struct {
	kinds Kinds
	role  role
	// needs lists words of which one must come before, if this one is to name
	// its kinds: "SUS" alone is the health system, and "cartão SUS" a CNS.
	needs []string
}

// vocabulary is in lower case, without accents.
var vocabulary = func() map[string]meaning {
	v := map[string]meaning{}
	for words, m := range map[string]meaning{
		"cpf cpfs cic cpfmf": {kinds: CPF},
		"fisica fisicas":     {kinds: CPF, needs: strings.Fields("cadastro")},
		"cns cartaosus numsus nusus nrsus nsus cadsus": {kinds: CNS},
		"sus":                {kinds: CNS, needs: strings.Fields("cartao cart carteira carteirinha card numero num nro nr nu no n id cod codigo")},
		"saude nacional":     {kinds: CNS, needs: strings.Fields("cartao cart")},
		"cnpj cnpjs cgc":     {kinds: CNPJ},
		"juridica juridicas": {kinds: CNPJ, needs: strings.Fields("cadastro")},
		"pis pasep nis nit":  {kinds: PIS},
		"email emails mail":  {kinds: Email},
		"tel telefone telefones fone cel celular whatsapp whats zap fax phone telephone mobile": {kinds: Phone},

		"n no nr nro nu num numero numeros number sob o a e eh ou or is era foi seria como mf rfb final":   {role: filler},
		"informado informada declarado cadastrado digitado anotado registrado apresentado consta inscrito": {role: filler},
		"correto incorreto errado invalido antigo anterior novo atual provisorio definitivo seguinte":      {role: filler},
		"paciente pac cidadao usuario titular responsavel resp mae pai acompanhante profissional medico":   {role: filler},
		"cliente beneficiario dependente dele dela value valor nbsp b strong span td th dd br em i label":  {role: filler},
		"do da de dos das of": {role: of},

		"protocolo prontuario processo pedido guia lote nota nf rg cnh crm cnes cep conta matricula senha": {role: other},
		"contato ligar ramal chamado atendimento registro titulo aih apac autorizacao serie ean":           {role: other},

		"tem possui has flag fl st ind tipo tp type status situacao motivo data dt date":              {role: about},
		"qtd qt qtde quantidade total count percentual pct valido valid validado validade emissao uf": {role: about},
		"sem com nao not with without": {role: having},
	} {
		for word := range strings.FieldsSeq(words) {
			v[word] = m
		}
	}
	return v
}()

// phoneHints is apart from the vocabulary, so that it bears on no other kind.
var phoneHints = func() map[string]Hint {
	hints := map[string]Hint{}
	for words, hint := range map[string]Hint{
		"contato contatos contatar contactar contact ligar ligue ligado ligacao ligou telefonar telefonico telefonica recado recados fixo wpp": ContactHint,
		"codigo cod id solicitacao requisicao ordem amostra boleto fatura contrato ticket ocorrencia inscricao carteirinha":                    RecordHint,
	} {
		for word := range strings.FieldsSeq(words) {
			hints[word] = hint
		}
	}
	return hints
}()

// words reads a text's words from the last to the first. Words part at anything
// but a letter, and where lower case turns upper: cpfCidadao, numeroCNS.
type words struct {
	text  []byte
	start int  // of the current word
	gap   sign // what stands between it and the next word
	// onePhrase ends the reading at a number, a semicolon or a second line break.
	onePhrase, wrapped bool

	buf  [32]byte
	from int // the current word, folded, is buf[from:]
}

// A sign is a set of the things between words that matter to a label.
type sign uint8

const (
	pause     sign = 1 << iota // ends a phrase, or only an abbreviation
	assign                     // ends a field's name
	column                     // parts the cells of a table
	lineBreak                  // a label may have one
	numeral                    // and one lone digit, as in "CPF 2:"
	stop
)

var signs = [256]sign{
	'.': pause, ',': pause, ':': assign, '=': assign, '>': assign, '|': column, '\t': column, '\n': lineBreak,
	';': stop, '!': stop, '$': stop,
	'0': numeral, '1': numeral, '2': numeral, '3': numeral, '4': numeral,
	'5': numeral, '6': numeral, '7': numeral, '8': numeral, '9': numeral,
}

// unaccented has the letters from U+00C0 to U+00DF; lower case is 32 further.
const unaccented = "aaaaaaaceeeeiiiidnoooooxouuuuyts"

// lastLetter returns the size of the character that ends text and, if it is a
// letter, that letter without case or accent. A byte that is not UTF-8 is read
// as Windows-1252, whose letters have the same numbers as in Unicode.
func lastLetter(text []byte) (letter byte, size int, upper bool) {
	if len(text) == 0 {
		return 0, 0, false
	}
	c := text[len(text)-1]
	if isLower(c | 0x20) {
		return c | 0x20, 1, c < 'a'
	}
	if c < utf8.RuneSelf {
		return 0, 1, false
	}
	r, size := utf8.DecodeLastRune(text)
	if size == 1 {
		r = rune(c)
	}
	switch rest := text[:len(text)-size]; {
	case 'À' <= r && r <= 'ÿ':
		return unaccented[r%32], size, r < 'à'
	case unicode.Is(unicode.Mn, r) && len(rest) > 0 && rest[len(rest)-1] < utf8.RuneSelf: // an accent written apart
		letter, _, upper = lastLetter(rest)
		return letter, size + 1, upper
	}
	return 0, size, false
}

// previous moves to the word before the current one, if there is any.
func (w *words) previous() bool {
	text := w.text[:w.start]
	letter, size, upper := lastLetter(text)
	for w.gap = 0; letter == 0; letter, size, upper = lastLetter(text) {
		if size == 0 {
			return false
		}
		sign := signs[text[len(text)-1]]
		if w.onePhrase && (sign == stop || sign&w.gap == numeral || sign == lineBreak && w.wrapped) {
			return false
		}
		w.gap, w.wrapped = w.gap|sign, w.wrapped || sign == lineBreak
		text = text[:len(text)-size]
	}
	w.from = len(w.buf)
	for alone := true; letter != 0 && w.from > 0; {
		w.from--
		w.buf[w.from], text = letter, text[:len(text)-size]
		if alone = alone && endsInInitial(text); alone {
			text = text[:len(text)-1]
		}
		for !upper && w.from > 0 && len(text) > 0 && isLower(text[len(text)-1]) && !alone {
			w.from--
			w.buf[w.from], text = text[len(text)-1], text[:len(text)-1]
		}
		wasUpper := upper
		if letter, size, upper = lastLetter(text); wasUpper && !upper {
			break
		}
	}
	w.start = len(text)
	return true
}

// endsInInitial reports whether text ends in a lone letter and a dot, so that
// C.P.F. is read as one word.
func endsInInitial(text []byte) bool {
	n := len(text)
	if n < 2 || text[n-1] != '.' || !isLower(text[n-2]|0x20) {
		return false
	}
	before, _, _ := lastLetter(text[:n-2])
	return before == 0
}

func (w *words) word() []byte { return w.buf[w.from:] }

// meaning looks the current word up.
func (w *words) meaning() meaning {
	m, known := vocabulary[string(w.word())]
	switch {
	case !known:
		return meaning{kinds: gluedKinds(w.word())}
	case m.needs != nil && !w.comesAfter(m.needs):
		return meaning{}
	}
	return m
}

// comesAfter reports whether one of the listed words is among the four before
// the current one, in the same phrase.
func (w *words) comesAfter(list []string) bool {
	earlier := *w
	for i := 0; i < 4 && earlier.previous() && earlier.gap&^(pause|lineBreak) == 0; i++ {
		for _, word := range list {
			// "no" and "n" are too common to count from afar.
			if word == string(earlier.word()) && (i <= 1 || len(word) > 3) {
				return true
			}
		}
	}
	return false
}

// gluedKinds returns the kinds in words that were run together: NUMCPF,
// cpfcnpj, cnspaciente. No Portuguese or English word holds these letters.
func gluedKinds(word []byte) Kinds {
	var kinds Kinds
	for i, c := range word {
		if c != 'c' || len(word)-i < 3 {
			continue
		}
		switch rest := word[i:]; {
		case string(rest[:3]) == "cpf":
			kinds |= CPF
		case string(rest[:3]) == "cns", bytes.HasPrefix(rest, []byte("cartaosus")), bytes.HasPrefix(rest, []byte("cartaonacional")):
			kinds |= CNS
		case bytes.HasPrefix(rest, []byte("cnpj")):
			kinds |= CNPJ
		}
	}
	return kinds
}
