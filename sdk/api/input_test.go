package api

import (
	"encoding/json"
	"strings"
	"testing"
)

type sample struct {
	Name string  `json:"name"`
	Note *string `json:"note,omitempty"`
	Paging
}

func decodeSample(text string) (sample, error) {
	var values map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &values); err != nil {
		return sample{}, err
	}
	return Decode[sample](values)
}

func TestDecode(t *testing.T) {
	got, err := decodeSample(`{"name":"a","note":"","limit":3,"cursor":null}`)
	if err != nil || got.Name != "a" || got.Note == nil || got.Limit != 3 {
		t.Errorf("got %+v, %v", got, err)
	}
	for text, want := range map[string]string{
		`{}`:                          "name: is required",
		`{"name":null}`:               "name: is required",
		`{"name":4815162342}`:         "name: must be a string, in quotes",
		`{"name":"a","limit":"4815"}`: "limit: must be a whole number",
		`{"Name":"a"}`:                "Name: unknown field; use only name, note, limit, cursor",
		`{"name":"a","4815":1}`:       "unknown field; use only name, note, limit, cursor",
	} {
		if _, err := decodeSample(text); CodeOf(err) != CodeInvalid || err.Error() != want {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func FuzzDecodeQuotesNoNumber(f *testing.F) {
	f.Add(`{"name":12,"34":"56","limit":7.8}`)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := decodeSample(text); CodeOf(err) != "" && strings.ContainsAny(err.Error(), "0123456789") {
			t.Errorf("%q gave %v", text, err)
		}
	})
}

func TestPathsNameFields(t *testing.T) {
	for _, op := range Operations() {
		path := op.Path
		for _, f := range op.Fields() {
			if f.Place == InPath && f.Required {
				path = strings.Replace(path, "{"+f.Name+"}", "", 1)
			}
		}
		if strings.Contains(path, "{") {
			t.Errorf("%s: %s names something that is not a required field of its input", op.Name, op.Path)
		}
	}
}
