package lock

import (
	"encoding/json"
	"maps"
	"testing"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/catalog"
)

func TestUpdate(t *testing.T) {
	was := func(status Status) Entry { return Entry{"old", status, "2020-01-01", "first", "2020-01-01"} }
	old := &Lock{Tools: map[string]Entry{
		"s/changed": was(Active), "s/held": was(Staging), "s/gone": was(Active), "s/gone-blocked": was(Blocked), "down/t": was(Active),
	}}
	tools := []catalog.Tool{{Server: "s", Name: "changed"}, {Server: "s", Name: "held"}, {Server: "s", Name: "new"}}
	hash := tools[0].Hash()
	got := Update(old, tools, []string{"down"}, "second", time.Date(2021, 2, 3, 0, 0, 0, 0, time.UTC))
	want := map[string]Entry{
		"s/changed":      {hash, Active, "2020-01-01", "first", "2021-02-03"},
		"s/held":         {hash, Staging, "2020-01-01", "first", "2021-02-03"},
		"s/new":          {hash, Active, "2021-02-03", "second", "2021-02-03"},
		"s/gone-blocked": was(Blocked),
		"down/t":         was(Active),
	}
	if !maps.Equal(got.Tools, want) {
		t.Errorf("got  %v\nwant %v", got.Tools, want)
	}
}

func TestParseRefusesWhatItCannotBeSureOf(t *testing.T) {
	for _, text := range []string{
		``, `null`, `{"version":1}`, `{"version":2,"tools":{}}`, "<<<<<<< HEAD\n{}",
		`{"version":1,"tools":{"a":{}}}`, `{"version":1,"tools":{"a":"blocked"}}`,
		`{"version":1,"tools":{"a":{"status":"blocked"},"a":{"status":"active"}}}`,
	} {
		if l, err := parse([]byte(text)); err == nil {
			t.Errorf("%s: read as %v", text, l)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"version":1,"tools":{"a/b":{"hash":"h","status":" Blocked"}, /* why */}}`)
	f.Fuzz(func(t *testing.T, text string) {
		l, err := parse([]byte(text))
		if err != nil {
			return
		}
		saved, _ := json.Marshal(l)
		if again, err := parse(saved); err != nil || !maps.Equal(again.Tools, l.Tools) {
			t.Errorf("%s came back as %v, %v", saved, again, err)
		}
	})
}
