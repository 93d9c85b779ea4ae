package contacts

import (
	"cmp"
	"context"
	"slices"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/macos/osa"
	"kairos/shared/policy/access"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// cardChange creates or changes a card, or removes one that Kairos created.
type cardChange struct {
	// Before is nil for a creation, and Want for its undo.
	Before *record `json:"before,omitempty"`
	Want   *record `json:"want,omitempty"`
	// Groups are those that the call sees, and so the only ones that a result names.
	Groups     []access.Collection       `json:"groups,omitempty"`
	Duplicates []result.DuplicateContact `json:"duplicates,omitempty"`
	// Gaps say where the search for duplicates could not look.
	Gaps []tool.Gap `json:"gaps,omitempty"`
	// Started is set just before creating, in Unix seconds.
	Started int64 `json:"started,omitempty"`
	// NamesakesBefore are the ids of the cards that had the same namePart then, or nil if Contacts
	// failed to tell. findCreated seeks the new card among the namesakes that are not in this list.
	NamesakesBefore *[]string `json:"namesakes,omitempty"`
}

type outcome = worker.Outcome[*record]

// writeScript gives the id of the card.
var writeScript = osa.Write[edit, string]("write", osa.Columns, osa.From(&scripts, "write"))

func (s service) writeCard() worker.Operation[cardChange, *record] {
	return worker.Operation[cardChange, *record]{Name: "card", Apply: s.apply, Settle: s.settle, Undo: s.undo}
}

func (s service) apply(ctx context.Context, run worker.Run[cardChange]) (outcome, error) {
	c := run.Data
	present, err := s.readCard(ctx, cmp.Or(c.Before, &record{}).ID)
	if err != nil {
		return outcome{}, err
	}
	wanted, err := c.editOf(present)
	if err != nil {
		return outcome{}, err
	}
	if c.Before == nil {
		named, err := cardsScript.Run(ctx, s.contacts, cardsQuery{Want: "namesakes", Name: c.Want.namePart(), MayOpen: true})
		if err != nil {
			return outcome{}, err
		}
		run.Data.NamesakesBefore = named.Namesakes
		run.Data.Started = run.Now.Unix()
		if err := run.Checkpoint(ctx, run.Data); err != nil {
			return outcome{}, err
		}
	}
	id, err := writeScript.Run(ctx, s.contacts, wanted)
	if err != nil {
		return outcome{}, err
	}
	stored, err := s.readCard(ctx, id)
	if err == nil && c.Before == nil && stored.record == nil {
		// Saving may have given the card another id.
		stored, err = s.findCreated(ctx, run)
	}
	if err != nil {
		return outcome{}, err
	}
	verdict, done, err := s.judge(c, stored)
	switch {
	case err != nil || verdict == change.Landed:
		return done, err
	case verdict == change.NotLanded:
		return done, fault.New(fault.NotApplied, "Contacts did not keep the change. The card may be in a directory that is read only.")
	}
	return done, fault.New(fault.OutcomeUnknown, "Contacts holds something else than was asked.")
}

// editOf refuses if Contacts is not as planning found it.
func (c cardChange) editOf(present cardReading) (edit, error) {
	switch {
	case present.unsaved:
		return edit{}, errUnsaved
	case c.Before == nil:
		return record{}.editTo(*c.Want), nil
	case present.record == nil || !present.record.same(*c.Before) || present.record.OtherFieldsHash != c.Before.OtherFieldsHash:
		return edit{}, errChangedSince
	}
	wanted := edit{ID: c.Before.ID, Delete: true}
	if c.Want != nil {
		wanted = present.record.editTo(*c.Want)
	}
	wanted.Stamp = present.book.cards[0].stamp
	return wanted, nil
}

func (s service) settle(ctx context.Context, run worker.Run[cardChange]) (change.Verdict, outcome, error) {
	var stored cardReading
	var err error
	switch c := run.Data; {
	case c.Before != nil:
		stored, err = s.readCard(ctx, c.Before.ID)
	case c.Started != 0:
		stored, err = s.findCreated(ctx, run)
	}
	if err != nil {
		return "", outcome{}, err
	}
	return s.judge(run.Data, stored)
}

// findCreated looks for a card with the wanted name among the namesakes that were not there before.
// Only where namesakes are unknown does it go by creation dates, which a clock that was set back upsets.
func (s service) findCreated(ctx context.Context, run worker.Run[cardChange]) (cardReading, error) {
	c := run.Data
	recent, err := cardsScript.Run(ctx, s.contacts, cardsQuery{Want: "made", Since: c.Started, Name: c.Want.namePart(), MayOpen: true})
	if err != nil {
		return cardReading{}, err
	}
	candidates := recent.Made
	if c.NamesakesBefore != nil && recent.Namesakes != nil {
		candidates = list.Without(*recent.Namesakes, *c.NamesakesBefore)
	}
	for _, id := range list.Without(candidates, run.CreatedByOtherChanges) {
		if slices.ContainsFunc(c.Duplicates, func(other result.DuplicateContact) bool { return other.ID == id }) {
			continue
		}
		read, err := s.readCard(ctx, id)
		if err != nil {
			return read, err
		}
		if read.record != nil && read.record.isNamedLike(*c.Want) {
			return read, nil
		}
	}
	return cardReading{unsaved: recent.Unsaved}, nil
}

// errNotSaved keeps a change open. Kairos cannot tell its own unsaved edits from the user's, and so saves neither.
var errNotSaved = fault.New(fault.OutcomeUnknown, "Contacts has edits that are not saved, so what it shows may not be stored. Saving them or quitting Contacts decides it.")

// judge counts a change of which a part was kept as made, so that this part can be undone.
func (s service) judge(c cardChange, stored cardReading) (change.Verdict, outcome, error) {
	switch current := stored.record; {
	case stored.unsaved:
		return "", outcome{}, errNotSaved
	case current == nil && c.Before == nil:
		return change.NotLanded, outcome{}, nil
	case current != nil && c.Before != nil && current.same(*c.Before):
		return change.NotLanded, outcome{}, nil
	case (current == nil) != (c.Want == nil):
		return change.Unclear, outcome{}, nil
	case c.Before != nil && c.Want != nil && !c.changedOnlyAsAsked(*current):
		return change.Unclear, outcome{}, nil
	}
	s.memory.replace(cmp.Or(stored.record, c.Before).ID, stored)
	return change.Landed, c.outcome(stored), nil
}

// changedOnlyAsAsked reports that the card differs from before only in fields that the change is about.
func (c cardChange) changedOnlyAsAsked(current record) bool {
	wanted := c.Before.changesTo(*c.Want, nil)
	return !slices.ContainsFunc(c.Before.changesTo(current, nil), func(made change.Field) bool {
		return !slices.ContainsFunc(wanted, func(field change.Field) bool { return field.Field == made.Field })
	})
}

// notKept names the fields that were to change and did not. One that Contacts only respelt did change.
func (c cardChange) notKept(current record) (gaps []tool.Gap) {
	before := cmp.Or(c.Before, &record{})
	made := before.changesTo(current, nil)
	for _, wanted := range before.changesTo(*c.Want, nil) {
		if !slices.ContainsFunc(made, func(field change.Field) bool { return field.Field == wanted.Field }) {
			gaps = append(gaps, tool.Gap{What: "the change to " + wanted.Field, Why: "Contacts did not keep it, though it kept the rest. Ask for it again."})
		}
	}
	return slices.Compact(gaps)
}

func (c cardChange) outcome(stored cardReading) outcome {
	if stored.record == nil {
		return outcome{Result: result.ContactWrite{Deleted: &result.Contact{ID: c.Before.ID, Name: c.Before.title()}}}
	}
	shown := stored.book.cards[0].Contact
	for _, group := range c.Groups {
		if slices.Contains(stored.record.Groups, group.ID) {
			shown.Groups = append(shown.Groups, group.Name)
		}
	}
	written := result.ContactWrite{PossibleDuplicates: c.Duplicates, Incomplete: slices.Concat(c.notKept(*stored.record), c.Gaps)}
	const longest = 200
	for _, field := range c.Want.changesTo(*stored.record, c.Groups) {
		written.Adjusted = append(written.Adjusted, result.Adjustment{Field: field.Field, Asked: safetext.Shorten(field.From, longest), Stored: safetext.Shorten(field.To, longest)})
	}
	done := outcome{After: stored.record}
	if c.Before == nil {
		written.Created = &shown
		done.Created = []string{shown.ID}
	} else {
		written.Updated = &shown
	}
	done.Result = written
	return done
}
