package e2e

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"example.com/sigilo.git/skills/e2e/harness"
)

// embeddedServices counts the user's running embedded services.
func embeddedServices(user *harness.User) (n int) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		command, _ := os.ReadFile(process + "/cmdline")
		if !strings.HasPrefix(string(command), filepath.Join(harness.Bin, "sigilod")) {
			continue // not ours to look into
		}
		if env, _ := os.ReadFile(process + "/environ"); strings.Contains(string(env), user.Home) {
			n++
		}
	}
	return n
}

func TestTwentyFirstStartsAgreeOnOneKey(t *testing.T) {
	t.Parallel()
	user := harness.Embedded(t)
	results := make([]harness.Result, 20)
	var wg sync.WaitGroup
	for i, cpf := range strings.Fields(user.Must("sigilo", "generate", "cpf", "-n", "10")) {
		wg.Go(func() { results[i] = user.Run(sentence, "sigilo", "mask", "--style", "pseudonym") })
		wg.Go(func() {
			results[10+i] = user.Run("", "sigilo-mcp", "call", "register_patient", fmt.Sprintf(`{"name":"Paciente Sintético","cpf":%q}`, cpf))
		})
	}
	wg.Wait()
	if n := embeddedServices(user); n != 0 {
		t.Errorf("%d services outlived their parents", n)
	}
	want := user.Run(sentence, "sigilo", "mask", "--style", "pseudonym").Stdout
	for i, r := range results {
		if r.Code != 0 || (i < 10 && r.Stdout != want) {
			t.Errorf("process %d: %+v", i, r)
		}
	}
	if n := strings.Count(user.Must("sigilo", "patients", "list", "--reveal"), "\n"); n != 10 {
		t.Errorf("the key opens %d patients, want 10", n)
	}
}

func TestTheServiceEndsWithAKilledParent(t *testing.T) {
	t.Parallel()
	user := harness.Embedded(t)
	cmd := user.Command("sigilo", "mask")
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		_, err = io.WriteString(stdin, sentence)
	}
	if err != nil {
		t.Fatal(err)
	}
	harness.Eventually(t, "the service starts", func() bool { return embeddedServices(user) == 1 })
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	harness.Eventually(t, "the service ends", func() bool { return embeddedServices(user) == 0 })
}

func TestAnIdleMCPServerHoldsNoChild(t *testing.T) {
	t.Parallel()
	user := harness.Embedded(t)
	if text, isError := callTool(t, user.MCP("", nil), "register_patient", fulano); isError || embeddedServices(user) != 0 {
		t.Errorf("%s, with %d services", text, embeddedServices(user))
	}
}

func TestReadsWorkInAReadOnlyHome(t *testing.T) {
	t.Parallel()
	user := harness.Embedded(t)
	top := filepath.Dir(user.Home)
	run := func(stdin, program string, args ...string) (string, int) {
		cmd := user.Command(program, args...)
		cmd.Stdin, cmd.Dir = strings.NewReader(stdin), top
		if os.Geteuid() == 0 { // whom no permission stops
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		out, _ := cmd.CombinedOutput()
		return string(out), cmd.ProcessState.ExitCode()
	}
	chmod := func(args ...string) {
		if out, err := exec.Command("chmod", args...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	reads := func(wantPatients string) {
		chmod("-R", "a-w", top)
		defer chmod("-R", "u+w", top)
		if out, code := run(sentence, "sigilo", "mask"); code != 0 || out != maskedSentence {
			t.Errorf("mask: exit %d, %s", code, out)
		}
		if out, code := run("", "sigilo", "patients", "list"); code != 0 || !strings.Contains(out, wantPatients) {
			t.Errorf("list: exit %d, %s", code, out)
		}
		if out, code := run("", "sigilo-mcp", "call", "register_patient", `{"name":"Beltrana","cpf":"123.456.789-09"}`); code == 0 || !strings.Contains(out, user.Home) {
			t.Errorf("a write should name the folder to allow: exit %d, %s", code, out)
		}
	}

	chmod("a+rx", filepath.Dir(top), top)
	reads("none found")
	chmod("a+w", top)
	if out, code := run("", "sigilo-mcp", "call", "register_patient", fulano); code != 0 {
		t.Fatal(out)
	}
	reads("Fulano de Tal")

	// The first release's file cannot be migrated there, and is read all the same.
	user.Must("sh", "-c", `cp "$0"/* "$SIGILO_HOME"`, filepath.Join(harness.Root(), "service/internal/registry/testdata/v1"))
	reads("Ana Sintética")
}

func TestCronFindsTheSettingsInTheConfigFile(t *testing.T) {
	t.Parallel()
	user := harness.Embedded(t).Serve().User("cron", "read", "write")
	home := t.TempDir()
	folder := filepath.Join(home, ".local", "share", "sigilo")
	config := "SIGILO_URL=" + user.Getenv("SIGILO_URL") + "\nSIGILO_TOKEN=" + user.Getenv("SIGILO_TOKEN") + "\n"
	if err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, "config"), []byte(config), 0o600)); err != nil {
		t.Fatal(err)
	}
	cron := user.With()
	cron.Env = []string{"HOME=" + home}
	cron.Must("sigilo-mcp", "call", "register_patient", fulano)
	if out := user.Must("sigilo", "audit"); !strings.Contains(out, "cron\tregister_patient") {
		t.Errorf("the write went elsewhere: %q", out)
	}
}
