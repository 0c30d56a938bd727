package oidc

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/caller"
)

// claims are those in which providers write what a token allows.
type claims struct {
	Scope words `json:"scope"` // RFC 9068, Keycloak, Auth0
	Scp   words `json:"scp"`   // Okta, and Entra ID for a person
	Roles words `json:"roles"` // Entra ID for a program, whose token has neither of those
}

// words are a JSON list of texts, or one text with spaces between them.
type words []string

func (w *words) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*w = strings.Fields(text)
		return nil
	}
	return json.Unmarshal(data, (*[]string)(w))
}

// scopes returns those of ours that the claims grant. One may have our name or the
// audience before it, but never another's: files.read is not ours.
func (c claims) scopes(audience string) (scopes []api.Scope) {
	granted := slices.Concat(c.Scope, c.Scp)
	if c.Scope == nil && c.Scp == nil {
		granted = c.Roles
	}
	prefixes := []string{"", "sigilo:", "sigilo.", strings.TrimSuffix(audience, "/") + "/"}
	for _, scope := range caller.AllScopes() {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return slices.Contains(granted, prefix+string(scope)) }) {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

// personalNumber matches the 11 or 15 digits by which some providers know a citizen.
var personalNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|\D)((\d{3}\.?){3}-?\d\d|\d{3}([ .]?\d{4}){3})($|\D)`)
})

// actor names a subject in the log and the audit. No token of ours has a colon in
// its name, so neither can pass for the other.
func actor(subject string) (string, error) {
	switch {
	case subject == "" || len(subject) > 255 || strings.ContainsFunc(subject, unicode.IsControl):
		return "", badToken("has no usable sub, which names the caller; have the provider add one")
	case personalNumber().MatchString(subject):
		sum := sha256.Sum256([]byte(subject))
		return "oidc-hash:" + base32.StdEncoding.EncodeToString(sum[:10]), nil
	}
	return "oidc:" + subject, nil
}
