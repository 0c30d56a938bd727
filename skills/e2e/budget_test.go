package e2e

import "example.com/sigilo.git/skills/e2e/guard"

// budget is the most that an agent should pay for us.
var budget = guard.Bill{IdleSkill: 50, UsedSkill: 300, Tools: 480, PerTool: 75}
