// Package object reads and writes the objects that a PDF is made of. A viewer
// reads only those that it is led to; this package reads the file from end to end,
// so that nothing in it goes unseen. It knows nothing of fonts or identifiers.
package object

import (
	"strings"

	"golang.org/x/text/encoding/unicode"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident/charset"
)

// A Value is nil, a bool, a float64, or one of the types below.
type Value = any

type (
	// A Name is written /Name.
	Name string
	// A String holds bytes, which may or may not be text.
	String string
	// A Keyword is a bare word, such as endobj or an operator in a page's content.
	Keyword string
	// An Array is a list.
	Array []Value
	// A Dict is a dictionary.
	Dict map[Name]Value
	// A Stream is data with a Dict that says how it is packed.
	Stream struct {
		Dict
		Data []byte
	}
	// A Ref is a numbered object. All that refer to one object share one Ref.
	Ref struct{ Value Value }
)

// Resolve returns what v refers to, or v itself.
func Resolve(v Value) Value {
	if ref, ok := v.(*Ref); ok {
		return ref.Value
	}
	return v
}

// As returns what v is or refers to, or the zero value if that is not a T.
func As[T any](v Value) T {
	t, _ := Resolve(v).(T)
	return t
}

// Sub returns the dictionary under a key, or nil.
func (d Dict) Sub(key Name) Dict { return As[Dict](d[key]) }

// Name returns the name under a key, or "".
func (d Dict) Name(key Name) Name { return As[Name](d[key]) }

// List returns an array's items, or else the one value that stands in its place.
func List(v Value) Array {
	if list, ok := Resolve(v).(Array); ok || Resolve(v) == nil {
		return list
	}
	return Array{v}
}

// Numbers returns an array of exactly n numbers, or nil.
func Numbers(v Value, n int) (numbers []float64) {
	if list := As[Array](v); len(list) == n {
		for _, item := range list {
			numbers = append(numbers, As[float64](item))
		}
	}
	return numbers
}

// Text returns the string in UTF-8.
func (s String) Text() []byte {
	if strings.HasPrefix(string(s), "\xFE\xFF") || strings.HasPrefix(string(s), "\xFF\xFE") {
		text, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Bytes([]byte(s)) // replaces what is wrong
		return text
	}
	return []byte(charset.String([]byte(s)))
}

// Damaged returns the error for a file that breaks the format.
func Damaged() error {
	return api.Errorf(api.CodeUnreadable, "cannot read a PDF that is damaged or cut short; fetch or save it again")
}

// TooLarge returns the error for a file that passes a limit.
func TooLarge(limit int, unit string) error {
	return api.Errorf(api.CodeTooLarge, "the PDF is over the limit of %d %s; split it, or export it as text", limit, unit)
}
