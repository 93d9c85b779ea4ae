package connections

import (
	"slices"
	"strconv"
	"strings"

	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/access"
	"kairos/shared/policy/config"
)

// Environment is what a client's entry sets. It can narrow the connection, never widen it.
type Environment struct {
	// Apps and Write are nil when they are not set.
	Apps           []string `json:"apps"`
	Write          []string `json:"write"`
	MaxResultChars int      `json:"max_result_chars,omitempty"`
	// Client is the name that the MCP client gave itself. It is only recorded.
	Client string `json:"client,omitempty"`
	// Remote says that the call came through the tunnel. No client can send it.
	Remote bool `json:"-"`
}

// ReadEnvironment reads KAIROS_APPS, KAIROS_WRITE and KAIROS_MAX_RESULT_CHARS.
func ReadEnvironment(lookup func(string) (string, bool)) (Environment, error) {
	var env Environment
	refuse := func(name string, problem any) (Environment, error) {
		return env, fault.New(fault.InvalidInput, name+" %v.", problem).WithFix("Correct it in the client's entry for kairos.")
	}
	var err error
	if list, _ := lookup("KAIROS_APPS"); strings.TrimSpace(list) != "" {
		if env.Apps, err = config.ParseApps(list, access.Apps); err != nil {
			return refuse("KAIROS_APPS", err)
		}
	}
	if list, set := lookup("KAIROS_WRITE"); set {
		if env.Write, err = config.ParseApps(list, access.Apps); err != nil {
			return refuse("KAIROS_WRITE", err)
		}
	}
	if size, _ := lookup("KAIROS_MAX_RESULT_CHARS"); size != "" {
		if env.MaxResultChars, err = strconv.Atoi(strings.NewReplacer(",", "", "_", "", " ", "").Replace(size)); err != nil {
			return refuse("KAIROS_MAX_RESULT_CHARS", "must be a whole number")
		}
	}
	return env, nil
}

// Policy is everything that holds for one connection at this moment.
type Policy struct {
	Name, PublicKey string
	Rights          access.Rights
	Confirm         config.Confirm
	AskForRights    bool
	MaxResultChars  int
	// Background says that background work is switched on.
	Background bool
	// RemoteReadOnly says that the connection may not write because the call is remote.
	RemoteReadOnly bool
	// Files is the connection's attachment folder.
	Files string
	// Paused is the error that every call gets during a pause.
	Paused error
}

// PolicyOf reads both files afresh, so that an edit applies to the next call.
func PolicyOf(home paths.Home, key string, env Environment) (Policy, error) {
	return loadPolicy(home, env, func(file *File) (*Connection, error) {
		if at := slices.IndexFunc(file.Connections, func(c Connection) bool { return c.PublicKey == key }); at >= 0 {
			return &file.Connections[at], nil
		}
		return nil, fault.New(fault.NotAllowed, "This connection was removed.").
			WithFix("The user can add it again with `kairos connection add`, and must then restart this client.")
	})
}

// PolicyNamed is PolicyOf for the connection with that name.
func PolicyNamed(home paths.Home, name string, env Environment) (Policy, error) {
	return loadPolicy(home, env, func(file *File) (*Connection, error) {
		named, err := file.Named(name)
		if err != nil {
			return nil, fault.New(fault.NotAllowed, "The connection %q does not exist, or was removed.", name).WithFix("%s", fault.From(err).Fix)
		}
		return named, nil
	})
}

func loadPolicy(home paths.Home, env Environment, find func(*File) (*Connection, error)) (Policy, error) {
	settings, err := config.Load(home)
	if err != nil {
		return Policy{}, err
	}
	file, err := Load(home)
	if err != nil {
		return Policy{}, err
	}
	connection, err := find(file)
	if err != nil {
		return Policy{}, err
	}
	return file.policy(home, settings, *connection, env)
}

func (f *File) policy(home paths.Home, settings config.Settings, c Connection, env Environment) (Policy, error) {
	policy := Policy{
		Name: c.Name, PublicKey: c.PublicKey, Confirm: settings.Confirm, AskForRights: settings.AskForRights, Background: settings.Background,
		MaxResultChars: settings.MaxResultChars, Files: settings.FilesOf(home, c.FolderName()),
		Rights: access.Rights{Apps: narrow(settings.Apps, env.Apps), Write: narrow(settings.Write, env.Write), Grants: c.Grants, Revokes: c.Revokes},
	}
	if c.SelfTest {
		policy.Rights.Write = access.WritableApps
		policy.Rights.SelfTest = true
	}
	// "dialog" in the settings is for all: a connection's own choice cannot weaken it.
	if c.Confirm != "" && settings.Confirm != config.ConfirmDialog {
		policy.Confirm = c.Confirm
	}
	if env.MaxResultChars != 0 {
		policy.MaxResultChars = min(max(env.MaxResultChars, config.LeastResultChars), config.MostResultChars)
	}
	if f.Paused {
		policy.Paused = fault.New(fault.NotAllowed, "Kairos is paused.").WithFix("The user can run `kairos resume`.")
	} else if c.Paused {
		policy.Paused = fault.New(fault.NotAllowed, "This connection is paused.").WithFix("The user can run `kairos connection resume %s`.", c.Name)
	}
	if env.Remote {
		return remotely(home, c, policy)
	}
	return policy, nil
}

func narrow(allowed, wanted []string) []string {
	return list.Drop(allowed, func(app string) bool { return wanted != nil && !slices.Contains(wanted, app) })
}
