package texts

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/store"
	"kairos/shared/list"
	"kairos/shared/macos/clock"
)

// readsPerOrder is how many messages are read before their order is worked out again. What they
// tell of their senders changes it, but sorting a large mailbox takes a tenth of a second.
const readsPerOrder = 300

// order is the order in which messages are read. It is guarded by the library's lock.
type order struct {
	isPlanned bool
	// ordered is every message, the most wanted first. The index has room for the first room of them.
	ordered []*store.Message
	room    int
	// reads counts the messages that were read since the order was worked out.
	reads int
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
	all = make([]wish, 0, len(l.ordered))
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

// plan works out the order unless it still stands, and makes room in memory.
func (l *Library) plan() {
	l.Tidy()
	l.mu.Lock()
	stands := l.isPlanned && l.reads < readsPerOrder
	l.mu.Unlock()
	if stands {
		return
	}
	boxes, states := l.held()
	isInMemory := l.isInMemory()
	now := clock.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	all := l.wishes(boxes, now)
	// Another call may have tidied newer rows in the meantime.
	l.order = order{isPlanned: slices.Equal(states, l.tidied), ordered: make([]*store.Message, len(all)), room: fitting(all, isInMemory)}
	evicted := map[int]bool{}
	for i, w := range all {
		l.ordered[i] = w.Message
		if i >= l.room && w.entry != nil {
			evicted[w.ID] = true
			l.wasBulk[w.ID] = w.entry.Bulk
		}
	}
	l.drop(func(id int, _ *Entry) bool { return evicted[id] })
	maps.DeleteFunc(l.askedAt, func(_ int, at time.Time) bool { return now.Sub(at).Abs() >= time.Hour })
}

// lack is what is to be read next, each in its order.
type lack struct {
	unread, headless, unrecognised []*store.Message
}

func (k lack) isNone() bool { return len(k.unread)+len(k.headless)+len(k.unrecognised) == 0 }

// lacking gives the next of the messages since a time that lack something.
func (l *Library) lacking(since time.Time) (next lack) {
	l.plan()
	now := clock.Now()
	headersSince := now.AddDate(0, 0, -headerDays).Unix()
	l.mu.Lock()
	defer l.mu.Unlock()
	enqueue := func(queue *[]*store.Message, r *store.Message) {
		if len(*queue) < mostAtOnce && r.Date >= since.Unix() && !l.wasWithheld(r.Row, now) {
			*queue = append(*queue, r)
		}
	}
	for _, r := range l.ordered[:l.room] {
		if entry := l.of(r.Row); entry == nil {
			enqueue(&next.unread, r)
		} else if entry.Unrecognised > 0 {
			enqueue(&next.unrecognised, r)
		}
	}
	for _, r := range l.ordered {
		if r.Date >= headersSince && !r.Has(index.Headers) && !r.Box.IsTrashOrJunk {
			enqueue(&next.headless, r)
		}
	}
	// The last texts may have filled the memory, or changed what is most wanted.
	if len(next.unread) == 0 && l.reads > 0 {
		l.isPlanned = false
	}
	return next
}
