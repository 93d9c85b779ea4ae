package filing

import (
	"context"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/store"
	"kairos/shared/macos/osa"
)

// Listing an inbox of 50,000 takes seconds, before a move into it and again after it. So messages
// that go to a large mailbox are looked for among Mail's newest ids.

// newestQuery tries up to Most ids from From on.
type newestQuery struct {
	From  int          `json:"from"`
	Most  int          `json:"most"`
	BoxID *index.BoxID `json:"place"`
}

// newest has the highest id in use, or 0, and those in the mailbox. It can miss some.
type newest struct {
	Highest int   `json:"highest"`
	IDs     []int `json:"ids"`
}

var newestScript = osa.Read[newestQuery, newest]("newest", mailbox.Library, osa.From(&scripts, "newest"))

// mostPassed is how many ids of other messages are tried.
const mostPassed = 50

// prepareUnlisted is prepare without a listing, if that is quicker and Mail's highest id is found.
// Under Gmail's labels a message keeps its id, so only a listing finds it there.
func (s Filer) prepareUnlisted(ctx context.Context, v mailbox.View, f *Change) (isPrepared bool, _ error) {
	// A column takes as long for so many rows as trying the ids of one message does.
	const rowsPerMessage = 400
	to := f.destinations(v)
	if len(to) != 1 || to[0].Account.Gmail || to[0].ID.Twin != 0 || s.Index.Count(to[0].ID) < rowsPerMessage*(len(f.Moves)+2) {
		return false, nil
	}
	from := s.Index.HighestKnown()
	found, err := newestScript.Run(ctx, s.App, newestQuery{From: from, Most: mostPassed})
	if err != nil || found.Highest == 0 || found.Highest == from+mostPassed-1 {
		return false, err
	}
	f.Begun, f.Highest, f.unlisted = true, found.Highest, &to[0].ID
	return true, nil
}

// readBackQuickly lists an unlisted destination only if the newest ids do not show every message.
func (s Filer) readBackQuickly(ctx context.Context, v mailbox.View, f Change, glance *store.Glance) ([]Result, error) {
	if f.unlisted != nil {
		found, err := newestScript.Run(ctx, s.App, newestQuery{f.Highest + 1, 2*len(f.Moves) + mostPassed, f.unlisted})
		if err != nil {
			return nil, err
		}
		s.Index.SawID(found.Highest)
		moveResults, err := s.readBack(ctx, v, f, nil, glance, index.Listing{*f.unlisted: found.IDs})
		if err != nil || f.allArrived(moveResults) {
			return moveResults, err
		}
	}
	return s.readBack(ctx, v, f, nil, glance, nil)
}

func (f Change) allArrived(moveResults []Result) bool {
	for i, mv := range f.Moves {
		if mv.To != nil && !moveResults[i].Arrived {
			return false
		}
	}
	return true
}
