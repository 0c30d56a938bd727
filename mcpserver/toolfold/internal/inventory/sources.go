package inventory

import (
	"errors"
	"fmt"
	"strings"

	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
)

// Sources says where the tools are declared. The zero value finds them:
// TOOLFOLD_CONFIG, else toolfold.json, else the installed clients' configs.
type Sources struct {
	Configs  []string
	Catalogs []string
	Client   string
	Lock     string // in place of the lock beside each file

	// Survey is for a command that only reports on tools, and so may look at a
	// Client even where toolfold's own config applies.
	Survey bool
}

// errNoSources means that nothing was named and nothing was found.
var errNoSources = errors.New("found no toolfold.json, and no MCP server in the config of " +
	strings.Join(config.ClientNames(), ", ") + ": set TOOLFOLD_CONFIG, or pass --config FILE or --catalog FILE")

// Named reports whether the user chose the sources.
func (s Sources) Named() bool { return len(s.Configs)+len(s.Catalogs) > 0 || s.Client != "" }

// configs returns a config for each agent. Catalogs join the only one.
func (s Sources) configs(withClients bool) ([]*config.Config, error) {
	if s.Named() {
		c, err := s.named()
		return []*config.Config{c}, err
	}
	own, err := config.Own()
	if err != nil {
		return nil, err
	}
	var configs []*config.Config
	if own != nil {
		configs = append(configs, own)
	}
	if own == nil || withClients {
		configs = append(configs, config.Clients()...)
	}
	if len(configs) == 0 {
		return nil, errNoSources
	}
	return configs, nil
}

func (s Sources) named() (*config.Config, error) {
	var parts []*config.Config
	declared := map[string]config.Server{}
	for _, path := range s.Configs {
		c, err := config.Read(path)
		if err != nil {
			return nil, err
		}
		for _, server := range c.Servers {
			if first, ok := declared[server.Name]; ok && first.Key() != server.Key() {
				return nil, fmt.Errorf("%s and %s each declare a different server named %q: rename one", first.File, server.File, server.Name)
			}
			declared[server.Name] = server
		}
		parts = append(parts, c)
	}
	if s.Client != "" {
		if err := s.checkClient(); err != nil {
			return nil, err
		}
		c, err := config.Client(s.Client)
		if err != nil {
			return nil, err
		}
		parts = append(parts, c)
	}
	for _, path := range s.Catalogs {
		parts = append(parts, &config.Config{Name: path})
	}
	return config.Merge(parts), nil
}

// checkClient keeps --client from being a way round toolfold's own config: the
// client may list the same servers, without that config's lock and "writes".
func (s Sources) checkClient() error {
	if s.Survey || len(s.Configs) > 0 {
		return nil
	}
	own, err := config.Own()
	if own == nil || err != nil {
		return err
	}
	return fmt.Errorf("%s decides the tools here: leave out --client", strings.Join(own.Files, ", "))
}
