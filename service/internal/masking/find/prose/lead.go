package prose

// A lead is how strongly the words around a run say that it is a person, from the
// weakest up.
type lead uint8

const (
	noLead  lead = iota
	byRole       // paciente Ana; Ana, 45 anos
	byKin        // a filha, Ana; a enfermeira Ana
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
	case !parted && r.isTitle(at, i) && !r.inProperName(at):
		return byTitle
	case t.has(honorific|title) && r.inProperName(at):
		return noLead
	case r.at(i).gap >= lineBreak && t.has(nameLabel): // Atenciosamente,
		return byRole
	case !r.at(i).sameLine() && !t.sameLine(): // a line of its own, as under a signature
		return noLead
	}
	return r.roleAt(at, parted)
}

// isTitle reports whether the word at i is a form of address for the word at name.
func (r *reader) isTitle(i, name int) bool {
	t, next := r.at(i), r.at(name)
	switch {
	case t.is("d"): // for Dona, but also "vitamina D."
		return t.shape == upper && r.at(i+1).is(".") && next.has(given) && next.sameLine()
	case t.has(maybeTitle):
		return next.sameLine() && (next.isSureName() || next.has(given) && next.has(guessed) ||
			next.shape == capitalised && next.class() >= unknownWord || next.class() == unknownWord && t.is("seu"))
	}
	return t.has(title)
}

// roleAt returns the lead of a phrase that ends at i, such as "filha mais velha".
func (r *reader) roleAt(i int, parted bool) lead {
	for end := i; i > end-4; i-- {
		switch t := r.at(i); {
		case t.has(eponymHead|guessed) && i < end: // técnica de, afastador de
			return noLead
		case t.has(kin), t.has(staff) && i == end && !parted:
			return byKin
		case t.is("como") && r.at(i-1).is("conhecido", "conhecida", "identificado", "identificada"):
			return byKin
		case t.has(role), t.has(nameLabel) && !t.is("contato", "equipe", "cara", "caro", "id"):
			return byRole
		case t.is("por") && r.at(i-1).has(doneBy) && !parted:
			return byRole
		case t.digits() == 1 && r.at(i-1).is("r") && t.gap == glued: // R2, a resident
			return byRole
		case t.has(labelPart), t.is("de", "se"), t.is("e") && t.accented, t.is("do", "da") && r.at(i-1).has(kin):
		default:
			return noLead
		}
	}
	return noLead
}

// endsNameLabel reports whether the label that ends at i is that of a person's
// name: "Nome da mãe", "medico_responsavel", "Assinado por".
func (r *reader) endsNameLabel(i int) bool {
	if r.at(i).is("por") {
		return r.at(i - 1).has(doneBy)
	}
	for end := i; i > end-6; i-- {
		switch t := r.at(i); {
		case t.has(nameLabel) && r.joins(i-1, "_") && !r.at(i-2).has(kin|role|labelPart): // file_name
			return false
		case t.has(kin | role | nameLabel | title):
			// "Queixa da paciente:" labels something else, and so does "Avaliação médica:".
			owner := r.at(i).sameLine() && r.at(i-1).has(particle)
			adjective := t.is("medica", "medico", "tecnica", "cirurgia") && t.sameLine() && r.at(i-1).kind == word && !r.at(i-1).has(nameLabel|role)
			return !adjective && !t.is("cirurgia") && (!owner || r.at(i-2).has(nameLabel|role|kin) || r.at(i-2).is("dados"))
		case !t.sameLine(), !t.has(labelPart|particle) && !t.is("_", "(", ")", "a", "/") && t.digits() != 1:
			return false
		}
	}
	return false
}

// describesPerson reports whether the tokens from i on say something that is said
// of people: an age, a kinship, a registration, or what they did.
func (r *reader) describesPerson(i int) bool {
	if t := r.at(i); t.has(personVerb) && (t.gap == space || t.gap == lineBreak) {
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
		t.has(trait) && t.sameLine() && !r.at(at+1).is("de")
}

func (r *reader) isAge(i int) bool {
	return r.at(i).kind == number && r.at(i).value < 120 && (r.at(i+1).is("anos") || r.at(i+1).is("a") && r.at(i+1).gap == glued)
}

// standsLikePerson reports whether the word at i stands where people do in a sentence,
// and drugs or places seldom do: "conversei com a Ana".
func (r *reader) standsLikePerson(i int) bool {
	inList := r.at(i-1).is("e") || r.at(i-1).is(",") && r.at(i+1).is("e")
	if inList && r.at(i-2).kind == edge { // it goes on from a finding
		return true
	}
	if r.at(i-1).is("a", "o") {
		i--
	}
	before := r.at(i - 1)
	return before.is("que", "segundo") || before.is("com", "para") && r.at(i-2).has(company) || before.has(company) && r.at(i).gap == space
}
