package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"kairos/cmd/kairos/internal/clientconfig"
	"kairos/launchd"
	"kairos/shared/policy/access"
	"kairos/shared/policy/connections"
	"kairos/shared/tool/catalog"
)

// Each script passes the words typed so far to `kairos complete`.
const (
	bashCompletion = `_kairos() { COMPREPLY=($(kairos complete -- "${COMP_WORDS[@]:1:COMP_CWORD}")); }
complete -o default -F _kairos kairos`
	zshCompletion = `(( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }
_kairos() { compadd -- ${(f)"$(kairos complete -- "${(@)words[2,CURRENT]}")"}; }
compdef _kairos kairos`
	fishCompletion = `complete -c kairos -f -a '(kairos complete -- (commandline -opc)[2..] (commandline -ct | string collect -a))'`
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (completionCmd) Help() string {
	return "Add this line to ~/.zshrc:\n\n\teval \"$(kairos completion zsh)\""
}

func (c completionCmd) Run(session) error {
	scripts := map[string]string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}
	fmt.Println(scripts[c.Shell])
	return nil
}

type completeCmd struct {
	Words []string `arg:"" optional:""`
}

func (c completeCmd) Run(s session) error {
	if len(c.Words) == 0 {
		c.Words = []string{""}
	}
	typed := c.Words[:len(c.Words)-1]
	partial := c.Words[len(c.Words)-1]
	for _, candidate := range candidates(s, newParser().Model.Node, typed, strings.HasPrefix(partial, "-")) {
		if strings.HasPrefix(candidate, partial) {
			fmt.Println(candidate)
		}
	}
	return nil
}

func candidates(s session, node *kong.Node, typed []string, wantsFlag bool) (found []string) {
	position := 0
	pendingFlag := ""
	for _, word := range typed {
		child := slices.IndexFunc(node.Children, func(n *kong.Node) bool { return n.Name == word })
		switch {
		case pendingFlag != "":
			pendingFlag = ""
		case slices.ContainsFunc(node.Flags, func(f *kong.Flag) bool { return "--"+f.Name == word && !f.IsBool() }):
			pendingFlag = word[2:]
		case child >= 0:
			node = node.Children[child]
		case !strings.HasPrefix(word, "-"):
			position++
		}
	}
	switch {
	case pendingFlag != "":
		return valuesOf(s, pendingFlag)
	case wantsFlag:
		for _, flag := range node.Flags {
			found = append(found, "--"+flag.Name)
		}
	case position < len(node.Positional):
		return valuesOf(s, node.Positional[position].Name)
	default:
		for _, child := range node.Children {
			if !child.Hidden {
				found = append(found, child.Name)
			}
		}
	}
	return found
}

// valuesOf lists what an argument or flag of that name can be.
func valuesOf(s session, name string) (values []string) {
	switch name {
	case "tool":
		for _, def := range catalog.Tools() {
			if !def.SelfTest {
				values = append(values, def.Name)
			}
		}
	case "name", "connection":
		if file, err := connections.Load(s.home); err == nil {
			for _, c := range file.Connections {
				values = append(values, c.Name)
			}
		}
	default:
		values = map[string][]string{
			"agent": launchd.Names(launchd.All()), "client": clientconfig.Names(),
			"app": access.Apps, "apps": access.Apps, "read": access.Apps, "write": append([]string{"all", "none"}, access.WritableApps...),
			"collection": {"all"}, "actions": {"read", "create", "edit", "complete", "delete", "all"},
			"confirm": {"on", "off", "dialog"}, "music-log": {"on", "off"}, "menu": {"on", "off"}, "background": {"on", "off"},
			"index": {"memory", "disk"}, "shell": {"bash", "zsh", "fish"},
		}[name]
	}
	return values
}
