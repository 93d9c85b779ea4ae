// Package front is what a client can ask of the front.
package front

import (
	"encoding/json"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/health"
	"kairos/shared/api/wire"
	"kairos/shared/policy/access"
	"kairos/shared/policy/connections"
)

// CallTime is how long a call may take. Clients give up after about a minute.
const CallTime = 50 * time.Second

// HealthTool is answered by the client itself, so that it works while the bus is down.
const HealthTool = "kairos_health"

// Call runs a tool.
const Call wire.Op[Request, json.RawMessage] = "call"

// Request is one call of a tool, with the arguments as they arrived.
type Request struct {
	Tool        string                  `json:"tool"`
	Arguments   json.RawMessage         `json:"arguments,omitempty"`
	Environment connections.Environment `json:"environment"`
	// TakesPictures asks for the bytes of a picture, which do not count toward a result's size.
	TakesPictures bool `json:"takes_pictures,omitempty"`
	// ByUser marks the call of `kairos undo` or of the menu's Undo, which the terminal may make during a pause.
	ByUser bool `json:"by_user,omitempty"`
}

// Attend says that a client is connected. Its `kairos mcp` repeats it at AttendEvery.
const Attend wire.Op[Attendance, wire.Nothing] = "attend"

// AttendEvery is also how soon background work resumes after the front has restarted.
const AttendEvery = 30 * time.Second

// Attendance is a client, which counts as connected while its process lives.
type Attendance struct {
	PID         int                     `json:"pid"`
	Environment connections.Environment `json:"environment"`
}

// Operations for Kairos' own commands. Those that name an app need all of it.
const (
	// Status pings the agents, and has those of the request's apps check themselves.
	Status wire.Op[StatusRequest, []AgentStatus] = "status"
	// History is the activity log; it holds refusals for a connection without limits.
	History     wire.Op[change.Filter, change.Listing] = "history"
	Collections wire.Op[string, []access.Collection]   = "collections"
	Permit      wire.Op[string, wire.Nothing]          = "permit"
	Command     wire.Op[AgentCommand, json.RawMessage] = "command"
	// HoldPause is for a pause that the disk did not take, and is for the terminal alone.
	HoldPause wire.Op[connections.Pause, wire.Nothing] = "hold-pause"
	// TryDialog is for the self-test alone. It answers with the button that was clicked, if any.
	TryDialog wire.Op[wire.Nothing, string] = "try-dialog"
)

// StatusRequest names the agents to ping.
type StatusRequest struct {
	Agents []string `json:"agents"`
	Checks bool     `json:"checks,omitempty"`
	// Knowledge asks what each worker holds in memory.
	Knowledge bool `json:"knowledge,omitempty"`
}

// AgentStatus has no Presence for an agent that does not answer.
type AgentStatus struct {
	Name      string            `json:"name"`
	Presence  *wire.Presence    `json:"presence,omitempty"`
	Checks    []health.Check    `json:"checks,omitempty"`
	Knowledge *health.Knowledge `json:"knowledge,omitempty"`
}

// CommandPrefix starts the name of every worker operation that Command can reach.
const CommandPrefix = "command-"

// AgentCommand is passed on to a worker's operation, whose name starts with CommandPrefix.
type AgentCommand struct {
	Agent     string          `json:"agent"`
	Operation string          `json:"operation"`
	Input     json.RawMessage `json:"input"`
}

// HealthArgs are the arguments of HealthTool.
type HealthArgs struct {
	Apps []string `json:"apps" enum:"$apps" help:"Check only these"`
}
