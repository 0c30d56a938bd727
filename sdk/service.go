package sdk

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"example.com/sigilo.git/sdk/api"
)

// service is what a client knows of the other end.
type service struct {
	embedded *embedded // nil for a service at a URL
}

// locate finds the service: at a URL or, without one, as a child process.
func (c *client) locate(settings api.Settings, scopes []api.Scope) error {
	o := &c.opts
	if o.URL == "" {
		var set bool
		o.URL, set = settings.Lookup("SIGILO_URL")
		o.Token = cmp.Or(o.Token, strings.TrimSpace(settings.Get("SIGILO_TOKEN")))
		// Either is a half-made set-up, and falling back to the embedded
		// service would put its writes in the wrong database.
		if set && o.URL == "" {
			return api.Errorf(api.CodeInvalid, "SIGILO_URL is set but empty; give the service's URL, or unset it to use the embedded service")
		}
		if !set && o.Token != "" {
			return api.Errorf(api.CodeInvalid, "SIGILO_TOKEN is set but SIGILO_URL is not; give the service's URL, or unset the token")
		}
	}
	if o.URL == "" {
		c.embedded = newEmbedded(settings.Get("SIGILO_SERVICE"), scopes, o.Log)
		o.URL, c.release = "http://embedded", c.embedded.close
		o.HTTPClient = &http.Client{Transport: c.embedded.transport}
		return nil
	}
	u, err := parseURL(o.URL)
	if err != nil {
		return err
	}
	o.URL = u.String()
	if o.HTTPClient == nil {
		transport := &http.Transport{
			Proxy: http.ProxyFromEnvironment, DialContext: dial, ForceAttemptHTTP2: true,
			MaxIdleConnsPerHost: 64, IdleConnTimeout: time.Minute,
		}
		c.release = transport.CloseIdleConnections
		o.HTTPClient = &http.Client{Transport: transport, CheckRedirect: refuseRedirect}
	}
	return nil
}

func succeeded(resp *http.Response) bool { return resp.StatusCode/100 == 2 }

// refuseRedirect keeps a 301 or 302 from turning a write into a GET that succeeds.
func refuseRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

// Target says what the client talks to: a URL, or the embedded service.
func (c *client) Target() string {
	if c.embedded != nil {
		return "embedded " + c.embedded.program
	}
	return c.opts.URL
}
