package upstream

import (
	"cmp"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
)

// nestedVariable is set for every server, so that toolfold can tell when a
// wrapper script has made it one of its own.
const nestedVariable = "TOOLFOLD_NESTED"

// Nested reports whether this process descends from a server that toolfold started.
func Nested() bool { return os.Getenv(nestedVariable) != "" }

var basicVariable = regexp.MustCompile(`(?i)^(` +
	`PATH|HOME|USER|LOGNAME|SHELL|TERM|TMPDIR|XDG_(CACHE|CONFIG|DATA|STATE)_HOME|XDG_RUNTIME_DIR|` +
	`LANG|LANGUAGE|LC_\w+|TZ|` +
	`(HTTP|HTTPS|ALL|NO)_PROXY|` +
	`SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL)_CA_BUNDLE|` +
	`(LOCAL)?APPDATA|COMSPEC|HOMEDRIVE|HOMEPATH|PATHEXT|PROCESSOR_ARCHITECTURE|PROGRAMDATA|PROGRAMFILES|` +
	`SYSTEMDRIVE|SYSTEMROOT|TEMP|TMP|USERNAME|USERPROFILE|WINDIR)=`)

// BasicEnviron is the part of this process's environment that any program needs
// and that may be shared: path, home, locale, proxy and certificate settings.
func BasicEnviron() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool { return !basicVariable.MatchString(entry) })
}

// Environ is the environment that a server's declared variables are added to.
func Environ(cfg config.Server) []string {
	if cfg.Share {
		return BasicEnviron()
	}
	return os.Environ()
}

func serverEnviron(cfg config.Server, base []string) []string {
	env := slices.Clone(base)
	for _, name := range slices.Sorted(maps.Keys(cfg.Env)) {
		env = append(env, name+"="+cfg.Env[name])
	}
	return append(env, nestedVariable+"=1")
}

var secretVariable = regexp.MustCompile(`(?i)KEY|TOKEN|SECRET|PASS|AUTH|CREDENTIAL|COOKIE|DSN|_URL|_URI|_PROXY`)

// program matches the name of a script or of a scoped npm package.
var program = regexp.MustCompile(`^([\w./\\-]+\.([cm]?js|ts|py|jar|sh)|@[\w.-]+/[\w.@-]+)$`)

// flagName matches what precedes the value in --key=v, "--key v", -key=v and -kV.
var flagName = regexp.MustCompile(`^(--[\w.-]+|-[a-z-]+\b|-\w)[= ]?`)

// isPath reports whether value is a file that exists or could be made. Any text
// after a slash could be made in the root, and a key in base64 may start so.
func isPath(value string) bool {
	if dir := filepath.Dir(value); dir != filepath.Dir(dir) {
		value = dir
	}
	_, err := os.Stat(value)
	return err == nil && filepath.IsAbs(value)
}

// newRedactor hides whatever in a server's config may be a secret. A config
// does not mark its secrets, so that is every value but paths, programs and
// flag names, whole and in parts: a server may print only the password of a URL.
func newRedactor(cfg config.Server, base []string) *strings.Replacer {
	const shortest = 6 // Hiding "true" or "info" would leave nothing to read.
	var secrets []string
	add := func(value string) {
		if u, err := url.Parse(value); err == nil && u.User != nil {
			password, _ := u.User.Password()
			secrets = append(secrets, password)
		}
		secrets = append(secrets, value)
		secrets = append(secrets, strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(" \r\n\"=:@/?&,;", r) })...)
	}
	addUnlessPath := func(value string) {
		if !isPath(value) && !program.MatchString(value) {
			add(value)
		}
	}
	for _, value := range cfg.Env {
		addUnlessPath(value)
	}
	for _, value := range cfg.Headers {
		add(value)
	}
	for _, arg := range cfg.Args {
		addUnlessPath(flagName.ReplaceAllString(arg, ""))
	}
	for _, entry := range base {
		if name, value, _ := strings.Cut(entry, "="); secretVariable.MatchString(name) {
			add(value)
		}
	}
	if u, err := url.Parse(cfg.URL); err == nil {
		add(u.User.String())
		add(u.RequestURI())
	}

	// A Replacer prefers the earlier of two strings that match at one place.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, secret := range secrets {
		if len(secret) >= shortest {
			pairs = append(pairs, secret, "[redacted]")
		}
	}
	return strings.NewReplacer(pairs...)
}
