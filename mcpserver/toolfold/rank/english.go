package rank

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/kljensen/snowball/english"
)

func stem(word string) string { return english.Stem(cmp.Or(irregular[word], word), true) }

// irregular holds the forms that no rule leads back to their word.
var irregular = map[string]string{
	"analyse": "analyze", "analysis": "analyze", "began": "begin", "bought": "buy", "broke": "break",
	"broken": "break", "built": "build", "children": "child", "chose": "choose", "chosen": "choose",
	"colour": "color", "found": "find", "got": "get", "hidden": "hide", "indices": "index",
	"made": "make", "paid": "pay", "ran": "run", "said": "say", "sent": "send", "shown": "show",
	"sold": "sell", "summarise": "summarize", "taken": "take", "thought": "think", "told": "tell",
	"took": "take", "went": "go", "written": "write", "wrote": "write",
}

func stems(words []string) []string {
	out := make([]string, len(words))
	for i, w := range words {
		out[i] = stem(w)
	}
	return out
}

// stopWords say nothing of what is wanted. Words such as "all", "up" and
// "off" are not here, since tools are named with them.
var stopWords = wordSet(`
	a about also am an and any anything are as at be been being but by can could d did do does doing
	for from had has have having he hello her here hey hi him his how i if im in into is it its just
	like ll m may me might mine must my need of on or our ours please re really s shall she should so
	some something such t than thank thanks that the their them then there these they this those to
	us ve very want was we were what when where whether which while who why will with would you your`)

// lightWords fit almost any request, however rare they are in a catalog.
var lightWords = wordSet(`
	add check create down each every fetch find get give help keep know let list look make more most
	new no not one open other out own put read see set show take tell thing try up use view way work`)

// questionWords open a question.
var questionWords = wordSet(`any are did does how is what when where which who why`)

// particles end a phrasal verb, and may follow its object.
var particles = wordSet(`away back down off out up`)

func wordSet(list string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for w := range strings.FieldsSeq(list) {
			set[w] = true
		}
		return set
	})
}

// thesaurus holds, one group a line, words that people and tools use for the
// same action or thing. It names no tool: a catalog brings its own names.
const thesaurus = `
	create make add new generate
	delete remove erase drop destroy forget discard
	update edit modify change set patch alter
	get fetch retrieve read show view display
	list show enumerate
	search find query lookup look locate grep google
	run execute evaluate invoke launch
	start begin launch
	stop kill terminate cancel abort end
	close quit exit
	send post publish submit
	write save store
	move rename relocate
	copy duplicate clone
	navigate go open visit browse
	click press tap
	type fill enter
	select choose pick
	check verify validate test
	convert transform translate
	calculate compute
	summarize summary overview
	undo revert reset rollback restore
	compare diff difference
	merge combine
	reply respond answer
	remember memory memorize recall
	wait sleep pause
	scrape crawl extract
	switch checkout
	directory folder dir
	repository repo
	issue ticket bug
	image picture photo
	screenshot capture
	database db
	documentation docs manual
	document doc file
	email mail
	message chat
	user person people member
	website site webpage page
	web internet online
	url link
	information info details metadata
	configuration config settings
	history log
	location place address
	directions route
	error exception failure crash
	dialog popup alert
	application app
	environment env
	statistics stats metrics
	current now
	recent latest newest last
	multiple several many batch bulk
	task todo job
	price cost
	buy purchase shop
	movie film
	song music
	download fetch
	monitor watch track
	performance slow speed latency
	size big large
	reaction emoji react
	lint linter style
	log console
	javascript js script
	paper academic scholarly
	article wiki encyclopedia
	note memo
	content text body
	time clock
	calendar schedule meeting event
	weather forecast
	video recording
	compress zip gzip archive
	library package dependency module
	version release
	row record entry
	column field schema
	network http traffic
	login signin authenticate
	think reason reflect
	relation relationship link connect
	sum add total
	permit allow
	attach upload`

// synonyms maps a stem to the stems that share a group with it.
var synonyms = sync.OnceValue(func() map[string][]string {
	table := map[string][]string{}
	for line := range strings.Lines(thesaurus) {
		group := stems(strings.Fields(line))
		for _, a := range group {
			for _, b := range group {
				if a != b && !slices.Contains(table[a], b) {
					table[a] = append(table[a], b)
				}
			}
		}
	}
	return table
})
