package api

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSettingsAsPeopleWriteThem(t *testing.T) {
	want := map[string]string{"SIGILO_URL": "http://a/#b", "SIGILO_TOKEN": "x=="}
	for _, text := range []string{
		"SIGILO_URL=http://a/#b\nSIGILO_TOKEN=x==",
		"\ufeff# mine\r\n\r\nSIGILO_URL = http://a/#b \r\nSIGILO_TOKEN=x== # new\r\n",
		"export SIGILO_URL=\"http://a/#b\" # there\nsigilo_token='x=='\n",
	} {
		got := map[string]string{}
		if line := parseSettings([]byte(text), got); line != 0 || !maps.Equal(got, want) {
			t.Errorf("%q: got %v and bad line %d", text, got, line)
		}
	}
}

func TestLoadSettings(t *testing.T) {
	home := t.TempDir()
	t.Setenv("SIGILO_HOME", home)
	t.Setenv("SIGILO_A", "environment")
	write := func(text string) {
		if err := os.WriteFile(filepath.Join(home, "config"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	write("SIGILO_A=file\nSIGILO_B=file\n")
	s, err := LoadSettings()
	if _, set := s.Lookup("SIGILO_C"); err != nil || set || s.Get("SIGILO_A") != "environment" || s.Get("SIGILO_B") != "file" {
		t.Errorf("got %+v, %v", s, err)
	}

	for _, bad := range []string{"secret", "URL=secret", `SIGILO_B="secret`} {
		write("SIGILO_A=1\n" + bad)
		if _, err := LoadSettings(); CodeOf(err) != CodeInvalid || !strings.Contains(err.Error(), "line 2") || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v, want its line and not its text", bad, err)
		}
	}
}

func TestAHomeThatWouldNotHoldIsRefused(t *testing.T) {
	for _, home := range []string{"~/data", "$HOME/data", `%APPDATA%\data`} {
		t.Setenv("SIGILO_HOME", home)
		if _, err := LoadSettings(); CodeOf(err) != CodeInvalid {
			t.Errorf("%s: got %v", home, err)
		}
	}

	home := t.TempDir()
	t.Setenv("SIGILO_HOME", home)
	for inFile, want := range map[string]Code{home + "/": "", t.TempDir(): CodeInvalid} {
		if err := os.WriteFile(filepath.Join(home, "config"), []byte("SIGILO_HOME="+inFile), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := LoadSettings(); CodeOf(err) != want {
			t.Errorf("%s in the file: got %v, want code %q", inFile, err, want)
		}
	}
}

func FuzzParseSettings(f *testing.F) {
	f.Add("export SIGILO_A='b' # c\r\n#d\nSIGILO_E=\"")
	f.Fuzz(func(t *testing.T, text string) {
		settings := map[string]string{}
		parseSettings([]byte(text), settings)
		for name, value := range settings {
			if !strings.HasPrefix(name, "SIGILO_") || !strings.Contains(text, value) || strings.Contains(value, "\n") {
				t.Errorf("%q gave %q=%q", text, name, value)
			}
		}
	})
}
