package sdk

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"example.com/sigilo.git/sdk/api"
)

// service is what a client knows of the other end.
type service struct {
	base *url.URL
}

// locate finds the API. The document's own host is never a default: it is often
// an example, and the token would go there.
func (c *client) locate(settings api.Settings, scopes []api.Scope) (err error) {
	o := &c.opts
	if o.URL == "" {
		o.URL = settings.Get("SIGILO_URL")
		if slices.Contains(scopes, api.ScopeWrite) {
			o.Token = cmp.Or(o.Token, strings.TrimSpace(settings.Get("SIGILO_WRITE_TOKEN")))
		}
		o.Token = cmp.Or(o.Token, strings.TrimSpace(settings.Get("SIGILO_TOKEN")))
	}
	if o.URL == "" {
		return api.Errorf(api.CodeInvalid, "SIGILO_URL is not set; give it the API's URL, such as https://example.com%s", api.API.BasePath)
	}
	if c.base, err = parseURL(o.URL); err != nil {
		return err
	}
	o.URL = c.base.String()
	if c.base.Path == "" {
		o.URL += api.API.BasePath
	}
	if o.HTTPClient == nil {
		transport := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 64, IdleConnTimeout: time.Minute}
		o.HTTPClient, c.release = &http.Client{Transport: transport}, transport.CloseIdleConnections
	}
	if own := *o.HTTPClient; own.CheckRedirect == nil {
		own.CheckRedirect, o.HTTPClient = c.checkRedirect, &own
	}
	return nil
}

// checkRedirect follows only a GET, since a 301 or 302 would turn a write into a
// GET that succeeds. Another host, such as a store of files, gets no credential.
func (c *client) checkRedirect(req *http.Request, via []*http.Request) error {
	switch {
	case via[0].Method != http.MethodGet:
		return http.ErrUseLastResponse
	case len(via) > 10:
		return api.Errorf(api.CodeUnknownOperation, "the redirects do not end; check SIGILO_URL")
	case !c.isOurs(req.URL):
		req.Header = http.Header{"Accept": req.Header.Values("Accept")}
	}
	return nil
}

// succeeded also takes "see other", by which a write points to its result, and
// "not modified".
func succeeded(resp *http.Response) bool {
	status := resp.StatusCode
	return status/100 == 2 || status == http.StatusNotModified || status == http.StatusSeeOther && resp.Request.Method != http.MethodGet
}

// isOurs reports whether a URL has the API's scheme, host and port.
func (c *client) isOurs(u *url.URL) bool {
	origin := func(u *url.URL) string {
		return u.Scheme + "://" + strings.ToLower(u.Hostname()) + ":" + cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	}
	return origin(u) == origin(c.base)
}

// Target returns the URL that the client talks to.
func (c *client) Target() string { return c.opts.URL }
