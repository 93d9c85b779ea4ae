// Package worker is the frame of an app's agent. A service declares its tools and
// operations; the frame puts them on the bus and keeps the write path's rules.
package worker

import (
	"context"
	"encoding/json"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/health"
	"kairos/shared/api/wire"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/access"
	"kairos/shared/refresh"
	"kairos/shared/storage/selections"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

// Service describes a worker. Building one must be cheap and touch nothing.
type Service struct {
	// Name is the agent's, App that of the rights that it serves. They differ only for the play log.
	Name, App string
	// Limits are sentences for kairos_help about what cannot be done, and why.
	Limits     []string
	Tools      []Tool
	Operations []AnyOperation
	Across     Across
	// WriteTime is about how long a write of one item takes, if that is over a second. Long plans go by it until one is timed.
	WriteTime time.Duration
	// Keeper keeps what the worker knows of its app current. It is nil for one that keeps nothing.
	Keeper *refresh.Keeper
	// Collections lists all that rights can be granted on. It is nil if the app has none.
	Collections func(context.Context) ([]access.Collection, error)
	// Check reports the permission as the worker sees it, and whatever else can be wrong.
	// It changes nothing and opens neither Mail nor Music.
	Check func(context.Context) []health.Check
	// Permit has macOS ask for the app's permission, and waits for the answer.
	Permit func(context.Context) error
	// Start, if set, runs before the first request, for background work and further operations.
	// Its context ends when the agent stops.
	Start func(context.Context, Host) error
}

// Host is the running agent, as Start sees it.
type Host struct {
	Home   paths.Home
	Conn   *wire.Conn
	Server *wire.Server
}

// Call is who is asking, and when.
type Call struct {
	Connection string        `json:"connection"`
	Rights     access.Rights `json:"rights"`
	// PublicKey tells the connection from a namesake.
	PublicKey string `json:"public_key"`
	// Selected holds the ids behind a write's argument selection.
	Selected []string `json:"selected,omitempty"`
	// Look is set while the steps of a plan are planned.
	Look Look `json:"look,omitzero"`
	// Files is the connection's attachment folder, which may not exist yet.
	Files string `json:"files"`
	// Demands say how fresh an answer from memory must be. The Keeper finds them in the context.
	Demands refresh.Demands `json:"demands"`
	// CanWait is set for an undo within a plan of several, where the front holds the write back until the
	// intent's NotBefore. Without it the write starts at once, so a worker refuses one that is too early.
	CanWait bool `json:"can_wait,omitempty"`
	// Now is in the Mac's zone.
	Now time.Time `json:"-"`
}

// Select gives the handle by which a write can name these items of the app, or nothing if there are none.
func (c Call) Select(app string, ids []string) string {
	return selections.Of{Home: paths.Current(), PublicKey: c.PublicKey, App: app}.Save(ids)
}

// Tool is a declaration with its code.
type Tool struct {
	Def  tool.Def
	read func(context.Context, Call, json.RawMessage) (json.RawMessage, error)
	plan func(context.Context, Call, json.RawMessage) (change.Intent, error)
}

// Read makes a tool that changes nothing, from its argument struct A and result struct R.
func Read[A, R any](def tool.Def, read func(context.Context, Call, A) (R, error)) Tool {
	def.Effect = tool.Reads
	return Tool{Def: tool.For[A, R](def), read: typed(func(ctx context.Context, call Call, args A) (json.RawMessage, error) {
		result, err := read(ctx, call, args)
		return rawjson.Of(result), err
	})}
}

// Write makes a tool that takes the write path. It only plans: see Operation.Plan. R is the
// result that the planned operations give, and is named at the call: Write[result.Draft](...).
func Write[R, A any](def tool.Def, plan func(context.Context, Call, A) (change.Intent, error)) Tool {
	return Tool{Def: tool.For[A, R](def), plan: typed(plan)}
}

func typed[A, R any](run func(context.Context, Call, A) (R, error)) func(context.Context, Call, json.RawMessage) (R, error) {
	return func(ctx context.Context, call Call, raw json.RawMessage) (R, error) {
		var args A
		if err := json.Unmarshal(raw, &args); err != nil {
			var none R
			return none, err
		}
		return run(ctx, call, args)
	}
}

// Catalog is the service's entry in the catalogue.
func (s Service) Catalog() catalog.Agent {
	entry := catalog.Agent{Name: s.Name, App: s.App, Limits: s.Limits, IDs: s.Across.IDs, WriteTime: s.WriteTime}
	for _, t := range s.Tools {
		t.Def.App = s.App
		t.Def.Agent = s.Name
		entry.Tools = append(entry.Tools, t.Def)
	}
	for _, answerer := range s.Across.answerers() {
		entry.Answers = append(entry.Answers, answerer.operation)
	}
	return entry
}
