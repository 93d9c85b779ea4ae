package texts

import (
	"context"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/store"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/refresh"
)

const (
	// guestRead is how long a script of the background goes on to further messages. Each is one Apple Event.
	guestRead = 500 * time.Millisecond
	// restFactor times as long as a read took, Mail is left alone. With the other work that is under a quarter of its time.
	restFactor = 4
	// The headers of headerDays are read before the texts that are older than recentDays. They tell bulk mail and replies.
	headerDays, recentDays = 366, 30
)

// work is the state of the background. It is guarded by the library's lock.
type work struct {
	// learnt is how many messages there were when their words were last learned.
	learnt    int
	restBegan time.Time
	rest      time.Duration
	price     refresh.Price
}

// pieces is the background's work. The piece of the texts falls due when its rest is over.
func (l *Library) pieces() []refresh.Piece {
	const manyNew = 500
	next := l.lacking(time.Time{})
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.ordered) > l.learnt+manyNew {
		return []refresh.Piece{{Name: "the words", Cost: time.Millisecond, Renew: l.learnWords}}
	}
	if next.isNone() {
		return nil
	}
	life := max(refresh.LifeFor(l.rest), time.Second)
	return []refresh.Piece{{Name: "the texts", ReadAt: l.restBegan, Life: life, Cost: time.Second, MayBeLong: true, Renew: l.readAsGuest}}
}

// learnWords spares the first search the seconds that this takes in a large mailbox.
func (l *Library) learnWords(context.Context) error {
	l.mu.Lock()
	all := l.ordered
	l.learnt = len(all)
	l.mu.Unlock()
	l.learn(all)
	return nil
}

func (l *Library) readAsGuest(ctx context.Context) error {
	had := osa.Remaining(ctx)
	err := l.readNext(ctx)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.restBegan = clock.Now()
	l.rest = restFactor * (had - osa.Remaining(ctx))
	return err
}

// readNext runs one short script, for what is most wanted.
func (l *Library) readNext(ctx context.Context) (err error) {
	const eventTime = 15 * time.Millisecond
	next := l.lacking(time.Time{})
	isRecent := func(r *store.Message) bool { return r.Date >= clock.Now().AddDate(0, 0, -recentDays).Unix() }
	var rows []*store.Message
	switch {
	case next.unread != nil && (next.headless == nil || isRecent(next.unread[0])):
		rows = next.unread
		_, err = l.read(ctx, rows, guestRead, false)
	case next.headless != nil:
		rows = next.headless[:min(len(next.headless), int(guestRead/eventTime))]
		_, err = l.Index.ReadNow(ctx, store.IndexRefs(rows), index.Headers)
	case next.unrecognised != nil:
		rows = next.unrecognised[:1]
		_, err = l.read(ctx, rows, guestRead, true)
	}
	if err != nil && !osa.GaveWay(ctx) && !fault.Is(err, fault.AppNotRunning, fault.PermissionNeeded) {
		l.passOver(rows)
	}
	return err
}

// passOver keeps an account that hangs from holding up the texts of the others.
func (l *Library) passOver(rows []*store.Message) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range list.Keep(rows, func(r *store.Message) bool { return r.Box == rows[0].Box }) {
		l.withheldAt[r.ID] = clock.Now()
	}
}
