package notes

import (
	"context"

	"kairos/shared/api/result"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

var showScript = reading[string, nothing]("show")

func (s *service) showInApp(ctx context.Context, call worker.Call, id string) (result.Opened, error) {
	n, err := s.open(ctx, call, id)
	if err != nil {
		return result.Opened{}, err
	}
	shown := n.details(call.Now)
	_, err = showScript.Run(ctx, s.app, n.ID)
	return result.Opened{ID: n.ID, Title: shown.Title, Origin: tool.Others(shown.FromOthers, "title")}, err
}
