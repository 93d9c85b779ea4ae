package mail

import (
	"context"
	"slices"
)

// rereadInPlace rereads messages, and marks those as deleted that are not in their row's mailbox.
// That takes a check of its own, since Mail finds a message by its id through any mailbox.
func (s *service) rereadInPlace(ctx context.Context, v view, rows []*row, toChange bool) error {
	if err := requireNoGaps(func(missed gaps) error { return s.refresh(ctx, rows, fullFields|fieldHome, missed) }); err != nil {
		return err
	}
	// Where a message names another mailbox, or none, the ids of this one decide.
	uncertain := keep(rows, func(r *row) bool {
		// On Gmail every message names All Mail, and reading it is not worth the ids of a large label.
		harmless := !toChange && r.livesInAllMail(v) && r.box.count >= largeMailbox
		return !r.deleted && !r.indexed && !harmless && (r.home == nil || *r.home != r.box.place)
	})
	var boxes []*mailbox
	for _, r := range uncertain {
		if !slices.Contains(boxes, r.box) {
			boxes = append(boxes, r.box)
		}
	}
	if err := s.listIDs(ctx, boxes); err != nil {
		return err
	}
	for _, r := range uncertain {
		r.deleted = !r.box.lists(r.id)
	}
	return nil
}

func (r *row) livesInAllMail(v view) bool {
	if r.home == nil {
		return false
	}
	home := v.at(*r.home)
	return home != nil && home.role == roleAll && home.account == r.box.account
}
