// Package ident knows Brazilian identifiers one value at a time: their check
// digits, how a spreadsheet damages them, the names that they go by, and how to
// make synthetic ones. It also has the words of columns' titles.
//
// It does not search text, and knows nothing of files, HTTP or SQL.
package ident

import (
	"math/bits"
	"slices"

	"example.com/sigilo.git/sdk/api"
)

// Kinds is a set of kinds of identifier.
type Kinds uint16

// The sets of one kind.
const (
	CPF Kinds = 1 << iota
	CNS
	CNPJ
	PIS
	Phone
	Email
	Name
	Date
	Address
)

const (
	// Checked is the kinds that have check digits.
	Checked = CPF | CNS | CNPJ | PIS
	// Personal is the kinds that tell who a person is, but are not identifiers.
	Personal = Name | Date | Address
	all      = Checked | Phone | Email
)

// kindNames is in the order of the bits.
var kindNames = []api.Kind{
	api.KindCPF, api.KindCNS, api.KindCNPJ, api.KindPIS, api.KindPhone, api.KindEmail,
	api.KindName, api.KindDate, api.KindAddress,
}

// ParseKinds reads the option that says what to look for. None means CPF and CNS.
func ParseKinds(kinds []api.Kind) (Kinds, error) {
	if len(kinds) == 0 {
		return CPF | CNS, nil
	}
	var set Kinds
	for _, kind := range kinds {
		switch {
		case kind == api.KindAll:
			set |= all
		case kind == api.KindPersonal:
			set |= all | Personal
		case SetOf(kind) == 0:
			return 0, api.Invalidf("kinds", "unknown kind; use cpf, cns, cnpj, pis, phone, email, all, name, date, address or personal")
		}
		set |= SetOf(kind)
	}
	return set, nil
}

// CheckKind checks the option that says what to validate a value as. It may be
// empty.
func CheckKind(kind api.Kind) error {
	if kind != "" && SetOf(kind)&Checked == 0 {
		return api.Invalidf("kind", "not a kind with check digits; use cpf, cns, cnpj or pis")
	}
	return nil
}

// SetOf returns the set of one kind, or 0 if there is no such kind.
func SetOf(kind api.Kind) Kinds {
	if i := slices.Index(kindNames, kind); i >= 0 {
		return 1 << i
	}
	return 0
}

// Has reports whether the set holds kind.
func (k Kinds) Has(kind api.Kind) bool { return k&SetOf(kind) != 0 }

// List returns the set's kinds, always in the same order.
func (k Kinds) List() []api.Kind {
	return slices.DeleteFunc(slices.Clone(kindNames), func(kind api.Kind) bool { return !k.Has(kind) })
}

// Kind returns the first kind of the set's List, or api.KindUnknown.
func (k Kinds) Kind() api.Kind {
	if k == 0 {
		return api.KindUnknown
	}
	return kindNames[bits.TrailingZeros16(uint16(k))]
}

// Length returns how many characters a value of one Checked kind has.
func (k Kinds) Length() int {
	switch k {
	case CNS:
		return 15
	case CNPJ:
		return 14
	case CPF, PIS:
		return 11
	}
	return 0
}
