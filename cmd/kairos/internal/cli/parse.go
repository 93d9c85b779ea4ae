package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"kairos/shared/fault"
	"kairos/shared/policy/access"
)

// kong's Parse, Validate and Run look methods up by name. If any of them is called, the linker
// keeps every exported method of every package: 5 MB more, in the program that each agent runs.
// So this file takes kong's other steps one by one.

// command is what the command line selects.
type command interface{ Run(session) error }

func newParser() *kong.Kong {
	return kong.Must(&commands{}, kong.Name("kairos"), kong.ConfigureHelp(kong.HelpOptions{NoExpandSubcommands: true, Compact: true}),
		kong.Description(description),
		kong.Vars{"apps": strings.Join(access.Apps, ", "), "writable_apps": strings.Join(access.WritableApps, ", ")})
}

func parse(args []string) (command, error) {
	line, err := kong.Trace(newParser(), args)
	if err != nil {
		return nil, err
	}
	if line.Error == nil && slices.ContainsFunc(line.Path, func(step *kong.Path) bool { return step.Flag == line.Model.HelpFlag }) {
		return help{line}, nil
	}
	// This is as much of the command as was understood.
	node := cmp.Or(line.Selected(), line.Model.Node)
	if err := fill(line, node); err != nil {
		return nil, fault.New(fault.InvalidInput, "%v", err).WithFix("See `%s --help`.", node.FullPath())
	}
	return node.Target.Addr().Interface().(command), nil
}

// fill gives the command's fields their defaults, and then what was typed.
func fill(line *kong.Context, node *kong.Node) error {
	if line.Error != nil {
		return line.Error
	}
	if err := line.Reset(); err != nil {
		return err
	}
	if _, err := line.Apply(); err != nil {
		return err
	}
	return validate(node)
}

// validate knows the tags required and enum, and no others that restrict a value.
func validate(node *kong.Node) error {
	var names []string
	for _, child := range node.Children {
		if !child.Hidden {
			names = append(names, child.Name)
		}
	}
	if names != nil {
		return fmt.Errorf("expected one of %s", strings.Join(names, ", "))
	}
	for _, value := range node.Values() {
		switch {
		case value.Required && !value.Set:
			return fmt.Errorf("expected %s", value.Summary())
		case value.Enum != "" && !value.EnumMap()[value.Target.String()]:
			return fmt.Errorf("%s must be one of %s, not %q", value.ShortSummary(), strings.Join(value.EnumSlice(), ", "), value.Target.String())
		}
	}
	return nil
}

type help struct{ line *kong.Context }

func (h help) Run(session) error { return h.line.PrintUsage(false) }
