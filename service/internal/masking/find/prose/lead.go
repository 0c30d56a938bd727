package prose

// A lead is how strongly the words around a run say that it is a person, from the
// weakest up.
type lead uint8

const (
	noLead  lead = iota
	byRole       // paciente Ana; Ana, 45 anos
	byKin        // a filha, Ana
	byLabel      // Nome da mãe: Ana
	byTitle      // Dra. Ana
)

// leadBefore returns the lead that the words before token i give it.
func (r *reader) leadBefore(i int) lead {
	at, assigned, parted := i-1, false, false
	for ; r.at(at).kind == sign || r.at(at).is("a") && r.at(at-1).is("("); at-- { // Sr(a).
		switch t := r.at(at); {
		case t.is(":", "=", "|", ">"):
			assigned = true
		case t.is(",", "(", "-"):
			parted = parted || !r.at(at+1).is("a")
		case !t.is(".", "*", "_", `"`, "'", ")", "a", ordinal, "\\", "["):
			return noLead
		}
		if !r.at(at).sameLine() && !assigned {
			return noLead // an item of a list
		}
	}
	t, stopped := r.at(at), r.at(at+1).is(".") && r.at(at).size > 4
	switch {
	case r.at(i).gap == paragraph && !t.has(nameLabel):
		return noLead
	case assigned && r.endsNameLabel(at):
		return byLabel
	case assigned, stopped:
		return noLead
	case !parted && r.isTitle(at, i):
		return byTitle
	case r.at(i).gap >= lineBreak && t.has(nameLabel): // Atenciosamente,
		return byRole
	}
	return r.roleAt(at, parted)
}

// isTitle reports whether the word at i is a form of address for the word at name.
func (r *reader) isTitle(i, name int) bool {
	t, next := r.at(i), r.at(name)
	switch {
	case t.is("d"): // for Dona, but also "vitamina D."
		return t.shape == upper && r.at(i+1).is(".") && next.has(given) && next.sameLine()
	case t.is("seu"): // also "his"
		return next.shape == capitalised || next.has(given) && !next.has(ordinary)
	case t.is("pe", "cap", "cel", "ten", "ac", "ms", "dna", "fono", "fisio", "nutri", "aux", "tec", "ft", "dom"):
		return next.isListedName() || next.shape == capitalised && next.isUnknown() && next.sameLine()
	}
	return t.has(title)
}

// roleAt returns the lead of a phrase that ends at i, such as "filha mais velha".
func (r *reader) roleAt(i int, parted bool) lead {
	for end := i; i > end-4; i-- {
		switch t := r.at(i); {
		case t.has(kin):
			return byKin
		case t.has(role), t.has(nameLabel) && !t.is("contato", "equipe", "cara", "caro", "id"):
			return byRole
		case t.is("por") && r.at(i-1).has(ordinary) && !parted && r.at(i+1).shape == capitalised && r.isDoneBy(i-1):
			return byRole
		case !t.has(labelPart) && !t.is("de", "se", "e"), t.is("e") && !t.accented:
			return noLead
		}
	}
	return noLead
}

func (r *reader) isDoneBy(i int) bool {
	return r.at(i).is("atendido", "atendida", "acompanhado", "acompanhada", "assinado", "avaliado", "avaliada", "trazido", "trazida",
		"realizado", "realizada", "elaborado", "liberado", "conferido", "revisado", "registrado", "solicitado", "encaminhado", "encaminhada",
		"digitado", "laudado", "emitido", "coletado", "recebido", "prescrito", "eletronicamente", "digitalmente")
}

// endsNameLabel reports whether the label that ends at i is that of a person's
// name: "Nome da mãe", "medico_responsavel", "Assinado por".
func (r *reader) endsNameLabel(i int) bool {
	if r.at(i).is("por") {
		return r.isDoneBy(i - 1)
	}
	for end := i; i > end-6; i-- {
		switch t := r.at(i); {
		case t.has(nameLabel) && r.joins(i-1, "_") && !r.at(i-2).has(kin|role|labelPart): // file_name
			return false
		case t.has(kin | role | nameLabel | title):
			// "Queixa da paciente:" labels something else, and so does "Avaliação médica:".
			owner := r.at(i).sameLine() && r.at(i-1).has(particle)
			adjective := t.is("medica", "medico", "tecnica", "cirurgia") && t.sameLine() && r.at(i-1).kind == word && !r.at(i-1).has(nameLabel|role)
			return !adjective && !t.is("cirurgia", "tecnica") && (!owner || r.at(i-2).has(nameLabel|role|kin) || r.at(i-2).is("dados"))
		case !t.sameLine(), !t.has(labelPart|particle) && !t.is("_", "(", ")", "a", "/") && t.digits() != 1:
			return false
		}
	}
	return false
}

// describesPerson reports whether the tokens from i on say something that is said
// of people: an age, a kinship, a registration, or what they did.
func (r *reader) describesPerson(i int) bool {
	if t := r.at(i); t.has(personVerb) && t.gap == space {
		return true
	}
	at := r.skip(r.skip(r.skip(i, "*"), "*"), ",", "(", "-", "|")
	t := r.at(at)
	if t.has(credential) {
		return t.gap < paragraph
	}
	if at == i {
		return t.sameLine() && r.isAge(at)
	}
	return r.isAge(r.skip(at, "de")) || r.at(r.skip(at, "sua", "seu")).has(kin) && t.sameLine() ||
		r.at(at-1).is("(") && t.has(role) ||
		t.is("brasileiro", "brasileira", "nascido", "nascida", "portador", "portadora", "sexo", "masculino", "feminino")
}

func (r *reader) isAge(i int) bool {
	return r.at(i).kind == number && r.at(i).value < 120 && (r.at(i+1).is("anos") || r.at(i+1).is("a") && r.at(i+1).gap == glued)
}

// isActor reports whether the word at i stands where people do in a sentence,
// and drugs or places seldom do: "conversei com a Ana", "e Ana".
func (r *reader) isActor(i int) bool {
	t := r.at(i - 1)
	if t.is("e", ",") && r.at(i-2).kind == edge { // the list goes on from a finding
		return t.is("e")
	}
	at := i - 1
	if t.is("a", "o") {
		at--
	}
	return r.at(at).is("que", "segundo") || r.at(at).is("com") && r.at(at-1).is("mora", "vive", "reside", "conversei", "falei", "conversa", "contato", "casada", "casado", "discutido", "conversado")
}

// namesSomethingElse reports whether the run is an eponym, or part of the name of
// an institution, a street or a city.
func (r *reader) namesSomethingElse(n run, lead lead) bool {
	t := r.at(n.first)
	sureGiven := t.has(given) && t.isListedName() && !t.has(eponym)
	switch {
	case t.has(eponym) && !(t.has(given) && (n.words > 1 || !r.followsEponymHead(n.first))) && (n.listed < 2 || lead == noLead && n.words < 2):
		return lead < byKin && !r.at(n.first-1).has(role) && n.listed == 0 || n.words == 1 && lead < byKin
	case r.followsEponymHead(n.first) && lead == noLead:
		return !sureGiven && n.listed < 2 || n.words == 1 && r.at(n.first-2).is("doenca", "sindrome", "sinal", "manobra", "escala", "teste")
	case r.inProperName(n.first):
		return true
	}
	return lead < byKin && r.isPlace(n, lead)
}

func (r *reader) followsEponymHead(i int) bool {
	if r.at(i - 1).is("de") {
		i--
	}
	return r.at(i-1).has(eponymHead) || r.at(i-1).is("-") && r.at(i-2).has(eponym) && r.at(i).gap == glued
}

// inProperName reports whether the word at i goes on from a word such as Hospital,
// Vila or Rua.
func (r *reader) inProperName(i int) bool {
	shape := r.at(i).shape
	for at := i - 1; at >= i-9 && r.at(at+1).gap != wide && r.at(at+1).gap != paragraph; at-- {
		t := r.at(at)
		if !r.at(at+1).sameLine() && !t.has(institution|placeHead|street|particle) {
			return false
		}
		switch {
		case t.has(institution | placeHead | street):
			return r.headsProperName(at, i)
		case t.is(".") && r.at(at-1).has(title|institution|placeHead|street) && r.at(at-1).size <= 4, t.has(particle), r.joins(at, "-"):
		case t.kind != word, t.has(grammar | kin | personVerb), t.has(role) && !t.is("professor", "professora", "padre"), t.shape != shape && t.shape != upper:
			return false
		case shape != capitalised && t.has(ordinary) && !t.has(given|surname|title) && !t.is("municipal", "estadual", "regional", "geral", "universitario", "saude", "infantil", "basica", "familia", "federal"):
			return false
		}
	}
	return false
}

// headsProperName tells "Casa de Saúde Ana Néri" from "na casa da Ana".
func (r *reader) headsProperName(head, i int) bool {
	t := r.at(head)
	switch {
	case t.isListedName() && r.at(head-1).isListedName() && t.gap == space: // Ana Jardim Silva
		return false
	case r.at(head+1).has(particle) && head+2 == i:
		return t.shape == capitalised && !t.is("casa") || t.is("cidade", "municipio", "bairro", "distrito", "hospital", "ubs", "upa")
	case t.is("sao") && t.shape == lower: // also "they are"
		return r.at(i).shape == lower
	}
	return true
}

// isPlace reports whether the run is a city's name, or has a state after it.
func (r *reader) isPlace(n run, lead lead) bool {
	if r.stateAfter(n.next) > 0 && !r.at(n.next).is(",") && r.at(n.next).kind == sign && n.words < 4 {
		return true
	}
	for start := n.first; start > n.first-4; start-- {
		if end := r.placeEnd(start); end >= n.next && (end > start+1 || !r.at(start).has(given|surname)) {
			return lead == noLead || start < n.first
		}
	}
	before := r.at(n.first - 1)
	from := before.is("de") && r.at(n.first-2).is("natural", "procedente", "proveniente", "interior", "cidade", "municipio", "regiao", "rural", "prefeitura") ||
		before.is(":") && r.at(n.first-2).is("naturalidade", "procedencia", "cidade", "municipio", "bairro", "local")
	return from || before.is("em") && (r.placeEnd(n.first) >= n.next || !r.at(n.first).has(given) || r.at(n.first-2).has(residence))
}

// placeEnd returns the token after the listed place that starts at i, or 0.
func (r *reader) placeEnd(i int) (next int) {
	const longest = 5 // words
	if r.at(i).has(place) {
		next = i + 1
	}
	if !r.at(i).has(placePart) {
		return next
	}
	var buf [longest * (maxWord + 1)]byte
	phrase := buf[:0]
	for at := i; at < i+longest && r.at(at).kind == word; at++ {
		phrase = append(phrase, r.at(at).folded[:r.at(at).size]...)
		if r.words[string(phrase)].tags&place != 0 {
			next = at + 1
		}
		phrase = append(phrase, '_')
	}
	return next
}
