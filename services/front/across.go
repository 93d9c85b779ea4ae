package front

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"kairos/shared/api/wire"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/policy/access"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

// patience is how long a cross-app tool waits for an app. A slower one works on, so that
// asking again finds it ready.
const patience = 15 * time.Second

// survey is the reads of one cross-app call. They pass the same gate as a client's own.
type survey struct {
	*caller
	ctx    context.Context
	giveUp time.Time

	mu   sync.Mutex
	gaps []tool.Gap
	asOf map[string]time.Time
}

func (c *caller) newSurvey(ctx context.Context) *survey {
	return &survey{caller: c, ctx: ctx, giveUp: time.Now().Add(patience), asOf: map[string]time.Time{}}
}

// query holds the arguments that the cross-app tools give to the apps' own.
type query struct {
	ID             string `json:"id,omitempty"`
	Query          string `json:"query,omitempty"`
	Search         string `json:"search,omitempty"`
	From           string `json:"from,omitempty"`
	To             string `json:"to,omitempty"`
	Mailbox        string `json:"mailbox,omitempty"`
	Since          string `json:"since,omitempty"`
	Until          string `json:"until,omitempty"`
	Completed      string `json:"completed,omitempty"`
	CompletedSince string `json:"completed_since,omitempty"`
	ModifiedSince  string `json:"modified_since,omitempty"`
	ModifiedUntil  string `json:"modified_until,omitempty"`
	UnreadOnly     bool   `json:"unread_only,omitempty"`
	Weekends       bool   `json:"weekends,omitempty"`
	Days           int    `json:"days,omitempty"`
	Limit          int    `json:"limit,omitempty"`
}

// pending is a read that has been sent.
type pending struct {
	*survey
	app string
	// optional says that what the read names need not exist, such as a Sent mailbox.
	optional bool
	done     chan struct{}
	// found and err may be read once done is closed.
	found found
	err   error
}

// ask starts a read. An app that the connection lacks answers with nothing: it does not exist for it.
func (s *survey) ask(name string, q query) *pending {
	def, _ := catalog.Find(name)
	p := &pending{survey: s, app: def.App, done: make(chan struct{})}
	if !s.Rights.Any(def.App, access.Read) {
		close(p.done)
		return p
	}
	deadline, _ := s.ctx.Deadline()
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	go func() {
		defer close(p.done)
		defer cancel()
		defer wire.Recover(&p.err)
		def, args, err := s.prepare(name, rawjson.Of(q))
		var result json.RawMessage
		if err == nil {
			result, err = s.run(ctx, def, args)
		}
		if p.err = err; err == nil {
			p.err = json.Unmarshal(result, &p.found)
		}
	}()
	return p
}

func (p *pending) result() (found, error) {
	select {
	case <-p.done:
		return p.found, p.err
	default:
	}
	select {
	case <-p.done:
		return p.found, p.err
	case <-p.ctx.Done():
	case <-time.After(time.Until(p.giveUp)):
	}
	return found{}, fault.New(fault.Timeout, "%s is slow to answer.", fault.Term(access.Title(p.app))).WithFix("Ask again in a moment.")
}

// get waits for the answer, and notes what is missing from it.
func (p *pending) get() found {
	answer, err := p.result()
	if err != nil && (!p.optional || !fault.Is(err, fault.NotFound)) {
		p.note(tool.GapOf(p.app, err))
	}
	for _, gap := range answer.Incomplete {
		p.note(tool.Gap{What: p.app + ": " + gap.What, Why: gap.Why})
	}
	if answer.AsOf != "" {
		p.noteAge(p.app, timeOf(answer.AsOf, clock.Now()))
	}
	if answer.Running != nil && !*answer.Running {
		p.note(tool.Gap{What: p.app, Why: access.Title(p.app) + " is closed, and Kairos does not open it unasked."})
	}
	return answer
}

func (s *survey) note(gap tool.Gap) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.gaps, gap) {
		s.gaps = append(s.gaps, gap)
	}
}

func (s *survey) noteAge(app string, asOf time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if oldest, ok := s.asOf[app]; !ok || asOf.Before(oldest) {
		s.asOf[app] = asOf
	}
}

// coverage ends every cross-app result.
type coverage struct {
	// AsOf says, by app, when what came from a worker's memory was read.
	AsOf       map[string]string `json:"as_of,omitempty"`
	Incomplete []tool.Gap        `json:"incomplete,omitempty"`
}

// coverage keeps the list of gaps short: each app's own tools tell the rest.
func (s *survey) coverage() coverage {
	all := coverage{map[string]string{}, s.gaps}
	for app, asOf := range s.asOf {
		all.AsOf[app] = dates.Time(asOf)
	}
	slices.SortStableFunc(s.gaps, func(a, b tool.Gap) int { return cmp.Compare(len(a.What), len(b.What)) })
	const most = 12
	if len(s.gaps) > most {
		all.Incomplete = append(s.gaps[:most:most], tool.Gap{What: "more", Why: "The apps' own tools name the rest."})
	}
	return all
}
