package plan

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"kairos/services/front/dialog"
	"kairos/services/front/preview"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/policy/config"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

// agree gets the user's yes to a checked plan, which then is running. Or it returns the preview that must come first.
func (c *call) agree(ctx context.Context) (json.RawMessage, error) {
	p := c.plan
	pending := p.pending()
	lacking, err := c.authorise(pending...)
	if err != nil {
		return nil, err
	}
	var entries []change.Step
	shown := ""
	def, _ := catalog.Find(p.Tool)
	previews := def.Previews
	for _, s := range pending {
		entries = append(entries, s.Step)
		shown = rawjson.Hash(shown, s.Intent.Items, s.Intent.State, s.Intent.Summary, s.Intent.Changes, s.Intent.Removes, s.Intent.NoUndo)
		previews = previews || s.Intent.Preview
	}
	byDialog := c.Confirm == config.ConfirmDialog && def.Writes()
	byPreview := !byDialog && (p.State == renewing || (p.State == checking && previews && c.Confirm == config.ConfirmOn))
	asks := byDialog || lacking != nil
	if p.State == confirmed && !byDialog && entries != nil && shown != p.Shown {
		return nil, fault.New(fault.Conflict, "The item changed since the preview.").WithFix(again)
	}
	// Nobody should be asked about what would be refused anyway, and no plan should stop halfway for it.
	needsClick := false
	if byPreview || asks || !p.Single || pending[0].Intent.Removes > 0 {
		if needsClick, err = c.checkInJournal(ctx, entries); err != nil {
			return nil, err
		}
	}
	if entries != nil && byPreview {
		p.Shown = shown
		return c.offer(def)
	}
	if entries != nil && (asks || needsClick) {
		if err := c.askUser(ctx, lacking, needsClick); err != nil {
			return nil, err
		}
	}
	// The rest of a plan must not be carried out after its start was taken back.
	for _, id := range p.Undoes {
		if undone := c.shelf.get(id); undone != nil && !undone.Single {
			(&call{Planner: c.Planner, plan: undone}).end()
		}
	}
	p.State = running
	return nil, nil
}

func (s *Step) preview() result.StepPreview {
	if s.hadNothingToDo() {
		return result.StepPreview{Preview: result.NothingToDo, Changes: []change.Field{}}
	}
	shown := result.StepPreview{
		Preview: s.Intent.Summary, Changes: s.Intent.Changes, Warnings: s.Intent.Warnings,
		Origin: tool.Others(s.Intent.FromOthers, "preview", "changes", "warnings"),
	}
	if s.Intent.NoUndo != "" && s.Original == nil {
		shown.Warnings = append(slices.Clone(shown.Warnings), "This cannot be undone. "+s.Intent.NoUndo)
	}
	if made := len(s.Intent.Units) - len(s.unitsLeft()); made > 0 {
		shown.Preview += fmt.Sprintf(" (the first %d are done)", made)
		if isOneForEach := len(shown.Changes) == len(s.Intent.Units); isOneForEach {
			shown.Changes = shown.Changes[made:]
		}
	}
	return shown
}

// preview is all that the plan would change. The result, the view and the dialog are made from it.
func (c *call) preview() result.Preview {
	p := c.plan
	var shown result.Preview
	number, made := 0, 0
	for _, s := range p.Steps {
		if s.Status == left {
			shown.Left = append(shown.Left, s.leftBecause(s.Error.Message))
			continue
		}
		number++
		if s.Status == done && s.Made != nil {
			made++
			continue
		}
		one := s.preview()
		one.Step, one.Tool, one.App = number, s.Tool, s.App
		shown.Steps = append(shown.Steps, one)
		if s.isPending() {
			shown.Removes += s.Intent.Removes
		}
	}
	shown.Changes = []change.Field{}
	switch {
	case p.Single || p.Divided:
		shown.StepPreview, shown.Steps = shown.Steps[0], nil
		shown.Step, shown.Tool = 0, ""
	case len(shown.Steps) == 1:
		shown.Preview = "Carry out this step."
	default:
		shown.Preview = fmt.Sprintf("Carry out these %d steps in order, stopping at the first that fails.", len(shown.Steps))
	}
	if made > 0 {
		shown.Preview += fmt.Sprintf(" That is the rest of %s. Steps made so far: %d.", p.ID, made)
	}
	if estimate := c.costs.ofPlan(p); estimate > longPlan && !p.Single {
		shown.EstimatedSeconds = int(estimate.Seconds())
		shown.Warnings = append(slices.Clone(shown.Warnings), "This plan is long: it may take "+preview.Roughly(estimate)+". It goes on over several calls, with continue and no new question.")
	}
	return shown
}

// offer shelves the plan with a new confirmation, and gives its preview, or the first part of that.
func (c *call) offer(def tool.Def) (json.RawMessage, error) {
	p := c.plan
	whole := c.preview()
	whole.Confirmation = p.ID + "." + rand.Text()[:8]
	whole.ExpiresInMinutes = int(change.ConfirmationLife.Minutes())
	whole.Next = "Nothing is changed yet. Show this to the user; if they agree, repeat the call with confirmation."
	if c.tool.App == tool.Own {
		whole.Next = "Nothing is changed yet. Show this to the user; if they agree, call " + c.tool.Name + " with only confirmation."
	}
	if p.State == renewing && !p.ShelvedAt.IsZero() {
		whole.Note = "The earlier preview had expired or was replaced, so this call wrote nothing. This is a new one."
	}
	parts := preview.InParts(whole, p.ID, c.MaxResultChars)
	if len(parts) > 1 {
		p.Preview = parts
	}
	p.State, p.Confirmations = previewed, append(p.Confirmations, whole.Confirmation)
	for _, s := range p.Steps {
		s.forgetCheck()
		if def.App != tool.Own && p.Single {
			s.Arguments = nil // they come again with the confirmation
		}
	}
	return rawjson.Of(parts[0]), c.shelf.put(p)
}

// previewPart gives a further part of a preview. Once that is confirmed, it tells how the plan stands.
func (c *call) previewPart(ctx context.Context, suffix string) (json.RawMessage, error) {
	p := c.plan
	number, _ := strconv.Atoi(suffix)
	switch {
	case !p.Single && (p.State == running || p.State == ended):
		return c.reportAgain(ctx)
	case number < 1 || number > len(p.Preview):
		return nil, errNothingToContinue
	case slices.ContainsFunc(p.Steps, c.isHidden):
		return nil, fault.New(fault.NotAllowed, "This preview tells of items that this connection may no longer see.")
	}
	return rawjson.Of(p.Preview[number-1]), nil
}

// askUser returns nil only after a click that allows the plan, or while the connection is trusted.
func (c *call) askUser(ctx context.Context, lacking []missingRight, overLimit bool) error {
	question := dialog.Change{Connection: c.Name, PublicKey: c.PublicKey, Preview: c.preview(), OverLimit: overLimit}
	for _, right := range lacking {
		question.Rights = append(question.Rights, right.inDialog())
	}
	always, err := c.dialogs.Allow(ctx, question)
	if err == nil && always {
		err = c.grant(lacking)
	}
	if err != nil {
		return err
	}
	c.plan.AllowedOnce, c.plan.OverLimit = lacking, overLimit
	return c.stillAllowed(c.plan.pending()...)
}
