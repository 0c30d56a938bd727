package audit

import (
	"cmp"
	"slices"
	"strings"

	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/phrase"
)

const (
	// similarity is the share of their words that two descriptions must have in
	// common to count as the same.
	similarity = 0.8
	// minOverlap is how many names two servers must share to be doing one job.
	minOverlap = 3
	// neighbours bounds the comparisons for one word, which keeps the rule linear.
	neighbours = 32
)

// profile is what the rule reads of a tool.
type profile struct {
	inventory.Tool
	core      []string // the words of its name that say what it does
	words     []string // of its description: stemmed, sorted, distinct
	summary   []string // the same, of its first sentence
	ownDomain bool     // its summary names its server, as in "a GitHub issue"
}

// nearDuplicates groups the tools that a model could take for each other. It
// leaves honest siblings apart: tools whose names differ in a word that means
// something, and tools that say which product they belong to.
func (*auditor) nearDuplicates(inv *inventory.Inventory) []Finding {
	var tools []profile
	for _, s := range inv.Servers {
		tools = append(tools, profiles(s)...)
	}
	sets := newSets(len(tools))
	joinByName(tools, sets)
	joinByDescription(tools, sets)

	// Groups that span the same servers are reported together: those servers overlap.
	var overlaps [][][]inventory.Tool
	overlapOf := map[string]int{}
	for _, members := range sets.groups() {
		var group []inventory.Tool
		for _, i := range members {
			group = append(group, tools[i].Tool)
		}
		servers := serversOf(group)
		key := strings.Join(servers, "\x00")
		if _, seen := overlapOf[key]; !seen || len(servers) == 1 {
			overlapOf[key] = len(overlaps)
			overlaps = append(overlaps, nil)
		}
		overlaps[overlapOf[key]] = append(overlaps[overlapOf[key]], group)
	}
	var findings []Finding
	for _, groups := range overlaps {
		findings = append(findings, duplicateFindings(groups)...)
	}
	return findings
}

func duplicateFindings(groups [][]inventory.Tool) []Finding {
	var findings []Finding
	var examples []string
	for _, group := range groups {
		findings = append(findings, finding(group, "hard to tell apart: %s", phrase.List(each(group, inventory.Tool.ID), 4)))
		examples = append(examples, group[0].Name+" ~ "+group[len(group)-1].Name)
	}
	if len(groups) < minOverlap {
		return findings
	}
	return []Finding{finding(slices.Concat(groups...), "%s overlap in %d tools: %s", phrase.List(serversOf(groups[0]), 4), len(groups), phrase.List(examples, 2))}
}

func serversOf(tools []inventory.Tool) []string {
	return slices.Compact(each(tools, func(t inventory.Tool) string { return t.Server }))
}

func profiles(s inventory.Server) []profile {
	tools := where(s.Tools, inventory.Tool.Active)
	serverWords := slices.DeleteFunc(nameWords(s.Name), func(w string) bool { return w == "mcp" || w == "server" })
	prefix := sharedPrefix(tools)
	var out []profile
	for _, t := range tools {
		words := nameWords(t.Name)
		if len(words) > 1 && (words[0] == prefix || slices.Contains(serverWords, words[0]) && firstVerb(words[:1]) == "") {
			words = words[1:]
		}
		p := profile{Tool: t, core: core(words), words: stems(textWords(t.Description)), summary: stems(textWords(t.Summary()))}
		p.ownDomain = slices.ContainsFunc(textWords(t.Summary()), func(w string) bool {
			return slices.Contains(serverWords, w) && !slices.Contains(p.core, w)
		})
		out = append(out, p)
	}
	return out
}

// sharedPrefix is the word, such as "browser", that opens every tool's name.
func sharedPrefix(tools []inventory.Tool) string {
	firsts := slices.Compact(each(tools, func(t inventory.Tool) string { return append(nameWords(t.Name), "")[0] }))
	if len(tools) < minOverlap || len(firsts) > 1 || firstVerb(firsts) != "" {
		return ""
	}
	return firsts[0]
}

// core reduces a name so that update_user, modifyUser and user_record_update
// come out the same. Plurals stay: get_user and get_users differ.
func core(words []string) []string {
	words = slices.DeleteFunc(slices.Clone(words), func(w string) bool { return w == "a" || w == "an" || w == "the" })
	// Fillers go from the end, while a verb and its object remain.
	for i := len(words) - 1; i >= 0 && len(words) > 2; i-- {
		if fillers[words[i]] {
			words = slices.Delete(words, i, i+1)
		}
	}
	for i, w := range words {
		words[i] = cmp.Or(sameVerb[w], w)
	}
	if !anyIn(words, stopWords) { // in csv_to_json, the order is the meaning
		slices.Sort(words)
	}
	return words
}

// stems is the sorted set of the words that carry meaning, less their plurals.
func stems(words []string) []string {
	var out []string
	for _, w := range words {
		if !stopWords[w] {
			w = strings.TrimSuffix(w, "s")
			out = append(out, cmp.Or(sameVerb[w], w))
		}
	}
	slices.Sort(out)
	return slices.Compact(out)
}

func joinByName(tools []profile, sets sets) {
	type link struct{ a, b int }
	var doubtful []link
	shared := map[[2]string]int{}
	byCore := map[string][]int{}
	for i, b := range tools {
		key := strings.Join(b.core, " ")
		if key == "" {
			continue
		}
		for _, j := range recent(byCore[key]) {
			switch a := tools[j]; {
			case a.Server == b.Server:
				sets.join(i, j)
			case a.ownDomain || b.ownDomain:
			case len(b.core) > 1 || len(without(common(a.summary, b.summary), stems(b.core))) > 0:
				sets.join(i, j)
				shared[[2]string{a.Server, b.Server}]++
			default:
				doubtful = append(doubtful, link{j, i})
				shared[[2]string{a.Server, b.Server}]++
			}
		}
		byCore[key] = append(byCore[key], i)
	}
	// One bare word, such as "click", means the same only on servers that overlap.
	for _, l := range doubtful {
		if shared[[2]string{tools[l.a].Server, tools[l.b].Server}] >= minOverlap {
			sets.join(l.a, l.b)
		}
	}
}

// joinByDescription compares only the tools that share one of their rarest
// words: two similar descriptions must.
func joinByDescription(tools []profile, sets sets) {
	frequency := map[string]int{}
	for _, t := range tools {
		for _, w := range t.words {
			frequency[w]++
		}
	}
	byWord := map[string][]int{}
	for i, t := range tools {
		if len(t.words) < 2 {
			continue
		}
		rare := slices.SortedStableFunc(slices.Values(t.words), func(x, y string) int { return frequency[x] - frequency[y] })
		for _, w := range rare[:len(rare)-int(similarity*float64(len(rare)))] {
			for _, j := range recent(byWord[w]) {
				if sets.find(i) != sets.find(j) && sameDescription(t, tools[j]) {
					sets.join(i, j)
				}
			}
			byWord[w] = append(byWord[w], i)
		}
	}
}

func sameDescription(a, b profile) bool {
	both := common(a.words, b.words)
	if float64(len(both)) < similarity*float64(len(a.words)+len(b.words)-len(both)) {
		return false
	}
	if strings.EqualFold(a.Description, b.Description) {
		return true
	}
	// Descriptions from one template are honest if they say what sets the names
	// apart, or if the names do different things.
	nameA, nameB := stems(nameWords(a.ID())), stems(nameWords(b.ID()))
	verbA, verbB := firstVerb(a.core), firstVerb(b.core)
	switch {
	case verbA != verbB && verbA != "" && verbB != "":
		return false
	case slices.Equal(stems(a.core), stems(b.core)) && !slices.Equal(a.core, b.core): // a plural, or another order
		return false
	case a.Server == b.Server && len(both) < min(len(a.words), len(b.words)): // a word swapped, in any language
		return false
	}
	return !a.tells(without(nameA, nameB), b) && !b.tells(without(nameB, nameA), a)
}

// tells reports whether p's description has one of words that other's lacks.
func (p profile) tells(words []string, other profile) bool {
	return slices.ContainsFunc(common(words, without(p.words, other.words)), func(w string) bool { return !fillers[w] })
}

func recent(indexes []int) []int { return indexes[max(0, len(indexes)-neighbours):] }

// common and without take a sorted second list.
func common(a, b []string) []string  { return sift(a, b, true) }
func without(a, b []string) []string { return sift(a, b, false) }

func sift(a, b []string, keep bool) []string {
	var out []string
	for _, w := range a {
		if _, found := slices.BinarySearch(b, w); found == keep {
			out = append(out, w)
		}
	}
	return out
}

// sets is a union-find over tool indexes.
type sets []int

func newSets(n int) sets {
	s := make(sets, n)
	for i := range s {
		s[i] = i
	}
	return s
}

func (s sets) find(i int) int {
	for s[i] != i {
		s[i] = s[s[i]]
		i = s[i]
	}
	return i
}

func (s sets) join(i, j int) {
	i, j = s.find(i), s.find(j)
	s[max(i, j)] = min(i, j)
}

// groups lists the sets of two or more, in the order of their first members.
func (s sets) groups() [][]int {
	members := make([][]int, len(s))
	for i := range s {
		members[s.find(i)] = append(members[s.find(i)], i)
	}
	return slices.DeleteFunc(members, func(m []int) bool { return len(m) < 2 })
}
