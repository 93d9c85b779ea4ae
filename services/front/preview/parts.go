// Package preview fits all that a plan would change into what a person can read and a client can take.
package preview

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"kairos/services/front/shape"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/tool"
)

// GroupWarnings tells a warning that several steps have only once, for the whole plan, with their numbers.
func GroupWarnings(shown *result.Preview) {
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
				shown.Warnings = append(shown.Warnings, StepsNamed(steps)+": "+warning)
				shown.Origin = tool.Others(shown.FromOthers || s.FromOthers, "warnings")
			}
		}
	}
}

// StepsNamed writes rising numbers as in "Steps 1–4, 7".
func StepsNamed(numbers []int) string {
	if len(numbers) == 1 {
		return fmt.Sprint("Step ", numbers[0])
	}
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
	return "Steps " + strings.Join(runs, ", ")
}

// InParts gives a preview as results of at most limit characters, most often one. The continue of a part is the plan's id with a number.
func InParts(whole result.Preview, planID string, limit int) []result.Preview {
	GroupWarnings(&whole)
	if shape.SizeOf(whole) <= limit {
		return []result.Preview{whole}
	}
	parts := divide(whole, limit)
	for i := range parts {
		part := &parts[i]
		part.Part, part.Parts, part.FirstPart = i+1, len(parts), planID+".1"
		if part.Part == part.Parts {
			break
		}
		part.Continue = fmt.Sprintf("%s.%d", planID, part.Part+1)
		part.Next = "Nothing is changed yet, and this is not the whole preview. Call kairos_apply with only continue for the next part, and show the user all of them."
		// A single write's preview always has its confirmation; a plan may have continue first.
		if whole.Steps != nil {
			part.Confirmation = ""
		}
	}
	return parts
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
	d.room = limit - shape.SizeOf(d.frame) - partFields
	d.add(whole.StepPreview, 0, func(part *result.Preview) *result.StepPreview { return &part.StepPreview })
	for _, s := range whole.Steps {
		head := s
		head.Warnings, head.Changes = nil, []change.Field{}
		// A step is divided only if it is larger than a part.
		if cost := shape.SizeOf(s) + 1; cost <= d.room {
			part := d.partFor(cost)
			part.Steps = append(part.Steps, s)
			continue
		}
		d.free = 0
		d.add(s, shape.SizeOf(head), func(part *result.Preview) *result.StepPreview {
			if part.Steps == nil {
				part.Steps = []result.StepPreview{head}
				d.free -= shape.SizeOf(head)
			}
			return &part.Steps[0]
		})
	}
	for _, left := range whole.Left {
		part := d.partFor(shape.SizeOf(left) + 1)
		part.Left = append(part.Left, left)
	}
	return d.parts
}

// add puts a step's warnings and changes into the parts. in finds the step in a part, which takes headSize.
func (d *divider) add(s result.StepPreview, headSize int, in func(*result.Preview) *result.StepPreview) {
	for _, warning := range s.Warnings {
		shown := in(d.partFor(shape.SizeOf(warning) + len(`"warnings":[],`)))
		shown.Warnings = append(shown.Warnings, warning)
	}
	for _, field := range s.Changes {
		const longestEscape = len(`\u2028`)
		pieces := []change.Field{field}
		if shape.SizeOf(field) >= d.room-headSize {
			pieces = InPieces(field, cmp.Or(max(0, d.room-headSize-shape.SizeOf(field.Field)-80)/longestEscape, 100))
		}
		for _, piece := range pieces {
			shown := in(d.partFor(shape.SizeOf(piece) + 1))
			if last := len(shown.Changes) - 1; piece.Continued && last >= 0 {
				shown.Changes[last].From += piece.From
				shown.Changes[last].To += piece.To
			} else {
				shown.Changes = append(slices.Clip(shown.Changes), piece)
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

// Roughly words how long a long plan takes.
func Roughly(span time.Duration) string {
	if minutes := int(span.Round(time.Minute).Minutes()); minutes > 1 {
		return fmt.Sprintf("about %d minutes", minutes)
	}
	return "about a minute"
}
