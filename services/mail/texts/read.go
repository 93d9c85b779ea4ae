package texts

import (
	"context"
	"strconv"
	"strings"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/message"
	"kairos/services/mail/store"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/reader"
	"kairos/shared/storage/diskindex"
	"kairos/shared/text/rank"
	"kairos/shared/text/rawjson"
)

// mostAtOnce is how many messages one script is given.
const mostAtOnce = 100

// Read puts the first few of the messages into the index for a call, in one script of about
// that length. It gives how many it dealt with; those that Mail withheld have no entry then.
func (l *Library) Read(ctx context.Context, rows []*store.Message, length time.Duration) (int, error) {
	count, err := l.read(ctx, rows, length, false)
	now := clock.Now()
	l.mu.Lock()
	for _, r := range rows[:count] {
		l.askedAt[r.ID] = now
	}
	l.isPlanned = false
	l.mu.Unlock()
	if l.IsFull() {
		l.plan()
	}
	return count, err
}

// WithoutWithheld leaves out the messages that Mail did not give lately.
func (l *Library) WithoutWithheld(rows []*store.Message) []*store.Message {
	now := clock.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	return list.Keep(rows, func(r *store.Message) bool { return !l.wasWithheld(r.Row, now) })
}

func (l *Library) wasWithheld(r *index.Row, now time.Time) bool {
	const retryAfter = 2 * time.Hour
	at, wasWithheld := l.withheldAt[r.ID]
	return wasWithheld && now.Sub(at).Abs() < retryAfter
}

func (l *Library) read(ctx context.Context, rows []*store.Message, length time.Duration, recognises bool) (int, error) {
	had := osa.Remaining(ctx)
	bodies, err := l.Sources(ctx, rows[:min(len(rows), mostAtOnce)], length)
	if err != nil {
		return 0, err
	}
	l.price.Learn(len(bodies), had-osa.Remaining(ctx))
	var drafts []diskindex.Draft
	var withheld []int
	count := 0
	for i, body := range bodies {
		c, err := l.Parse(ctx, rows[i], body)
		if osa.GaveWay(ctx) {
			break
		}
		if err == nil && !c.Fragment {
			drafts = append(drafts, draftOf(ctx, rows[i], c, recognises))
		} else {
			withheld = append(withheld, rows[i].ID)
		}
		// Files can take seconds each.
		if count++; had-osa.Remaining(ctx) > length+store.SlowBody {
			break
		}
	}
	if drafts != nil && !l.put(drafts) {
		return 0, errNoRoom
	}
	l.learn(rows[:count])
	l.mu.Lock()
	defer l.mu.Unlock()
	l.reads += count
	for _, id := range withheld {
		l.withheldAt[id] = clock.Now()
	}
	return count, nil
}

func (l *Library) learn(rows []*store.Message) {
	l.Words.Learn(rank.ItemsOf(rows, func(r *store.Message, item *rank.Item) { Describe(r, l.Of(r.Row), item) }))
}

var errNoRoom = fault.New(fault.Unavailable, "The index of texts cannot be written.").WithFix("Free some disk space, or run `kairos install --index memory`.")

func draftOf(ctx context.Context, r *store.Message, c store.Content, recognises bool) diskindex.Draft {
	facts := Facts{Date: r.Date, Box: r.Box.Key, Bulk: r.Head != nil && r.Head.Bulk}
	if c.Source != "" {
		facts.Bulk = index.ParseHead(c.Source).Bulk
	}
	draft := diskindex.Draft{Key: strconv.Itoa(r.ID)}
	add := func(name, text string) {
		text = message.WithShortLinks(text)
		taken := draft.Add(name, text)
		facts.Bytes += taken
		if taken < len(text) {
			facts.Unread++
		}
	}
	add("", strings.TrimSpace(c.Text+"\n\n"+c.Enclosed))
	if c.Encrypted || c.Unparsed {
		facts.Unread++
	}
	for _, file := range c.Attachments {
		facts.Files = append(facts.Files, file.Name)
		text, state := textOf(ctx, file, recognises)
		if text != "" {
			add(file.Name, text)
		}
		switch state {
		case unrecognised:
			facts.Unrecognised++
		case unread:
			facts.Unread++
		case whole:
		}
	}
	draft.Facts = rawjson.Of(facts)
	return draft
}

// fileState is how much of a file was read.
type fileState int

const (
	whole fileState = iota
	unrecognised
	unread
)

func textOf(ctx context.Context, file reader.Attachment, recognises bool) (string, fileState) {
	is := func(kind string) bool { return strings.Contains(file.Type+" "+reader.TypeOf(file.Name), kind) }
	switch {
	case file.Data == nil:
		return "", unread
	case is("image/") && !recognises:
		return "", unrecognised
	}
	reading, err := reader.Read(ctx, reader.File{Name: file.Name, Type: file.Type, Charset: file.Charset, Data: file.Data, SkipRecognition: !recognises})
	switch {
	case err == nil && len(reading.Missing) == 0:
		return reading.Text, whole
	case !recognises && (is("/pdf") || index.IsPartial(err)):
		return reading.Text, unrecognised
	}
	return reading.Text, unread
}
