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
	if t.kind != number && !t.has(month|numeral) || t.sameLine() && r.at(i-1).is("rua", "avenida") {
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
	afterWord := r.at(i).gap == glued && r.at(i-1).kind == word
	own := string(r.at(i + 1).folded[:1])
	signs := []string{own, "/", ".", ","}
	switch {
	case r.at(i).kind != number:
		return afterWord
	case d.day > 0 && d.yearDigits == 4 && (d.named || own != "."):
		return false
	case afterWord && !r.at(i-1).has(dateLabel|dateCue):
		return true
	case d.named:
		return false
	case d.day > 0 && d.yearDigits > 0: // another sign may join it to a second date, or to its time
		signs = signs[:1]
	}
	return r.joins(i-1, signs...) && r.at(i-2).kind == number || r.joins(next, signs...) && r.at(next+1).kind == number
}

// looksLikeMeasure reports whether a short date in digits is more likely a score
// (7/10), a posology (12/12h), a fraction, a decimal or a version.
func (r *reader) looksLikeMeasure(i, next int, d date) bool {
	a, between, b := r.at(i), r.at(i+1), r.at(i+2)
	labelled := r.follows(i, 1, dateLabel) || r.at(i-1).is(":", "=") && r.follows(i, 3, dateLabel)
	cued := labelled || r.follows(i, 1, dateCue) || r.at(i-1).is("/") && r.at(i-2).is("p") // p/ is "para"
	firm := r.at(i-1).is("em", "desde")                                                    // unlike "de 8/10 para 3/10"
	padded := a.digits() >= 2 && b.digits() >= 2
	zero := padded && (b.folded[0] == '0' || a.folded[0] == '0' && b.value != 10)
	switch {
	case r.hasUnit(next), !labelled && d.yearDigits == 0 && r.at(next).has(counted) && r.at(next).gap == space:
		return true
	case d.yearDigits == 4: // 03/1980
		return r.followsCodeLabel(i) || !between.is("/") && !cued && (d.year < 1950 || between.is("."))
	case d.day > 0 && d.yearDigits == 2: // 5/3/80
		isVersion := !between.is("/") && !padded && a.value < 10
		return !labelled && r.followsCodeLabel(i) || !cued && (isVersion || !zero && r.follows(i, 3, measure))
	case !between.is("/"): // 12.05 is a decimal, and 10-12 a range
		isDate := labelled || cued && zero && a.value > 12
		return !padded || !isDate
	case labelled:
		return false
	case d.day == 0: // 03/24
		return !cued && !zero || r.follows(i, 2, measure) && !cued
	case a.value == b.value && (24%a.value == 0 || a.value == 10): // a posology, or a full score
		return !firm && (!cued || !padded || r.at(i-1).is("de") || r.follows(i, 5, measure))
	case zero:
		return r.follows(i, 1, measure)
	case b.value == 10 && a.value <= 10: // a score
		return !firm && (!padded || r.follows(i, 8, measure))
	case padded:
		return r.follows(i, 1, measure) || r.at(i-1).is(":") && r.follows(i, 2, measure)
	case b.digits() == 2: // 4/05, 5/11
		return r.follows(i, 2, measure)
	case a.value < b.value && b.value <= 6: // a fraction
		return true
	}
	return !firm && r.follows(i, 4, measure) || !cued && a.value <= 10 && !r.at(i-1).is("a")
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
