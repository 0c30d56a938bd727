package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A Skill is a skill's folder. An agent holds its name and description on every
// turn, loads its body at first use, and opens a reference only if it needs to.
type Skill struct {
	Name, Description, Body, References string
}

// ReadSkill reads a skill, and refuses one that breaks the Agent Skills spec.
func ReadSkill(dir string) (Skill, error) {
	path := filepath.Join(dir, "SKILL.md")
	text, err := os.ReadFile(path)
	if err != nil {
		return Skill{}, err
	}
	header, body, ok := strings.Cut(string(text), "\n---\n")
	if !ok || !strings.HasPrefix(header, "---\n") {
		return Skill{}, fmt.Errorf("%s must start with YAML between two lines of ---", path)
	}
	var front struct {
		Name, Description, License, Compatibility string
		Metadata                                  map[string]string
		AllowedTools                              string `yaml:"allowed-tools"`
	}
	decoder := yaml.NewDecoder(strings.NewReader(header))
	decoder.KnownFields(true)
	switch err := decoder.Decode(&front); {
	case err != nil:
		return Skill{}, fmt.Errorf("%s: %w", path, err)
	case front.Name != filepath.Base(dir) || len(front.Name) > 64 || !regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`).MatchString(front.Name):
		return Skill{}, fmt.Errorf("%s: the name must be its folder's, in lower case with single hyphens", path)
	case front.Description == "" || len([]rune(front.Description)) > 1024:
		return Skill{}, fmt.Errorf("%s: the description must have 1 to 1024 characters", path)
	}

	skill := Skill{Name: front.Name, Description: front.Description, Body: strings.TrimSpace(body)}
	for _, name := range matches(`(references/[\w-]+\.md)`, body) {
		reference, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return Skill{}, fmt.Errorf("%s names a reference: %w", path, err)
		}
		skill.References += string(reference)
	}
	return skill, nil
}
