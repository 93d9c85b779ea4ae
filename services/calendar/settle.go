package calendar

import (
	"context"
	"slices"

	"kairos/shared/api/change"
	"kairos/shared/eventkit"
	"kairos/shared/worker"
)

func (s service) eventsNear(ctx context.Context, p viewpoint, w when) ([]event, error) {
	all, err := fetchScript.Run(ctx, s.store.App, around(p.span(w)))
	return all.Events, err
}

func (c eventChange) resembles(e event) bool {
	return e.CalendarID == c.Want.CalendarID && eventkit.SameWords(e.Title, c.Want.Title)
}

// settle also finishes a change whose main step landed, since half of it would be worse than either end.
func (s service) settle(ctx context.Context, run worker.Run[eventChange]) (change.Verdict, outcome, error) {
	c, mac := run.Data, run.Now.Location()
	var ids []string
	if c.mayGetNewID() {
		near, err := s.eventsNear(ctx, viewpoint{mac, run.Now}, c.Want.When)
		if err != nil {
			return "", outcome{}, err
		}
		for _, e := range near {
			if c.resembles(e) && !slices.Contains(slices.Concat(c.Twins, run.Taken, ids), e.ID) {
				ids = append(ids, e.ID)
			}
		}
	}
	if c.Before != nil {
		ids = append(ids, c.Anchor.ID)
	}
	verdict := change.NotLanded
	for _, id := range ids {
		l, err := s.lookAt(ctx, lookQuery{id, c.near()}, mac)
		if err != nil {
			return "", outcome{}, err
		}
		if verdict = c.judge(l, mac); verdict == change.Landed {
			done, err := s.finish(ctx, c, l, run.Now)
			return verdict, done, err
		}
	}
	return verdict, outcome{}, nil
}
