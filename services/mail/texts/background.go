package texts

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/store"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/refresh"
	"kairos/shared/text/rank"
)

const (
	// guestRead is how long a script of the background goes on to further messages. Each is one Apple Event.
	guestRead = 500 * time.Millisecond
	// restFactor times as long as a read took, Mail is left alone. With the other work that is under a quarter of its time.
	restFactor = 4
	// The headers of headerDays are read before the texts that are older than recentDays. They tell bulk mail and replies.
	headerDays, recentDays = 366, 30
	// queued is how many messages are read before their order is worked out again.
	queued = 300
)

// work is what the background has to do. It is guarded by the library's lock.
type work struct {
	isPlanned bool
	// Each is in the order of reading.
	unread, headless, unrecognised []*store.Message
	// learnt is how many messages there were when their words were last learned, and messages how many there are.
	learnt, messages int
	restBegan        time.Time
	rest             time.Duration
	price            refresh.Price
}

// wish is a message with how soon its text is wanted.
type wish struct {
	*store.Message
	entry   *Entry
	urgency int
}

// The urgencies, the highest first.
const (
	askedFor = iota
	fromPeople
	bulk
	trashOrJunk
)

// isBulk needs the lock.
func (l *Library) isBulk(w wish) (isBulk, known bool) {
	if isBulk, known = IsBulk(w.Row, w.entry); !known {
		isBulk, known = l.wasBulk[w.ID]
	}
	return isBulk, known
}

// wishes lists every message once, the most wanted first. It needs the lock.
func (l *Library) wishes(boxes []heldBox, now time.Time) (all []wish) {
	all = make([]wish, 0, l.messages)
	isListed := map[int]bool{}
	// bulkLead is by how much a sender's known mail is more bulk than not. It stands for their other mail.
	bulkLead := map[string]int{}
	for _, held := range list.Keep(boxes, func(held heldBox) bool { return mailbox.IsEnabledAndDistinct(held.box) }) {
		for _, r := range held.Rows {
			if r.Deleted || (held.box.Account.Gmail && isListed[r.ID]) {
				continue
			}
			if held.box.Account.Gmail {
				isListed[r.ID] = true
			}
			w := wish{Message: store.MessageOf(held.box, r), entry: l.of(r)}
			if isBulk, known := l.isBulk(w); isBulk {
				bulkLead[r.Sender.String()]++
			} else if known {
				bulkLead[r.Sender.String()]--
			}
			all = append(all, w)
		}
	}
	for i, w := range all {
		isBulk, known := l.isBulk(w)
		switch asked, wasAsked := l.askedAt[w.ID]; {
		case wasAsked && now.Sub(asked).Abs() < time.Hour:
			all[i].urgency = askedFor
		case w.Box.IsTrashOrJunk:
			all[i].urgency = trashOrJunk
		case !w.Box.HoldsOwnMail() && (isBulk || (!known && bulkLead[w.Sender.String()] > 0)):
			all[i].urgency = bulk
		default:
			all[i].urgency = fromPeople
		}
	}
	slices.SortFunc(all, func(a, b wish) int {
		return cmp.Or(cmp.Compare(a.urgency, b.urgency), store.NewestFirst(a.Message, b.Message))
	})
	return all
}

// IsBulk goes by the headers, or by the entry, which may be nil.
func IsBulk(r *index.Row, e *Entry) (isBulk, known bool) {
	if r.Head != nil && r.Withheld&index.Headers == 0 {
		return r.Head.Bulk, true
	}
	return e != nil && e.Bulk, e != nil
}

// fitting is how many of the wishes the index has room for.
func fitting(all []wish, isInMemory bool) int {
	bytes := 0
	for i, w := range all {
		if isInMemory && (i == MostInMemory || bytes >= mostBytesInMemory) {
			return i
		}
		if w.entry != nil {
			bytes += w.entry.Bytes
		}
	}
	return len(all)
}

// plan makes room in memory, and works out what to read next.
func (l *Library) plan() {
	l.Tidy()
	l.mu.Lock()
	isPlanned := l.isPlanned
	l.mu.Unlock()
	if isPlanned {
		return
	}
	boxes, _ := l.held()
	isInMemory := l.isInMemory()
	now := clock.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	all := l.wishes(boxes, now)
	room := fitting(all, isInMemory)
	evicted := map[int]bool{}
	l.unread, l.headless, l.unrecognised = nil, nil, nil
	enqueue := func(queue *[]*store.Message, w wish) {
		if len(*queue) < queued && !l.wasWithheld(w.Row, now) {
			*queue = append(*queue, w.Message)
		}
	}
	headersSince := now.AddDate(0, 0, -headerDays).Unix()
	for i, w := range all {
		switch {
		case i >= room && w.entry != nil:
			evicted[w.ID] = true
			l.wasBulk[w.ID] = w.entry.Bulk
		case i >= room:
		case w.entry == nil:
			enqueue(&l.unread, w)
		case w.entry.Unrecognised > 0:
			enqueue(&l.unrecognised, w)
		}
		if w.Date >= headersSince && !w.Has(index.Headers) && !w.Box.IsTrashOrJunk {
			enqueue(&l.headless, w)
		}
	}
	l.drop(func(id int, _ *Entry) bool { return evicted[id] })
	maps.DeleteFunc(l.askedAt, func(_ int, at time.Time) bool { return now.Sub(at).Abs() >= time.Hour })
	l.messages = len(all)
	l.isPlanned = true
}

// pieces is the background's work. The piece of the texts falls due when its rest is over.
func (l *Library) pieces() []refresh.Piece {
	const manyNew = 500
	l.plan()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.messages > l.learnt+manyNew {
		return []refresh.Piece{{Name: "the words", Cost: time.Millisecond, Renew: l.learnWords}}
	}
	if len(l.unread)+len(l.headless)+len(l.unrecognised) == 0 {
		return nil
	}
	life := max(l.rest*100/refresh.RenewalAge(100), time.Second)
	return []refresh.Piece{{Name: "the texts", ReadAt: l.restBegan, Life: life, Cost: time.Second, MayBeLong: true, Renew: l.readAsGuest}}
}

// learnWords spares the first search the seconds that this takes in a large mailbox.
func (l *Library) learnWords(context.Context) error {
	boxes, _ := l.held()
	l.mu.Lock()
	all := l.wishes(boxes, clock.Now())
	l.learnt = len(all)
	l.mu.Unlock()
	l.Words.Learn(rank.ItemsOf(all, func(w wish, item *rank.Item) { Describe(w.Message, w.entry, item) }))
	return nil
}

func (l *Library) readAsGuest(ctx context.Context) error {
	had := osa.Remaining(ctx)
	err := l.readNext(ctx, guestRead)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.restBegan = clock.Now()
	l.rest = restFactor * (had - osa.Remaining(ctx))
	return err
}

// readNext runs one script of about that length, for what is most wanted.
func (l *Library) readNext(ctx context.Context, length time.Duration) (err error) {
	const eventTime = 15 * time.Millisecond
	l.mu.Lock()
	queue := &l.unrecognised
	switch {
	case len(l.unread) > 0 && (len(l.headless) == 0 || l.unread[0].Date >= clock.Now().AddDate(0, 0, -recentDays).Unix()):
		queue = &l.unread
	case len(l.headless) > 0:
		queue = &l.headless
	}
	rows := *queue
	l.mu.Unlock()

	var count int
	switch {
	case len(rows) == 0:
	case queue == &l.headless:
		count = min(len(rows), int(length/eventTime))
		_, err = l.Index.ReadNow(ctx, store.IndexRefs(rows[:count]), index.Headers)
	case queue == &l.unread:
		count, err = l.read(ctx, rows, length, false)
	default:
		count, err = l.read(ctx, rows[:1], length, true)
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil && !osa.GaveWay(ctx) && !fault.Is(err, fault.AppNotRunning) && !fault.Is(err, fault.PermissionNeeded) {
		l.passOver(rows)
	}
	*queue = slices.DeleteFunc(slices.Clone(*queue), func(r *store.Message) bool { return slices.Contains(rows[:count], r) })
	if len(*queue) == 0 || err != nil {
		l.isPlanned = false
	}
	return err
}

// passOver keeps an account that hangs from holding up the texts of the others. It needs the lock.
func (l *Library) passOver(rows []*store.Message) {
	for _, r := range list.Keep(rows, func(r *store.Message) bool { return r.Box == rows[0].Box }) {
		l.withheldAt[r.ID] = clock.Now()
	}
}
