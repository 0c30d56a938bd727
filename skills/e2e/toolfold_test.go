package e2e

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"example.com/sigilo.git/skills/e2e/guard"
	"example.com/sigilo.git/skills/e2e/harness"
)

var toolfoldSource = filepath.Join(harness.Root(), "mcpserver", "toolfold", "cmd", "toolfold")

var buildToolfold = sync.OnceValue(func() error { return harness.Build(toolfoldSource) })

// needToolfold builds it. The five layers are whole without it.
func needToolfold(t *testing.T) {
	if _, err := os.Stat(toolfoldSource); err != nil {
		t.Skip("toolfold has been deleted")
	}
	if err := buildToolfold(); err != nil {
		t.Fatal(err)
	}
}

// The guard and toolfold share no code, so each checks the other.
func TestToolfoldBillsWhatTheBudgetCounts(t *testing.T) {
	t.Parallel()
	needToolfold(t)
	config := filepath.Join(t.TempDir(), "mcp.json")
	if err := os.WriteFile(config, []byte(`{"mcpServers":{"sigilo":{"command":"sigilo-mcp"}}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	out := harness.Embedded(t).Must("toolfold", "bill", "--json", "--timeout", "1m", "--config", config, "--skill", filepath.Join(harness.Root(), "skills", "sigilo"))
	got := harness.Lines[struct {
		Tokens int
		Skills []struct {
			Idle int `json:"idle_tokens"`
			Used int `json:"used_tokens"`
		}
	}](t, out)[0]
	if want := guard.Observe(t).Bill(); got.Tokens != want.Tools || got.Skills[0].Idle != want.IdleSkill || got.Skills[0].Used != want.UsedSkill {
		t.Errorf("toolfold says %s, the guard %+v", out, want)
	}
}
