package wire

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/sync/semaphore"

	"kairos/shared/fault"
	"kairos/shared/text/rawjson"
)

// Op names an operation with the types of its request and its answer.
type Op[In, Out any] string

// Nothing is the request or answer of an operation that has none.
type Nothing struct{}

const (
	// defaultWait bounds a request whose context has no deadline.
	defaultWait = 10 * time.Second
	// checkEvery is how often a waiting caller asks whether the agent still holds its request.
	checkEvery = 250 * time.Millisecond
	// startTime is how long a request waits for an agent that is being started.
	startTime = 3 * time.Second
)

type pending struct {
	answer   chan *nats.Msg
	progress chan Report
}

// Ask sends a request to an agent and waits for the answer. It fails with unavailable when
// the agent is down or loses the request, and with timeout when ctx ends first. Neither
// says that the request was not carried out.
func (op Op[In, Out]) Ask(ctx context.Context, c *Conn, agent string, in In) (Out, error) {
	var out Out
	answer, err := c.askRevived(ctx, agent, string(op), rawjson.Of(in))
	if err != nil {
		return out, err
	}
	return out, json.Unmarshal(answer, &out)
}

// askRevived waits a little for an agent that is being started. It repeats only a request that nobody received.
func (c *Conn) askRevived(ctx context.Context, agent, operation string, body []byte) ([]byte, error) {
	answer, err := c.ask(ctx, agent, operation, body)
	if missedAgent(err) == "" || c.Revive == nil || !c.Revive(ctx, missedAgent(err)) {
		return answer, err
	}
	for giveUp := time.Now().Add(startTime); missedAgent(err) != "" && time.Now().Before(giveUp); {
		select {
		case <-ctx.Done():
			return nil, err
		case <-time.After(startTime / 100):
		}
		answer, err = c.ask(ctx, agent, operation, body)
	}
	return answer, err
}

func (c *Conn) ask(ctx context.Context, agent, operation string, body []byte) ([]byte, error) {
	deadline, bounded := ctx.Deadline()
	if !bounded {
		deadline = time.Now().Add(defaultWait)
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()

	release, err := c.makeRoom(ctx, agent, len(body))
	if err != nil {
		return nil, err
	}
	defer release()

	reply := c.replies + strconv.FormatUint(c.serial.Add(1), 36)
	wait := &pending{answer: make(chan *nats.Msg, 1), progress: make(chan Report, 8)}
	c.waiting.Store(reply, wait)
	defer c.waiting.Delete(reply)
	send := func(operation string, body []byte) error {
		header := nats.Header{headerProtocol: {protocol}, headerDeadline: {strconv.FormatInt(deadline.UnixMilli(), 10)}}
		err := c.nats.PublishMsg(&nats.Msg{Subject: subject(c.Caller, agent, operation), Reply: reply, Header: header, Data: body})
		switch {
		case errors.Is(err, nats.ErrMaxPayload) && c.nats.IsConnected():
			return fault.New(fault.LimitReached, "The request is too large for the bus.").WithFix("Ask for less at a time.")
		case err != nil:
			return down(Bus)
		}
		return nil
	}
	if err := send(operation, body); err != nil {
		return nil, err
	}
	check := time.NewTicker(checkEvery)
	defer check.Stop()
	for checked := false; ; {
		select {
		case msg := <-wait.answer:
			answer, err := unpack(agent, msg)
			// Once a check was sent, "no responders" is about that: the request itself was delivered.
			if err != nil && msg.Header.Get(headerKind) != kindFault && checked {
				err = unanswered{err}
			}
			return answer, err
		case report := <-wait.progress:
			report.send(ctx)
		case <-check.C:
			checked = true
			if err := send(operationStillWorking, nil); err != nil {
				return nil, unanswered{err}
			}
		case <-ctx.Done():
			if errors.Is(ctx.Err(), context.Canceled) {
				_ = send(operationCancel, nil) // the agent stops at the deadline in any case
			}
			if Cancelled(ctx) {
				return nil, unanswered{ErrCancelled}
			}
			return nil, unanswered{fault.New(fault.Timeout, "The agent kairos.%s did not answer in time.", fault.Term(agent))}
		}
	}
}

// makeRoom has large requests to one agent take turns. The bus drops an agent for which too much is waiting.
func (c *Conn) makeRoom(ctx context.Context, agent string, bytes int) (release func(), err error) {
	const small, room = 64 << 10, MaxPayload / 2
	if bytes <= small {
		return func() {}, nil
	}
	found, _ := c.rooms.LoadOrStore(agent, semaphore.NewWeighted(room))
	underWay, weight := found.(*semaphore.Weighted), int64(min(bytes, room))
	if underWay.Acquire(ctx, weight) != nil {
		return nil, fault.New(fault.LimitReached, "Too many large requests were under way, and this one was not sent.").WithFix("Wait for their answers before sending more.")
	}
	return func() { underWay.Release(weight) }, nil
}

func (c *Conn) deliver(msg *nats.Msg) {
	found, ok := c.waiting.Load(msg.Subject)
	if !ok {
		return
	}
	wait := found.(*pending)
	var report Report
	if msg.Header.Get(headerKind) != kindProgress {
		sendOrDrop(wait.answer, msg)
	} else if json.Unmarshal(msg.Data, &report) == nil {
		sendOrDrop(wait.progress, report)
	}
}

func sendOrDrop[T any](to chan T, value T) {
	select {
	case to <- value:
	default:
	}
}

func unpack(agent string, msg *nats.Msg) ([]byte, error) {
	const noResponders = "503"
	switch kind := msg.Header.Get(headerKind); {
	case msg.Header.Get("Status") == noResponders:
		return nil, down(agent)
	case kind == kindLost:
		return nil, fault.New(fault.Unavailable, "The agent kairos.%s was interrupted during the call.", fault.Term(agent))
	case kind == kindFault:
		failure := &fault.Error{}
		if err := json.Unmarshal(msg.Data, failure); err != nil {
			return nil, err
		}
		return nil, failure
	}
	return msg.Data, nil
}

type unanswered struct{ error }

func (u unanswered) Unwrap() error { return u.error }

// Unanswered reports that a request was sent and its answer never came.
func Unanswered(err error) bool {
	_, ok := errors.AsType[unanswered](err)
	return ok
}

type notRunning struct {
	error
	agent string
}

func (n notRunning) Unwrap() error { return n.error }

// missedAgent names the agent for lack of which a request was never delivered, if any.
func missedAgent(err error) string {
	if missing, ok := errors.AsType[notRunning](err); ok && !Unanswered(err) {
		return missing.agent
	}
	return ""
}

func down(agent string) error {
	return notRunning{fault.New(fault.Unavailable, "The agent kairos.%s is not running.", fault.Term(agent)), agent}
}

type progressKey struct{}

// Report says how far a slow call has come. Step and Steps are set while a plan runs.
type Report struct {
	Text  string `json:"text"`
	Step  int    `json:"step,omitempty"`
	Steps int    `json:"steps,omitempty"`
}

// OnProgress has receive called with the progress of the requests made under the new context.
func OnProgress(ctx context.Context, receive func(Report)) context.Context {
	return context.WithValue(ctx, progressKey{}, receive)
}

// Progress tells the caller, and through it the MCP client, how far a slow call has come.
func Progress(ctx context.Context, text string) { Report{Text: text}.send(ctx) }

// ProgressAt is Progress for the step of a plan that starts now.
func ProgressAt(ctx context.Context, step, steps int) {
	Report{fmt.Sprintf("Step %d of %d", step, steps), step, steps}.send(ctx)
}

func (r Report) send(ctx context.Context) {
	if receive, ok := ctx.Value(progressKey{}).(func(Report)); ok {
		receive(r)
	}
}
