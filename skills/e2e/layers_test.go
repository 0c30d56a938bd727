package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/skills/e2e/harness"
)

const (
	sentence       = "Paciente FULANO DE TAL, CPF 529.982.247-25, CNS 700 0000 0000 0005. CPF do acompanhante 111.222.333-00."
	maskedSentence = "Paciente FULANO DE TAL, CPF [CPF], CNS [CNS]. CPF do acompanhante [CPF]."
	fulano         = `{"name":"Fulano de Tal","cpf":"529.982.247-25"}`
)

func TestEveryWayInMasksAlike(t *testing.T) {
	harness.Each(t, func(t *testing.T, user *harness.User) {
		counts := harness.Lines[map[api.Kind]api.Tally](t, user.Run(sentence, "sigilo", "count", "--json").Stdout)[0]
		if counts[api.KindCPF] != (api.Tally{Valid: 1, Suspect: 1}) || counts[api.KindCNS] != (api.Tally{Valid: 1}) {
			t.Errorf("count: %v", counts)
		}
		if got := user.Run(sentence, "sigilo", "mask", "--valid-only").Stdout; !strings.HasSuffix(got, "[CNS]. CPF do acompanhante 111.222.333-00.") {
			t.Errorf("--valid-only: %q", got)
		}

		id := harness.Lines[api.Ref](t, user.Must("sigilo-mcp", "call", "register_patient", fulano))[0].ID
		note, _ := json.Marshal(api.AddNoteInput{PatientID: id, Text: sentence})
		user.Must("sigilo-mcp", "call", "add_note", string(note))
		ways := map[string]string{
			"the CLI":  user.Run(sentence, "sigilo", "mask").Stdout,
			"add_note": harness.Lines[api.Note](t, user.Must("sigilo", "notes", string(id), "--json"))[0].Text,
		}
		if user.Service != nil {
			var out strings.Builder
			reader, _ := user.Clients()
			if _, err := reader.Mask(t.Context(), &out, strings.NewReader(sentence), api.MaskOptions{}); err != nil {
				t.Fatal(err)
			}
			ways["the SDK"] = out.String()
			_, ways["plain HTTP"] = request(t, user, "POST /v1/mask", sentence)
		}
		for way, got := range ways {
			if got != maskedSentence {
				t.Errorf("%s: %q", way, got)
			}
		}
	})
}

// request goes around the SDK, with the user's token if there is one.
func request(t *testing.T, user *harness.User, line, body string) (int, string) {
	t.Helper()
	method, path, _ := strings.Cut(line, " ")
	req, _ := http.NewRequestWithContext(t.Context(), method, user.Service.URL+path, strings.NewReader(body))
	if token := user.Getenv("SIGILO_TOKEN"); token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Fatal(err)
	}
	return resp.StatusCode, string(text)
}

func TestTheReadScopeOnlyReads(t *testing.T) {
	harness.Each(t, func(t *testing.T, user *harness.User) {
		user.Must("sigilo-mcp", "call", "register_patient", fulano)
		reader := user.With("SIGILO_SCOPES=read")
		if user.Service != nil {
			reader = user.Service.User("reader", api.ScopeRead)
		}
		reader.Must("sigilo", "patients", "list")
		for scope, command := range map[string][]string{
			"write":     {"sigilo-mcp", "call", "register_patient", fulano},
			"reveal":    {"sigilo", "patients", "list", "--reveal"},
			"pseudonym": {"sigilo", "mask", "--style", "pseudonym"},
		} {
			if r := reader.Run(sentence, command[0], command[1:]...); r.Code != 4 || r.Stdout != "" || !strings.Contains(r.Stderr, scope+" scope") {
				t.Errorf("without %s: %+v", scope, r)
			}
		}
	})
}
