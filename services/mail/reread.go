package mail

import (
	"context"

	"kairos/services/mail/index"
)

// rereadInPlace rereads messages, and marks those as deleted that are not in their row's mailbox.
// That takes a check of its own, since Mail finds a message by its id through any mailbox.
func (s *service) rereadInPlace(ctx context.Context, v view, rows []*row, toChange bool) error {
	if err := s.readNow(ctx, rows, fullFields|index.Home); err != nil {
		return err
	}
	// Where a message names another mailbox, or none, the ids of this one decide.
	uncertain := keep(rows, func(r *row) bool {
		// On Gmail every message names All Mail, and reading it is not worth the ids of a large label.
		harmless := !toChange && r.livesInAllMail(v) && s.index.IsLarge(r.box.place)
		return !r.deleted && !harmless && (r.facts.Home == nil || *r.facts.Home != r.box.place)
	})
	if err := s.listIDs(ctx, boxesOf(uncertain)); err != nil {
		return err
	}
	for _, r := range uncertain {
		r.deleted = !r.box.lists(r.id)
	}
	return nil
}

func (r *row) livesInAllMail(v view) bool {
	if r.facts.Home == nil {
		return false
	}
	home := v.at(*r.facts.Home)
	return home != nil && home.role == roleAll && home.account == r.box.account
}
