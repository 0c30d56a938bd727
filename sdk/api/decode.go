package api

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Decode makes an input from its fields' JSON values, for the service, the CLI
// and the MCP server alike. It refuses an unknown, missing or wrong field at any
// depth, by its path: "lines[0].price_cents: is required". Unlike encoding/json
// and schema validators, it never quotes a value.
func Decode[In any](values map[string]json.RawMessage) (In, error) {
	in, err := DecodeAs(reflect.TypeFor[In](), values)
	return in.(In), err
}

// DecodeAs is [Decode] for a type that is known only at run time.
func DecodeAs(t reflect.Type, values map[string]json.RawMessage) (any, error) {
	in := reflect.New(t).Elem()
	err := ShapeOf(t).decodeFields("", values, in)
	return in.Interface(), err
}

func (s *Shape) decodeFields(path string, values map[string]json.RawMessage, into reflect.Value) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !slices.ContainsFunc(s.Fields, func(f Field) bool { return f.Name == name }) {
			return s.unknownField(path, name)
		}
	}
	for _, f := range s.Fields {
		if err := f.decode(joinPath(path, f.Name), values[f.Name], into.FieldByIndex(f.index)); err != nil {
			return err
		}
	}
	return nil
}

// decode is given no data for a field that was left out.
func (f Field) decode(path string, data json.RawMessage, into reflect.Value) error {
	if f.Nullable {
		into.Field(nullableSet).SetBool(data != nil)
		into = into.Field(nullableValue)
	}
	null := string(data) == "null"
	switch omitted := data == nil || null && nullIsOmitted; {
	case null && f.Nullable:
		return nil
	case omitted && f.Required:
		return Invalidf(path, "is required")
	case omitted:
		return nil
	case f.Shape.Enum != nil && string(data) == `""` && !f.Required && into.Kind() == reflect.String:
		return nil // it is the zero value, which stands for omitted
	}
	if err := f.Shape.decode(path, data, into); err != nil {
		return err
	}
	return f.checkBounds(path, data, reflect.Indirect(into))
}

func (s *Shape) decode(path string, data json.RawMessage, into reflect.Value) error {
	for into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	switch s.Type {
	case TypeEither:
		return s.decodeEither(path, data, into)
	case TypeList:
		return s.decodeList(path, data, into)
	case TypeObject, TypeMap:
		members, err := membersAt(path, data)
		if err != nil {
			return err
		}
		if s.Type == TypeMap {
			return s.decodeMap(path, members, into)
		}
		return s.decodeFields(path, members, into)
	}
	quotedNumber := s.Type == TypeNumber && bytes.HasPrefix(data, []byte(`"`)) // a json.Number would take it
	if string(data) == "null" && s.Type != TypeAny || quotedNumber || json.Unmarshal(data, into.Addr().Interface()) != nil {
		return s.mismatch(path, data)
	}
	if s.Enum != nil && !slices.Contains(s.Enum, into.String()) {
		return s.unknownValue(path)
	}
	if t, ok := into.Interface().(time.Time); ok {
		if _, err := t.MarshalJSON(); err != nil { // package time reads an offset of +24:00, and cannot write it
			return s.mismatch(path, data)
		}
	}
	return nil
}

func (s *Shape) decodeList(path string, data json.RawMessage, into reflect.Value) error {
	var items []json.RawMessage
	if json.Unmarshal(data, &items) != nil || items == nil {
		return s.mismatch(path, data)
	}
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		if err := s.decodeItem(itemPath(path, i), item, into.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Shape) decodeMap(path string, members map[string]json.RawMessage, into reflect.Value) error {
	into.Set(reflect.MakeMap(into.Type()))
	for _, key := range slices.Sorted(maps.Keys(members)) {
		value := reflect.New(into.Type().Elem()).Elem()
		if err := s.decodeItem(keyPath(path, key), members[key], value); err != nil {
			return err
		}
		into.SetMapIndex(reflect.ValueOf(key).Convert(into.Type().Key()), value)
	}
	return nil
}

func (s *Shape) decodeItem(path string, data json.RawMessage, into reflect.Value) error {
	if s.NullItems && string(data) == "null" {
		return nil
	}
	return s.Elem.decode(path, data, into)
}

// measures says, for each type that may have bounds, how errors and schemas name them.
var measures = map[Type]struct{ unit, min, max string }{
	TypeInteger: {"", "minimum", "maximum"},
	TypeNumber:  {"", "minimum", "maximum"},
	TypeString:  {" in length", "minLength", "maxLength"},
	TypeList:    {" in length", "minItems", "maxItems"},
	TypeMap:     {" in length", "minProperties", "maxProperties"},
}

func (f Field) checkBounds(path string, data json.RawMessage, value reflect.Value) error {
	if f.Min == nil && f.Max == nil {
		return nil
	}
	var size float64
	switch f.Shape.Type {
	case TypeString:
		var text string
		_ = json.Unmarshal(data, &text) // it has been decoded once
		size = float64(utf8.RuneCountInString(text))
	case TypeList, TypeMap:
		size = float64(value.Len())
	default:
		_ = json.Unmarshal(data, &size) // as above
	}
	if f.Min != nil && size < *f.Min || f.Max != nil && size > *f.Max {
		return Invalidf(path, "must be %s", f.Bounds())
	}
	return nil
}

// Bounds says in words what Min and Max allow, or returns "" if they allow all.
func (f Field) Bounds() string {
	number := func(n *float64) string { return strconv.FormatFloat(*n, 'f', -1, 64) }
	unit := measures[f.Shape.Type].unit
	switch {
	case f.Min != nil && f.Max != nil:
		return number(f.Min) + " to " + number(f.Max) + unit
	case f.Min != nil:
		return number(f.Min) + " or more" + unit
	case f.Max != nil:
		return number(f.Max) + " or less" + unit
	}
	return ""
}

func (s *Shape) mismatch(path string, data json.RawMessage) error {
	if s.Type == TypeInteger && strings.Trim(string(data), "-0123456789") == "" {
		return Invalidf(path, "is out of range")
	}
	if s.Type == TypeString && s.Format == "" && bytes.HasPrefix(data, []byte(`"`)) { // its UnmarshalText refused it
		return Invalidf(path, "is not a valid %s", s.Name)
	}
	return Invalidf(path, "must be %s", s.describe())
}

func (s *Shape) describe() string {
	switch {
	case s.Enum != nil:
		return "one of " + strings.Join(s.Enum, ", ")
	case s.Format == FormatTime:
		return "a time such as 2026-01-31T09:00:00Z"
	case s.Format != "":
		return "a string in base64"
	case s.Type == TypeEither:
		return s.OneOf[0].describe() + ", or " + s.OneOf[1].describe()
	case s.Type == TypeList:
		return "a list, each item " + s.Elem.describe()
	}
	return map[Type]string{
		TypeString: "a string, in quotes", TypeInteger: "a whole number", TypeNumber: "a number", TypeBoolean: "true or false",
		TypeMap: "an object", TypeObject: "an object", TypeAny: "valid JSON",
	}[s.Type]
}

// unknownValue calls the value after the last word of its type: "unknown status".
func (s *Shape) unknownValue(path string) error {
	noun := "value"
	if i := strings.LastIndexFunc(s.Name, unicode.IsUpper); i >= 0 && i < len(s.Name)-1 {
		noun = strings.ToLower(s.Name[i:])
	}
	return Invalidf(path, "unknown %s; use one of %s", noun, strings.Join(s.Enum, ", "))
}

func (s *Shape) unknownField(path, name string) error {
	if isName(name) {
		path = joinPath(path, name)
	}
	if len(s.Fields) == 0 {
		return Invalidf(path, "unknown field; this operation takes none")
	}
	known := make([]string, len(s.Fields))
	for i, f := range s.Fields {
		known[i] = f.Name
	}
	return Invalidf(path, "unknown field; use only %s", strings.Join(known, ", "))
}

// isName reports whether a key that the caller chose looks like a field's name,
// as address2 does. Any other may be a value in the wrong place, and is not shown.
func isName(key string) bool {
	word := strings.TrimRight(key, "0123456789")
	return word != "" && len(key) <= min(40, len(word)+3) && strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz_-") == ""
}

func joinPath(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }

func itemPath(path string, i int) string { return fmt.Sprintf("%s[%d]", path, i) }

func keyPath(path, key string) string {
	if isName(key) {
		return joinPath(path, key)
	}
	return path + "[…]"
}
