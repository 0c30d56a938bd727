// Package column decides what is done with a table's column or a JSON key: by the
// caller's rules, and by whether its title says that it holds names, dates or
// addresses. It sees titles and single values, never a file.
package column

import (
	"slices"
	"strconv"
	"strings"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident"
)

// A Rule is what to do with the values of a column.
type Rule int

// The rules.
const (
	Search Rule = iota
	Keep
	Blank
	Year
	Pseudonym
)

var ruleNames = []string{"search", "keep", "blank", "year", "pseudonym"}

// Removes reports whether a rule takes whole values away.
func (r Rule) Removes() bool { return r > Keep }

// Rules are what a caller asked for, and what came of it in all the files of one
// request.
type Rules struct {
	wanted ident.Kinds // of the personal ones
	given  []*given
	others *given // the rule for *, if any
	*Notes
}

// Notes are the columns that a report names.
type Notes struct {
	Kept      []string        // the titles of the columns that were not searched
	Unhandled []api.Unhandled // personal columns that nothing was asked of
}

// A given is one TITLE=RULE.
type given struct {
	title, folded string
	rule          Rule
	matched       bool
}

// Parse reads the option that gives columns their rules.
func Parse(options []string, wanted ident.Kinds) (*Rules, error) {
	r := &Rules{wanted: wanted & ident.Personal, Notes: &Notes{}}
	for _, option := range options {
		i := strings.LastIndexByte(option, '=')
		title, rule := strings.TrimSpace(option[:max(0, i)]), slices.Index(ruleNames, strings.ToLower(strings.TrimSpace(option[i+1:])))
		if title == "" || rule < 0 {
			return nil, api.Invalidf("column", "write TITLE=RULE, where the rule is search, keep, blank, year or pseudonym")
		}
		g := &given{title: title, folded: fold(title), rule: Rule(rule)}
		if position, _ := strconv.Atoi(title[1:]); title[0] == '#' && position > 0 {
			g.folded = title
		}
		if slices.ContainsFunc(r.given, func(other *given) bool { return other.folded == g.folded && other.rule != g.rule }) {
			return nil, api.Invalidf("column", "one title has two rules; give it one")
		}
		r.given = append(r.given, g)
		if title == "*" {
			r.others = g
		}
	}
	r.given = slices.DeleteFunc(r.given, func(g *given) bool { return g.title == "*" })
	return r, nil
}

// fold leaves a title such as "%" as it is, since it has no words.
func fold(title string) string {
	if folded := ident.FoldTitle(title); folded != "" {
		return folded
	}
	return strings.TrimSpace(title)
}

// Any reports whether a rule was given.
func (r *Rules) Any() bool { return r != nil && (r.others != nil || len(r.given) > 0) }

// Uses reports whether some column has the rule.
func (r *Rules) Uses(rule Rule) bool {
	return r.others != nil && r.others.rule == rule || slices.ContainsFunc(r.given, func(g *given) bool { return g.rule == rule })
}

// Removes reports whether some rule takes values away.
func (r *Rules) Removes() bool { return r.Uses(Blank) || r.Uses(Year) || r.Uses(Pseudonym) }

// Missing returns the titles that no column has had so far.
func (r *Rules) Missing() (titles []string) {
	for _, g := range r.given {
		if !g.matched {
			titles = append(titles, g.title)
		}
	}
	return titles
}

// maxListed bounds the titles that are remembered: a JSON file may have millions.
const maxListed = 1000

func appendNew[T comparable](list []T, item T) []T {
	if len(list) == maxListed || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
