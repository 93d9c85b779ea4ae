package plan

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// undoLast previews the undo of the connection's last change or plan that stands. It never skips
// one that cannot be undone, and always previews, since the caller has not said which that is.
func (c *call) undoLast(ctx context.Context) (json.RawMessage, error) {
	listing, err := change.List.Ask(ctx, c.Conn, wire.Journal, change.Filter{Connection: c.Name, Rights: c.Rights, Limit: 1000})
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(listing.Entries, change.Entry.Stands)
	if at < 0 {
		return nil, fault.New(fault.NotFound, "This connection has made no change that stands.").WithFix("kairos_activity lists the changes of all connections, with their ids.")
	}
	c.plan.Undoes = []string{cmp.Or(listing.Entries[at].PlanID, listing.Entries[at].ID)}
	c.plan.Call = rawjson.Hash(c.plan.Undoes, c.plan.Steps)
	return c.start(ctx, renewing)
}

// listUndoSteps gives an undo one step for each change that it was given, and for each step of a plan, newest first.
func (c *call) listUndoSteps(ctx context.Context) error {
	p := c.plan
	entries, err := c.fetchAll(ctx, p.Undoes...)
	if err != nil {
		return err
	}
	if !p.Single && len(p.Undoes) == 1 && entries[0].ID == p.Undoes[0] {
		p.ID, p.Single = newID("c"), true
	}
	p.Steps = nil
	for _, entry := range entries {
		// Steps that failed or were undone are left out, unless the call names them by their own id.
		isInEffect := entry.Status != change.StatusFailed && entry.UndoneBy == ""
		if isInEffect || slices.Contains(p.Undoes, entry.ID) {
			entry.Done = nil
			p.Steps = append(p.Steps, &Step{Step: change.Step{App: entry.App, Agent: entry.Agent, Tool: UndoTool}, Original: &entry})
		}
	}
	return nil
}

// fetchAll returns the changes, and the steps of the plans, newest first and each once.
func (c *call) fetchAll(ctx context.Context, ids ...string) (all []change.Entry, err error) {
	var missing []string
	for _, id := range ids {
		entries, err := change.Fetch.Ask(ctx, c.Conn, wire.Journal, id)
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(e change.Entry) bool { return !c.Rights.SeesEach(e.App, e.Outline.Needs) })
		if len(entries) == 0 {
			missing = append(missing, safetext.Quote(id))
		}
		all = append(all, entries...)
	}
	if missing != nil {
		return nil, fault.New(fault.NotFound, "There is no change %s in the last 90 days.", strings.Join(missing, " or ")).
			WithFix("kairos_activity lists the changes with their ids.")
	}
	slices.SortFunc(all, func(a, b change.Entry) int { return cmp.Compare(b.Serial, a.Serial) })
	return slices.CompactFunc(all, func(a, b change.Entry) bool { return a.ID == b.ID }), nil
}

// checkUndo checks one step of an undo. Some cannot be checked until earlier steps are done, such as
// removing a list that they empty. Those are provisional, and shown as the reverse of what they did.
func (c *call) checkUndo(ctx context.Context, asking worker.Call, s *Step, earlier []*Step) error {
	entries, err := c.fetchAll(ctx, s.Original.ID)
	if err != nil {
		return err
	}
	entry := entries[0]
	if s.Intent, err = c.inverseOf(ctx, asking, entry); err == nil {
		s.Status, s.Undoes, s.Needs = checked, entry.ID, s.Intent.Needs
		// A connection that may create may take its own creation back, without the right to delete.
		if entry.Connection == c.Name && s.Intent.Removes == 0 {
			s.Needs = entry.Outline.Needs
		}
		return nil
	}
	clearsTheWay := func(other *Step) bool {
		return entry.Done.Intent.NewCollection != nil || other.Original.ID == entry.BlockedBy
	}
	if entry.Done == nil || !slices.ContainsFunc(earlier, clearsTheWay) {
		return err
	}
	s.Status, s.Undoes, s.Needs = provisional, "", entry.Outline.Needs
	s.Intent = change.Intent{Outline: entry.Outline}
	s.Intent.Summary = "Undo " + entry.ID + ", once the steps before have cleared the way. It was: " + entry.Outline.Summary
	s.Intent.Removes = 0
	for _, made := range entry.Done.Intent.Changes {
		made.From, made.To = made.To, made.From
		s.Intent.Changes = append(s.Intent.Changes, made)
	}
	return nil
}

// inverseOf asks the worker for the write that takes a change back.
func (c *call) inverseOf(ctx context.Context, asking worker.Call, entry change.Entry) (change.Intent, error) {
	if entry.WhyNoUndo != "" {
		code := fault.Conflict
		if entry.WhyNoUndo == entry.Outline.NoUndo {
			code = fault.Unsupported
		}
		return change.Intent{}, fault.New(code, "The change %s cannot be undone. %s", fault.Term(entry.ID), fault.Term(entry.WhyNoUndo)).
			WithFix("kairos_activity shows which changes can be undone.")
	}
	request := worker.UndoRequest{Call: asking, Done: *entry.Done}
	request.Call.CanWait = !c.plan.Single
	inverse, err := worker.OpPlanUndo.Ask(ctx, c.Conn, entry.Agent, request)
	if err != nil {
		return change.Intent{}, err
	}
	inverse.Action = "undo"
	inverse.Units = nil // the journal takes a change back whole
	inverse.Summary = "Undo " + entry.ID + ": " + inverse.Summary
	inverse.FromOthers = inverse.FromOthers || entry.Outline.FromOthers
	return inverse, nil
}

// nothingToUndo refuses an undo whose every step is left.
func (p *Plan) nothingToUndo() error {
	if slices.ContainsFunc(p.Steps, func(s *Step) bool { return s.Status != left }) {
		return nil
	}
	why := "Its steps changed nothing, or were undone already."
	if p.Steps != nil {
		why = p.Steps[0].Error.Message
	}
	return fault.New(fault.Conflict, "Nothing of this plan can be undone. %s", why).WithFix("kairos_activity shows how each step stands.")
}

func (s *Step) leftBecause(why string) result.LeftChange {
	outline := s.Original.Outline
	return result.LeftChange{ID: s.Original.ID, Summary: outline.Summary, Why: safetext.Line(why, 300), Origin: tool.Others(outline.FromOthers, "summary", "why")}
}
