package calendar

import (
	"cmp"
	"context"
	"net/url"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/eventkit"
	"kairos/shared/macos/osa"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// itemIDScript gives an event's calendarItemIdentifier, which most programs put into Calendar's link.
var itemIDScript = osa.Read[target, string]("item id", eventkit.Library, osa.From(&scripts, "event", "itemid"))

func (s service) open(ctx context.Context, call worker.Call, id string) (result.Opened, error) {
	v, e, err := s.fetchOne(ctx, call, macZones(call.Now), id)
	if err != nil {
		return result.Opened{}, err
	}
	itemID, err := itemIDScript.Run(ctx, s.store.App, e.target())
	if err != nil {
		return result.Opened{}, err
	}
	shown := v.resultOf(e)
	opened := result.Opened{ID: shown.ID, Title: shown.Title, Origin: tool.Others(shown.FromOthers, "title")}
	return opened, osa.ShowLink(ctx, "com.apple.iCal", v.link(e, cmp.Or(itemID, e.ID)))
}

// link names an occurrence by its start in UTC, or by its local day if it is all-day.
func (zones callZones) link(e event, itemID string) string {
	path := url.PathEscape(itemID)
	if e.isRecurring() {
		start := zones.span(e.When).Since
		if e.When.AllDay {
			start = time.Unix(e.When.Start, 0)
		}
		path = start.UTC().Format(keyLayout) + "Z/" + path
	}
	return "ical://ekevent/" + path + "?method=show&options=more"
}
