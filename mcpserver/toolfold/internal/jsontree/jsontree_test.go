package jsontree

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"
)

// FuzzParse holds the reader to encoding/json.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		` { "b" : [ 1, -2.5E+3, 1e999, true, false, null, [], {} ] , "a\"\\" : "\\", "b": {"\u0061": ",]}"} } `,
		`0`, `""`, `[`, `{"a":1,}`, "\"\xff\"",
	} {
		f.Add([]byte(seed))
	}
	decode := func(text []byte) (value any) {
		dec := json.NewDecoder(bytes.NewReader(text))
		dec.UseNumber()
		_ = dec.Decode(&value)
		return value
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		v := Parse(text)
		if (v != nil) != json.Valid(text) {
			t.Fatalf("got %v", v)
		}
		if v != nil && (!bytes.Equal(v.Raw(), bytes.TrimSpace(text)) || !reflect.DeepEqual(decode(v.Append(nil)), decode(text))) {
			t.Fatalf("read %s, and wrote %s", v.Raw(), v.Append(nil))
		}
	})
}
