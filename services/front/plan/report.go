package plan

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"kairos/services/front/shape"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

// answer is the report. To its own tool, a divided write answers with that tool's result.
func (c *call) answer(receipt result.Receipt) (json.RawMessage, error) {
	report := c.report(receipt)
	if c.tool.App == tool.Own {
		return report, nil
	}
	s := c.plan.Steps[0]
	if s.Error != nil && !s.hasChanged() {
		return nil, s.Error
	}
	var applied result.Applied
	err := json.Unmarshal(report, &applied)
	if s.Error != nil {
		applied.Warning = "It stopped before its end. " + s.Error.Message
	}
	return rawjson.Merge(rawjson.Merge(applied.Steps[0].Result, applied.Standing), applied.Receipt), err
}

// report tells how every step stands, also those of earlier calls.
func (c *call) report(receipt result.Receipt) json.RawMessage {
	p := c.plan
	var standing result.Standing
	steps := []result.StepOutcome{}
	var stay []result.LeftChange
	var troubled []string
	for i, s := range p.Steps {
		outcome := c.outcomeOf(s)
		receipt.Changed = receipt.Changed || s.hasChanged()
		if failures := s.failures(); failures > 0 {
			standing.Failures += failures
			troubled = append(troubled, strconv.Itoa(i+1))
		}
		if s.hasChanged() || ((p.State == running || p.State == ended) && !s.hadNothingToDo()) {
			receipt.ActivityID = p.ID
		}
		if s.Original != nil && s.Status != done && c.Rights.SeesEach(s.App, s.Original.Outline.Needs) {
			stay = append(stay, s.leftBecause(p.whyLeft(s, outcome.Status)))
		}
		if s.Status != left {
			steps = append(steps, outcome)
		}
	}
	continuer := p.Tool
	if p.Divided {
		continuer = "kairos_apply"
	}
	if p.State != ended {
		standing.Continue = p.ID
		standing.Next = "Nothing is changed yet: the steps are still being checked. Call " + continuer + " with only continue, within 10 minutes."
	}
	if p.State == running {
		standing.Next = "The plan is not finished. Call " + continuer + " with only continue, within 10 minutes. There is no need to ask the user again."
	}
	fitSteps(steps, c.MaxResultChars-shape.SizeOf(stay))
	if p.Undoes == nil {
		if troubled != nil {
			receipt.Warning = "Not everything was done. Tell the user what failed in step " + strings.Join(troubled, ", ") + "."
		}
		return rawjson.Of(result.Applied{Steps: steps, Standing: standing, Receipt: receipt})
	}
	if troubled != nil {
		receipt.Warning = "Not everything was undone. Tell the user what is in left, and what failed in the steps."
	}
	undoing := rawjson.Object{{Name: "steps", Value: rawjson.Of(steps)}}.JSON()
	return rawjson.Of(result.Undone{Undone: strings.Join(p.Undoes, ","), Result: undoing, Left: stay, Standing: standing, Receipt: receipt})
}

func (c *call) outcomeOf(s *Step) result.StepOutcome {
	shown := s.Status
	if s.isPending() {
		shown = notStarted
		if s.Running != nil || s.Made != nil {
			shown = inProgress
		}
	}
	outcome := result.StepOutcome{Tool: s.Tool, Status: string(shown)}
	// What the checks find is told when they are over, each reason once.
	if s.Error != nil && (c.plan.State == running || c.plan.State == ended) {
		outcome.Error = new(result.ErrorOf(shape.CleanError(s.Error)))
	}
	if !c.isHidden(s) {
		outcome.Result = s.Result
		summarise(&outcome, s.Intent.Outline)
	}
	return outcome
}

// isHidden reports that the right to see a step's items has gone since an earlier call.
func (c *call) isHidden(s *Step) bool {
	return s.Intent.Needs != nil && !c.Rights.SeesEach(s.App, s.Intent.Needs)
}

// failures counts the step's failed items, or else the step itself.
func (s *Step) failures() int {
	var tally result.Tally
	_ = json.Unmarshal(s.Result, &tally) // most results have no tally
	if s.Error != nil {
		return max(1, tally.FailedCount)
	}
	return tally.FailedCount
}

func (p *Plan) whyLeft(s *Step, shown string) string {
	switch {
	case s.Status == left:
		return s.Error.Message
	case p.State != ended:
		return "Its undo is still to come."
	}
	return "Its undo is " + strings.ReplaceAll(shown, "_", " ") + ". Call kairos_undo again for the rest."
}

// fitSteps shares among the steps the room that their failures leave.
func fitSteps(steps []result.StepOutcome, limit int) {
	const frame, perStep = 2000, 60
	room := limit - frame - fitSummaries(steps, (limit-frame)/3)
	failures := make([]int, len(steps))
	for i, s := range steps {
		var tally result.Tally
		_ = json.Unmarshal(s.Result, &tally) // most results have no tally
		failures[i] = shape.SizeOf(tally.Failed)
		room -= failures[i] + shape.SizeOf(s.Error) + perStep
	}
	for i, s := range steps {
		if s.Result != nil {
			steps[i].Result = shape.Shorten(shape.Clean(s.Result), room/len(steps)+failures[i])
		}
	}
}

// fitSummaries keeps all of them or none, and gives their size.
func fitSummaries(steps []result.StepOutcome, room int) (size int) {
	for _, s := range steps {
		size += shape.SizeOf(result.StepOutcome{Summary: s.Summary, Origin: s.Origin}) - shape.SizeOf(result.StepOutcome{})
	}
	if size <= room {
		return size
	}
	for i := range steps {
		steps[i].Summary, steps[i].Origin = "", tool.Origin{}
	}
	return 0
}

// reportAgain answers a confirmation or a continue that was used. It writes nothing.
func (c *call) reportAgain(ctx context.Context) (json.RawMessage, error) {
	made, err := change.Fetch.Ask(ctx, c.Conn, wire.Journal, c.plan.ID)
	if err != nil {
		return nil, err
	}
	return c.answer(repeatedReceipt(made...))
}

// answerAgain is reportAgain for a single write.
func (c *call) answerAgain(first change.Entry) (json.RawMessage, error) {
	def, _ := catalog.Find(c.plan.Tool)
	first.Result = c.plan.Steps[0].Result
	return c.resultAgain(def, first, "confirmation", repeatedReceipt(first))
}

func repeatedReceipt(made ...change.Entry) result.Receipt {
	receipt := result.Receipt{Repeated: true, Note: "This was confirmed before. Nothing new was written; the result is that of the earlier call."}
	if slices.ContainsFunc(made, func(e change.Entry) bool { return e.UndoneBy != "" }) {
		receipt.Note += " It has been undone since, in whole or in part; see kairos_activity."
	}
	return receipt
}

// resultAgain gives the result of the change that first used a key or a confirmation, which token names.
func (c *call) resultAgain(def tool.Def, first change.Entry, token string, receipt result.Receipt) (json.RawMessage, error) {
	switch {
	case !c.Rights.SeesEach(first.App, first.Outline.Needs):
		return nil, fault.New(fault.NotAllowed, "This %s belongs to a change that this connection may no longer see.", fault.Term(token)).WithFix("Call again without it.")
	case first.Status == change.StatusFailed:
		return nil, errorOf(first.ID, fault.NotApplied, "The first call with this "+token+" changed nothing. "+first.Reason).WithFix(again)
	case first.Status != change.StatusDone:
		return nil, errorOf(first.ID, fault.OutcomeUnknown, "The first call with this "+token+" was started, and it is not known whether it was made.")
	}
	// These tell of other items, which the connection may have lost the right to see.
	if returned, err := rawjson.ParseObject(first.Result); err == nil && !c.Rights.SeesAll(first.App) {
		first.Result = returned.Without(def.AboutOtherItems...).JSON()
	}
	receipt.Changed, receipt.Repeated, receipt.ActivityID = true, true, first.ID
	return rawjson.Merge(first.Result, receipt), nil
}
