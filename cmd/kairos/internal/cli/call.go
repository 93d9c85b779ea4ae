package cli

import (
	"encoding/json"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"kairos/cmd/kairos/internal/client"
	"kairos/cmd/kairos/internal/mcpserver"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

type mcpCmd struct {
	Connection string `default:"claude" placeholder:"NAME" help:"The connection to act as."`
}

func (c mcpCmd) Run(s session) error {
	// Starting allocates just enough for one collection, which would be a quarter of the client's wait.
	usual := debug.SetGCPercent(400)
	time.AfterFunc(100*time.Millisecond, func() { debug.SetGCPercent(usual) })
	connection := client.New(s.home, c.Connection)
	defer connection.Close()
	connection.TakesPictures = true
	go connection.Attend(s)
	return mcpserver.Serve(s, mcpserver.BackendOf(connection), os.Stdin, os.Stdout)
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

An error is printed as JSON too, and sets an exit status other than 0.
kairos tools NAME shows a tool's arguments.`
}

func (c callCmd) Run(s session) error {
	connection := client.New(s.home, c.Connection)
	defer connection.Close()
	arguments, err := c.arguments()
	var answer json.RawMessage
	if err == nil {
		answer, err = mcpserver.BackendOf(connection).Call(s, c.Tool, arguments)
	}
	if err != nil {
		answer = mcpserver.ErrorJSON(err)
	} else if def, _ := catalog.Find(c.Tool); def.Writes() {
		err = stoppedAt(answer)
	}
	printJSON(answer)
	return err
}

// stoppedAt is the error of the step at which a plan or its undo stopped, or says that it is unfinished.
func stoppedAt(raw json.RawMessage) error {
	// The result of a plan's undo holds that of the plan that took it back.
	var undone result.Undone
	_ = json.Unmarshal(raw, &undone) // any write has its continue there
	if undone.Result != nil {
		raw = undone.Result
	}
	var applied result.Applied
	_ = json.Unmarshal(raw, &applied) // the undo of a single change has another result, without steps
	for _, step := range applied.Steps {
		if cause := step.Error; cause != nil {
			return &fault.Error{Code: cause.Code, Message: cause.Message, Fix: cause.Fix, Candidates: cause.Candidates, ActivityID: cause.ActivityID}
		}
	}
	var preview result.Preview
	_ = json.Unmarshal(raw, &preview)
	if undone.Continue != "" && preview.Confirmation == "" {
		return fault.New(fault.Timeout, "The plan is not finished.").WithFix("Call again with only continue, through kairos_apply.")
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
