package front

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/text/rawjson"
)

// report tells how every step stands, also those of earlier calls.
func (c *caller) report(j *job, more bool) json.RawMessage {
	var standing result.Standing
	var receipt result.Receipt
	steps := []result.StepOutcome{}
	var left []result.LeftChange
	var troubled []string
	for i, t := range j.Tasks {
		outcome := c.outcomeOf(t)
		receipt.Changed = receipt.Changed || t.Changed
		if failures := t.failures(); failures > 0 {
			standing.Failures += failures
			troubled = append(troubled, fmt.Sprint(i+1))
		}
		if j.Agreed && t.Step.ReadyResult == nil {
			receipt.ActivityID = j.ID
		}
		if t.Undoes != nil && outcome.Status != stepDone && c.Rights.SeesEach(t.Undoes.App, t.Undoes.Outline.Needs) {
			left = append(left, leftChange(*t.Undoes, t.whyLeft(outcome.Status, more)))
		}
		if !t.Skipped {
			steps = append(steps, outcome)
		}
	}
	if more {
		standing.Continue = j.ID
		standing.Next = "The plan is not finished. Call " + j.Tool + " with only continue, within 10 minutes. There is no need to ask the user again."
		if !j.Agreed {
			standing.Next = "Nothing is changed yet: the steps are still being checked. Call " + j.Tool + " with only continue, within 10 minutes."
		}
		markTimeRanOut(steps)
	}
	fitSteps(steps, c.MaxResultChars-size(rawjson.Of(left)))
	if j.Undoes == nil {
		if troubled != nil {
			receipt.Warning = "Not everything was done. Tell the user what failed in step " + strings.Join(troubled, ", ") + "."
		}
		return rawjson.Of(result.Applied{Steps: steps, Standing: standing, Receipt: receipt})
	}
	if troubled != nil {
		receipt.Warning = "Not everything was undone. Tell the user what is in left, and what failed in the steps."
	}
	undoing := rawjson.Object{{Name: "steps", Value: rawjson.Of(steps)}}.JSON()
	return rawjson.Of(result.Undone{Undone: strings.Join(j.Undoes, ","), Result: undoing, Left: left, Standing: standing, Receipt: receipt})
}

func (c *caller) outcomeOf(t *task) result.StepOutcome {
	outcome := result.StepOutcome{Tool: t.Tool, Status: cmp.Or(t.Status, stepNotStarted), Result: t.Result}
	if t.isPending() && (t.Running != nil || t.UnitsDone > 0) {
		outcome.Status = stepInProgress
	}
	if t.Error != nil {
		outcome.Error = new(result.ErrorOf(cleanError(t.Error)))
	}
	// The right to see it may have gone since an earlier call.
	if needs := t.Step.Plan.Needs; needs != nil && !c.Rights.SeesEach(t.Step.App, needs) {
		outcome.Result = nil
	}
	return outcome
}

// failures counts the step's failed items, or else the step itself.
func (t *task) failures() int {
	var tally result.Tally
	_ = json.Unmarshal(t.Result, &tally) // most results have no tally
	if t.Error != nil {
		return max(1, tally.FailedCount)
	}
	return tally.FailedCount
}

func (t *task) whyLeft(status string, more bool) string {
	switch {
	case t.Skipped:
		return t.Error.Message
	case more:
		return "Its undo is still to come."
	}
	return "Its undo is " + strings.ReplaceAll(status, "_", " ") + ". Call kairos_undo again for the rest."
}

// markTimeRanOut is for a program that knows nothing of continue, and looks for a step's error.
func markTimeRanOut(steps []result.StepOutcome) {
	at := slices.IndexFunc(steps, func(s result.StepOutcome) bool { return s.Status != stepDone })
	if at >= 0 && steps[at].Error == nil {
		steps[at].Error = new(result.ErrorOf(fault.New(fault.Timeout, "The call's time ran out here.").WithFix("Call again with only continue.")))
	}
}

// fitSteps shares among the steps the room that their failures leave.
func fitSteps(steps []result.StepOutcome, limit int) {
	const frame, perStep = 2000, 60
	room := limit - frame
	failed := make([]int, len(steps))
	for i, s := range steps {
		object, _ := rawjson.ParseObject(s.Result)
		failed[i] = size(object.Get("failed"))
		room -= failed[i] + size(rawjson.Of(s.Error)) + perStep
	}
	for i, s := range steps {
		if s.Result != nil {
			steps[i].Result = shortenToFit(cleanResult(s.Result), room/len(steps)+failed[i])
		}
	}
}
