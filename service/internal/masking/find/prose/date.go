package prose

// A date has a month, and a day or a year or both.
type date struct {
	day, month, year int
	yearDigits       int  // 0, 2 or 4
	named            bool // its month is a word
}

var dateSigns = []string{"/", "-", ".", "_"}

// date reads the date that starts with token i.
func (r *reader) date(i int) (next int, d date) {
	t := r.at(i)
	if t.kind != number && !t.has(month|numeral) {
		return 0, d
	}
	if next, d = r.compactDate(i); next > 0 && r.isCompactDate(i) {
		return next, d
	}
	switch next, d = r.writtenDate(i); {
	case next == 0, r.inLongerNumber(i, next, d):
		return 0, d
	case d.named, d.day > 0 && d.yearDigits == 4:
		return next, d
	case r.looksLikeMeasure(i, next, d):
		return 0, d
	}
	return next, d
}

// writtenDate reads what has the form of a date, whatever is around it.
func (r *reader) writtenDate(i int) (next int, d date) {
	if next, d = r.wordDate(i); next > 0 {
		return next, d
	}
	if next, d = r.threeNumbers(i); next > 0 {
		return next, d
	}
	return r.twoNumbers(i)
}

func (t *token) isDay() bool {
	return t.digits() > 0 && t.digits() <= 2 && 1 <= t.value && t.value <= 31
}
func (t *token) isMonth() bool { return t.isDay() && t.value <= 12 }
func (t *token) isYear() bool  { return t.digits() == 4 && 1880 <= t.value && t.value < 2100 }

// threeNumbers reads 05/03/1980, 5.3.80, 1980-03-05 and 03/25/1980.
func (r *reader) threeNumbers(i int) (next int, d date) {
	a, b, c, first, second := r.at(i), r.at(i+2), r.at(i+4), r.at(i+1), r.at(i+3)
	next = i + 5
	if first.kind == number { // 05 03 1980
		b, c, next = r.at(i+1), r.at(i+2), i+3
		if a.digits() != 2 || b.digits() != 2 || !c.isYear() || b.gap != space || c.gap != space || !r.follows(i, 4, dateLabel) {
			return 0, d
		}
	} else if !first.is(dateSigns...) || first.folded != second.folded && !c.isYear() || !second.is(dateSigns...) ||
		!r.closeTogether(i, next, first.folded == second.folded && (first.is("/") || c.isYear() && b.digits() == 2)) {
		return 0, d
	}
	switch {
	case a.isYear() && b.isMonth() && c.isDay():
		return next, date{day: c.value, month: b.value, year: a.value, yearDigits: 4}
	case a.isDay() && b.isMonth() && (c.isYear() || c.digits() == 2):
		return next, date{day: a.value, month: b.value, year: c.value, yearDigits: c.digits()}
	case a.isMonth() && b.isDay() && c.isYear():
		return next, date{day: b.value, month: a.value, year: c.value, yearDigits: 4}
	}
	return 0, d
}

// closeTogether reports whether the tokens from i to next have no blanks between
// them or, if they may be loose, no more than a space or a line break.
func (r *reader) closeTogether(i, next int, loose bool) bool {
	for j := i + 1; j < next; j++ {
		if g := r.at(j).gap; g != glued && (!loose || g == wide || g == paragraph) {
			return false
		}
	}
	return true
}

// twoNumbers reads 05/03, 03/1980, 03/80 and 1980-03.
func (r *reader) twoNumbers(i int) (next int, d date) {
	a, between, b := r.at(i), r.at(i+1), r.at(i+2)
	switch {
	case !between.is(dateSigns...) || between.gap != glued || b.gap != glued && (b.gap != lineBreak || !between.is("/")):
	case a.isMonth() && b.isYear() && (between.is("/") || a.digits() == 2):
		return i + 3, date{month: a.value, year: b.value, yearDigits: 4}
	case a.isYear() && b.isMonth() && b.digits() == 2 && !between.is("."):
		return i + 3, date{month: b.value, year: a.value, yearDigits: 4}
	case a.isDay() && b.isMonth():
		return i + 3, date{day: a.value, month: b.value}
	case a.isMonth() && a.digits() == 2 && b.digits() == 2 && between.is("/"):
		return i + 3, date{month: a.value, year: b.value, yearDigits: 2}
	}
	return 0, d
}

// compactDate reads 19800305 and 05031980.
func (r *reader) compactDate(i int) (next int, d date) {
	if r.at(i).digits() != 8 {
		return 0, d
	}
	n := r.at(i).value
	for _, d := range []date{{day: n % 100, month: n / 100 % 100, year: n / 1e4}, {day: n / 1e6, month: n / 1e4 % 100, year: n % 1e4}} {
		if 1 <= d.day && d.day <= 31 && 1 <= d.month && d.month <= 12 && 1900 <= d.year && d.year < 2100 {
			d.yearDigits = 4
			return i + 1, d
		}
	}
	return 0, d
}

// isCompactDate reports whether a label, or a file's name, shows that eight digits
// are a date and not a record's number.
func (r *reader) isCompactDate(i int) bool {
	label := i - 1
	for r.at(label).kind == sign {
		label--
	}
	return r.at(label).has(dateLabel) || r.joins(i-1, "_") || r.at(i+1).is("_") && r.at(i+1).gap == glued
}

// inLongerNumber reports whether the tokens are part of a code or of a row of values.
func (r *reader) inLongerNumber(i, next int, d date) bool {
	complete := d.day > 0 && d.yearDigits > 0
	if r.at(i).kind != number {
		return r.at(i).gap == glued && r.at(i-1).kind == word
	}
	if r.at(i).gap == glued && r.at(i-1).kind == word && !r.at(i-1).has(dateLabel|dateCue) && !(complete && d.yearDigits == 4) {
		return true
	}
	if d.named {
		return false
	}
	// Another sign may join two dates, or a date and its time: 10/03-15/03.
	own := string(r.at(i + 1).folded[:1])
	signs := []string{own, "/", ".", ","}
	if complete {
		signs = signs[:1]
	}
	if complete && d.yearDigits == 4 && own != "." {
		return false
	}
	return r.joins(i-1, signs...) && r.at(i-2).kind == number || r.joins(next, signs...) && r.at(next+1).kind == number
}

// looksLikeMeasure reports whether a short date in digits is more likely a score
// (7/10), a posology (12/12h), a fraction, a decimal or a version.
func (r *reader) looksLikeMeasure(i, next int, d date) bool {
	a, between, b := r.at(i), r.at(i+1), r.at(i+2)
	labelled := r.follows(i, 1, dateLabel) || r.at(i-1).is(":", "=") && r.follows(i, 3, dateLabel)
	cued := labelled || r.follows(i, 1, dateCue)
	firm := r.at(i-1).is("em", "desde") // unlike "de 8/10 para 3/10"
	padded := a.digits() >= 2 && b.digits() >= 2
	zero := padded && (b.folded[0] == '0' || a.folded[0] == '0' && b.value != 10)
	switch {
	case r.hasUnit(next), !labelled && d.yearDigits == 0 && r.at(next).has(counted) && r.at(next).gap == space:
		return true
	case d.yearDigits == 4:
		return r.followsCodeLabel(i) || !between.is("/") && !cued && (d.year < 1950 || between.is("."))
	case d.day > 0 && d.yearDigits == 2:
		return !labelled && (r.followsCodeLabel(i) || !between.is("/") && !padded && !cued && a.value < 10 || !zero && !cued && r.follows(i, 3, measure))
	case !between.is("/"):
		return !padded || !labelled && !(cued && b.folded[0] == '0' && a.value > 12)
	case labelled:
		return false
	case d.day == 0: // 03/24
		return !cued && !zero || r.follows(i, 2, measure) && !cued
	case a.value == b.value && (24%a.value == 0 || a.value == 10):
		return !firm && (!cued || !padded || r.at(i-1).is("de") || r.follows(i, 5, measure))
	case zero:
		return r.follows(i, 1, measure)
	case b.value == 10 && a.value <= 10:
		return !firm && (!padded || r.follows(i, 8, measure))
	case padded:
		return r.follows(i, 1, measure) || r.at(i-1).is(":") && r.follows(i, 2, measure)
	case a.value < b.value && b.value <= 6: // 1/3, 4/5
		return true
	case b.digits() == 2 && b.folded[0] == '0':
		return r.follows(i, 2, measure)
	}
	return !firm && r.follows(i, 4, measure) || !cued && a.value <= 10
}

// hasUnit reports whether token i makes a quantity of the number before it.
func (r *reader) hasUnit(i int) bool {
	t := r.at(i)
	return t.gap <= space && (t.has(unit) && !r.at(i+1).is(":") || t.is("%") || t.gap == glued && t.is("+"))
}

// followsCodeLabel reports whether the number at i is a version, a law's or a lot's.
func (r *reader) followsCodeLabel(i int) bool {
	for r.at(i-1).is(":", ".", ordinal, "n") {
		i--
	}
	return r.at(i - 1).has(codeLabel)
}

// wordDate reads a date whose month is a word: 5 de março de 1980, 05/mar/80,
// cinco de março, março de 1980.
func (r *reader) wordDate(i int) (next int, d date) {
	at := i
	if d.day, next = r.day(i); next > 0 {
		at = r.afterDateLink(next)
	}
	if r.at(i).has(month) && !r.at(at).has(month) { // "dez" is a number too
		at, d.day = i, 0
	}
	name := r.at(at)
	if !name.has(month) || at > i && name.gap == paragraph {
		return r.numberedMonth(i, next, d)
	}
	d.month, d.named, next = name.value, true, at+1
	short := name.size == 3
	if short && r.at(next).is(".") && r.at(next).gap == glued && (r.at(next+1).is("/", "de") || r.at(next+1).isYear()) {
		next++
	}
	if d.day == 0 && r.at(next).isDay() && r.at(next+1).is(",") && r.at(next+2).isYear() { // March 5, 1980
		d.day, next = r.at(next).value, next+2
	}
	yearAt := r.afterDateLink(next)
	if d.day > 0 && r.at(next).is(",") && r.at(next+1).isYear() {
		yearAt++
	}
	// Two digits are a year only where nothing else could follow: mar/80, 05MAR80.
	tight := r.at(yearAt).gap == glued || !short && r.at(next).is("de") || short && d.day > 0 && at == i+1
	if year, digits, end := r.year(yearAt); end > 0 && (digits == 4 || tight && !r.joins(end, ":", "/")) && !r.hasUnit(end) {
		d.year, d.yearDigits = year, digits
		return end, d
	}
	// "2 set" and "um marco" are as likely to be other words.
	linked := at > i+1 || r.at(i).kind == number && (!short || r.at(i).digits() == 2) && name.sameLine()
	if d.day == 0 || !linked || name.is("dez") && r.at(i).kind == word {
		return 0, d
	}
	return at + 1, d
}

// numberedMonth reads the rest of "dia 5 do 3 de 1980" or "1º/03", after its day.
func (r *reader) numberedMonth(i, next int, d date) (int, date) {
	slashed := next == i+2 && r.at(i).kind == number && r.at(next).is("/")
	if next == 0 || !slashed && !r.at(next).is("do", "de") {
		return 0, d
	}
	value, end := r.day(next + 1)
	if end == 0 || value > 12 {
		return 0, d
	}
	d.month, d.named = value, true
	if year, digits, last := r.year(end + 1); r.at(end).is("de", "/") && last > 0 {
		d.year, d.yearDigits = year, digits
		return last, d
	}
	if !slashed && (!r.at(next).is("do") || !r.at(i-1).is("dia")) {
		return 0, d
	}
	return end, d
}

// afterDateLink passes over what stands between two parts of a date.
func (r *reader) afterDateLink(i int) int {
	if r.at(i).is("/") || r.joins(i, dateSigns...) {
		return i + 1
	}
	if long := r.skip(i, "dias", "dia"); r.at(long).is("do") && r.at(long+1).is("mes", "ano") { // dias do mês de
		i = long + 2
	}
	return r.skip(i, "de")
}

func (r *reader) day(i int) (day, next int) {
	if t := r.at(i); t.isDay() {
		if next = i + 1; t.value == 1 {
			next = r.skip(r.skip(next, ordinal), "o")
		}
		return t.value, next
	}
	if day, next = r.spelledNumber(i); day < 1 || day > 31 {
		return 0, 0
	}
	return day, next
}

func (r *reader) year(i int) (year, digits, next int) {
	t := r.at(i)
	if t.gap == paragraph || t.gap == wide {
		return 0, 0, 0
	}
	if t.isYear() || t.digits() == 2 {
		return t.value, t.digits(), i + 1
	}
	switch year, next = r.spelledNumber(i); {
	case 1880 <= year && year < 2100:
		return year, 4, next
	case 20 <= year && year < 100:
		return year, 2, next
	}
	return 0, 0, 0
}

// spelledNumber reads a number in words, such as "dois mil e vinte e um".
func (r *reader) spelledNumber(i int) (value, next int) {
	for room := 10000; r.at(i).has(numeral); i = r.skip(next, "e") {
		part := r.at(i).value
		switch {
		case part == 1000 && value < 10:
			value, room = max(value, 1)*1000, 1000
		case part >= room:
			return value, next
		case part >= 100:
			value, room = value+part, 100
		case part >= 20:
			value, room = value+part, 10
		default:
			value, room = value+part, 0
		}
		next = i + 1
	}
	return value, next
}
