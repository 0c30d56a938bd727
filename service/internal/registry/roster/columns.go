package roster

import (
	"slices"
	"strconv"
	"strings"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident"
)

// keys are the names of the roles in the columns option.
var keys = [roles]string{roleName: "name", roleBirth: "birth_date", roleCPF: "cpf", roleCNS: "cns"}

// A choice is the columns option, parsed.
type choice struct {
	titles map[role]string // a title, "#3" for a position, or "" for no column
	sheet  int             // from 1
}

func parseChoice(columns string) (choice, error) {
	c := choice{titles: map[role]string{}}
	if strings.TrimSpace(columns) == "" {
		return c, nil
	}
	last := roleNone
	for part := range strings.SplitSeq(strings.TrimRight(columns, ", "), ",") {
		key, value, isPair := strings.Cut(part, "=")
		key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
		r := role(slices.Index(keys[:], key))
		_, twice := c.titles[r]
		switch {
		case !isPair && last != roleNone: // a title with a comma in it
			c.titles[last] += "," + part
		case key == "sheet":
			if c.sheet, _ = strconv.Atoi(value); c.sheet < 1 {
				return c, api.Invalidf("columns", "sheet takes a sheet's position, as in sheet=2")
			}
		case !isPair || key == "" || r == roleNone || twice:
			return c, api.Invalidf("columns", "write pairs such as name=Paciente,cpf=Doc, with each of name, birth_date, cpf, cns and sheet at most once")
		case r == roleName && value == "":
			return c, api.Invalidf("columns", "name cannot be left out; give its column's header")
		default:
			c.titles[r], last = value, r
		}
	}
	return c, nil
}

// matches returns the columns of a row that a title in the option stands for.
func matches(wanted string, cells []string) []int {
	if position, ok := strings.CutPrefix(wanted, "#"); ok && isDigits(position) {
		if n, _ := strconv.Atoi(position); n >= 1 && n <= len(cells) {
			return []int{n - 1}
		}
		return nil
	}
	var exact, alike []int
	folded := ident.FoldTitle(wanted)
	for i, cell := range cells {
		if trim(cell) == wanted {
			exact = append(exact, i)
		} else if len(cell) <= maxTitle && folded != "" && ident.FoldTitle(cell) == folded {
			alike = append(alike, i)
		}
	}
	if exact != nil {
		return exact
	}
	return alike
}
