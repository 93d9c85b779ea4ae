package reminders

import (
	"context"
	"net/url"

	"kairos/shared/api/result"
	"kairos/shared/macos/osa"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

func (s service) open(ctx context.Context, call worker.Call, id string) (result.Opened, error) {
	v, err := s.fetch(ctx, call, "", query{ID: id})
	if err != nil {
		return result.Opened{}, err
	}
	shown := v.resultOf(*v.byID)
	opened := result.Opened{ID: shown.ID, Title: shown.Title, Origin: tool.Others(shown.FromOthers, "title")}
	return opened, osa.ShowLink(ctx, "com.apple.reminders", "x-apple-reminderkit://REMCDReminder/"+url.PathEscape(shown.ID))
}
