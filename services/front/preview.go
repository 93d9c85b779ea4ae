package front

import (
	"encoding/json"
	"fmt"
	"slices"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
)

func (s step) warnings() []string {
	if s.Plan.NoUndo == "" || s.Undoes != "" {
		return s.Plan.Warnings
	}
	return append(slices.Clone(s.Plan.Warnings), "This cannot be undone. "+s.Plan.NoUndo)
}

func (s step) preview(valueChars int) result.StepPreview {
	if s.ReadyResult != nil {
		return result.StepPreview{Preview: "Nothing to do: this is done already.", Changes: []change.Field{}}
	}
	shown := result.StepPreview{
		Preview: s.Plan.Summary, Changes: []change.Field{}, Warnings: s.warnings(),
		Origin: tool.Others(s.Plan.FromOthers, "preview", "changes", "warnings"),
	}
	for _, field := range s.Plan.Changes {
		shown.Changes = append(shown.Changes, change.Field{Field: field.Field, From: safetext.Shorten(field.From, valueChars), To: safetext.Shorten(field.To, valueChars)})
	}
	return shown
}

func (p proposal) preview(token string, limit int) json.RawMessage {
	shown := result.Preview{
		Confirmation: token, ExpiresInMinutes: int(change.ConfirmationLife.Minutes()), Left: p.notUndoable,
		Next: "Nothing is changed yet. Show this to the user; if they agree, repeat the call with confirmation.",
	}
	for _, s := range p.steps {
		shown.Removes += s.Plan.Removes
	}
	if isSingleWrite := p.id == p.steps[0].ID; isSingleWrite {
		shown.StepPreview = p.steps[0].preview(4000)
		return rawjson.Of(shown)
	}
	shown.StepPreview = result.StepPreview{Preview: fmt.Sprintf("Carry out these %d steps in order, stopping at the first that fails.", len(p.steps)), Changes: []change.Field{}}
	shown.Next = "Nothing is changed yet. Show this to the user; if they agree, call " + p.def.Name + " with only confirmation."
	if p.isLong() {
		shown.EstimatedSeconds = int(p.estimate.Seconds())
		shown.Warnings = []string{"This plan is long: it may take " + roughly(p.estimate) + ". It goes on over several calls, with continue and no new question."}
	}
	// Values give way first, then the lists of fields: no step may be missing from what is agreed to.
	for _, valueChars := range []int{2000, 400, 80, 30, 0} {
		shown.Steps = nil
		for _, s := range p.steps {
			one := s.preview(valueChars)
			one.Tool = s.Tool
			if valueChars == 0 {
				one.Changes = []change.Field{}
			}
			shown.Steps = append(shown.Steps, one)
		}
		if size(rawjson.Of(shown)) <= limit {
			return rawjson.Of(shown)
		}
	}
	return nil
}
