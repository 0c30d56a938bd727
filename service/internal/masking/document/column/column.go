package column

import (
	"bytes"
	"strconv"
	"strings"
	"time"
	"unicode"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/ident/calendar"
	"example.com/sigilo.git/service/internal/ident/charset"
	"example.com/sigilo.git/service/internal/masking/document/field"
	"example.com/sigilo.git/service/internal/masking/lazy"
)

// A Column is a table's column or a JSON key. A nil Column is searched, and says
// nothing of its values.
type Column struct {
	Title
	Role field.Role // what its title says of identifiers

	plan       *Plan
	given      *given
	title      string
	unreported bool
}

// Rule returns the column's rule.
func (c *Column) Rule() Rule {
	if c == nil || c.given == nil {
		return Search
	}
	return c.given.rule
}

// Given reports whether a rule names the column itself, as * does not.
func (c *Column) Given() bool { return c != nil && c.given != nil && c.given != c.plan.others }

// SkipsSearch takes a column that has a value, and reports whether its rule takes the
// place of a search.
func (c *Column) SkipsSearch() bool {
	if c.Rule() != Search && c.unreported {
		c.addToReport()
	}
	return c.Rule() != Search
}

// Named takes a value that is to be searched, and returns the personal kind that
// it is named for, if that is wanted.
func (c *Column) Named(value []byte) ident.Kinds {
	if c == nil || c.Kind == 0 || !c.unreported && c.Kind&c.plan.wanted == 0 || !c.Fits(value) {
		return 0
	}
	if c.unreported {
		c.addToReport()
	}
	return c.Kind & c.plan.wanted
}

// Fits reports whether a value can be what the title says. A code, a yes or no, a
// year alone and a placeholder cannot.
func (t *Title) Fits(value []byte) bool {
	value = bytes.TrimSpace(value)
	hasDigit := bytes.ContainsAny(value, "0123456789")
	switch {
	case IsPlaceholder(value), len(value) <= len("false") && notAValue().Match(value):
		return false
	case t.Birth:
		return hasDigit && !isYear().Match(value)
	case t.Kind == ident.Date:
		return hasDigit && year(value) != ""
	case t.Kind == ident.Name && t.Weak && hasDigit && !bytes.Contains(value, []byte(" ")):
		return false
	}
	return bytes.ContainsFunc(value, unicode.IsLetter) || hasDigit && t.Kind == ident.Address
}

var (
	notAValue   = lazy.Regexp(`(?i)^(?:s|n|sim|n.o|true|false|total|null|\\N)?$`)
	null        = lazy.Regexp(`(?i)^(?:[-./? ]*|null|n/?a|nan|\\N)$`)
	isYear      = lazy.Regexp(`^(?:\d\d|(?:1[89]|20)\d\d(?:[.,]0)?)$`)
	placeholder = lazy.Regexp(`^\[(?:[A-Z]{3,7}(?::[a-z]{16})?|pat_[a-z]+)\]$`)
	monthOfYear = lazy.Regexp(`^(?:(?:\d\d?|\pL{3,9})(?:[-/. ]| de )((?:19|20)\d\d)|((?:19|20)\d\d)[-/]\d\d?)$`)
	timestamp   = lazy.Regexp(`^((?:19|20)\d{6})\d{4}`)
)

// IsPlaceholder reports whether a whole value is one that masking wrote.
func IsPlaceholder(value []byte) bool {
	return len(value) > 0 && value[0] == '[' && placeholder().Match(value)
}

// IsNull reports whether a value is a sign for none, such as a dash.
func IsNull(value []byte) bool { return len(value) <= len("null") && null().Match(value) }

// YearOf cuts a date to its year. The result is false if the value is no date.
func YearOf(value []byte) (string, bool) {
	if isYear().Match(value) {
		return string(value), true
	}
	y := year(value)
	return y, y != ""
}

func year(value []byte) string {
	const day = 24 * 60 * 60 * 1000
	if len(value) > 64 {
		return ""
	}
	text := charset.String(value)
	if d := (calendar.Calendar{Today: time.Now()}).Read(text); d.Year != "" {
		return d.Year
	}
	if ms, err := strconv.ParseInt(text, 10, 64); err == nil && ms != 0 && ms%day == 0 { // as pandas writes dates in JSON
		return strconv.Itoa(time.UnixMilli(ms).UTC().Year())
	}
	if m := timestamp().FindStringSubmatch(text); m != nil {
		return year([]byte(m[1]))
	}
	if m := monthOfYear().FindStringSubmatch(text); m != nil {
		return strings.Join(m[1:], "")
	}
	return ""
}
