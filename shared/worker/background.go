package worker

import (
	"context"
	"time"

	"kairos/shared/api/health"
	"kairos/shared/api/music"
	"kairos/shared/api/wire"
	"kairos/shared/macos/osa"
	"kairos/shared/refresh"
)

// The operations behind background work.
const (
	// OpWanted asks the front, before each piece of background work, whether any client could use it.
	OpWanted wire.Op[wire.Nothing, refresh.Want] = wire.Wanted
	// OpWake tells a worker that the answer may have changed.
	OpWake wire.Op[wire.Nothing, wire.Nothing] = "wake"
	// OpKnowledge gives nil for a worker that keeps nothing in memory.
	OpKnowledge wire.Op[wire.Nothing, *health.Knowledge] = "knowledge"
)

// serveBackground starts the Keeper's work, which lasts until ctx ends.
func (s Service) serveBackground(ctx context.Context, conn *wire.Conn, server *wire.Server) {
	// The front asks every worker, and an operation that one lacks is logged as another version's.
	if s.Keeper == nil {
		OpWake.Handle(server, func(_ context.Context, none wire.Nothing) (wire.Nothing, error) { return none, nil })
		OpKnowledge.Handle(server, func(context.Context, wire.Nothing) (*health.Knowledge, error) { return nil, nil })
		return
	}
	server.Around(s.tellKeeper)
	OpWake.Handle(server, func(_ context.Context, none wire.Nothing) (wire.Nothing, error) {
		s.Keeper.Wake()
		return none, nil
	})
	OpKnowledge.Handle(server, func(context.Context, wire.Nothing) (*health.Knowledge, error) {
		busy := osa.BusyInLastHour().Round(time.Second)
		return &health.Knowledge{Status: s.Keeper.Status(), BusySeconds: int(busy.Seconds())}, nil
	})
	go s.Keeper.Run(ctx, func(ctx context.Context) refresh.Want {
		want, err := OpWanted.Ask(ctx, conn, wire.Front, wire.Nothing{})
		if err != nil {
			return refresh.NotNow
		}
		return want
	})
}

func (s Service) tellKeeper(operation string) (ended func()) {
	switch operation {
	case string(OpWake), string(OpKnowledge), string(wire.Ping):
		return func() {} // these only see how things stand
	case string(OpCheck), string(OpPermit), string(music.Read):
		// Health, the installer and the play log are not the user asking about the app.
	default:
		s.Keeper.NoteAsked()
	}
	return s.Keeper.Calling()
}
