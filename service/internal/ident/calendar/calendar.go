// Package calendar reads a cell that holds one date, in any of the ways that people
// and spreadsheets write it. It searches no text.
package calendar

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"example.com/sigilo.git/service/internal/ident"
)

// A Fault is why a cell gives no date.
type Fault int

// The faults.
const (
	NotADate Fault = iota + 1
	MonthComesFirst
	CenturyInDoubt
)

// oldest is the age past which a century is not in doubt.
const oldest = 120

// An Order is what a date shows about whether its file puts the day first.
type Order int

// The orders.
const (
	AnyOrder    Order = iota // it reads the same in either kind of file
	EitherOrder              // 05/11/2019: it is another date if the month is first
	DayFirst                 // 29/02/1980
	MonthFirst               // 02/29/1980
)

// A Date is a cell, read day first.
type Date struct {
	ISO   string // YYYY-MM-DD; empty after a fault, or if the cell stands for no date
	Year  string // known despite most faults; of two digits if the century is in doubt
	Order Order
	Fault Fault
}

// A Calendar reads the dates of one file.
type Calendar struct {
	Today    time.Time
	From1904 bool // serial numbers count from 1904, as in old Excel for Mac
}

// Read reads a cell.
func (c Calendar) Read(cell string) Date {
	cell = withoutTime(cell)
	if len(cell) == len(time.DateOnly) { // the two usual spellings need no splitting into words
		if cell[2] == '/' && cell[5] == '/' && isDigits(cell[:2]+cell[3:5]+cell[6:]) {
			return c.dayFirst(number(cell[:2]), number(cell[3:5]), cell[6:])
		}
		if cell[4] == '-' && cell[7] == '-' && isDigits(cell[:4]+cell[5:7]+cell[8:]) {
			return c.build(cell[:4], number(cell[5:7]), number(cell[8:]))
		}
	}
	if whole, fraction := cutFraction(cell); isDigits(whole) && (fraction == "" || isDigits(fraction)) {
		return c.fromNumber(whole)
	}
	var numbers []string
	month, place := 0, 0
	for _, word := range ident.Words(cell) {
		switch named := monthNamed(word); {
		case isDigits(word):
			numbers = append(numbers, word)
		case named > 0 && month == 0:
			month, place = named, len(numbers)
		case !slices.Contains([]string{"de", "as", "of", "o", "º", "st", "nd", "rd", "th"}, word):
			return Date{Fault: NotADate}
		}
	}
	switch {
	case month > 0 && len(numbers) == 2 && len(numbers[0]) == 4 && place == 1:
		return c.build(numbers[0], month, number(numbers[1]))
	case month > 0 && len(numbers) == 2 && place < 2:
		return c.build(numbers[1], month, number(numbers[0]))
	case month > 0 || len(numbers) != 3:
		return Date{Fault: NotADate}
	case len(numbers[0]) == 4:
		return c.build(numbers[0], number(numbers[1]), number(numbers[2]))
	}
	return c.dayFirst(number(numbers[0]), number(numbers[1]), numbers[2])
}

// withoutTime cuts off the time of day, and the zone with it: a birthday is the
// date as it was written.
func withoutTime(cell string) string {
	before, _, found := strings.Cut(cell, ":")
	if !found {
		return cell
	}
	day := strings.TrimRightFunc(before, unicode.IsDigit)
	if len(before)-len(day) > 2 { // 29FEB1980:00:00:00
		return before
	}
	return strings.TrimRight(day, "T ,-")
}

func cutFraction(cell string) (whole, fraction string) {
	if i := strings.IndexAny(cell, ".,"); i >= 4 {
		return cell[:i], cell[i+1:]
	}
	return cell, ""
}

// fromNumber reads YYYYMMDD, DDMMYYYY or a spreadsheet's count of days. No date
// fits both of the first two, since no month is 19 or 20.
func (c Calendar) fromNumber(digits string) Date {
	switch n := number(digits); {
	case len(digits) == 8 && n/1e4 >= 1900 && n/100%100 <= 12:
		return c.build(digits[:4], n/100%100, n%100)
	case len(digits) == 7 || len(digits) == 8:
		return c.dayFirst(n/1e6, n/1e4%100, digits[len(digits)-4:])
	case len(digits) <= 5 && n > c.Today.Year(): // less is an age or a year
		return c.Serial(n)
	}
	return Date{Fault: NotADate}
}

// Serial reads a spreadsheet's count of days.
func (c Calendar) Serial(days int) Date {
	if c.From1904 {
		days += 1462
	}
	iso := time.Date(1899, time.December, 30+days, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	return Date{ISO: iso, Year: iso[:4]}
}

func (c Calendar) dayFirst(day, month int, year string) Date {
	d := c.build(year, month, day)
	switch {
	case d.Fault == NotADate:
		if swapped := c.build(year, day, month); swapped.Fault != NotADate {
			return Date{Year: swapped.Year, Order: MonthFirst, Fault: MonthComesFirst}
		}
	case day == month:
	case day > 12:
		d.Order = DayFirst
	default:
		d.Order = EitherOrder
	}
	return d
}

func (c Calendar) build(digits string, month, day int) Date {
	year := number(digits)
	at := func(year int) time.Time { return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC) }
	doubt := false
	if len(digits) == 2 {
		if year += c.Today.Year() / 100 * 100; at(year).After(c.Today) {
			year -= 100
		}
		doubt = c.Today.Year()-(year-100) <= oldest
	}
	t := at(year)
	switch {
	case len(digits) != 2 && len(digits) != 4, t.Year() != year, int(t.Month()) != month, t.Day() != day:
		return Date{Fault: NotADate}
	case doubt:
		return Date{Year: digits, Fault: CenturyInDoubt}
	}
	iso := t.Format(time.DateOnly)
	if iso == "0001-01-01" || iso == "1899-12-30" || iso == "1900-01-01" {
		return Date{} // what databases and spreadsheets write for no date
	}
	return Date{ISO: iso, Year: iso[:4]}
}

var months = [...][2]string{
	{"janeiro", "january"}, {"fevereiro", "february"}, {"marco", "march"}, {"abril", "april"},
	{"maio", "may"}, {"junho", "june"}, {"julho", "july"}, {"agosto", "august"},
	{"setembro", "september"}, {"outubro", "october"}, {"novembro", "november"}, {"dezembro", "december"},
}

// monthNamed returns the month whose name begins with word, or 0.
func monthNamed(word string) int {
	return 1 + slices.IndexFunc(months[:], func(names [2]string) bool {
		return len(word) >= 3 && (strings.HasPrefix(names[0], word) || strings.HasPrefix(names[1], word))
	})
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// number returns -1 for more digits than a date has.
func number(digits string) int {
	n, err := strconv.Atoi(digits)
	if err != nil || len(digits) > 8 {
		return -1
	}
	return n
}
