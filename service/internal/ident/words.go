package ident

import (
	"bytes"
	"strings"
)

// A role is what a word does in a header or a label.
type role uint8

const (
	unknown  role = iota
	filler        // may stand between a label and its value: "nº", "informado"
	of            // brings in an owner, who may have any name: "CPF da Maria"
	other         // names some other number: "protocolo"
	about         // makes a header a fact about the identifier: "tipo", "tem"
	negation      // "sem CPF"
)

type meaning struct {
	kinds Kinds
	role  role
	// needs lists words of which one must come before, if this one is to name
	// its kinds: "SUS" alone is the health system, and "cartão SUS" a CNS.
	needs string
}

// vocabulary is in lower case, without accents.
var vocabulary = func() map[string]meaning {
	v := map[string]meaning{}
	for words, m := range map[string]meaning{
		"cpf cpfs cic cpfmf": {kinds: CPF},
		"fisica fisicas":     {kinds: CPF, needs: "cadastro"},
		"cns cartaosus numsus nusus nrsus nsus cadsus": {kinds: CNS},
		"sus":                {kinds: CNS, needs: "cartao cart carteira carteirinha card numero num nro nr nu no n id cod codigo"},
		"saude":              {kinds: CNS, needs: "cartao cart"},
		"cnpj cnpjs cgc":     {kinds: CNPJ},
		"juridica juridicas": {kinds: CNPJ, needs: "cadastro"},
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

		"tem possui has flag fl st ind tipo tp type status situacao motivo origem data dt date":               {role: about},
		"qtd qt qtde quantidade total count percentual pct valido valid validado validade emissao emissor uf": {role: about},
		"sem nao not": {role: negation},
	} {
		for word := range strings.FieldsSeq(words) {
			v[word] = m
		}
	}
	return v
}()

// words reads a text's words from the last to the first. Words part at anything
// but a letter, and where lower case turns upper: cpfCidadao, numeroCNS.
type words struct {
	rest []byte // what comes before the current word
	gap  []byte // what stands between it and the next
	buf  [32]byte
	from int // the current word is buf[from:]
}

// unaccented has the letters from U+00C0 to U+00DF; lower case is 32 further.
const unaccented = "aaaaaaaceeeeiiiidnoooooxouuuuyts"

// lastLetter returns the letter that ends text, without case or accent, and its
// size, which is 0 if there is no such letter.
func lastLetter(text []byte) (letter byte, size int, upper bool) {
	n := len(text)
	switch {
	case n == 0:
	case isLower(text[n-1] | 0x20):
		return text[n-1] | 0x20, 1, isUpper(text[n-1])
	case n >= 2 && text[n-2] == 0xc3 && text[n-1]&0xc0 == 0x80:
		return unaccented[text[n-1]&0x1f], 2, text[n-1] < 0xa0
	case n >= 3 && (text[n-2] == 0xcc) && isLower(text[n-3]|0x20): // a combining accent
		return text[n-3] | 0x20, 3, isUpper(text[n-3])
	}
	return 0, 0, false
}

// previous moves to the word before the current one, if there is any.
func (w *words) previous() bool {
	end := len(w.rest)
	letter, size, upper := lastLetter(w.rest)
	for ; size == 0; letter, size, upper = lastLetter(w.rest) {
		if len(w.rest) == 0 {
			return false
		}
		w.rest = w.rest[:len(w.rest)-1]
	}
	w.gap, w.from = w.rest[len(w.rest):end], len(w.buf)
	for size > 0 && w.from > 0 {
		w.from--
		w.buf[w.from], w.rest = letter, w.rest[:len(w.rest)-size]
		wasUpper := upper
		if w.spelled() {
			w.rest = w.rest[:len(w.rest)-1]
		}
		if letter, size, upper = lastLetter(w.rest); wasUpper && !upper {
			break
		}
	}
	return true
}

// spelled reports whether the letter just read comes after a lone letter and a
// dot, as in C.P.F.
func (w *words) spelled() bool {
	n := len(w.rest)
	if n < 2 || w.rest[n-1] != '.' || !isLower(w.rest[n-2]|0x20) || w.from < len(w.buf)-4 {
		return false
	}
	_, before, _ := lastLetter(w.rest[:n-2])
	alone := w.from == len(w.buf)-1 || w.rest[:n+2][n+1] == '.'
	return before == 0 && alone
}

func (w *words) word() []byte { return w.buf[w.from:] }

// meaning looks the current word up.
func (w *words) meaning() meaning {
	m, known := vocabulary[string(w.word())]
	switch {
	case !known:
		return meaning{kinds: gluedKinds(w.word())}
	case m.needs != "" && !w.comesAfter(m.needs):
		return meaning{}
	}
	return m
}

// comesAfter reports whether one of the listed words is among the four before
// the current one, in the same phrase.
func (w *words) comesAfter(list string) bool {
	earlier := *w
	for i := 0; i < 4 && earlier.previous() && !bytes.ContainsAny(earlier.gap, ",;:0123456789"); i++ {
		for word := range strings.FieldsSeq(list) {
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
