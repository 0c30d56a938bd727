package column

import "example.com/sigilo.git/service/internal/ident"

// A Nest is what the keys or elements around a value say of it. What one says holds
// for all that is nested in it, until one further in says otherwise.
type Nest struct {
	Rule  *Column // whose rule it gets
	Title *Column // whose title may make it personal
	Thing bool    // it is part of something that is no person
}

// Under returns the nest of what is under one more key.
func (outer Nest) Under(key *Column) Nest {
	n := Nest{Rule: key, Thing: key.Thing || outer.Thing && key.Anyone}
	if key.Given() {
		key.Match()
	} else if outer.Rule.Given() {
		n.Rule = outer.Rule
	}
	switch in := outer.Title; {
	case key.Kind != 0 && (!n.Thing || key.Kind != ident.Name):
		n.Title = key
	case in == nil:
	case in.Weak: // {"paciente":{"sexo":"F"}}, but {"subject":{"display":"Ana"}} and pandas' {"paciente":{"0":"Ana"}}
		if key.title == "display" || key.title != "" && key.title[0] <= '9' {
			n.Title = in
		}
	case !key.Thing || in.Kind == ident.Address && isCity(key.title):
		n.Title = in
	}
	return n
}

// isCity is true of the one thing that is part of an address.
func isCity(title string) bool {
	folded := ident.FoldTitle(title)
	return folded == "city" || folded == "cidade" || folded == "municipio"
}
