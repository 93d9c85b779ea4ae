package connections_test

import (
	"os"
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/access"
	"kairos/shared/policy/config"
	"kairos/shared/policy/connections"
)

// setup is what a policy is made from. The connection has the public key K.
type setup struct {
	settings string
	// file and connection are further JSON members of those two objects.
	file, connection string
	env              map[string]string
}

func (s setup) policy(t *testing.T) (connections.Policy, error) {
	t.Helper()
	home := paths.Home(t.TempDir())
	if err := os.MkdirAll(home.Data(), 0o700); err != nil {
		t.Fatal(err)
	}
	for path, content := range map[string]string{
		home.Settings():    "version = 1\napps = ['calendar', 'notes']\nwrite = ['notes']\n" + s.settings,
		home.Connections(): `{"version":1,` + s.file + `"connections":[{"name":"cursor",` + s.connection + `"key":"K","grants":[]}]}`,
	} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	env, err := connections.ReadEnvironment(func(name string) (string, bool) {
		value, set := s.env[name]
		return value, set
	})
	if err != nil {
		return connections.Policy{}, err
	}
	return connections.PolicyOf(home, "K", env)
}

func TestPolicy(t *testing.T) {
	type env = map[string]string
	apps := func(p connections.Policy) any { return strings.Join(p.Rights.Apps, ",") }
	write := func(p connections.Policy) any { return strings.Join(p.Rights.Write, ",") }
	confirm := func(p connections.Policy) any { return p.Confirm }
	size := func(p connections.Policy) any { return p.MaxResultChars }
	paused := func(p connections.Policy) any {
		if p.Paused == nil {
			return ""
		}
		return p.Paused.Error()
	}
	for _, c := range []struct {
		name  string
		setup setup
		part  func(connections.Policy) any
		want  any
	}{
		{"the settings give the apps", setup{}, apps, "calendar,notes"},
		{"the environment narrows the apps, and adds none", setup{env: env{"KAIROS_APPS": "Notes, mail"}}, apps, "notes"},
		{"an empty KAIROS_APPS narrows nothing", setup{env: env{"KAIROS_APPS": " "}}, apps, "calendar,notes"},
		{"the environment switches no writing on", setup{env: env{"KAIROS_WRITE": "all"}}, write, "notes"},
		{"an empty KAIROS_WRITE switches writing off", setup{env: env{"KAIROS_WRITE": ""}}, write, ""},
		{"a connection has its own way to confirm", setup{connection: `"confirm":"off",`}, confirm, config.ConfirmOff},
		{"a connection cannot weaken the dialog", setup{settings: "confirm = 'dialog'", connection: `"confirm":"off",`}, confirm, config.ConfirmDialog},
		{"a size as people write it", setup{env: env{"KAIROS_MAX_RESULT_CHARS": "30,000"}}, size, 30_000},
		{"a size that is too small", setup{env: env{"KAIROS_MAX_RESULT_CHARS": "10"}}, size, config.LeastResultChars},
		{"a size that is too large", setup{env: env{"KAIROS_MAX_RESULT_CHARS": "9000000"}}, size, config.MostResultChars},
		{"no pause", setup{}, paused, ""},
		{"a pause of the connection", setup{connection: `"paused":true,`}, paused, "This connection is paused."},
		{"a pause of Kairos comes first", setup{file: `"paused":true,`, connection: `"paused":true,`}, paused, "Kairos is paused."},
	} {
		t.Run(c.name, func(t *testing.T) {
			policy, err := c.setup.policy(t)
			if err != nil {
				t.Fatal(err)
			}
			if got := c.part(policy); got != c.want {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}

func TestWhatCannotBeReadGivesNoPolicy(t *testing.T) {
	for _, c := range []struct {
		name    string
		setup   setup
		mention string
	}{
		{"a misspelt revokes", setup{connection: `"revoks":[],`}, "revoks"},
		{"an unknown setting", setup{settings: "confrim = 'dialog'"}, "confrim"},
		{"an unknown app in the environment", setup{env: map[string]string{"KAIROS_APPS": "maps"}}, "maps"},
		{"a size that is no number", setup{env: map[string]string{"KAIROS_MAX_RESULT_CHARS": "big"}}, "whole number"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := c.setup.policy(t)
			if err == nil || !strings.Contains(fault.From(err).Message, c.mention) {
				t.Errorf("got %v, want an error that names %q", err, c.mention)
			}
		})
	}
}

func TestGrantsAndRevokesInTurn(t *testing.T) {
	type edit func(*connections.Connection)
	work := access.Collection{ID: "w", Path: "iCloud/Work"}
	formerWork := access.Collection{ID: "old", Path: work.Path}
	all := access.Collection{ID: access.All}
	rule := func(in access.Collection) access.Rule {
		return access.Rule{App: "notes", ID: in.ID, Path: in.Path, Actions: []access.Action{access.Read}}
	}
	grant := func(in access.Collection) edit { return func(c *connections.Connection) { c.Grant(rule(in)) } }
	revoke := func(in access.Collection) edit { return func(c *connections.Connection) { c.Revoke(rule(in)) } }
	follow := func(c *connections.Connection) { c.Follow("notes", []access.Collection{work}, work) }
	for _, c := range []struct {
		name     string
		edits    []edit
		seesWork bool
	}{
		{"a revoke beats an earlier grant on all", []edit{grant(all), revoke(work)}, false},
		{"a revoke beats a later grant on all", []edit{revoke(work), grant(all)}, false},
		{"a grant on the same collection lifts a revoke", []edit{revoke(work), grant(work)}, true},
		{"a revoke on all takes every grant", []edit{grant(work), revoke(all)}, false},
		{"a revoke on all does not block a later grant", []edit{revoke(all), grant(work)}, true},
		{"a revoke holds for a namesake", []edit{revoke(formerWork), grant(all)}, false},
		{"a grant on the namesake lifts it", []edit{revoke(formerWork), follow, grant(work)}, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			var connection connections.Connection
			for _, edit := range c.edits {
				edit(&connection)
			}
			rights := access.Rights{Apps: []string{"notes"}, Grants: connection.Grants, Revokes: connection.Revokes}
			if got := rights.Sees("notes", work); got != c.seesWork {
				t.Errorf("sees it: %v, with %+v", got, connection)
			}
		})
	}
}
