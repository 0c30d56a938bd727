package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/sigilo.git/skills/e2e/harness"
)

func TestANewProjectHasNothingOfOurs(t *testing.T) {
	p := project{"back-office", "example.com/acme/office", t.TempDir()}
	if err := p.write(os.DirFS(harness.Root())); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(p.dir, "service", "cmd", "back-officed", "main.go")); err != nil {
		t.Error(err)
	}
	domain := regexp.MustCompile(`(?i)sigilo|toolfold|patient|\b(cpf|cns|registry's|mask\w*)\b`)
	written := os.DirFS(p.dir)
	err := fs.WalkDir(written, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == "LICENSE" || strings.HasSuffix(name, "go.sum") {
			return err
		}
		text, err := fs.ReadFile(written, name)
		if word := domain.FindString(name + " " + string(text)); word != "" {
			t.Errorf("%s says %q", name, word)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if err := p.check(); err == nil || !strings.Contains(err.Error(), "not empty") {
		t.Errorf("a second run gave %v", err)
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	dir := t.TempDir()
	for want, p := range map[string]project{
		"NAME":   {"My Orders", "example.com/a", dir},
		"MODULE": {"orders", "https://example.com/a", dir},
		"DIR":    {"orders", "example.com/a", ""},
	} {
		if err := p.check(); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%+v gave %v", p, err)
		}
	}
}
