package front

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/policy/access"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
)

func (s step) preview() result.StepPreview {
	if s.ReadyResult != nil {
		return result.StepPreview{Preview: "Nothing to do: this is done already.", Changes: []change.Field{}}
	}
	warnings := slices.Clone(s.Plan.Warnings)
	if s.Plan.NoUndo != "" && s.Undoes == "" {
		warnings = append(warnings, "This cannot be undone. "+s.Plan.NoUndo)
	}
	return result.StepPreview{
		Preview: s.Plan.Summary, Changes: append([]change.Field{}, s.Plan.Changes...), Warnings: warnings,
		Origin: tool.Others(s.Plan.FromOthers, "preview", "changes", "warnings"),
	}
}

func (p proposal) isSingleWrite() bool { return p.id == p.steps[0].ID }

// preview is all that the proposal would change. The result, the view and the dialog are made from it.
func (p proposal) preview() result.Preview {
	shown := result.Preview{Left: p.notUndoable}
	for _, s := range p.steps {
		shown.Removes += s.Plan.Removes
	}
	if p.isSingleWrite() {
		shown.StepPreview = p.steps[0].preview()
		return shown
	}
	shown.StepPreview = result.StepPreview{Preview: fmt.Sprintf("Carry out these %d steps in order, stopping at the first that fails.", len(p.steps)), Changes: []change.Field{}}
	if len(p.steps) == 1 {
		shown.Preview = "Carry out this step."
	}
	if p.stepsDone > 0 {
		shown.Preview += fmt.Sprintf(" That is the rest of %s, which was carried out up to step %d.", p.id, p.stepsDone)
	}
	if p.isLong() {
		shown.EstimatedSeconds = int(p.estimate.Seconds())
		shown.Warnings = []string{"This plan is long: it may take " + roughly(p.estimate) + ". It goes on over several calls, with continue and no new question."}
	}
	for i, s := range p.steps {
		one := s.preview()
		one.Step = p.stepsDone + i + 1
		one.Tool = s.Tool
		shown.Steps = append(shown.Steps, one)
	}
	return shown
}

// groupWarnings tells a warning that several steps have only once, for the whole plan, with their numbers.
func groupWarnings(shown *result.Preview) {
	numbers := map[string][]int{}
	for _, s := range shown.Steps {
		for _, warning := range s.Warnings {
			numbers[warning] = append(numbers[warning], s.Step)
		}
	}
	for i, s := range shown.Steps {
		shown.Steps[i].Warnings = nil
		for _, warning := range s.Warnings {
			switch steps := numbers[warning]; {
			case len(steps) == 1:
				shown.Steps[i].Warnings = append(shown.Steps[i].Warnings, warning)
			case steps[0] == s.Step:
				shown.Warnings = append(shown.Warnings, "Steps "+numberRuns(steps)+": "+warning)
				shown.Origin = tool.Others(shown.FromOthers || s.FromOthers, "warnings")
			}
		}
	}
}

// numberRuns writes rising numbers as in "1–4, 7".
func numberRuns(numbers []int) string {
	var runs []string
	for len(numbers) > 0 {
		last := 0
		for last+1 < len(numbers) && numbers[last+1] == numbers[last]+1 {
			last++
		}
		run := strconv.Itoa(numbers[0])
		if last > 0 {
			run += "–" + strconv.Itoa(numbers[last])
		}
		runs = append(runs, run)
		numbers = numbers[last+1:]
	}
	return strings.Join(runs, ", ")
}

// previewParts is a preview that is too large for one result, as it lies on the shelf.
type previewParts struct {
	Parts []result.Preview `json:"parts"`
	// Needs has, by app, the collections that the parts tell of.
	Needs map[string][]access.Need `json:"needs"`
}

// offer gives the preview with its confirmation, or the first part of it, and shelves what later calls need.
func (c *caller) offer(p proposal, confirmation string) (json.RawMessage, error) {
	previewed := previewedCall{Tool: p.def.Name, Fingerprint: c.fingerprint, ID: p.id, AskedAt: c.askedAt, PreviewedAt: clock.Now()}
	agreeing := "repeat the call with confirmation."
	if p.def.App == tool.Own {
		previewed.Arguments = p.args.JSON
		agreeing = "call " + p.def.Name + " with only confirmation."
	}
	if err := c.shelf.put(c.PublicKey, confirmation, previewed); err != nil {
		return nil, err
	}
	whole := p.preview()
	whole.ExpiresInMinutes = int(change.ConfirmationLife.Minutes())
	whole.Confirmation = confirmation
	whole.Next = "Nothing is changed yet. Show this to the user; if they agree, " + agreeing
	if c.renewing {
		whole.Note = "The earlier preview had expired, so this call wrote nothing. This is a new one."
	}
	if size(rawjson.Of(whole)) > c.MaxResultChars {
		groupWarnings(&whole)
	}
	if size(rawjson.Of(whole)) <= c.MaxResultChars {
		return rawjson.Of(whole), nil
	}

	name := newID("v")
	kept := previewParts{Parts: divide(whole, c.MaxResultChars), Needs: map[string][]access.Need{}}
	for _, s := range p.steps {
		kept.Needs[s.App] = append(kept.Needs[s.App], s.Plan.Needs...)
	}
	for i := range kept.Parts {
		part := &kept.Parts[i]
		part.Part, part.Parts, part.FirstPart = i+1, len(kept.Parts), name+".1"
		if part.Part == part.Parts {
			break
		}
		part.Continue = fmt.Sprintf("%s.%d", name, part.Part+1)
		part.Next = "Nothing is changed yet, and this is not the whole preview. Call kairos_apply with only continue for the next part, and show the user all of them."
		// A single write's preview always has its confirmation; a plan may have continue first.
		if !p.isSingleWrite() {
			part.Confirmation = ""
		}
	}
	return rawjson.Of(kept.Parts[0]), c.shelf.put(c.PublicKey, name, kept)
}

// previewPart gives a further part of a preview.
func (c *caller) previewPart(name, number string) (json.RawMessage, error) {
	var kept previewParts
	part, _ := strconv.Atoi(number)
	if !c.shelf.get(c.PublicKey, name, &kept) || part < 1 || part > len(kept.Parts) {
		return nil, errNothingToContinue
	}
	for app, needs := range kept.Needs {
		needs = slices.DeleteFunc(needs, func(need access.Need) bool { return change.IsComing(need.Collection) })
		if len(needs) > 0 && !c.Rights.SeesEach(app, needs) {
			return nil, fault.New(fault.NotAllowed, "This preview tells of items that this connection may no longer see.")
		}
	}
	return rawjson.Of(kept.Parts[part-1]), nil
}

// divider spreads a preview over parts.
type divider struct {
	// frame is what every part repeats, room what it leaves, and free what is left in the last part.
	frame      result.Preview
	room, free int
	parts      []result.Preview
}

// divide spreads a preview over parts of at most limit characters, and leaves nothing out.
func divide(whole result.Preview, limit int) []result.Preview {
	const partFields = 300 // continue, the parts' numbers and the longer next
	d := divider{frame: whole}
	d.frame.Steps, d.frame.Left, d.frame.Warnings, d.frame.Changes = nil, nil, nil, []change.Field{}
	d.room = limit - size(rawjson.Of(d.frame)) - partFields
	d.add(whole.StepPreview, 0, func(part *result.Preview) *result.StepPreview { return &part.StepPreview })
	for _, s := range whole.Steps {
		head := s
		head.Warnings, head.Changes = nil, []change.Field{}
		// A step is divided only if it is larger than a part.
		if cost := size(rawjson.Of(s)) + 1; cost <= d.room {
			part := d.partFor(cost)
			part.Steps = append(part.Steps, s)
			continue
		}
		d.free = 0
		d.add(s, size(rawjson.Of(head)), func(part *result.Preview) *result.StepPreview {
			if part.Steps == nil {
				part.Steps = []result.StepPreview{head}
				d.free -= size(rawjson.Of(head))
			}
			return &part.Steps[0]
		})
	}
	for _, left := range whole.Left {
		part := d.partFor(size(rawjson.Of(left)) + 1)
		part.Left = append(part.Left, left)
	}
	return d.parts
}

// add puts a step's warnings and changes into the parts. in finds the step's place in a part, which takes headSize.
func (d *divider) add(s result.StepPreview, headSize int, in func(*result.Preview) *result.StepPreview) {
	for _, warning := range s.Warnings {
		place := in(d.partFor(size(rawjson.Of(warning)) + len(`"warnings":[],`)))
		place.Warnings = append(place.Warnings, warning)
	}
	for _, field := range s.Changes {
		const longestEscape = len(`\u2028`)
		pieces := []change.Field{field}
		if size(rawjson.Of(field)) >= d.room-headSize {
			pieces = inPieces(field, cmp.Or(max(0, d.room-headSize-size(rawjson.Of(field.Field))-80)/longestEscape, 100))
		}
		for _, piece := range pieces {
			place := in(d.partFor(size(rawjson.Of(piece)) + 1))
			if last := len(place.Changes) - 1; piece.Continued && last >= 0 {
				place.Changes[last].From += piece.From
				place.Changes[last].To += piece.To
			} else {
				place.Changes = append(slices.Clip(place.Changes), piece)
			}
		}
	}
}

// partFor gives the last part, or a new one if that lacks the room.
func (d *divider) partFor(cost int) *result.Preview {
	if cost > d.free {
		d.parts = append(d.parts, d.frame)
		d.free = d.room
	}
	d.free -= cost
	return &d.parts[len(d.parts)-1]
}
