package mail

import (
	"context"
	"slices"

	"kairos/shared/api/result"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// readMany shows the messages in the order asked. One that is gone costs only its own place.
func (s *service) readMany(ctx context.Context, call worker.Call, args readArgs) (result.MailRead, error) {
	response := result.MailRead{Clock: tool.ClockAt(call.Now)}
	v, err := s.view(ctx, call, freshFor)
	if err != nil {
		return response, err
	}
	ids := args.IDs
	if args.ID != "" {
		ids = append([]string{args.ID}, ids...)
	}
	all, err := s.resolve(ctx, v, ids, false)
	if err != nil {
		return response, err
	}
	var rows []*row
	for i, one := range all {
		switch {
		case one.err != nil:
			response.Incomplete = append(response.Incomplete, tool.GapOf("the message "+ids[i], one.err))
		case !slices.ContainsFunc(rows, func(r *row) bool { return r.publicID() == one.row.publicID() }):
			rows = append(rows, one.row)
		}
	}
	if rows == nil {
		return response, all[0].err
	}
	// The fields that every result of mail_read has are those of the first message.
	response.MessageWithBody = v.showHead(rows[0])
	return response, s.showThread(ctx, v, rows, args, &response)
}
