//go:build interop

package e2e

import (
	"strings"
	"testing"

	"example.com/sigilo.git/skills/e2e/harness"
)

func TestInteropTheInspectorListsAndCallsTheTools(t *testing.T) {
	t.Parallel()
	user := harness.Embedded(t)
	inspect := func(args ...string) string {
		return user.Must("mcp-inspector", append([]string{"--cli", "sigilo-mcp", "-e", "SIGILO_HOME=" + user.Home}, args...)...)
	}
	if out := inspect("--method", "tools/list"); strings.Count(out, `"inputSchema"`) != 7 {
		t.Errorf("tools/list: %s", out)
	}
	out := inspect("--method", "tools/call", "--tool-name", "register_patient", "--tool-arg", "name=Fulano de Tal", "--tool-arg", "cpf=529.982.247-25")
	id, _, _ := strings.Cut(user.Must("sigilo", "patients", "list"), "\t")
	if id == "" || !strings.Contains(out, id) {
		t.Fatalf("register_patient: %s", out)
	}
	inspect("--method", "tools/call", "--tool-name", "add_note", "--tool-arg", "patient_id="+id, "--tool-arg", "text="+sentence)
	if out := user.Must("sigilo", "notes", id); !strings.Contains(out, maskedSentence) {
		t.Errorf("notes: %s", out)
	}
}

func TestInteropCurlMasks(t *testing.T) {
	t.Parallel()
	user := harness.Listening(t)
	if r := user.Run(sentence, "sh", "-c", `curl -fsS -H "Authorization: Bearer $SIGILO_TOKEN" --data-binary @- "$SIGILO_URL/v1/mask"`); r.Code != 0 || r.Stdout != maskedSentence {
		t.Errorf("got %+v", r)
	}
}
