package audit

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// The rules read English, the language of nearly all tool names. They cannot use
// package rank's words, which drop stop words and join verbs such as list and show.
var (
	readVerbs  = set("get list read search find describe show view retrieve lookup count inspect fetch")
	writeVerbs = set("create add insert update edit modify patch set put post write delete remove drop destroy erase purge clear " +
		"send publish upload push merge move rename reset revoke cancel close start stop restart kill run execute exec deploy install " +
		"save append apply approve assign archive submit toggle mark replace sync pay transfer")

	// sameVerb maps verbs to the one that a model would take them for.
	sameVerb = map[string]string{
		"fetch": "get", "retrieve": "get", "lookup": "get",
		"add": "create", "insert": "create", "modify": "update", "edit": "update", "patch": "update", "change": "update",
		"remove": "delete", "destroy": "delete", "erase": "delete", "exec": "run", "execute": "run",
	}
	// fillers lengthen a name without telling a model when to choose it.
	fillers   = set("record records profile info information detail details data entry object new old legacy deprecated v1 v2 v3 v4 2 tool")
	stopWords = set("a an the of to in on for from by with and or is are be it its this that as at their your given specified")
)

func set(words string) map[string]bool {
	s := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

var camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll}{2})`)

// nameWords splits a name in any case style into lower-case words.
func nameWords(name string) []string {
	return textWords(camelHump.ReplaceAllString(name, "$1$3 $2$4"))
}

func textWords(text string) []string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(text) {
		switch {
		case unicode.Is(unicode.Han, r): // written without spaces
			spaced.WriteString(" " + string(r) + " ")
		case unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit):
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	return strings.Fields(spaced.String())
}

func anyIn(words []string, s map[string]bool) bool {
	return slices.ContainsFunc(words, func(w string) bool { return s[w] })
}

// firstVerb is the word that says what a tool does. Later ones are often nouns,
// as in get_run or list_merge_requests.
func firstVerb(words []string) string {
	for _, w := range words {
		if readVerbs[w] || writeVerbs[w] {
			return w
		}
	}
	return ""
}
