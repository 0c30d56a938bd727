package column

import (
	"cmp"
	"strconv"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/ident/charset"
	"example.com/sigilo.git/service/internal/masking/document/field"
)

// maxTitle is the length past which text is not a title. A form's questions are long.
const maxTitle = 512

// A Plan applies the rules to one file. A nil Plan asks for nothing.
type Plan struct {
	*Rules
	known map[string]*Column
	had   map[*given]bool

	ruleless   *Plan
	hasColumns bool
	// atRisk is set if some values may be those that a rule was meant for, under
	// another title or under none.
	atRisk bool
}

// NewPlan starts on a file.
func (r *Rules) NewPlan() *Plan {
	return &Plan{Rules: r, known: map[string]*Column{}, had: map[*given]bool{}}
}

// WithoutRules returns a plan for a part of the file that rules do not apply to.
func (p *Plan) WithoutRules() *Plan {
	if !p.Any() {
		return p
	}
	if p.ruleless == nil {
		p.ruleless = (&Rules{wanted: p.wanted, Notes: p.Notes}).NewPlan()
	}
	return p.ruleless
}

// Active reports whether the titles can change the result. If not, they are read
// only to say what was left.
func (p *Plan) Active() bool { return p != nil && (p.wanted != 0 || p.Any()) }

// Wanted returns the personal kinds that are looked for.
func (p *Plan) Wanted() ident.Kinds {
	if p == nil {
		return 0
	}
	return p.wanted
}

// NeedsColumns reports whether a file without columns is refused.
func (p *Plan) NeedsColumns() bool { return p != nil && p.others != nil }

// ColumnlessError returns the error for a file that has no columns, if that is one.
func (p *Plan) ColumnlessError() error {
	if !p.NeedsColumns() {
		return nil
	}
	return api.Errorf(api.CodeUnreadable, "it has no columns or keys for the title * to stand for; mask it separately without that rule, or give its format")
}

// HasColumns reports whether Start was called.
func (p *Plan) HasColumns() bool { return p.hasColumns }

// Start says that the file has columns or keys.
func (p *Plan) Start() { p.hasColumns = true }

// NoteUntitled says that it has rows whose titles are not known.
func (p *Plan) NoteUntitled() { p.atRisk = true }

// Lacks returns a title whose rule the file may have needed, and did not get.
func (p *Plan) Lacks() (title string, ok bool) {
	for _, g := range p.given {
		if p.atRisk && g.rule.Removes() && !p.had[g] && (p.others == nil || !p.others.rule.Removes()) {
			return g.title, true
		}
	}
	return "", false
}

// Lookup returns the column with a title, or with what may be one. The result is
// shared between calls.
func (p *Plan) Lookup(title []byte) *Column {
	if c := p.known[string(title)]; c != nil {
		return c
	}
	c := &Column{plan: p, given: p.others, unreported: true}
	if len(title) > maxTitle {
		return c
	}
	c.title, c.Role = charset.String(title), field.RoleOf(title)
	if digits := field.Digits(title); digits < 5 && digits < len(title) { // or it is data, as many JSON keys are
		c.Title = ReadTitle(c.title)
	}
	if len(p.given) > 0 {
		c.given = cmp.Or(p.find(fold(c.title)), p.others)
	}
	if len(p.known) == 4096 {
		clear(p.known)
	}
	p.known[string(title)] = c
	return c
}

func (p *Plan) find(folded string) *given {
	for _, g := range p.given {
		if g.folded == folded {
			return g
		}
	}
	return nil
}

// At returns a table's column, given its position from 0, its title, and the column
// to its left, if any. If quote is false, the title may be data, and is never shown.
func (p *Plan) At(position int, title []byte, left *Column, quote bool) *Column {
	c, byPosition := *p.Lookup(title), "#"+strconv.Itoa(position+1)
	if g := p.find(byPosition); g != nil {
		c.given = g
	}
	c.unreported = true
	if !quote && !c.Known || c.title == "" {
		c.title, c.Known = byPosition, true
	}
	if c.Nearby && left != nil && left.Kind == ident.Address {
		c.Kind = ident.Address
	}
	c.Match()
	return &c
}

// Fixed returns a column whose kind a standard gives, and that takes no rule.
func (p *Plan) Fixed(name string, title Title) *Column {
	return &Column{Title: title, plan: p, title: name, unreported: true}
}

// Of returns c as a column of a table with a name. A rule may then say
// table.column, and the name of a thing is no person's.
func (c *Column) Of(table string) *Column {
	if len(c.plan.given) > 0 {
		c.given = cmp.Or(c.plan.find(fold(table+"."+c.title)), c.given)
		c.Match()
	}
	if c.Anyone && c.Kind == ident.Name && c.plan.Lookup([]byte(table)).Thing {
		c.Kind = 0
	}
	return c
}

// Match records that the file has the column.
func (c *Column) Match() {
	if !c.Given() || c.plan.had[c.given] {
		return
	}
	for _, g := range c.plan.given { // a title may be given twice
		if g.folded == c.given.folded || g.folded == fold(c.title) {
			g.matched, c.plan.had[g] = true, true
		}
	}
}

// addToReport reports on a column, once it has a value.
func (c *Column) addToReport() {
	p := c.plan
	c.unreported = false
	switch {
	case c.Rule() == Keep:
		p.Kept = appendNew(p.Kept, c.title)
	case c.Rule() == Search && !c.Given() && c.Kind&^p.wanted != 0 && (c.Kind != ident.Date || c.Birth):
		p.Unhandled, p.atRisk = appendNew(p.Unhandled, api.Unhandled{Column: c.title, Kind: c.Kind.Kind()}), true
	}
}
