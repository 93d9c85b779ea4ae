// Package crossapp holds the tools that ask several apps, and joins their answers. It knows the apps only from the catalogue.
package crossapp

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"kairos/services/front/caller"
	"kairos/shared/api/across"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/dates"
	"kairos/shared/list"
	"kairos/shared/macos/clock"
	"kairos/shared/policy/access"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
	"kairos/shared/worker"
)

// Tools are the cross-app tools.
func Tools() []caller.Tool {
	return []caller.Tool{dayTool(), searchTool(), contextTool(), changesTool(), openTool()}
}

// fanOut puts the questions of one cross-app call to the workers, and collects what their
// answers lack.
type fanOut struct {
	*caller.Caller
	ctx context.Context

	mu   sync.Mutex
	gaps []tool.Gap
	asOf map[string]time.Time
}

func newFanOut(ctx context.Context, c *caller.Caller) *fanOut {
	return &fanOut{Caller: c, ctx: ctx, asOf: map[string]time.Time{}}
}

// appsOrAll gives the apps that a call named, each once, and notes those that the connection lacks.
func (f *fanOut) appsOrAll(named []string) []string {
	if len(named) == 0 {
		return access.Apps
	}
	for _, app := range named {
		if !f.Rights.Any(app, access.Read) {
			f.addGap(tool.Gap{What: app, Why: "This connection does not have " + access.Title(app) + "."})
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(named)))
}

// covered is any worker's answer to a cross-app question.
type covered interface{ Covered() across.Coverage }

// pending is a question that has been sent to one agent.
type pending[A covered] struct {
	*fanOut
	app    string
	giveUp time.Time
	done   chan struct{}
	// answer and err may be read once done is closed.
	answer A
	err    error
}

// askAll asks every agent that answers the question, in the order of the apps. An app that the
// connection lacks is not asked: it does not exist for it.
func askAll[Q any, A covered](f *fanOut, op wire.Op[worker.Question[Q], A], question Q) []*pending[A] {
	return askApps(f, access.Apps, op, question)
}

func askApps[Q any, A covered](f *fanOut, apps []string, op wire.Op[worker.Question[Q], A], question Q) []*pending[A] {
	var sent []*pending[A]
	for _, agent := range catalog.Answering(string(op)) {
		if !slices.Contains(apps, agent.App) || !f.Rights.Any(agent.App, access.Read) {
			continue
		}
		p := &pending[A]{fanOut: f, app: agent.App, giveUp: time.Now().Add(across.Patience), done: make(chan struct{})}
		sent = append(sent, p)
		// The worker goes on after the call has given up on it.
		deadline, _ := f.ctx.Deadline()
		ctx, cancel := context.WithDeadline(context.Background(), deadline)
		go func() {
			defer close(p.done)
			defer cancel()
			defer wire.Recover(&p.err)
			p.answer, p.err = op.Ask(ctx, f.Conn, agent.Name, worker.Question[Q]{Call: f.WorkerCall(), Body: question, Patience: across.Patience})
		}()
	}
	return sent
}

// wait gives the answer, or an error once patience has run out.
func (p *pending[A]) wait() (A, error) {
	select {
	case <-p.done:
	case <-p.ctx.Done():
	case <-time.After(time.Until(p.giveUp)):
	}
	// An answer that is there counts, however late it is looked at.
	select {
	case <-p.done:
		return p.answer, p.err
	default:
		var none A
		return none, across.ErrSlow
	}
}

// answerOrGap waits for the answer, and notes what is missing from it. It is empty after an error.
func (p *pending[A]) answerOrGap() A {
	answer, err := p.wait()
	if err != nil {
		p.addGap(tool.GapOf(p.app, err))
	}
	coverage := answer.Covered()
	for _, gap := range coverage.Incomplete {
		p.addGap(tool.Gap{What: p.app + ": " + gap.What, Why: gap.Why})
	}
	if asOf, err := dates.Parse("as_of", coverage.AsOf, clock.Now()); coverage.AsOf != "" && err == nil {
		p.noteAge(p.app, asOf.Time)
	}
	if coverage.Closed {
		p.addGap(tool.Gap{What: p.app, Why: access.Title(p.app) + " is closed, and Kairos does not open it unasked."})
	}
	return answer
}

func (f *fanOut) addGap(gap tool.Gap) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.gaps = list.AddNew(f.gaps, gap)
}

func (f *fanOut) noteAge(app string, asOf time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	oldest, known := f.asOf[app]
	if !known || asOf.Before(oldest) {
		f.asOf[app] = asOf
	}
}

// coverage keeps the list of gaps short, whole apps first: each app's own tools tell the rest.
func (f *fanOut) coverage(zone *time.Location) result.Coverage {
	const mostGaps = 12
	slices.SortStableFunc(f.gaps, func(a, b tool.Gap) int { return cmp.Compare(len(a.What), len(b.What)) })
	all := result.Coverage{AsOf: map[string]string{}, Incomplete: f.gaps}
	for app, asOf := range f.asOf {
		all.AsOf[app] = dates.Time(asOf.In(zone))
	}
	if len(f.gaps) > mostGaps {
		all.Incomplete = append(f.gaps[:mostGaps:mostGaps], tool.Gap{What: "more", Why: "The apps' own tools name the rest."})
	}
	return all
}
