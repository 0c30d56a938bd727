package prose

const maxParts = 12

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
	namedPart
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
		i = end
		if kind != doubtfulPart && !inBrackets {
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
		return next, namedPart
	}
	return next, doubtfulPart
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
		i = r.skip(r.afterDot(r.skip(i+1, ordinal)), ":")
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
	end, d := r.writtenDate(i)
	isDate := end > 0 && (d.named || d.yearDigits > 0 && d.day > 0)
	if isDate || r.at(i+1).gap != glued && r.hasUnit(i+1) || r.joins(i+1, ":") {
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
	inCode := r.at(i).gap == glued && (r.at(i-1).kind == word || r.at(i-1).is("-", ".", "/")) ||
		r.joins(next, "-", ".", "/") && r.at(next+1).kind == number
	if next == i+1 || !r.joins(next-2, "-") || inCode || r.followsCodeLabel(i) || r.follows(i, 3, credential) {
		return 0
	}
	return next
}
