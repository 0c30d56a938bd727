package bill

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/sigilo.git/mcpserver/toolfold/internal/textfile"
	"example.com/sigilo.git/mcpserver/toolfold/internal/tokens"
)

const skillFileName = "SKILL.md"

// SkillFile is the text of a SKILL.md.
type SkillFile struct {
	Name, Description, Body string
	// Compare asks for the skill to be weighed against the tools beside it.
	Compare bool
}

// Skill is what a skill costs on a turn, before and after its first use.
type Skill struct {
	Name       string `json:"name"`
	IdleTokens int    `json:"idle_tokens"`
	UsedTokens int    `json:"used_tokens"`
	// CheaperFromTurn is the earliest turn of first use at which the skill costs
	// less than the bill's tools over all the turns; 0 if there is none.
	CheaperFromTurn int `json:"cheaper_from_turn,omitempty"`

	compared bool
}

// Idle is what a model is sent of the skill until it is used.
func (f SkillFile) Idle() string { return f.Name + " - " + f.Description }

func (f SkillFile) bill(counter *tokens.Counter, toolTokens, turns int) Skill {
	idle := counter.Text(f.Idle())
	s := Skill{Name: f.Name, IdleTokens: idle, UsedTokens: idle + counter.Text(f.Body), compared: f.Compare && toolTokens > 0}
	if s.compared {
		s.CheaperFromTurn = s.cheaperFrom(toolTokens, turns)
	}
	return s
}

// total is the skill's tokens over a conversation. Once used, its body stays in
// the context; a first use after the last turn is no use.
func (s Skill) total(firstUse, turns int) int {
	return (firstUse-1)*s.IdleTokens + (turns-firstUse+1)*s.UsedTokens
}

func (s Skill) cheaperFrom(toolTokens, turns int) int {
	for turn := 1; turn <= turns; turn++ {
		if s.total(turn, turns) < toolTokens*turns {
			return turn
		}
	}
	return 0
}

// ReadSkills reads a skill's folder, its SKILL.md, or a folder of skills. With
// an error, it still returns the skills that it could read.
func ReadSkills(path string) ([]SkillFile, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	files := []string{path}
	if info.IsDir() {
		if files = skillFiles(path); files == nil {
			return nil, fmt.Errorf("%s: %w", path, ErrNoSkill)
		}
	}
	var skills []SkillFile
	var errs []error
	for _, file := range files {
		text, err := textfile.Read(file)
		var skill SkillFile
		if err == nil {
			skill, err = parseSkill(string(text))
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", file, err))
			continue
		}
		folder, _ := filepath.Abs(filepath.Dir(file))
		skill.Name = cmp.Or(skill.Name, filepath.Base(folder))
		skills = append(skills, skill)
	}
	return skills, errors.Join(errs...)
}

// ErrNoSkill means that a folder holds no skill.
var ErrNoSkill = errors.New("no " + skillFileName + " in it, or in a folder just below it")

func skillFiles(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var below []string
	for _, e := range entries {
		if strings.EqualFold(e.Name(), skillFileName) {
			return []string{filepath.Join(dir, e.Name())}
		}
		file := filepath.Join(dir, e.Name(), skillFileName)
		if _, err := os.Stat(file); err == nil {
			below = append(below, file)
		}
	}
	return below
}

var (
	frontmatter = regexp.MustCompile(`(?s)\A\s*---[ \t]*\n(.*?\n)---[ \t]*(?:\n|\z)(.*)`)
	plainField  = regexp.MustCompile(`(?m)^(name|description):[ \t]*(.*(?:\n[ \t]+.*)*)`)
)

func parseSkill(text string) (SkillFile, error) {
	parts := frontmatter.FindStringSubmatch(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
	if parts == nil {
		return SkillFile{}, errors.New("it must begin with a name and a description between two --- lines")
	}
	var head struct{ Name, Description string }
	if yaml.Unmarshal([]byte(parts[1]), &head) != nil {
		// An unquoted ": " in a description is not YAML, but people write it.
		fields := map[string]string{}
		for _, m := range plainField.FindAllStringSubmatch(parts[1], -1) {
			fields[m[1]] = strings.Join(strings.Fields(m[2]), " ")
		}
		head.Name, head.Description = fields["name"], fields["description"]
	}
	if strings.TrimSpace(head.Description) == "" {
		return SkillFile{}, errors.New("its frontmatter has no description")
	}
	return SkillFile{Name: head.Name, Description: strings.TrimSpace(head.Description), Body: strings.TrimSpace(parts[2])}, nil
}
