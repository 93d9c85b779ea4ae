package calendar

import (
	"context"
	"slices"

	"kairos/shared/api/change"
	"kairos/shared/eventkit"
	"kairos/shared/worker"
)

func (s service) eventsNear(ctx context.Context, zones callZones, w when) ([]event, error) {
	all, err := s.fetchNow(ctx, withMargin(zones.span(w)))
	return all.Events, err
}

func (c eventChange) resembles(e event) bool {
	return e.CalendarID == c.Want.CalendarID && eventkit.SameWords(e.Title, c.Want.Title)
}

// settle finds out whether a change with a lost answer happened. If its main write did, the
// remaining steps are carried out too, so that no series is left half changed.
func (s service) settle(ctx context.Context, run worker.Run[eventChange]) (change.Verdict, outcome, error) {
	c := run.Data
	mac := run.Now.Location()
	var ids []string
	if c.mayGetNewID() {
		near, err := s.eventsNear(ctx, callZones{mac, run.Now}, c.Want.When)
		if err != nil {
			return "", outcome{}, err
		}
		for _, e := range near {
			if c.resembles(e) && !slices.Contains(slices.Concat(c.Lookalikes, run.CreatedByOtherChanges, ids), e.ID) {
				ids = append(ids, e.ID)
			}
		}
	}
	if c.Before != nil {
		ids = append(ids, c.Anchor.ID)
	}
	verdict := change.NotLanded
	for _, id := range ids {
		snapshot, err := s.readSeries(ctx, seriesQuery{id, c.momentInSeries()}, mac)
		if err != nil {
			return "", outcome{}, err
		}
		if verdict = c.judge(snapshot, mac); verdict == change.Landed {
			done, err := s.afterMainWrite(ctx, c, snapshot, run.Now)
			return verdict, done, err
		}
	}
	return verdict, outcome{}, nil
}
