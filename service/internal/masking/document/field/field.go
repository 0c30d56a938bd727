// Package field says what a name tells about the value that it goes with: a
// header, a JSON key, an XML element or attribute. It never sees a document.
package field

import (
	"bytes"
	"strings"

	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/masking/lazy"
)

const (
	// MaxName is the length past which text is not a header or a key.
	MaxName = 96
	// MaxLabel is the same for text that labels its neighbour.
	MaxLabel = 32
)

// Plausible reports whether a value is a number long enough to take a hint about
// its kind that is weaker than its own name, such as the word before it. A date
// is not.
func Plausible(value []byte) bool {
	digits := 0
	for _, b := range value {
		switch b {
		case '.', ',', '-', '/', ' ', 'E', 'e':
		case '+':
			digits += 6 // 7E+14
		default:
			if b < '0' || b > '9' {
				return IsMasked(value)
			}
			digits++
		}
	}
	return digits >= 9
}

// A Role is what a name says.
//
// Often one field gives the kind of another, as "system" does for "value" in
// FHIR, and "tipo" for "numero". The first Tells and the second Holds.
type Role struct {
	Kinds      ident.Kinds // the value is one of these
	Tells      bool        // the value may name the kind of a neighbour
	Holds      bool        // the value is of the kind that a neighbour or parent names
	Attachment bool        // the value may be a file, in base64
	Titles     bool        // the value may be a list of a table's titles
}

// roles is keyed by a name's letters, in lower case.
var roles = func() map[string]Role {
	roles := map[string]Role{}
	for role, names := range map[Role]string{
		{Tells: true}: "system root type kind name key label field url " +
			"tipo nome chave campo sistema tipodocumento tipodoc tpdocumento tpdoc documenttype doctype",
		{Holds: true}: "value number extension valuestring numberlong string document " +
			"valor numero nmero num nr documento doc numerodocumento nudocumento documentnumber",
		{Attachment: true}: "data base content attachment file valuebasebinary conteudo anexo arquivo",
		{Titles: true}:     "columns cols columnnames fields headers header colunas campos cabecalho",
	} {
		for name := range strings.FieldsSeq(names) {
			roles[name] = role
		}
	}
	return roles
}()

// Names works out roles, and remembers the recent ones: a file repeats the same
// few names. The zero value is ready to use.
type Names struct {
	known map[string]Role
}

// Role returns what a name says about its value.
func (n *Names) Role(name []byte) Role {
	role, ok := n.known[string(name)]
	if ok || len(name) > MaxName {
		return role
	}
	role = RoleOf(name)
	if n.known == nil || len(n.known) == 4096 {
		n.known = map[string]Role{}
	}
	n.known[string(name)] = role
	return role
}

// RoleOf is [Names.Role] without the memory.
func RoleOf(name []byte) Role {
	if len(name) > MaxName {
		return Role{}
	}
	letters := make([]byte, 0, MaxName)
	for _, b := range name {
		if b |= 0x20; 'a' <= b && b <= 'z' {
			letters = append(letters, b)
		}
	}
	role := roles[string(letters)]
	role.Kinds = named(name)
	role.Holds = role.Holds || len(name) > 0 && Digits(name) == len(name) // pandas writes {"cpf":{"0":…}}
	return role
}

// The Ministry of Health's object identifiers.
var oids = map[string]string{
	"2.16.840.1.113883.13.236": "cns",
	"2.16.840.1.113883.13.237": "cpf",
}

// Label returns the kinds that a value names: "CPF", or a naming system's URL
// or object identifier.
func (n *Names) Label(value []byte) ident.Kinds {
	if len(value) > 2*MaxName {
		return 0
	}
	if bytes.HasPrefix(value, []byte("http")) || bytes.HasPrefix(value, []byte("urn:")) {
		value = bytes.TrimRight(value, "/")
		value = value[bytes.LastIndexAny(value, "/:#")+1:]
	}
	if name, ok := oids[string(value)]; ok {
		value = []byte(name)
	}
	return named(value)
}

// named is [ident.Named] for what may be data instead: text that holds a number,
// or did before it was masked, names nothing.
func named(text []byte) ident.Kinds {
	kinds := ident.Named(string(text))
	if kinds != 0 && (Digits(text) >= 5 || placeholder().Match(text)) {
		return 0
	}
	return kinds
}

var placeholder = lazy.Regexp(`\[((CPF|CNS|CNPJ|PIS|PHONE|EMAIL|NAME|DATE|ADDRESS|COLUMN)(:[a-z]+)?|pat_[a-z]+)\]|\*\*\*[. ][-*. 0-9]{10,14}`)

// IsMasked reports whether a value is a placeholder. It must count as the number
// that it was, or a masked file would be read another way than its original.
func IsMasked(value []byte) bool {
	return len(value) > 0 && (value[0] == '[' || value[0] == '*') && len(placeholder().Find(value)) == len(value)
}

// Digits counts the digits in text.
func Digits(text []byte) (digits int) {
	for _, b := range text {
		if '0' <= b && b <= '9' {
			digits++
		}
	}
	return digits
}
