package prose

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
		next = i + 1
		if t.value == 1 {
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
