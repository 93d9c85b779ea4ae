package front

import (
	"context"
	"encoding/json"
	"log/slog"

	"kairos/shared/fault"
	"kairos/shared/tool"
)

// previewedCall is kept on the shelf, so that a client can confirm it without sending its arguments again.
type previewedCall struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
}

func (c *caller) shelvePreviewedCall(confirmation, name string, arguments json.RawMessage) {
	if err := c.shelf.put(c.PublicKey, confirmation, previewedCall{name, arguments}); err != nil {
		slog.Warn("a preview can be confirmed only with its arguments", "reason", fault.From(err).Reason)
	}
}

// repeatPreviewedCall serves a call that holds only a confirmation. If it lacks that too, the
// error asks for the argument needed.
func (c *caller) repeatPreviewedCall(ctx context.Context, p proposal, needed fault.Term) (json.RawMessage, error) {
	if p.args.Confirmation == "" {
		return nil, fault.New(fault.InvalidInput, "%s needs the argument %s.", fault.Term(p.def.Name), needed).WithFix("For example: %s", p.def.Example)
	}
	var previewed previewedCall
	if !c.shelf.get(c.PublicKey, p.args.Confirmation, &previewed) || previewed.Tool != p.def.Name {
		return nil, fault.New(fault.InvalidInput, "This confirmation is unknown, has expired or was used already, or is not from this connection's %s.", fault.Term(p.def.Name)).
			WithFix("If you sent it before, look at kairos_activity first, so that nothing is made twice. Otherwise call again with %s and without confirmation, and show the user the new preview.", needed)
	}
	return c.runOwn(ctx, p.def, tool.Arguments{JSON: previewed.Arguments, Confirmation: p.args.Confirmation})
}
