package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"kairos/cmd/kairos/internal/checkup"
	"kairos/cmd/kairos/internal/client"
	"kairos/cmd/kairos/internal/mcpserver"
	"kairos/shared/api/front"
	"kairos/shared/fault"
	"kairos/shared/tool"
)

func backend(c *client.Client) mcpserver.Backend {
	return mcpserver.Backend{Tools: c.Tools, Call: func(ctx context.Context, name string, arguments json.RawMessage) (json.RawMessage, error) {
		if name == front.HealthTool {
			return checkup.Answer(ctx, c, arguments)
		}
		return c.Call(ctx, name, arguments)
	}}
}

type mcpCmd struct {
	Connection string `default:"claude" placeholder:"NAME" help:"The connection to act as."`
}

func (c mcpCmd) Run(s session) error {
	connection := client.New(s.home, c.Connection)
	defer connection.Close()
	return mcpserver.Serve(s, backend(connection), os.Stdin, os.Stdout)
}

type callCmd struct {
	Tool       string `arg:"" help:"The tool's name; see kairos tools."`
	Arguments  string `arg:"" optional:"" name:"json" help:"Its arguments as a JSON object, or - to read them from standard input."`
	Connection string `default:"terminal" placeholder:"NAME" help:"The connection to act as."`
}

func (callCmd) Help() string {
	return `Examples:

	kairos call calendar_read '{"date": "tomorrow"}'
	echo '{"title": "Call Ines"}' | kairos call reminders_create -

An error is printed as JSON too, and sets the exit status: see docs/tools.md.`
}

func (c callCmd) Run(s session) error {
	connection := client.New(s.home, c.Connection)
	defer connection.Close()
	arguments, err := c.arguments()
	var result json.RawMessage
	if err == nil {
		result, err = backend(connection).Call(s, c.Tool, arguments)
	}
	if err != nil {
		result = mcpserver.ErrorJSON(err)
	} else if c.Tool == "kairos_apply" || c.Tool == "kairos_undo" {
		err = stoppedAt(result)
	}
	fmt.Printf("%s\n", result)
	return err
}

// stoppedAt is the error of the step at which a batch or its undo stopped, if it did.
func stoppedAt(result json.RawMessage) error {
	type steps struct {
		Steps []struct{ Error *fault.Error }
	}
	var plan struct {
		steps
		Result steps
	}
	_ = json.Unmarshal(result, &plan) // the undo of a single change has no steps
	for _, step := range append(plan.Steps, plan.Result.Steps...) {
		if step.Error != nil {
			return step.Error
		}
	}
	return nil
}

func (c callCmd) arguments() (json.RawMessage, error) {
	text := c.Arguments
	if text == "-" {
		data, err := io.ReadAll(io.LimitReader(os.Stdin, tool.MaxRequest+1))
		if err != nil {
			return nil, err
		}
		text = string(data)
	}
	if len(text) > tool.MaxRequest {
		return nil, tool.ErrTooLarge
	}
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if text == "" {
		return nil, nil
	}
	var arguments json.RawMessage
	if err := json.Unmarshal([]byte(text), &arguments); err != nil {
		return nil, fault.New(fault.InvalidInput, "The arguments are not valid JSON: %v.", err).
			WithFix(`Put the object in single quotes and use straight double ones inside, as in '{"date": "today"}'.`)
	}
	return arguments, nil
}

type toolsCmd struct {
	Connection string `default:"terminal" placeholder:"NAME" help:"The connection whose tools to list."`
	asJSON
}

func (c toolsCmd) Run(s session) error {
	defs, err := client.New(s.home, c.Connection).Tools()
	if err != nil {
		return err
	}
	c.print(struct {
		Tools []*mcp.Tool `json:"tools"`
	}{mcpserver.Describe(defs)}, func() {
		var rows [][]string
		for _, def := range defs {
			rows = append(rows, []string{def.Name, string(def.Effect), def.Title})
		}
		printTable(rows)
	})
	return nil
}
