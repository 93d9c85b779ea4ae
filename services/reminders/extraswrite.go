package reminders

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"kairos/shared/api/result"
	"kairos/shared/eventkit"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
)

var writeExtrasScript = osa.Write[marksWrite, *extras]("write extras", eventkit.Library, osa.From(&scripts, "reminderkit", "writeextras"))

// marksWrite names only what differs, so it is safe to run twice.
type marksWrite struct {
	UID     string   `json:"uid"`
	Flagged *bool    `json:"flagged,omitempty"`
	Add     []string `json:"add,omitempty"`
	Remove  []string `json:"remove,omitempty"`
}

type markArgs struct {
	Flagged *bool    `json:"flagged"`
	Tags    []string `json:"tags" max:"30" help:"All of them"`
}

// wantedExtras applies the arguments. It is nil if they leave the extras alone. from is nil for a new reminder.
func (s service) wantedExtras(ctx context.Context, from *reminder, args updateArgs, under parent) (*extras, error) {
	setsTags := args.Tags != nil || args.clears("tags")
	if !setsTags && args.Flagged == nil && under == (parent{}) {
		return nil, nil
	}
	had := cmp.Or(from, &reminder{}).Extras.orNone()
	want := had
	want.Parent = cmp.Or(under, had.Parent)
	want.Flagged = *cmp.Or(args.Flagged, &had.Flagged)
	if setsTags {
		want.Tags = nil
	}
	for _, typed := range args.Tags {
		name := tagName(typed)
		if at := slices.IndexFunc(had.Tags, func(tag string) bool { return strings.EqualFold(tag, name) }); at >= 0 {
			name = had.Tags[at]
		}
		if name != "" && !want.hasTag(name) {
			want.Tags = append(want.Tags, name)
		}
	}
	slices.Sort(want.Tags)
	if from == nil && under == (parent{}) && want.sameMarks(extras{}) {
		return nil, nil
	}
	return &want, s.checkExtras(ctx, from)
}

// checkExtras refuses a change of extras before anything is written, if they cannot be reached.
func (s service) checkExtras(ctx context.Context, of *reminder) error {
	if of == nil {
		return s.readExtras(ctx)
	}
	if of.Extras != nil {
		return nil
	}
	if err := s.readExtras(ctx, of); err != nil || of.Extras != nil {
		return err
	}
	return errExtrasUnknown
}

// extrasAfter are the extras that the change is to leave.
func (c reminderChange) extrasAfter() *extras {
	if c.WantExtras == nil && c.Before != nil {
		return c.Before.Extras
	}
	return c.WantExtras
}

func (c reminderChange) extrasBefore() extras { return cmp.Or(c.Before, &reminder{}).Extras.orNone() }

func (c reminderChange) changesMarks() bool {
	return c.WantExtras != nil && !c.WantExtras.sameMarks(c.extrasBefore())
}

// writeMarks brings a reminder's flag and tags from had to want, and reads them back into it.
// A refusal or a crash costs only them. Only a write that may still land is an error.
func (s service) writeMarks(ctx context.Context, r *reminder, had, want extras) error {
	var err error
	r.Extras = nil
	if !had.sameMarks(want) {
		write := marksWrite{UID: r.UID, Add: want.tagsBeyond(had), Remove: had.tagsBeyond(want)}
		if want.Flagged != had.Flagged {
			write.Flagged = &want.Flagged
		}
		r.Extras, err = writeExtrasScript.Run(ctx, s.store.App, write)
	}
	if fault.Is(err, fault.Timeout) || ctx.Err() != nil {
		return cmp.Or(err, ctx.Err())
	}
	if r.Extras == nil {
		_ = s.readExtras(ctx, r) // adjustedExtras tells
	}
	return nil
}

// finishExtras follows the main write. It is safe to run twice.
func (s service) finishExtras(ctx context.Context, c reminderChange, after *stateAfter) (err error) {
	switch {
	case after.Item == nil:
	case c.WantExtras != nil:
		if err = s.writeMarks(ctx, after.Item, c.extrasBefore(), *c.WantExtras); err == nil {
			after.Subtasks, err = s.restoreSubtasks(ctx, after.Item, c.Subtasks)
		}
	case c.Before != nil && c.Before.Extras != nil && c.mayGetNewID():
		_ = s.readExtras(ctx, after.Item) // they were not asked to change
	case c.Before != nil:
		after.Item.Extras = c.Before.Extras
	}
	return err
}

var extrasFields = []string{"flagged", "tags", "parent_title"}

// adjustedExtras tells how the stored extras differ from those that were asked for.
func (c reminderChange) adjustedExtras(stored *extras) []result.Adjustment {
	if c.WantExtras == nil {
		return nil
	}
	if stored == nil {
		return []result.Adjustment{{Field: "flagged and tags", Asked: "as given", Stored: "unknown: look in Reminders"}}
	}
	var asked, got result.Reminder
	c.WantExtras.showIn(&asked)
	stored.showIn(&got)
	return eventkit.Adjusted(asked, got, extrasFields...)
}

// undoExtras adds to the undo c what puts back the extras that did changed or deleted.
func (s service) undoExtras(ctx context.Context, c *reminderChange, did reminderChange, after stateAfter, current func(id string) string) error {
	if c.Before != nil && c.Before.Extras != nil {
		left := after.Item.Extras
		decides := did.changesMarks() || did.Before == nil
		if decides && !c.Before.Extras.sameMarks(left.orNone()) && (left != nil || did.WantExtras == nil) {
			return s.store.ChangedSince("reminder")
		}
	}
	had := did.extrasBefore()
	switch wasDeleted := after.Item == nil; {
	case wasDeleted && (did.Subtasks != nil || had.Parent.ID != "" || !had.sameMarks(extras{})):
		c.Subtasks = did.Subtasks
		if had.Parent.ID != "" {
			present, err := s.readByID(ctx, current(had.Parent.ID))
			if err != nil {
				return err
			}
			had.Parent = parent{}
			if present != nil && present.CalendarID == c.Want.CalendarID {
				had.Parent = present.asParent()
			}
		}
	case c.Want != nil && did.changesMarks():
		had.Parent = c.extrasBefore().Parent
	default:
		return nil
	}
	c.WantExtras = &had
	return s.checkExtras(ctx, c.Before)
}
