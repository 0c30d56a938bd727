package document

import (
	"fmt"
	"maps"
	"slices"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/document/column"
	"example.com/sigilo.git/service/internal/masking/document/field"
)

// An hl7Type says which components of a field are personal, counted from 1.
type hl7Type struct {
	title       column.Title
	first, last int
}

var (
	hl7Name    = hl7Type{column.Title{Kind: ident.Name}, 1, 3} // XPN: family, given, middle
	hl7Staff   = hl7Type{column.Title{Kind: ident.Name}, 2, 4} // XCN: the same, after an id
	hl7Birth   = hl7Type{column.Title{Kind: ident.Date, Birth: true}, 1, 1}
	hl7Address = hl7Type{column.Title{Kind: ident.Address}, 1, 8} // XAD, but for its state, country and type
)

var hl7Fields = map[string]map[int]hl7Type{
	"PID": {5: hl7Name, 6: hl7Name, 7: hl7Birth, 9: hl7Name, 11: hl7Address},
	"NK1": {2: hl7Name, 4: hl7Address, 16: hl7Birth, 26: hl7Name, 30: hl7Name, 32: hl7Address},
	"GT1": {3: hl7Name, 4: hl7Name, 5: hl7Address, 8: hl7Birth},
	"IN1": {16: hl7Name, 18: hl7Birth, 19: hl7Address},
	"MRG": {7: hl7Name},
	"PV1": {7: hl7Staff, 8: hl7Staff, 9: hl7Staff, 17: hl7Staff},
	"PD1": {4: hl7Staff},
	"ORC": {10: hl7Staff, 11: hl7Staff, 12: hl7Staff},
	"OBR": {10: hl7Staff, 16: hl7Staff, 28: hl7Staff},
	"OBX": {16: hl7Staff},
}

// An hl7Column is a listed field, in one job.
type hl7Column struct {
	hl7Type
	*column.Column
}

// An hl7Place follows where a component is in its message.
type hl7Place struct {
	columns   map[string][]hl7Column // by segment and field
	timestamp *column.Column         // nil unless dates are wanted

	segment          []hl7Column
	field, component int // how many have gone by
}

func newHL7Place(plan *column.Plan) *hl7Place {
	p := &hl7Place{columns: map[string][]hl7Column{}}
	for segment, fields := range hl7Fields {
		p.columns[segment] = make([]hl7Column, slices.Max(slices.Collect(maps.Keys(fields)))+1)
		for n, t := range fields {
			p.columns[segment][n] = hl7Column{t, plan.Fixed(fmt.Sprintf("%s-%d", segment, n), t.title)}
		}
	}
	if plan.Wanted()&ident.Date != 0 {
		p.timestamp = plan.Fixed("", column.Title{Kind: ident.Date})
	}
	return p
}

// pass moves past a component, and the separator after it.
func (p *hl7Place) pass(text []byte, separator byte) {
	switch separator {
	case '\r', '\n':
		p.segment, p.field, p.component = nil, 0, 0
	case '|':
		if p.field == 0 {
			p.segment = p.columns[string(text[max(0, len(text)-3):])]
		}
		p.field, p.component = p.field+1, 0
	case '~':
		p.component = 0
	case '^':
		p.component++
	}
}

// named returns the personal kind of the component with the given text. Besides the
// listed fields, any that is a timestamp has one.
func (p *hl7Place) named(text []byte) ident.Kinds {
	n := p.component + 1
	if p.field < len(p.segment) {
		if c := &p.segment[p.field]; c.first <= n && n <= c.last && (c.Kind != ident.Address || n != 4 && n != 6 && n != 7) {
			return c.Named(text)
		}
	}
	if p.timestamp != nil && len(text) >= 8 && field.Digits(text[:8]) == 8 && (text[0] == '1' || text[0] == '2') {
		return p.timestamp.Named(text)
	}
	return 0
}
