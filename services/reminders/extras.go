package reminders

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/eventkit"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/config"
	"kairos/shared/tool"
)

// The private ReminderKit has scripts of its own, so that its failure costs nothing else.
var readExtrasScript = osa.Read[extrasQuery, []*extras]("read extras", eventkit.Library, osa.From(&scripts, "reminderkit", "readextras"))

// extrasTime leaves a call the time to answer without them.
const extrasTime = 10 * time.Second

type extrasQuery struct {
	UIDs []string `json:"uids,omitempty"`
	// Recent are those that ReminderKit may not know yet.
	Recent []string `json:"recent,omitempty"`
}

// extras are the parts of a reminder that EventKit hides.
type extras struct {
	Flagged bool     `json:"flagged,omitempty"`
	Tags    []string `json:"tags,omitempty"`
	Parent  parent   `json:"parent,omitzero"`
}

type parent struct {
	ID    string `json:"id"`
	UID   string `json:"uid"`
	Title string `json:"title"`
}

var (
	errExtrasOff = fault.New(fault.NotAllowed, "Flags, tags and subtasks are switched off.").
			WithFix("The user can switch them on: kairos install --reminder-extras on")
	errExtrasUnknown = fault.New(fault.Unavailable, "This Mac did not hand over the reminder's flag, tags and parent.").
				WithFix("Leave them out, or change them in Reminders.")
)

func extrasAreOn() bool {
	settings, _ := config.Load(paths.Current())
	return settings.ReminderExtras
}

// orNone takes extras that were not read for none.
func (e *extras) orNone() extras {
	if e == nil {
		return extras{}
	}
	return *e
}

func (e extras) hasTag(name string) bool {
	return slices.ContainsFunc(e.Tags, func(tag string) bool { return strings.EqualFold(tag, name) })
}

// tagsBeyond are the tags that other lacks.
func (e extras) tagsBeyond(other extras) []string {
	return list.Drop(e.Tags, other.hasTag)
}

func (e extras) sameMarks(other extras) bool {
	return e.Flagged == other.Flagged && len(e.tagsBeyond(other))+len(other.tagsBeyond(e)) == 0
}

func (e extras) showIn(shown *result.Reminder) {
	shown.Flagged = e.Flagged
	shown.Tags = e.Tags
	shown.Parent = e.Parent.ID
	shown.ParentTitle = e.Parent.Title
}

// tagName is a tag as Reminders stores it.
func tagName(typed string) string {
	return strings.Join(strings.Fields(strings.TrimLeft(strings.TrimSpace(typed), "#")), "")
}

// readExtras fills in the extras of these reminders. Those that ReminderKit does not give stay nil.
func (s service) readExtras(ctx context.Context, reminders ...*reminder) error {
	if !extrasAreOn() {
		return errExtrasOff
	}
	const stillNew = 5 * time.Second
	var q extrasQuery
	for _, r := range reminders {
		q.UIDs = append(q.UIDs, r.UID)
		if clock.Now().Sub(time.Unix(r.Modified, 0)).Abs() < stillNew {
			q.Recent = append(q.Recent, r.UID)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, extrasTime)
	defer cancel()
	read, err := readExtrasScript.Run(ctx, s.kit, q)
	if err != nil && !fault.Is(err, fault.Unsupported) {
		return errExtrasUnknown
	}
	for i, one := range read {
		reminders[i].Extras = one
	}
	return err
}

func pointersTo(reminders []reminder) (pointers []*reminder) {
	for i := range reminders {
		pointers = append(pointers, &reminders[i])
	}
	return pointers
}

// extrasGap names the reminders whose extras were to be read and were not.
func extrasGap(reminders ...*reminder) []tool.Gap {
	unread := list.Keep(reminders, func(r *reminder) bool { return r.Extras == nil })
	if len(unread) == 0 || !extrasAreOn() {
		return nil
	}
	return []tool.Gap{{
		What: fmt.Sprintf("the flags, tags and parents of %d of the reminders", len(unread)),
		Why:  "macOS did not hand them over. Look in the app; `kairos selftest` may tell why.",
	}}
}

// markFilter is the part of reminders_read that asks for flags and tags.
type markFilter struct {
	Tag     string `json:"tag"`
	Flagged *bool  `json:"flagged"`
}

// narrowed keeps the reminders that pass. One whose extras are unknown goes, and is told as a gap.
func (s service) narrowed(ctx context.Context, reminders []reminder, filter markFilter) ([]reminder, []tool.Gap, error) {
	if filter == (markFilter{}) {
		return reminders, nil, nil
	}
	all := pointersTo(reminders)
	if err := s.readExtras(ctx, all...); err != nil {
		return nil, nil, err
	}
	gaps := extrasGap(all...)
	return slices.DeleteFunc(reminders, func(r reminder) bool {
		if r.Extras == nil {
			return true
		}
		lacksTag := filter.Tag != "" && !r.Extras.hasTag(tagName(filter.Tag))
		return lacksTag || (filter.Flagged != nil && *filter.Flagged != r.Extras.Flagged)
	}), gaps, nil
}

// completeExtras reads the extras that the rows of a result still lack.
func (s service) completeExtras(ctx context.Context, reminders []reminder, rows []int) []tool.Gap {
	var lacking []*reminder
	for _, row := range rows {
		if reminders[row].Extras == nil {
			lacking = append(lacking, &reminders[row])
		}
	}
	if lacking != nil {
		_ = s.readExtras(ctx, lacking...) // the gap tells
	}
	return extrasGap(lacking...)
}
