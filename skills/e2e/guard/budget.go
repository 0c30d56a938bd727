package guard

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"
)

// A Bill is what an agent holds in its context, in o200k_base tokens.
type Bill struct {
	IdleSkill int // its name and description, on every turn
	UsedSkill int // with its body, from its first use on
	Tools     int // all the definitions, on every turn
	PerTool   int // their average, rounded up
}

// Bill counts what the skill and the tools cost.
func (s Surface) Bill() Bill {
	idle, tools := Tokens(s.Skill.Name+" - "+s.Skill.Description), ToolTokens(s.Tools)
	return Bill{idle, idle + Tokens(s.Skill.Body), tools, (tools + len(s.Tools) - 1) / max(len(s.Tools), 1)}
}

// Overruns checks the bill against a budget.
func (s Surface) Overruns(budget Bill) (violations []string) {
	check := func(what string, cost, limit int, fix string) {
		if cost > limit {
			violations = append(violations, fmt.Sprintf("%s costs %d tokens, over its budget of %d: %s", what, cost, limit, fix))
		}
	}
	bill := s.Bill()
	check("the idle skill", bill.IdleSkill, budget.IdleSkill, "shorten its description")
	check("the used skill", bill.UsedSkill, budget.UsedSkill, "move what is rarely needed to references/")
	check("the set of tools", bill.Tools, budget.Tools, "shorten the summaries in sdk/api, or raise the budget knowingly")
	check("the average tool", bill.PerTool, budget.PerTool, "shorten the summaries and field descriptions in sdk/api")
	return violations
}

// ToolTokens counts definitions as a model's API takes them: one compact JSON
// array, with nothing escaped that need not be.
func ToolTokens(tools []Tool) int {
	type definition struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		InputSchema json.RawMessage `json:"input_schema"`
	}
	definitions := make([]definition, len(tools))
	for i, tool := range tools {
		definitions[i] = definition(tool)
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(definitions); err != nil {
		panic(err) // the schemas were decoded from JSON
	}
	return Tokens(strings.TrimSpace(text.String()))
}

var o200k = sync.OnceValue(codec.NewO200kBase)

// Tokens counts a text.
func Tokens(text string) int {
	n, err := o200k().Count(text)
	if err != nil {
		panic(err) // only a pattern's time limit fails it, and it has none
	}
	return n
}
