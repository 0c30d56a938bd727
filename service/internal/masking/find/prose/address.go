package prose

// An address is a street and the parts that follow it without a break: number,
// complement, neighbourhood, city, state and CEP.

// address reads the address that starts with token i.
func (r *reader) address(i int) (next int) {
	t := r.at(i)
	switch {
	case t.digits() == 1 && r.at(i+1).is(ordinal, "a") && r.at(i+1).gap == glued && r.at(i+2).has(street): // 2ª Travessa
		return r.streetAddress(i + 2)
	case t.kind == number:
		return r.loneCEP(i)
	case t.gap == glued && r.at(i-1).kind != sign:
		return 0
	case t.has(street | ruralStreet | maybeStreet):
		if next = r.streetAddress(i); next > 0 {
			return next
		}
	}
	if next = r.otherStart(i); next == 0 {
		return 0
	}
	return r.parts(next).next
}

// otherStart reads the start of an address that is not a street word and a name.
func (r *reader) otherStart(i int) (next int) {
	switch t := r.at(i); {
	case t.is("primeira", "segunda", "terceira", "quarta", "quinta") && t.shape != lower && r.at(i+1).has(street) && r.at(i+2).is(","):
		return i + 2
	case t.is("caixa", "cx") && r.at(r.afterDot(i+1)).is("postal"):
		return r.complement(i)
	case t.has(block): // SQN 308, SHIS QI 15
		if r.at(i + 1).has(block) {
			i++
		}
		if r.at(i+1).sameLine() && r.at(i+1).kind == number && r.parts(i+2).numbered {
			return i + 2
		}
	case r.highway(i) > 0 && r.at(r.skip(r.highway(i), ",")).is("km"):
		return r.highway(i)
	case !t.has(grammar) && r.followsAddressLabel(i):
		// "Endereço: não informado" has no number, and no name.
		next = r.placeName(i, true)
		if next > 0 && (t.class() >= unknownWord || t.has(placeHead) || r.houseNumber(r.skip(next, ",")) > 0) {
			return next
		}
	}
	return 0
}

// streetAddress reads the address that starts with the street word at i. Such words
// have other uses (morador de rua, bloqueio AV, via oral), so it has to earn enough
// points, as a name does.
func (r *reader) streetAddress(i int) (next int) {
	name, next := r.street(i)
	if next == 0 {
		return 0
	}
	t, rest, lived := r.at(i), r.parts(next), r.follows(i, 4, residence)
	// After most street words, a bare number may as well be a dose.
	numbered := rest.numbered && (t.has(street) || r.at(next).kind != number || lived || rest.located || name > i+1)
	if t.has(maybeStreet) && !t.isAbbreviation() && !numbered || t.isLetter() && !lived && r.mayBeInitial(i) {
		return 0
	}
	wellNumbered := numbered && (t.has(street) || name > i+1 || r.complement(r.skip(next, ",")) > 0)
	points := r.streetPoints(i) + r.streetNamePoints(i, name, next)
	for _, evidence := range []bool{numbered, wellNumbered, rest.located, lived} {
		if evidence {
			points++
		}
	}
	if points < enough {
		return 0
	}
	return rest.next
}

// mayBeInitial reports whether the R. at i stands where a person's initial does.
func (r *reader) mayBeInitial(i int) bool {
	return r.leadBefore(i) >= byKin || r.at(i).gap == space && r.at(i-1).isListedName()
}

func (r *reader) streetPoints(i int) int {
	switch t, dotted := r.at(i), r.afterDot(i+1) > i+1; {
	case t.has(street) && (t.size > 2 || dotted) && !r.at(i-1).is("de"):
		return 3
	case t.has(street | ruralStreet), t.isAbbreviation() && dotted:
		return 2
	}
	return 1
}

// streetNamePoints is for the name from token name to next, after the street word at i.
func (r *reader) streetNamePoints(i, name, next int) int {
	t, first := r.at(i), r.at(r.skip(name, "de", "da", "do", "das", "dos"))
	isName := first.class() >= unknownWord || first.has(title|honorific|placeHead)
	inCapitals := t.shape == capitalised && first.shape != lower
	switch {
	case t.has(street) && (isName || inCapitals || first.shape == capitalised):
		return 1
	case t.has(street) && first.kind == number && t.size <= 2: // AV 20
		return -1
	case first.kind == number || first.isLetter():
		return 0
	case !isName && first.has(clinical|drug|guessed) && next == name+1:
		return -1
	case t.has(farm) && inCapitals && (isName || next > name+1):
		return 2
	case isName, inCapitals, t.has(farm):
		return 1
	case t.has(street):
		return -1
	}
	return 0
}

// street reads a street word and the street's name, and says where that starts.
func (r *reader) street(i int) (name, next int) {
	name = i + 1
	if r.at(i).isAbbreviation() {
		name = r.afterDot(name)
	}
	if g := r.at(name).gap; g == wide || g == paragraph {
		return 0, 0
	}
	if next = r.highway(name); next == 0 {
		next = r.streetName(name)
	}
	return name, next
}

// highway reads BR-101 or SP 330.
func (r *reader) highway(i int) (next int) {
	if t := r.at(i); !t.is("br") && !t.has(state) {
		return 0
	}
	at := r.skip(i+1, "-")
	if t := r.at(at); t.digits() < 2 || t.digits() > 3 || !t.sameLine() {
		return 0
	}
	return at + 1
}

// streetName reads a name, which may be or hold a number: 15 de Novembro, 7, B, T-63.
func (r *reader) streetName(i int) (next int) {
	t := r.at(i)
	switch {
	case t.kind == number:
		next = r.skip(i+1, ordinal)
		if r.at(next).is("de") && r.at(next+1).has(month) {
			return next + 2
		}
		if r.hasUnit(next) || r.joins(next, "/") {
			return 0
		}
		if r.at(next).is("norte", "sul", "leste", "oeste") {
			return next + 1
		}
		return r.code(i)
	case t.isLetter() && !r.at(i+1).is(".") && (r.at(i+1).kind != word || t.shape == upper && r.at(i+1).shape == lower):
		return r.code(i)
	}
	next = r.placeName(i, true)
	if next > 0 && r.at(next).kind == number && r.at(next).gap == space && r.at(next+1).is(",") && r.houseNumber(next+2) > 0 {
		next++ // Rua Projetada 3, 45
	}
	return next
}

// followsAddressLabel reports whether "Endereço:" or its like comes before token i.
func (r *reader) followsAddressLabel(i int) bool {
	at, assigned := i-1, false
	for ; r.at(at).is(":", "=", "*", `"`, "."); at-- {
		assigned = assigned || r.at(at).is(":", "=")
	}
	if r.at(at).is("residencial", "atual", "completo") {
		at--
	}
	return assigned && r.at(i).sameLine() && r.at(at).is("endereco", "end", "logradouro", "address")
}
