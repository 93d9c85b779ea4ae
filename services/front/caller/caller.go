// Package caller is a connection with its rights, during one call.
package caller

import (
	"context"
	"encoding/json"
	"time"

	"kairos/shared/api/wire"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/connections"
	"kairos/shared/refresh"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
	"kairos/shared/worker"
)

// AnswerTime is kept back from the client's deadline, to learn and tell how a write stands.
const AnswerTime = 1500 * time.Millisecond

// Caller is made anew for each call, from the files as they are then.
type Caller struct {
	connections.Policy
	Home paths.Home
	Conn *wire.Conn
	Env  connections.Environment
	// Fresh is the call's argument of that name.
	Fresh bool
	// DespitePause is set for the user's own `kairos undo`.
	DespitePause bool
}

// Offered finds a tool, and checks that the connection may use it now.
func (c *Caller) Offered(name string) (tool.Def, error) {
	def, err := catalog.Find(name)
	switch {
	case err != nil:
		return def, err
	case c.Paused != nil && !c.DespitePause:
		return def, c.Paused
	case !def.OfferedTo(c.Rights, c.AskForRights):
		return def, c.NotOffered(def)
	}
	return def, nil
}

// Prepare is Offered, and normalises the arguments.
func (c *Caller) Prepare(name string, raw json.RawMessage) (tool.Def, tool.Arguments, error) {
	def, err := c.Offered(name)
	if err != nil {
		return def, tool.Arguments{}, err
	}
	args, err := def.Normalise(raw)
	return def, args, err
}

// WorkerCall is the caller as a worker sees it.
func (c *Caller) WorkerCall() worker.Call {
	return worker.Call{Connection: c.Name, PublicKey: c.PublicKey, Rights: c.Rights, Files: c.Files, Demands: refresh.Demands{Fresh: c.Fresh, Background: c.Background}}
}

// Tool is a tool that the front serves itself. Read is nil for one that writes, or that the client answers.
type Tool struct {
	Def  tool.Def
	Read func(context.Context, *Caller, tool.Arguments) (json.RawMessage, error)
}

// ReadTool makes a Tool from its argument struct A and its result struct R.
func ReadTool[A, R any](def tool.Def, read func(context.Context, *Caller, A) (R, error)) Tool {
	def.Effect = tool.Reads
	return Tool{tool.For[A, R](def), func(ctx context.Context, c *Caller, args tool.Arguments) (json.RawMessage, error) {
		var typed A
		if err := json.Unmarshal(args.JSON, &typed); err != nil {
			return nil, err
		}
		answer, err := read(ctx, c, typed)
		return rawjson.Of(answer), err
	}}
}
