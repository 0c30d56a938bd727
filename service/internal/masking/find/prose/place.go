package prose

const maxPlaceWords = 7

// placePart reads a neighbourhood, a building or a city.
func (r *reader) placePart(i int, parted bool) (next int, sure bool) {
	at := i
	if linked := r.at(i).is("no", "na", "em"); linked {
		if at++; !r.at(at).has(placeHead) && r.at(at).shape != capitalised && r.placeEnd(at) == 0 {
			return 0, false
		}
	}
	t := r.at(at)
	headed := t.has(placeHead)
	if t.is("bairro", "cidade", "municipio", "distrito") && (t.shape == lower || r.at(at+1).is(":")) {
		if !t.sameLine() && r.at(at+1).is(":") {
			return 0, false
		}
		at = r.skip(at+1, ":")
	}
	isOther := t.isCue() && t.has(title|kin|role|institution|nameLabel|residence) && !t.has(honorific|placeHead) && !t.is("casa", "praia")
	if next = r.placeName(at, false); next == 0 || t.has(street) || isOther {
		return 0, false
	}
	if t.class() == sureGiven && r.placeEnd(at) == 0 && r.describesPerson(next) {
		return 0, false
	}
	if n, after := r.at(next), r.at(next+1); headed && n.isDay() && n.gap == space && (after.is(",", "-", ".") || !after.sameLine()) {
		next++ // Setor Goiânia 2
	}
	switch {
	case headed && (t.sameLine() || parted), r.placeEnd(at) == next, t.is("interior"):
		return next, true
	case !t.sameLine() && !parted:
		return next, false
	case t.shape == capitalised:
		return next, !t.has(trait|clinical|drug) || next > at+1 || t.isListedName()
	}
	return next, r.readsAsPlace(at, next, parted) && !r.inMixedCase(i)
}

// readsAsPlace judges words that have no capitals to go by. After a sign, a plain
// noun may be among them: "ANJO DA GUARDA".
func (r *reader) readsAsPlace(from, to int, parted bool) bool {
	for i := from; i < to; i++ {
		t := r.at(i)
		isNoun := !t.has(verb|clinical|drug|trait|role|guessed) || i > from && r.at(i-1).has(particle)
		if t.has(ordinary) && !t.has(given|surname|particle|placeHead|honorific) && (!parted || !isNoun) {
			return false
		}
	}
	return true
}

// placeName reads the name of a street, a neighbourhood or a city. Without
// capitals to go by, only a word that no name has ends it.
func (r *reader) placeName(i int, isStreet bool) (next int) {
	var shape shape
	for at, words := i, 0; words < maxPlaceWords; at++ {
		t := r.at(at)
		if at > i && (t.gap == wide || t.gap == paragraph) {
			break
		}
		switch {
		case t.has(particle), words > 0 && r.linksPlaceWords(at, isStreet && shape == capitalised):
			continue
		case t.kind != word, !r.belongsToPlace(at, shape, words):
			return next
		case words > 0 && !t.sameLine() && !r.wrapsPlace(at):
			return next
		}
		if shape == 0 && t.size > 1 && !t.has(placeHead) && !t.isRoman() {
			shape = t.shape
		}
		next, words = at+1, words+1
	}
	return next
}

// linksPlaceWords reports whether token i may stand between two words of a place's
// name, as in "Dr. Costa e Silva", "Beira-Rio" and "Vila 31 de Março".
func (r *reader) linksPlaceWords(i int, mayHaveSurnames bool) bool {
	switch t, before, after := r.at(i), r.at(i-1), r.at(i+1); {
	case t.is("e"):
		return mayHaveSurnames && after.isListedName() || before.has(numeral) && after.has(numeral)
	case t.is("."):
		return t.gap == glued && before.isAbbreviation()
	case t.kind == number:
		return t.gap == space && after.is("de") && r.at(i+2).has(month)
	default:
		return t.is(ordinal) || r.joins(i, "-") && !after.has(state)
	}
}

// belongsToPlace reports whether the word at i goes on from so many words of that shape.
func (r *reader) belongsToPlace(i int, shape shape, words int) bool {
	t, after := r.at(i), r.at(i+1)
	switch {
	case after.is(":"), t.has(cepLabel | credential), t.is("tel", "telefone", "fone"), r.houseNumber(i) > 0:
		return false
	case words > 0 && (r.complement(i) > 0 || t.is("bairro", "zona", "cel")):
		return false
	case t.isRoman() && t.shape == upper, t.isLetter() && t.shape == upper && after.is(","):
		return true
	case t.is("sao", "nossa"),
		t.isAbbreviation() && after.is(".") && r.at(i+2).kind == word && (!t.isLetter() || words == 0 || t.shape == upper):
		return shape != capitalised || t.shape != lower
	case t.has(state) && words > 0:
		return false
	case shape == capitalised:
		return t.shape == capitalised
	case t.shape == capitalised:
		return shape != upper && (!t.has(grammar) || t.gap == space)
	case shape != 0 && t.shape != shape:
		return false
	}
	return !r.startsClause(i, words > 0)
}

// startsClause reports whether the word at i takes up the sentence again.
func (r *reader) startsClause(i int, afterWord bool) bool {
	switch t := r.at(i); {
	case t.has(honorific | generation), t.isListedName():
		return false
	case t.has(grammar | personVerb | residence), t.is("paciente", "proximo", "proxima"), t.has(kin) && r.at(i+1).kind == word:
		return true
	case t.has(verb): // the forms in -a and -o are often nouns too
		return afterWord && !r.at(i-1).has(particle) && t.folded[t.size-1] != 'a' && t.folded[t.size-1] != 'o'
	default:
		return afterWord && t.has(staff)
	}
}

// wrapsPlace reports whether the word at i, the first on its line, goes on with a
// name from the line before.
func (r *reader) wrapsPlace(i int) bool {
	if r.at(i-1).has(particle|title|placeHead) || r.at(i-1).is(".") {
		return true
	}
	if r.at(i+1).kind == word && r.at(i+1).shape == r.at(i).shape && r.at(i).class() != plainWord {
		i++
	}
	return !r.at(i).isCue() && (r.at(i+1).is(",", "/", "-") || r.at(i+1).is(".") && r.at(i).class() != plainWord)
}

// isState reports whether token i is a state's two letters.
func (r *reader) isState(i int) bool {
	t, before, after := r.at(i), r.at(i-1), r.at(i+1)
	apart := t.gap == paragraph || before.kind != sign && !t.sameLine()
	if !t.has(state) || apart || t.shape == capitalised && !before.is("/", "-") || after.is(":") {
		return false
	}
	// SE, PA and others are words too.
	isWord := t.shape == lower || t.is("se", "pa", "to", "ac", "ap", "pe", "rn", "ms", "ma")
	goesOn := after.gap == space && after.kind != sign && !after.has(cepLabel) && r.cep(i+1) == 0
	return !isWord || !goesOn || before.is("/") || t.shape == upper && after.shape == lower || r.endsPlace(i)
}

// endsPlace reports whether a listed place ends right before token i, or before a sign there.
func (r *reader) endsPlace(i int) bool {
	if r.at(i-1).is("-", ",") {
		i--
	}
	for start := i - 1; start > i-5; start-- {
		if r.placeEnd(start) == i {
			return true
		}
	}
	return false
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

func (t *token) isAbbreviation() bool { return t.isLetter() && !t.isRoman() || t.has(abbreviation) }

func (t *token) isRoman() bool {
	for _, c := range t.folded[:t.size] {
		if c != 'i' && c != 'v' && c != 'x' {
			return false
		}
	}
	return true
}
