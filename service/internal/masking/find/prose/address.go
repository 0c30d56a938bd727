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
	case t.kind == number:
		return r.loneCEP(i)
	case t.gap == glued && r.at(i-1).kind != sign:
		return 0
	case t.has(street | maybeStreet):
		next = r.street(i)
	case t.has(block) && t.shape == upper && r.at(i+1).sameLine() && r.at(i+1).kind == number && r.complement(r.skip(i+2, ",")) > 0:
		next = i + 2
	case t.is("caixa", "cx") && r.at(r.skip(i+1, ".")).is("postal"):
		next = r.complement(i)
	default:
		next = r.highway(i)
		if next > 0 && !r.at(r.skip(next, ",")).is("km") {
			next = 0
		}
	}
	if next == 0 && !t.has(grammar) && r.followsAddressLabel(i) {
		next = r.unnamedStreet(i)
	}
	if next == 0 {
		return 0
	}
	return r.parts(next)
}

// street reads a street word and the street's name.
func (r *reader) street(i int) (next int) {
	t, at := r.at(i), i+1
	if t.size <= 4 && r.at(at).gap == glued {
		at = r.skip(at, ".")
	}
	if r.at(at).gap == wide || r.at(at).gap == paragraph || r.at(i-1).is("bloqueio", "fistula", "no") && t.is("av") {
		return 0
	}
	if next = r.highway(at); next == 0 {
		next = r.streetName(at)
	}
	if next == 0 {
		return 0
	}
	first := r.at(r.skip(at, "de", "da", "do", "das", "dos"))
	numbered := r.houseNumber(r.skip(next, ",", "-")) > 0 || r.complement(r.skip(next, ",", "-")) > 0
	lived := r.follows(i, 4, residence)
	named := first.shape == capitalised || first.has(given|surname|title|placeHead) || first.isUnknown()
	var sure bool
	switch {
	case t.is("av", "r", "tv", "al") && first.kind == number: // AV 20/20
		sure = lived || r.at(i+1).is(".") && (r.at(next).is(",") || next > at+1) && numbered
	case t.has(street) && r.at(i-1).is("de") && t.is("rua"): // morador de rua
		sure = named && numbered
	case t.has(street):
		sure = named || numbered || lived && t.is("rua", "avenida", "av", "travessa") || first.kind == number && t.shape == capitalised
	case t.size <= 2:
		sure = (numbered || lived) && (named || r.at(i+1).is(".")) && (r.at(i-1).shape != capitalised || lived || !t.sameLine())
	case t.is("via", "linha", "acesso", "passagem", "setor", "ramal", "colonia", "nucleo", "caminho"):
		sure = lived && (named || numbered) && !r.follows(i, 1, role) || first.shape == capitalised && t.shape == capitalised && r.at(next).is(",") && numbered && !first.has(ordinary)
	case t.is("sitio", "fazenda", "chacara", "povoado", "assentamento", "aldeia"):
		sure = lived && (named || t.shape != lower) || first.shape == capitalised && t.shape == capitalised || numbered && named
	default:
		sure = numbered && (named || first.kind == number || first.isLetter()) || lived && named && !t.is("vila", "distrito")
	}
	if !sure {
		return 0
	}
	return next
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
		if shape == 0 && t.size > 1 && !t.has(placeHead) {
			shape = t.shape
		}
		next, words = at+1, words+1
	}
	return next
}

// isAbbreviation reports whether a dot after the word leaves a place's name open.
func (t *token) isAbbreviation() bool {
	return t.isLetter() || t.size <= 5 && t.has(title) || t.is("jd", "vl", "pq", "sta", "sto", "ed", "cond", "conj", "res", "gov", "pres", "mal", "gen", "gal", "eng", "des", "dep", "sen", "ver", "min", "alm", "brig", "cons", "com", "visc", "pref", "maj", "mons")
}

func (r *reader) belongsToPlace(i int, shape shape, words int) bool {
	t, after := r.at(i), r.at(i+1)
	switch {
	case after.is(":"), t.is("cep", "tel", "telefone", "fone", "cel") && !(t.is("cel") && after.is(".") && words == 0), t.has(credential):
		return false
	case r.houseNumber(i) > 0, words > 0 && r.complement(i) > 0, words > 0 && t.is("bairro"):
		return false
	case t.isAbbreviation() && after.is(".") && r.at(i+2).kind == word && (!t.isLetter() || words == 0 || t.shape == upper), t.is("sao", "nossa"):
		return shape != capitalised || t.shape != lower
	case t.has(state) && words > 0:
		return false
	case shape == capitalised:
		return t.shape == capitalised || t.shape == upper && t.isRoman()
	case t.shape == capitalised:
		return shape != upper && (!t.has(grammar) || t.gap == space)
	case shape != 0 && t.shape != shape:
		return false
	}
	return !t.has(grammar|personVerb|kin|residence) && !t.is("paciente", "proximo", "proxima")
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
	if r.at(i+1).kind == word && r.at(i+1).shape == r.at(i).shape && !r.at(i).isOrdinary() {
		i++
	}
	return !r.at(i).isCue() && (r.at(i+1).is(",", "/", "-") || r.at(i+1).is(".") && !r.at(i).isOrdinary())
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
	return r.code(i)
}

// complement reads "apto 12", "bloco B", "3º andar", "km 4,5" or "fundos".
func (r *reader) complement(i int) (next int) {
	t := r.at(i)
	if t.kind == number && r.at(i+1).is(ordinal, "o") && r.at(i+2).is("andar", "piso", "etapa") {
		return i + 3
	}
	if !t.has(complement) {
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
	if next = r.placeName(i, true); next == 0 || r.houseNumber(r.skip(next, ",")) == 0 && (r.at(i).isOrdinary() && !r.at(i).has(placeHead) || r.at(i).has(guessed)) {
		return 0
	}
	return next
}

// parts reads what follows the street, and returns the token after its last part.
func (r *reader) parts(next int) int {
	// Words that may as well start a clause count only if a sure part follows.
	at, open := next, false
	for range maxParts {
		start, parted := r.afterSeparator(at)
		end, sure := r.part(start, parted, at == next && !r.at(at-1).has(state) || open)
		if end == 0 {
			break
		}
		if open = open || r.at(at).is("(") && start == at+1; open && r.at(end).is(")") {
			end, open = end+1, false
		}
		if at = end; sure && !open {
			next = end
		}
	}
	return next
}

// afterSeparator passes over the signs between two parts, and reports if it met any.
func (r *reader) afterSeparator(i int) (next int, parted bool) {
	next = r.skip(i, ",", "-", "/", "(")
	if next == i && r.at(i).is(".", ";") && r.at(i+1).is("cep") && r.at(i+1).sameLine() {
		next++
	}
	if next > i && !r.at(i).sameLine() { // an item of a list
		return i, false
	}
	return next, next > i
}

// part reads one part of an address.
func (r *reader) part(i int, parted, mayBePlace bool) (next int, sure bool) {
	t := r.at(i)
	if t.gap == paragraph || t.gap == wide && !t.has(cepLabel) {
		return 0, false
	}
	if t.has(cepLabel) {
		return r.cep(r.skip(r.skip(i+1, "."), ":")), true
	}
	if next = r.cep(i); next > 0 {
		return next, true
	}
	if next = r.complement(i); next > 0 {
		return next, true
	}
	if next = r.houseNumber(i); next > 0 {
		return next, t.sameLine() || parted || r.at(next).is(",")
	}
	if t.has(state) && r.stateAfter(i-btoi(parted)) > 0 {
		return i + 1, true
	}
	if t.has(street) && parted {
		return r.street(i), true
	}
	return r.placePart(i, parted, mayBePlace)
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

// placePart reads a neighbourhood, a building or a city.
func (r *reader) placePart(i int, parted, mayBePlace bool) (next int, sure bool) {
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
	if t.is("zona", "area") && r.at(at+1).is("rural", "urbana", "norte", "sul", "leste", "oeste") {
		return at + 2, true
	}
	if next = r.placeName(at, false); next == 0 || t.isCue() && !headed && t.shape != capitalised || t.has(title|kin|role|institution) && !headed {
		return 0, false
	}
	if headed && r.at(next).kind == number && r.at(next).gap == space && r.at(next).digits() <= 2 && r.at(next+1).is(",", "-") {
		next++
	}
	switch {
	case headed && (t.sameLine() || parted), r.placeEnd(at) == next:
		return next, true
	case !t.sameLine() && !parted:
		return next, false
	case t.shape == capitalised:
		return next, !r.at(next).is(":") && (mayBePlace || !t.isOrdinary())
	}
	for j := at; j < next; j++ {
		if r.at(j).has(ordinary) && !r.at(j).has(given|surname|particle|placeHead) {
			return next, false
		}
	}
	return next, r.at(i-2).shape != capitalised
}

// stateAfter reads a state's two letters, with the sign before them: /SP, - SP.
func (r *reader) stateAfter(i int) (next int) {
	at := r.skip(i, "/", "-", "(", ",")
	t, after := r.at(at), r.at(at+1)
	if !t.has(state) || t.shape == capitalised || after.is(":") || t.gap == paragraph || at == i && !t.sameLine() {
		return 0
	}
	// SE, PA and others are words too.
	isWord := t.shape == lower || t.is("se", "pa", "to", "ac", "ap", "pe", "rn", "ms", "ma")
	if isWord && !r.at(i).is("/") && after.gap == space && after.kind != sign && !after.has(cepLabel) && r.cep(at+1) == 0 && (t.shape == lower || after.shape != lower) {
		return 0
	}
	return at + 1
}
