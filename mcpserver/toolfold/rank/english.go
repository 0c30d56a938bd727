package rank

import (
	"slices"
	"strings"
	"sync"

	"github.com/kljensen/snowball/english"
)

func stem(word string) string { return english.Stem(word, true) }

// stopWords say nothing of what is wanted. Words such as "all", "up" and
// "off" are not here, since tools are named with them.
var stopWords = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for w := range strings.FieldsSeq(`
		a about also am an and any anything are as at be been being but by can could d did do does doing
		for from had has have having he hello her here hey hi him his how i if im in into is it its just
		like ll m may me might mine must my need of on or our ours please re really s shall she should so
		some something such t than thank thanks that the their them then there these they this those to
		us ve very want was we were what when where whether which while who why will with would you your`) {
		set[w] = true
	}
	return set
})

// thesaurus holds, one group a line, words that people and tools use for the
// same action or thing. It names no product: a catalog brings its own names.
const thesaurus = `
	create make add new generate
	delete remove erase drop destroy forget discard
	update edit modify change set patch alter
	get fetch retrieve read show view display
	list show enumerate
	search find query lookup look locate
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
	song music`

// synonyms maps a stem to the stems that share a group with it.
var synonyms = sync.OnceValue(func() map[string][]string {
	table := map[string][]string{}
	for line := range strings.Lines(thesaurus) {
		group := strings.Fields(line)
		for i, w := range group {
			group[i] = stem(w)
		}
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
