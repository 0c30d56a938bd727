package rank

import (
	"slices"
	"strings"
	"sync"
)

// everyday leads from the words that people use to those that tools use, and
// not back: a checkbox is an element, but an element is no checkbox.
const everyday = `
	grab pull obtain load: get fetch download
	see inspect peek examine: get read show list
	print: read get
	open: read get create
	check: get status list
	browse explore: list
	hunt seek discover: search
	wipe purge nuke trash clear prune clean: delete remove
	fix tweak adjust correct replace rewrite amend bump revise: edit update
	append insert put: add write
	raise draft scaffold init: create
	tell say ping notify announce ask share: send post message
	halt: stop
	shut: close stop
	boot spawn restart deploy: start run
	hit tick: click press
	dismiss accept confirm prompt modal: dialog
	refresh reload: reload navigate
	jump head: navigate
	switch: select change
	mouse: hover click
	input textbox: type fill form
	button checkbox dropdown menu: element click select
	keyboard shortcut hotkey escape: key press
	tab window: page browser
	viewport responsive: resize emulate
	mobile phone tablet throttle offline simulate pretend: emulate device
	snap: screenshot
	xhr ajax endpoint: network request
	error warning: console log error
	profile benchmark: performance trace
	leak: memory heap
	logo icon thumbnail asset: image
	mockup wireframe: design
	readme: file documentation
	guide tutorial reference howto: documentation
	sample snippet demo usage: example
	prop attribute: property
	function class method symbol: code
	codebase project: repository code
	structure layout hierarchy outline: tree schema section
	column: table
	sql: query database
	output stdout: log
	uncommitted dirty: unstaged status diff
	change: diff
	approve reject: review
	land squash: merge
	teammate colleague coworker everyone somebody someone contributor: user member
	conversation discussion: thread message comment
	note remark feedback: comment
	subtask: sub issue
	news headline: web search
	investigate study: research
	publication preprint citation cite: paper
	recap gist digest tldr brief: summary
	know knowledge fact forget: memory knowledge
	ponder brainstorm plan deliberate: think
	today date: time current
	plus: sum add
	similar: related
	explain: describe documentation
	count: query
	create update edit: write
	problem defect: issue error
	copy: fork
	store record: create add
	page: article
	access: permission collaborator member
	ls: list directory
	rm: delete
	mv: move
	cp: copy
	ps: list process`

// senses maps a stem to the stems that everyday gives for it.
var senses = sync.OnceValue(func() map[string][]string {
	table := map[string][]string{}
	for line := range strings.Lines(everyday) {
		from, to, _ := strings.Cut(line, ":")
		for _, s := range stems(strings.Fields(from)) {
			table[s] = append(table[s], stems(strings.Fields(to))...)
		}
	}
	return table
})

// idioms are phrases and abbreviations, and what they stand for. A slash sets
// apart words of which one is enough, the likeliest first.
const idioms = `
	set up, spin up, stand up, whip up: create/start/deploy
	fire up, kick off, bring up, start up: start/open/deploy
	shut down, tear down, take down, turn off: stop/close/delete/disable
	turn on: enable/toggle/start
	get rid, throw away, throw out, clean up, take out: delete
	look up, look for, look through, track down, dig up, find out, where is, where are: search
	look at, pull up, go over: get/open
	look into, dig into, deep dive: research/analyze
	pull out: extract
	pull down: download
	write down, jot down, note down, keep in mind: save/remember
	write back, get back to: reply
	roll back, back out: undo
	check out: checkout
	check in: commit
	file a, file an, raise a, raise an: create
	log in, sign in, log into: login
	sign off: approve
	sum up: summarize
	add up: sum
	figure out, work out, work through, break down: think/analyze
	hold on, hang on: wait
	catch up: history
	keep an eye, keep track, keep tabs: monitor
	up to date: update/latest
	who am i, whoami, my account, my profile: authenticated/self user
	who: user
	how many: count/list/query
	how big, how large: size
	drop down: select
	time zone, tz, utc, gmt: timezone
	select from, select *, insert into, delete from: sql query
	a11y: accessibility
	auth: authentication
	ci: continuous integration
	cmd: command
	deps: dependency
	dm: direct message
	i18n: translation
	img, pic: image
	k8s: kubernetes
	lib, pkg: library
	mkdir: create directory
	mr: merge request
	msg: message
	org: organization
	perf: performance
	ppt: presentation
	pr, prs: pull request
	ts: typescript
	var: variable
	vm, vms: virtual machine`

// A phrase is an idiom less its first word.
type phrase struct {
	rest    []string // stems
	meaning string
}

// phrases holds the idioms by their first stem.
var phrases = sync.OnceValue(func() map[string][]phrase {
	table := map[string][]phrase{}
	for line := range strings.Lines(strings.TrimSpace(idioms)) {
		from, meaning, _ := strings.Cut(line, ":")
		for idiom := range strings.SplitSeq(from, ",") {
			s := stems(strings.Fields(idiom))
			table[s[0]] = append(table[s[0]], phrase{s[1:], meaning})
		}
	}
	return table
})

// findIdioms returns the meanings of the idioms in text, which is stems, and
// the stems that make up those of several words.
func findIdioms(text []string) (meanings []string, parts map[string]bool) {
	parts = map[string]bool{}
	for i, first := range text {
		for _, p := range phrases()[first] {
			if !p.continuesIn(text[i+1:]) {
				continue
			}
			meanings = append(meanings, p.meaning)
			for _, s := range p.rest {
				parts[first], parts[s] = true, true
			}
		}
	}
	return meanings, parts
}

func (p phrase) continuesIn(text []string) bool {
	const longestObject = 3 // as in "shut the old server down"
	if len(p.rest) == 1 && particles()[p.rest[0]] {
		return slices.Contains(text[:min(len(text), longestObject+1)], p.rest[0])
	}
	return slices.Equal(text[:min(len(text), len(p.rest))], p.rest)
}
