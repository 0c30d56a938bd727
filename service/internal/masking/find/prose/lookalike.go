package prose

// namesSomethingElse reports whether the run is an eponym, or part of the name of
// an institution, a street or a city.
func (r *reader) namesSomethingElse(n run) bool {
	switch {
	case n.lead == byTitle:
		return false
	case r.startsTooSoon(n):
		return true
	case n.lead == byLabel:
		return false
	}
	return r.inProperName(n.first) && !r.isAge(r.skip(n.next, ",")) || n.lead == noLead && r.isEponym(n) || n.lead < byKin && r.isPlace(n)
}

// startsTooSoon reports whether the name starts at the run's second word, as in
// "Banhista Ana Silva" and "leite da Ana".
func (r *reader) startsTooSoon(n run) bool {
	first, second := r.at(n.first), r.at(n.first+1)
	if r.joins(n.first+1, "_", "-") {
		second = r.at(n.first + 2)
	}
	switch class := first.class(); {
	case n.words < 2, first.has(given) && !second.has(particle), first.isSureName():
		return false
	case second.has(particle):
		return n.lead == noLead && r.at(n.first+2).class() == sureGiven && (!first.has(given) || first.has(ordinary) && n.shape != capitalised)
	case second.class() <= unknownWord && r.at(n.first+2).has(particle) && r.at(n.first+3).class() == sureGiven:
		return n.lead == noLead
	case class <= oddWord:
		return first.has(role) || second.has(given) && !first.isPronounceable() ||
			second.has(given) && (n.lead == noLead || n.shape != capitalised && n.lead < byLabel)
	case class == unknownWord:
		return second.class() == sureGiven && n.lead == noLead && n.shape != capitalised && (n.words < 3 || second.gap == glued)
	}
	return second.has(given) && n.lead < byLabel && first.has(ordinary)
}

// isThing reports whether the run stands where a drug, a device or a place does.
func (r *reader) isThing(n run) bool {
	before, after := r.at(n.first-1), r.at(n.next)
	if before.is("e", ",", "+", "ou", "de", "com", "o", "a", "por") {
		before = r.at(n.first - 2)
	}
	return r.at(n.first-1).is("em", "no", "na", "+") || before.has(drug|drugCue) && !before.has(guessed) ||
		after.kind == number && after.sameLine() && r.hasUnit(n.next+1) && !r.at(n.next+1).is("anos", "meses", "dias")
}

func (r *reader) isEponym(n run) bool {
	t, before := r.at(n.first), r.at(n.first-1)
	head := r.at(n.first - 2)
	if !before.is("de", "do") {
		head = before
	}
	switch {
	case r.joins(n.first-1, "-") && (r.at(n.first-2).has(eponym) || r.at(n.first-3).is("de") && r.at(n.first-4).has(eponymHead)):
		return true
	case t.has(eponym) && !t.has(given):
		return n.words == 1 || r.at(n.next-1).has(eponym) || !r.at(n.next-1).isSureName()
	case t.has(eponym) && n.words == 1: // Hamilton 12
		return r.at(n.next).kind == number || r.at(n.next).is("positivo", "negativo") || head.has(eponymHead|clinical)
	case t.class() == sureGiven: // "cirurgia de Ana" is hers
		return r.at(n.next-1).has(eponym) && head.has(eponymHead) || n.words == 1 && head.is("sindrome", "sinal", "manobra", "escala", "lei")
	case head.has(eponymHead):
		return n.words == 1 || !r.at(n.next-1).isSureName()
	}
	// A lone surname after "de" is far more often a method's than a patient's.
	return before.is("de") && n.words == 1 && !t.has(given) && !head.has(kin|role)
}

// inProperName reports whether the word at i goes on from a word such as Hospital,
// Vila or Rua.
func (r *reader) inProperName(i int) bool {
	const heads = institution | placeHead | street | ruralStreet
	shape := r.at(i).shape
	for at := i - 1; at >= i-9 && r.at(at+1).gap != wide && r.at(at+1).gap != paragraph; at-- {
		switch t := r.at(at); {
		case !r.at(at+1).sameLine() && !t.has(heads|particle):
			return false
		case t.has(heads):
			return r.headsProperName(at, i)
		case t.is(".") && r.at(at-1).has(abbreviation), t.has(particle), r.joins(at, "-"):
		case t.kind != word, t.shape != shape && t.shape != upper:
			return false
		case t.has(honorific):
		case t.has(grammar | kin | personVerb | role), shape != capitalised && t.class() <= oddWord && !t.has(title):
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
	case t.shape == lower && r.at(head-1).has(role) && t.gap == space: // diretora clínica
		return false
	case r.at(head+1).has(particle) && head+2 == i:
		return t.shape == capitalised && !t.is("casa") || t.has(origin) || t.is("hospital", "ubs", "upa", "praia")
	case r.at(i).has(title): // "no hospital Dr. Paulo a examinou"
		return head == i-1 && t.shape != lower && !t.is("casa", "ps") || r.at(i-1).has(honorific)
	case t.is("sao") && t.shape == lower: // also "they are"
		return r.at(i).shape == lower
	}
	return true
}

// isPlace reports whether the run is a city's name, or stands where one does.
func (r *reader) isPlace(n run) bool {
	t, before := r.at(n.first), r.at(n.first-1)
	for start := n.first; start > n.first-4; start-- {
		if end := r.placeEnd(start); end >= n.next && (end > start+1 || !r.at(start).has(given|surname)) {
			return n.lead == noLead || start < n.first
		}
	}
	switch {
	case n.lead > noLead:
		return false
	case t.has(placeHead) && !r.describesPerson(n.next), // Santa Rita
		r.at(n.next).is("/", "-", "(") && r.isState(n.next+1) && n.words < 4,
		before.is("de", "do", "da", ":") && r.at(n.first-2).has(origin):
		return true
	case before.is("em"):
		return r.placeEnd(n.first) >= n.next || !t.has(given) || r.at(n.first-2).has(residence)
	}
	// A person seldom follows "no": "internado no Darcy Vargas" names a hospital.
	return r.followsNo(n.first) && (n.words > 1 || !t.has(given) || t.has(ordinary)) && !r.describesPerson(n.next)
}

// followsNo reports whether the word at i is in a name that follows "no" or "na".
func (r *reader) followsNo(i int) bool {
	for r.at(i-1).isListedName() && r.at(i).gap == space {
		i--
	}
	return r.at(i-1).is("no", "na") && r.at(i).gap == space
}
