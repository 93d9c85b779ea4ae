package front

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
)

// job is a batch, or the undo of several changes, that can outlast a call. It is checked, agreed
// to and carried out. When a call's time runs out, it is put on the shelf for the next.
type job struct {
	// ID is the batch's activity id, and what continue takes.
	ID   string `json:"id"`
	Tool string `json:"tool"`
	// Arguments and Confirmation are those of the first call.
	Arguments    json.RawMessage `json:"arguments,omitempty"`
	Confirmation string          `json:"confirmation,omitempty"`
	// Undoes holds the ids that an undo was given.
	Undoes      []string       `json:"undoes,omitempty"`
	Tasks       []*task        `json:"tasks"`
	Agreed      bool           `json:"agreed,omitempty"`
	AllowedOnce []missingRight `json:"allowed_once,omitempty"`
	// Shelved says that the job is on the shelf. It is then saved again before each write.
	Shelved bool `json:"shelved,omitempty"`
	// Ended says that the job is kept only to tell again what it did.
	Ended bool `json:"ended,omitempty"`
	// AskedAt, Fingerprint and Renewing are those of the caller, from call to call.
	AskedAt     time.Time `json:"asked_at"`
	Fingerprint string    `json:"fingerprint"`
	Renewing    bool      `json:"renewing,omitempty"`
	ShelvedAt   time.Time `json:"shelved_at"`
}

// task is one step of a job.
type task struct {
	Tool  string `json:"tool"`
	Agent string `json:"agent"`
	// StepJSON is the step as the client sent it. An undo has Undoes instead.
	StepJSON json.RawMessage `json:"given,omitempty"`
	Undoes   *change.Entry   `json:"undoes,omitempty"`

	Checked bool `json:"checked,omitempty"`
	Step    step `json:"step"`
	// PlanAgain is set while Step rests on what earlier steps have yet to do.
	PlanAgain bool `json:"plan_again,omitempty"`
	// Skipped says that this step of an undo cannot be made, because of Error. The others go on.
	Skipped bool `json:"left,omitempty"`

	// Running is the write whose end is not known yet. UnitsDone counts the units of the parts before it.
	Running   *part `json:"running,omitempty"`
	UnitsDone int   `json:"units_done,omitempty"`
	Changed   bool  `json:"changed,omitempty"`
	// Status is empty until the step has ended.
	Status string          `json:"status,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  *fault.Error    `json:"error,omitempty"`
}

// part is one entry of the journal: a whole step, or some units of a large one.
type part struct {
	ID    string `json:"id"`
	Units int    `json:"units"`
}

// How a step can stand.
const (
	stepDone       = "done"
	stepFailed     = "failed"
	stepUnknown    = "unknown"
	stepNotStarted = "not_started"
	stepInProgress = "in_progress"
)

type continueArg struct {
	Continue string `json:"continue" help:"From a result that ran out of time; send it alone"`
}

func (c *caller) newJob(p proposal) *job {
	return &job{ID: cmp.Or(c.activityID, newID("p")), Tool: p.def.Name, Arguments: p.args.JSON, Confirmation: p.args.Confirmation}
}

var errNothingToContinue = fault.New(fault.InvalidInput, "There is nothing to continue: the plan is over a day old, was undone, or is another connection's.").
	WithFix("kairos_activity shows which steps were made. Send the others as a new plan.")

// resume goes on with a job of this connection. What is left of one that has expired is previewed anew.
func (c *caller) resume(ctx context.Context, id string) (json.RawMessage, error) {
	if name, number, isPreviewPart := strings.Cut(id, "."); isPreviewPart {
		return c.previewPart(name, number)
	}
	j := &job{}
	release, err := c.shelf.reserve(ctx, c.PublicKey, id)
	if err != nil {
		return nil, err
	}
	defer release()
	if !c.shelf.get(c.PublicKey, id, j) || j.ID != id || j.Tasks == nil {
		return nil, errNothingToContinue
	}
	if j.Ended {
		return c.reportAgain(ctx, j)
	}
	c.allowedOnce, c.askedAt, c.fingerprint, c.renewing = j.AllowedOnce, j.AskedAt, j.Fingerprint, j.Renewing
	if !hasExpired(j.ShelvedAt) {
		return c.advance(ctx, j)
	}
	for _, t := range j.Tasks {
		if t.isPending() && t.Running != nil && !c.awaitRunningPart(ctx, t, newBudget(ctx)) {
			return c.report(j, true), nil
		}
	}
	hasStopped := slices.ContainsFunc(j.Tasks, func(t *task) bool { return t.Status != "" && t.Status != stepDone })
	if !hasStopped && slices.ContainsFunc(j.Tasks, (*task).isPending) {
		c.allowedOnce, c.askedAt, c.renewing = nil, clock.Now(), true
		c.checkAnew(j, "")
	}
	return c.advance(ctx, j)
}

// checkAnew takes back the checks of the steps that have not begun, and the yes to them.
func (c *caller) checkAnew(j *job, confirmation string) {
	j.Agreed = false
	j.Confirmation = confirmation
	for _, t := range j.Tasks {
		if t.Status == "" && t.UnitsDone == 0 {
			*t = task{Tool: t.Tool, Agent: t.Agent, StepJSON: t.StepJSON, Undoes: t.Undoes}
		}
	}
}

// startJob takes a new job as far as it gets in its first call.
func (c *caller) startJob(ctx context.Context, j *job) (json.RawMessage, error) {
	if c.activityID != "" {
		return c.advance(ctx, j) // its confirmation has reserved it
	}
	release, err := c.shelf.reserve(ctx, c.PublicKey, j.ID)
	if err != nil {
		return nil, err
	}
	defer release()
	return c.advance(ctx, j)
}

// advance takes a job as far as the call's time allows.
func (c *caller) advance(ctx context.Context, j *job) (json.RawMessage, error) {
	timeLeft := newBudget(ctx)
	if !j.Agreed && c.checkAll(ctx, j, timeLeft) {
		preview, err := c.agreeTo(ctx, j)
		if preview != nil && err == nil && j.Shelved {
			c.checkAnew(j, "")
			err = c.shelve(j)
		}
		if preview != nil || err != nil {
			return preview, err
		}
	}
	// more says that time ran out: in the checks, if the job is not agreed to by now.
	more := true
	if j.Agreed {
		more = c.carryOut(ctx, j, timeLeft)
	}
	if wire.Cancelled(ctx) {
		more = false
	}
	if more {
		if err := c.shelve(j); err != nil {
			j.stop(err)
			more = false
		}
	}
	if !more && j.Shelved {
		c.shelveEnded(j)
	}
	return c.report(j, more), nil
}

func (c *caller) shelve(j *job) error {
	j.Shelved, j.ShelvedAt = true, clock.Now()
	j.AskedAt, j.Fingerprint, j.Renewing = c.askedAt, c.fingerprint, c.renewing
	return c.shelf.put(c.PublicKey, j.ID, j)
}

// shelveEnded keeps of a job only what its report needs.
func (c *caller) shelveEnded(j *job) {
	j.Ended = true
	j.Arguments = nil
	for _, t := range j.Tasks {
		t.StepJSON = nil
		t.Step.Plan = change.Plan{Outline: t.Step.Plan.Outline}
	}
	if c.shelve(j) != nil {
		c.shelf.remove(j.ID) // it must not go on
	}
}

// stop ends the job at its first step that has not ended.
func (j *job) stop(err error) {
	if at := slices.IndexFunc(j.Tasks, (*task).isPending); at >= 0 {
		j.Tasks[at].end(stepNotStarted, err)
	}
}

// rest is the step as far as it is still to be made. A step with units has one change for each.
func (t *task) rest() step {
	s := t.Step
	if t.UnitsDone > 0 {
		s.Plan.Summary += fmt.Sprintf(" (the first %d are done)", t.UnitsDone)
		s.Plan.Changes = s.Plan.Changes[min(t.UnitsDone, len(s.Plan.Changes)):]
	}
	return s
}

func (t *task) isPending() bool { return t.Status == "" && !t.Skipped }

// agreeTo refuses a checked job, returns its preview, or marks it as agreed.
func (c *caller) agreeTo(ctx context.Context, j *job) (preview json.RawMessage, err error) {
	p, err := c.proposalOf(j)
	if err != nil {
		return nil, err
	}
	if batch := c.batchOf(p); batch.Steps != nil {
		if preview, err = c.previewOrAsk(ctx, p, &batch); preview != nil || err != nil {
			return preview, err
		}
		if _, err := change.RedeemAndCheck.Ask(ctx, c.conn, wire.Journal, batch); err != nil {
			return nil, err
		}
	}
	// The rest of a plan must not be carried out after its start was taken back.
	c.shelf.remove(j.Undoes...)
	j.Agreed = true
	j.AllowedOnce = c.allowedOnce
	j.Arguments = nil
	// A long or confirmed plan is shelved from the start, so that it can be asked about even if this call's answer is lost.
	j.Shelved = j.Shelved || p.isLong() || j.Confirmation != ""
	return nil, nil
}

func (c *caller) proposalOf(j *job) (p proposal, err error) {
	p = proposal{id: j.ID, args: tool.Arguments{JSON: j.Arguments, Confirmation: j.Confirmation}}
	if p.def, err = catalog.Find(j.Tool); err != nil {
		return p, err
	}
	if j.Undoes == nil {
		err = j.refusal()
	}
	for _, t := range j.Tasks {
		if t.Skipped {
			p.notUndoable = append(p.notUndoable, leftChange(*t.Undoes, t.Error.Message))
			continue
		}
		if !t.isPending() && p.steps == nil {
			p.stepsDone++
			continue
		}
		p.steps = append(p.steps, t.rest())
		if t.Step.ReadyResult == nil {
			p.estimate += c.costs.estimate(t.Step, len(t.Step.Plan.Units))
		}
	}
	if p.steps == nil {
		why := "Its steps changed nothing, or were undone already."
		if p.notUndoable != nil {
			why = p.notUndoable[0].Why
		}
		err = fault.New(fault.Conflict, "Nothing of this plan can be undone. %s", why).WithFix("kairos_activity shows how each step stands.")
	}
	return p, err
}
