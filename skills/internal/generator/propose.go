package generator

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"example.com/sigilo.git/skills/internal/openapi"
)

var (
	readVerbs  = strings.Fields("get list search query find lookup check count show read fetch retrieve return describe download view render preview validate compare is has")
	writeVerbs = strings.Fields("create add update edit set change merge approve reject accept confirm send trigger start stop restart execute sync refresh generate login enable disable activate deactivate subscribe mark invoke launch apply submit publish pause resume toggle")
	// A path that ends with one of these is suspect whatever its summary says.
	harshVerbs = strings.Fields("delete remove destroy purge clear reset revoke cancel logout signout unsubscribe regenerate rotate reboot shutdown kill terminate abort flush rebuild reload")
	// These are nouns too, and so count only at a path's very end.
	endVerbs = strings.Fields("run exec deploy")

	credential = regexp.MustCompile(`(token|secret|password|credential|apikey|privatekey|accesskey)s?$`)
	// Of a reply's fields, these hold a credential wherever they are.
	credentialFields = strings.Fields("token accesstoken refreshtoken apitoken secret clientsecret secretkey apikey privatekey password")
)

// verbOf returns the first word that is a known verb, in any of its forms.
func verbOf(words []string) string {
	for _, word := range words {
		for _, verb := range slices.Concat(readVerbs, writeVerbs, harshVerbs) {
			if word == verb || word == verb+"s" || word == verb+"es" {
				return verb
			}
		}
	}
	return ""
}

// doubt says why an operation may not be what its method makes it, or returns "".
func doubt(op *openapi.Operation) string {
	summary := words(op.Summary)
	verb := verbOf(append(summary[:min(len(summary), 1)], words(op.ID)...))
	last := lastSegment(op.Path)
	if verb == "" && strings.HasSuffix(op.Path, last) {
		verb = verbOf([]string{squeezed(last)})
	}
	switch reads := slices.Contains(readVerbs, verb); {
	case op.Method == http.MethodPost && reads && !slices.Contains(writeVerbs, verbOf(words(op.ID))):
		return "seems only to read"
	case op.Method != http.MethodGet:
		return ""
	case verb != "" && !reads, slices.Contains(harshVerbs, squeezed(last)),
		!reads && slices.Contains(endVerbs, last) && strings.HasSuffix(op.Path, last):
		return "seems to change something"
	case returnsCredential(op, last):
		return "seems to return a credential"
	}
	return ""
}

// lastSegment returns the last part of a path that is no parameter.
func lastSegment(path string) (last string) {
	for segment := range strings.SplitSeq(path, "/") {
		if segment != "" && !strings.Contains(segment, "{") {
			last = segment
		}
	}
	return last
}

func returnsCredential(op *openapi.Operation, segment string) bool {
	named := credential.MatchString(squeezed(op.ID)) && !slices.Contains(words(op.ID), "for") || credential.MatchString(squeezed(segment))
	record := op.Reply.Schema
	if g, ok := listIn(record, false); ok {
		record = g.item(record)
	}
	if record == nil || record.Merged().Properties == nil {
		return named
	}
	return slices.ContainsFunc(record.Merged().Properties, func(p openapi.Property) bool {
		name := squeezed(p.Name)
		suspect := credential.MatchString(name) || slices.Contains([]string{"value", "key", "data", "sha1"}, name)
		return p.Sides()[0].Type == "string" && (slices.Contains(credentialFields, name) || named && suspect)
	})
}

// guessAuth prefers a scheme that takes a token in a header.
func guessAuth(schemes []openapi.Scheme) (a auth, note string) {
	for _, kind := range []string{"bearer", "apiKey", "oauth2", "openIdConnect", "basic"} {
		for _, s := range schemes {
			switch {
			case s.Type != kind || kind == "apiKey" && (s.In != "header" || !headerName.MatchString(s.Name)):
			case kind == "basic":
				return auth{Scheme: "basic"}, ""
			case kind != "apiKey":
				return auth{Scheme: "bearer"}, ""
			case strings.EqualFold(s.Name, "Authorization"):
				// Swagger 2.0 has no way to say a prefix, but in the description.
				prefix := regexp.MustCompile(`(?i)["'\x60](bearer|token|apikey|key)\b|\b(bearer)\b`).FindStringSubmatch(s.Description)
				a = (auth{Scheme: "header", Header: s.Name})
				if prefix != nil {
					a.Prefix = prefix[1] + prefix[2] + " "
				}
				return a, ""
			case a.Scheme == "": // another may yet be Authorization
				a = auth{Scheme: "header", Header: s.Name}
			}
		}
		if a.Scheme != "" {
			return a, ""
		}
	}
	return auth{Scheme: "bearer"}, "the document names no way to send a token in a header, so auth is a guess"
}

// guessProbe picks a GET that needs no input: at best, one that needs the token.
func guessProbe(ops []*openapi.Operation) string {
	var paths []string
	for _, op := range ops {
		needsInput := slices.ContainsFunc(op.Params, func(p openapi.Param) bool { return p.Required })
		if op.Method == http.MethodGet && op.Fault == "" && !needsInput && doubt(op) == "" && (op.Reply.MediaTypes == nil || openapi.IsJSON(op.Reply.MediaTypes[0])) {
			paths = append(paths, op.Path)
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	if path := firstNamed(strings.Fields("me whoami user account health healthz status ping version"), paths, lastSegment); path != nil {
		return *path
	}
	return append(paths, "")[0]
}
