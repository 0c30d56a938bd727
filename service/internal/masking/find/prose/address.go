package prose

// An address is a street and the parts that follow it without a break: number,
// complement, neighbourhood, city, state and CEP.

const (
	maxPlaceWords = 7
	maxParts      = 12
)

// address reads the address that starts with token i.
func (r *reader) address(i int) (next int) {
	t := r.at(i)
	switch {
	case t.kind == number && t.digits() == 1 && r.at(i+1).is(ordinal, "a") && r.at(i+1).gap == glued && r.at(i+2).has(street): // 2ª Travessa
		return r.streetAddress(i + 2)
	case t.is("primeira", "segunda", "terceira", "quarta", "quinta", "sexta") && t.shape != lower && r.at(i+1).is("rua", "travessa", "avenida") && r.at(i+2).is(","):
		return r.parts(i + 2).next
	case t.kind == number:
		return r.loneCEP(i)
	case t.gap == glued && r.at(i-1).kind != sign:
		return 0
	case t.has(street | ruralStreet | maybeStreet):
		if next = r.streetAddress(i); next > 0 {
			return next
		}
	case t.is("caixa", "cx") && r.at(r.afterDot(i+1)).is("postal"):
		next = r.complement(i)
	case t.has(block) && r.at(i+1).sameLine() && r.at(i+1).kind == number && r.parts(i+2).numbered:
		next = i + 2
	case r.highway(i) > 0 && r.at(r.skip(r.highway(i), ",")).is("km"):
		next = r.highway(i)
	}
	if next == 0 && !t.has(grammar) && r.followsAddressLabel(i) {
		next = r.unnamedStreet(i)
	}
	if next == 0 {
		return 0
	}
	return r.parts(next).next
}

// streetAddress reads the address that starts with the street word at i. Such words
// have other uses (morador de rua, bloqueio AV, via oral), so it needs evidence.
func (r *reader) streetAddress(i int) (next int) {
	name, next := r.street(i)
	if next == 0 {
		return 0
	}
	t, first, rest := r.at(i), r.at(r.skip(name, "de", "da", "do", "das", "dos")), r.parts(next)
	named := first.shape == capitalised || first.has(given|surname|title|honorific|placeHead) || first.class() == unknownWord
	coded := first.kind == number || first.isLetter()
	lived, dotted := r.follows(i, 4, residence), name > i+1
	var sure bool
	switch {
	case t.size <= 2 && coded: // AV 20/20
		sure = lived || rest.numbered && (dotted || r.at(next).is(",")) && r.at(i-1).kind != word || rest.located
	case t.has(street) && (t.size <= 2 && !dotted || r.at(i-1).is("de")):
		sure = (named || lived) && (rest.numbered || rest.located) || lived && named && t.size <= 2 || first.shape == capitalised && t.shape == capitalised
	case t.has(street):
		sure = named || rest.numbered || rest.located || lived && t.is("rua", "avenida", "travessa") || coded && t.shape == capitalised
	case t.has(ruralStreet):
		sure = (named || coded || !first.has(clinical|guessed) && rest.located) && (lived && !coded || rest.located || rest.numbered && (r.at(next).is(",") || r.complement(next) > 0)) ||
			lived && (rest.numbered || t.is("sitio", "fazenda", "chacara", "assentamento") && !first.has(particle)) ||
			t.is("sitio", "fazenda", "chacara", "povoado", "assentamento") && t.shape == capitalised && first.shape == capitalised && !first.has(clinical|guessed)
	case t.size <= 2: // R. is an initial too
		sure = (rest.numbered || rest.located || lived) && (named || dotted) && (r.at(i-1).shape != capitalised && !r.at(i-1).is(".") || lived || rest.located || !t.sameLine()) &&
			(lived || r.leadBefore(i) < byLabel)
	default:
		sure = (named && !first.has(clinical|guessed) || coded) && rest.numbered && (lived || rest.located || t.is("vila") && r.at(next).is(","))
	}
	if !sure {
		return 0
	}
	return rest.next
}

// street reads a street word and the street's name, and says where that starts.
func (r *reader) street(i int) (name, next int) {
	if name = i + 1; r.at(i).isAbbreviation() {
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
	at := r.skip(i+1, "-")
	if t := r.at(i); (t.is("br") || t.has(state)) && r.at(at).digits() >= 2 && r.at(at).digits() <= 3 && r.at(at).sameLine() {
		return at + 1
	}
	return 0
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

// code reads a short number, a letter, or both: 12, B, 12-B, T63.
func (r *reader) code(i int) (next int) {
	short := func(t *token) bool { return t.isLetter() || t.kind == number && t.digits() <= 5 }
	if !short(r.at(i)) {
		return 0
	}
	switch next = i + 1; {
	case r.at(next).gap == glued && short(r.at(next)):
		return next + 1
	case r.joins(next, "-") && short(r.at(next+1)) && r.at(next+1).kind != r.at(i).kind:
		return next + 2
	}
	return next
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
		case t.has(particle), t.is("e") && words > 0 && shape == capitalised && r.at(at+1).isListedName() && isStreet:
			continue
		case t.is(".") && t.gap == glued && at > i && r.at(at-1).isAbbreviation(), t.is(ordinal) && at > i, r.joins(at, "-") && words > 0 && !r.at(at+1).has(state):
			continue
		case t.kind == number && at > i && r.at(at+1).is("de") && r.at(at+2).has(month) && t.gap == space: // Vila 31 de Março
			continue
		case t.kind != word, !r.belongsToPlace(at, shape, words):
			return next
		case at > i && !t.sameLine() && words > 0 && !r.at(at-1).has(particle|title|placeHead) && !r.at(at-1).is(".") && !r.endsPart(at):
			return next
		}
		if shape == 0 && t.size > 1 && !t.has(placeHead) && !t.isRoman() {
			shape = t.shape
		}
		next, words = at+1, words+1
	}
	return next
}

func (t *token) isAbbreviation() bool { return t.isLetter() && !t.isRoman() || t.has(abbreviation) }

func (r *reader) belongsToPlace(i int, shape shape, words int) bool {
	t, after := r.at(i), r.at(i+1)
	switch {
	case after.is(":"), t.is("cep", "tel", "telefone", "fone", "cel") && !(t.is("cel") && after.is(".") && words == 0), t.has(credential):
		return false
	case r.houseNumber(i) > 0, words > 0 && r.complement(i) > 0, words > 0 && t.is("bairro"):
		return false
	case t.isRoman() && t.shape == upper:
		return true
	case t.isAbbreviation() && after.is(".") && r.at(i+2).kind == word && (!t.isLetter() || words == 0 || t.shape == upper), t.is("sao", "nossa"):
		return shape != capitalised || t.shape != lower
	case t.has(state) && words > 0, t.is("zona") && words > 0:
		return false
	case shape == capitalised:
		return t.shape == capitalised
	case t.shape == capitalised:
		return shape != upper && (!t.has(grammar) || t.gap == space)
	case shape != 0 && t.shape != shape:
		return false
	}
	isVerb := t.has(verb) && t.folded[t.size-1] != 'a' && t.folded[t.size-1] != 'o' && !t.isListedName() && words > 0 && !r.at(i-1).has(particle)
	return !t.has(grammar|personVerb|residence|staff) && !isVerb && !t.is("paciente", "proximo", "proxima") && (!t.has(kin) || after.kind != word || t.has(honorific|generation))
}

func (t *token) isRoman() bool {
	for _, c := range t.folded[:t.size] {
		if c != 'i' && c != 'v' && c != 'x' {
			return false
		}
	}
	return true
}

// endsPart reports whether the word at i, the first on its line, is the end of a
// name that was wrapped.
func (r *reader) endsPart(i int) bool {
	if r.at(i+1).kind == word && r.at(i+1).shape == r.at(i).shape && r.at(i).class() != plainWord {
		i++
	}
	return !r.at(i).isCue() && (r.at(i+1).is(",", "/", "-") || r.at(i+1).is(".") && r.at(i).class() != plainWord)
}

// houseNumber reads 120, nº 120-A, 1.200 or s/n.
func (r *reader) houseNumber(i int) (next int) {
	t := r.at(i)
	switch {
	case t.is("s") && r.at(i+1).is("/", ".") && r.at(i+2).is("n", "no"):
		return r.skip(i+3, ordinal)
	case t.is("sn"):
		return r.skip(i+1, ordinal)
	case t.is("sem") && r.at(i+1).is("numero"):
		return i + 2
	case t.is("altura") && r.at(i+1).is("do"):
		return r.houseNumber(i + 2)
	case t.is("n", "no", "nr", "nro", "num", "numero"):
		i = r.skip(r.skip(r.skip(r.skip(i+1, "."), ordinal), "."), ":")
		if _, next := r.spelledNumber(i); t.is("numero") && next > 0 {
			return next
		}
	}
	if t = r.at(i); t.kind != number || t.gap == paragraph || r.cep(i) > 0 {
		return 0
	}
	if r.joins(i+1, ".") && r.at(i+2).digits() == 3 {
		return i + 3
	}
	if next, d := r.writtenDate(i); next > 0 && (d.named || d.yearDigits > 0 && d.day > 0) || r.at(i+1).gap != glued && r.hasUnit(i+1) || r.joins(i+1, ":") {
		return 0
	}
	if r.joins(i+1, "/") && r.at(i+2).kind == number { // 120/301, with its flat
		return i + 3
	}
	if letter := r.at(i + 1); letter.isLetter() && letter.shape == upper && letter.gap == space && r.at(i+2).is(",", "-") {
		return i + 2
	}
	return r.code(i)
}

// complement reads "apto 12", "bloco B", "3º andar", "km 4,5" or "fundos".
func (r *reader) complement(i int) (next int) {
	t := r.at(i)
	if t.kind == number && r.at(i+1).is(ordinal, "o", "a") && r.at(i+2).is("andar", "piso", "etapa") {
		return i + 3
	}
	if !t.has(complement) || !t.sameLine() && r.at(i+1).is(":") {
		return 0
	}
	at := r.skip(r.skip(i+1, "."), "postal", ":")
	at = r.skip(r.skip(at, "n"), ordinal)
	id := r.at(at)
	switch next = r.code(at); {
	case id.gap == paragraph, id.isLetter() && id.shape == lower && id.is("a", "e", "o") && r.at(at+1).kind == word:
	case t.is("km") && next > 0 && r.joins(next, ",", ".") && r.at(next+1).digits() == 1:
		return next + 2
	case next > 0:
		return next
	case id.kind == word && id.isRoman(), id.has(numeral):
		return at + 1
	case t.is("casa") && r.at(r.skip(at, "dos", "de", "da")).is("fundos", "frente"):
		return r.skip(at, "dos", "de", "da") + 1
	}
	if t.is("fundos", "terreo", "sobrado", "sobreloja", "altos", "cobertura") || t.is("casa", "frente") && r.at(i+1).is(",", "-") {
		return i + 1
	}
	return 0
}

// cep reads 88015-100, 88.015-100 or 88015100.
func (r *reader) cep(i int) (next int) {
	switch t := r.at(i); {
	case t.digits() == 8:
		return i + 1
	case t.digits() == 2 && r.joins(i+1, ".") && r.at(i+2).digits() == 3:
		i += 2
	case t.digits() != 5:
		return 0
	}
	if at := r.skip(i+1, "-", "."); r.at(at).digits() == 3 && r.at(at).gap < paragraph && (r.at(i+1).is("-") || r.follows(i, 5, cepLabel)) {
		return at + 1
	}
	return 0
}

// loneCEP reads a CEP that has its label, or else its official layout.
func (r *reader) loneCEP(i int) (next int) {
	if next = r.cep(i); next == 0 {
		return 0
	}
	label := i - 1
	for r.at(label).kind == sign || r.at(label).is("n", "e") {
		label--
	}
	if r.at(label).has(cepLabel) || r.follows(i, 4, cepLabel) && next > i+1 {
		return next
	}
	inCode := r.at(i).gap == glued && (r.at(i-1).kind == word || r.at(i-1).is("-", ".", "/")) || r.joins(next, "-", ".", "/") && r.at(next+1).kind == number
	if next == i+1 || !r.joins(next-2, "-") || inCode || r.followsCodeLabel(i) || r.follows(i, 3, credential) {
		return 0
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

// unnamedStreet reads the start of an address that has no street word.
func (r *reader) unnamedStreet(i int) (next int) {
	if next = r.placeName(i, true); next == 0 || r.houseNumber(r.skip(next, ",")) == 0 && (r.at(i).class() == plainWord && !r.at(i).has(placeHead) || r.at(i).has(guessed)) {
		return 0
	}
	return next
}

// A tail is the parts that follow a street.
type tail struct {
	next     int  // the token after the last one
	numbered bool // it has a number or a complement
	located  bool // it has a CEP, a state, another street or "zona rural"
}

// A partKind is what one part of an address is.
type partKind uint8

const (
	doubtfulPart partKind = iota // words that may as well start a clause
	placePartKind
	numberPart
	locatingPart
)

// parts reads what follows a street. A doubtful part counts only if a sure one
// comes after it.
func (r *reader) parts(i int) tail {
	rest, inBrackets := tail{next: i}, false
	for range maxParts {
		start := r.afterSeparator(i)
		if r.at(i-1).has(state) && !r.at(start).has(cepLabel|place) && r.cep(start) == 0 && r.isState(i-1) {
			break // only the CEP or the country follows the state
		}
		end, kind := r.part(start, start > i)
		if end == 0 || kind == numberPart && i > rest.next && start == i && r.at(start).kind == number {
			break
		}
		if inBrackets = inBrackets || r.at(i).is("("); inBrackets && r.at(end).is(")") {
			end, inBrackets = end+1, false
		}
		if i = end; kind != doubtfulPart && !inBrackets {
			rest = tail{end, rest.numbered || kind == numberPart, rest.located || kind == locatingPart}
		}
	}
	return rest
}

// afterSeparator passes over the sign between two parts, if there is one.
func (r *reader) afterSeparator(i int) int {
	switch t := r.at(i); {
	case !t.sameLine(): // an item of a list
		return i
	case t.is(".", ";", "|") && r.at(i+1).has(cepLabel) && r.at(i+1).sameLine():
		return i + 1
	}
	return r.skip(i, ",", "-", "/", "(")
}

// part reads one part of an address. It is parted if a sign comes before it.
func (r *reader) part(i int, parted bool) (next int, kind partKind) {
	t := r.at(i)
	switch {
	case t.gap == paragraph, t.gap == wide && !t.has(cepLabel):
		return 0, 0
	case t.has(cepLabel):
		return r.cep(r.skip(r.afterDot(i+1), ":")), locatingPart
	case r.cep(i) > 0:
		return r.cep(i), locatingPart
	case r.complement(i) > 0:
		return r.complement(i), numberPart
	case r.houseNumber(i) > 0:
		if next = r.houseNumber(i); !t.sameLine() && !parted && !r.at(next).is(",") {
			return 0, 0
		}
		return next, numberPart
	case r.isState(i):
		return i + 1, locatingPart
	case t.is("zona", "area") && r.at(i+1).is("rural", "urbana"):
		if end := r.placeName(i+3, false); r.at(i+2).is("de") && end > 0 {
			return end, locatingPart
		}
		return i + 2, locatingPart
	case t.is("entre") && r.at(i+1).is("ruas", "avenidas") && r.at(i+3).is("e"):
		return r.code(i + 4), numberPart
	case t.has(street) && parted:
		_, next = r.street(i)
		return next, locatingPart
	case !parted && r.at(i-1).digits() == 3 && r.cep(i-3) == i: // the CEP was the end
		return 0, 0
	}
	next, sure := r.placePart(i, parted)
	if sure {
		return next, placePartKind
	}
	return next, doubtfulPart
}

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
	if next = r.placeName(at, false); next == 0 || t.has(street) || !headed && t.isCue() && t.has(title|kin|role|institution|nameLabel|residence) && !t.has(honorific) && !t.is("casa", "praia") {
		return 0, false
	}
	if headed && r.at(next).kind == number && r.at(next).gap == space && r.at(next).digits() <= 2 && (r.at(next+1).is(",", "-", ".") || !r.at(next+1).sameLine()) {
		next++
	}
	switch {
	case headed && (t.sameLine() || parted), r.placeEnd(at) == next, t.is("interior"):
		return next, true
	case !t.sameLine() && !parted:
		return next, false
	case t.shape == capitalised:
		return next, !t.has(trait|clinical|drug) || next > at+1 || t.isListedName()
	}
	for j := at; j < next; j++ {
		if t := r.at(j); t.has(ordinary) && !t.has(given|surname|particle|placeHead|honorific) && (!parted || t.has(verb|clinical|drug|trait|role|guessed) && (j == at || !r.at(j-1).has(particle))) {
			return next, false
		}
	}
	return next, !r.inMixedCase(i)
}

// isState reports whether token i is a state's two letters.
func (r *reader) isState(i int) bool {
	t, before, after := r.at(i), r.at(i-1), r.at(i+1)
	if !t.has(state) || t.shape == capitalised && !before.is("/", "-") || after.is(":") || t.gap == paragraph || before.kind != sign && !t.sameLine() {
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
