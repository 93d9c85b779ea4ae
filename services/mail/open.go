package mail

import (
	"context"

	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

func (s *service) showInApp(ctx context.Context, call worker.Call, id string) (result.Opened, error) {
	v, err := s.view(ctx, call, freshFor)
	if err != nil {
		return result.Opened{}, err
	}
	r, err := s.resolveOne(ctx, v, id, false)
	if err != nil {
		return result.Opened{}, err
	}
	shown := v.show(r)
	if shown.Link == "" {
		return result.Opened{}, fault.New(fault.Unsupported, "The message has no Message-ID, so no link leads to it.").WithFix("The user finds it in %s.", v.path(r.box))
	}
	opened := result.Opened{ID: shown.ID, Title: shown.Subject, Origin: tool.Others(shown.FromOthers, "title")}
	return opened, osa.ShowLink(ctx, "com.apple.mail", shown.Link)
}
