package mail

import (
	"context"
	"slices"
)

// lookInPlace is look for rows that may not be in their mailbox, since Mail finds an id through
// any. Those that are elsewhere come back as deleted.
func (s *service) lookInPlace(ctx context.Context, v view, rows []*row, toChange bool) error {
	if err := strictly(func(missed gaps) error { return s.refresh(ctx, rows, fullFields|fieldHome, missed) }); err != nil {
		return err
	}
	// Where a message names another mailbox, or none, the ids of this one decide.
	doubtful := keep(rows, func(r *row) bool {
		// On Gmail every message names All Mail, and reading it is not worth the ids of a large label.
		harmless := !toChange && r.livesInAllMail(v) && r.box.count >= large
		return !r.deleted && !r.indexed && !harmless && (r.home == nil || *r.home != r.box.place)
	})
	var boxes []*mailbox
	for _, r := range doubtful {
		if !slices.Contains(boxes, r.box) {
			boxes = append(boxes, r.box)
		}
	}
	if err := s.listIDs(ctx, boxes); err != nil {
		return err
	}
	for _, r := range doubtful {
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
