package front

import (
	"encoding/json"
	"fmt"
	"slices"

	"kairos/shared/change"
	"kairos/shared/plain"
	"kairos/shared/rawjson"
	"kairos/shared/tool"
)

type stepPreview struct {
	Tool     string         `json:"tool,omitempty"`
	Preview  string         `json:"preview"`
	Changes  []change.Field `json:"changes"`
	Warnings []string       `json:"warnings,omitempty"`
	tool.Origin
}

type callPreview struct {
	Changed bool `json:"changed"`
	stepPreview
	Steps            []stepPreview `json:"steps,omitempty"`
	Removes          int           `json:"removes,omitempty"`
	Confirmation     string        `json:"confirmation"`
	ExpiresInMinutes int           `json:"expires_in_minutes"`
	Next             string        `json:"next"`
}

func (s step) warnings() []string {
	if s.Plan.NoUndo == "" || s.Undoes != "" {
		return s.Plan.Warnings
	}
	return append(slices.Clone(s.Plan.Warnings), "This cannot be undone. "+s.Plan.NoUndo)
}

func (s step) preview(valueChars int) stepPreview {
	if s.answer != nil {
		return stepPreview{Preview: "Nothing to do: this is done already.", Changes: []change.Field{}}
	}
	shown := stepPreview{
		Preview: s.Plan.Summary, Changes: []change.Field{}, Warnings: s.warnings(),
		Origin: tool.Others(s.Plan.FromOthers, "preview", "changes", "warnings"),
	}
	for _, field := range s.Plan.Changes {
		shown.Changes = append(shown.Changes, change.Field{Field: field.Field, From: plain.Shorten(field.From, valueChars), To: plain.Shorten(field.To, valueChars)})
	}
	return shown
}

func (p proposal) preview(token string) json.RawMessage {
	shown := callPreview{
		Confirmation: token, ExpiresInMinutes: int(change.ConfirmationLife.Minutes()),
		Next: "Nothing is changed yet. Show this to the user; if they agree, repeat the call with confirmation.",
	}
	for _, s := range p.steps {
		shown.Removes += s.Plan.Removes
	}
	if p.id == p.steps[0].ID {
		shown.stepPreview = p.steps[0].preview(4000)
	} else {
		shown.stepPreview = stepPreview{Preview: fmt.Sprintf("Carry out these %d steps in order, stopping at the first that fails.", len(p.steps)), Changes: []change.Field{}}
		for _, s := range p.steps {
			one := s.preview(max(80, 2000/len(p.steps)))
			one.Tool = s.Tool
			shown.Steps = append(shown.Steps, one)
		}
	}
	shown.Warnings = slices.Concat(shown.Warnings, p.warnings)
	return rawjson.Of(shown)
}
