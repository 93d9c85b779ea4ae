package filing

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/message"
	"kairos/services/mail/store"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// marksOf names the fields that decide about a change to the read mark, or to the flag.
func marksOf(read, flag bool) (marks index.Field) {
	if read {
		marks |= index.Read
	}
	if flag {
		marks |= index.Flagged | index.Flag
	}
	return marks
}

// wanting says what a tool wants for one message.
type wanting func(mailbox.View, *store.Message) (requestedChange, error)

// planFiling goes by the mailboxes as they are held. It asks Mail for them only before it would leave anything out.
func (s Filer) planFiling(ctx context.Context, call worker.Call, action string, ids []string, marks index.Field, want wanting) (change.Intent, error) {
	if (len(ids) == 0) == (call.Selected == nil) {
		return change.Intent{}, fault.New(fault.InvalidInput, "Give either ids or selection.").WithFix("mail_search gives the ids, and a selection of all that it matched.")
	}
	v, err := s.View(ctx, call)
	if err != nil {
		return change.Intent{}, err
	}
	p, err := s.planEach(ctx, v, ids, call.Selected, marks, want)
	if err == nil && p.firstFailure != nil {
		var present mailbox.View
		present, err = worker.Once(ctx, "the mailboxes", func() (mailbox.View, error) { return s.PresentView(ctx, call) })
		if err == nil && !present.HasSameMailboxes(v) {
			p, err = s.planEach(ctx, present, ids, call.Selected, marks, want)
		}
	}
	if err != nil {
		return change.Intent{}, err
	}
	if p.rows == nil {
		return change.Intent{}, p.firstFailure
	}
	intent := p.finish(action)
	return s.FilingOperation().Plan(intent, p.data), nil
}

// planEach goes on without the messages that it can do nothing with.
func (s Filer) planEach(ctx context.Context, v mailbox.View, ids, selected []string, marks index.Field, want wanting) (p *filingPlan, err error) {
	p = newFilingPlan(v, selected != nil)
	var all []store.Resolved
	if selected != nil {
		all, err = s.ResolveSelected(ctx, v, selected, marks)
	} else {
		all, err = s.ResolveToWrite(ctx, v, ids, marks)
	}
	for _, f := range all {
		var requested requestedChange
		if f.Err == nil && selected != nil {
			f.ID = f.Row.PublicID()
		}
		if f.Err == nil {
			requested, f.Err = want(v, f.Row)
		}
		if f.Err == nil {
			f.Err = p.add(f.ID, f.Row, requested)
		}
		if f.Err != nil {
			p.leaveOut(f.ID, f.Err)
		}
	}
	return p, err
}

func (p *filingPlan) leaveOut(id string, why error) {
	p.firstFailure = cmp.Or(p.firstFailure, why)
	p.data.Failed = append(p.data.Failed, result.MessageFailure{ID: id, Reason: tool.GapOf(id, why).Why})
}

// filingPlan grows by one message at a time.
type filingPlan struct {
	view   mailbox.View
	intent change.Intent
	data   Change
	rows   []*store.Message
	// changed holds those that something happens to, and items the names of all.
	changed      []filed
	items        map[string]bool
	firstFailure error
	// phrases are the summary's phrases, such as "as read", each once.
	phrases []string
	// restored counts the messages that leave a Trash or Junk mailbox.
	restored int
}

func newFilingPlan(v mailbox.View, selected bool) *filingPlan {
	return &filingPlan{view: v, data: Change{Selected: selected}, items: map[string]bool{}}
}

var errOutgoing = fault.New(fault.NotAllowed, "Kairos keeps out of the Outbox and of scheduled mail, since Mail sends what is there.").WithFix("Do this in Mail. kairos_open shows it there.")

func (p *filingPlan) add(id string, r *store.Message, requested requestedChange) error {
	mv := Move{ID: id, Before: store.RefOf(r)}
	if p.items[mv.Before.Item()] {
		return nil
	}
	toOutgoing := requested.to != nil && requested.to.IsOutgoing
	if r.Box.IsOutgoing || toOutgoing {
		return errOutgoing
	}
	from := []string{}
	to := []string{}
	note := func(before, after, phrase string) {
		from = append(from, before)
		to = append(to, after)
		p.phrases = list.AddNew(p.phrases, phrase)
	}
	if requested.to != nil && requested.to != r.Box {
		mv.To = &requested.to.ID
		mv.Copy = requested.copy
		p.intent.UsesComing = p.intent.UsesComing || p.view.At(requested.to.ID) == nil
		mv.Removes = requested.to.IsTrashOrJunk
		note(p.view.Path(r.Box), p.view.Path(requested.to), "to "+safetext.Line(p.view.Path(requested.to), 80))
		p.intent.Needs = access.WithNeeds(p.intent.Needs, moveNeeds(r.Box, requested)...)
		p.warn(r, requested)
	}
	if requested.read != nil && *requested.read != r.Read {
		mv.Read = requested.read
		note(readWord(r.Read), readWord(*requested.read), "as "+readWord(*requested.read))
	}
	if requested.flag != nil && *requested.flag != mv.Before.Flag {
		mv.Flag = requested.flag
		note(flagWord(mv.Before.Flag), flagWord(*requested.flag), "with "+flagWord(*requested.flag))
	}
	if mv.marks() {
		p.intent.Needs = access.WithNeeds(p.intent.Needs, store.RightTo(access.Edit, r.Box))
	}
	p.intent.Needs = access.WithNeeds(p.intent.Needs, store.RightTo(access.Read, r.Box))
	if !mv.isIdle() {
		label := safetext.Quote(r.Header.Subject) + " from " + safetext.Line(message.Join(r.Header.From), 80)
		p.changed = append(p.changed, filed{r, change.Field{Field: label, From: strings.Join(from, ", "), To: strings.Join(to, ", ")}})
		p.intent.Items = append(p.intent.Items, mv.Before.Item())
		p.intent.Units = append(p.intent.Units, id)
		p.intent.FromOthers = p.intent.FromOthers || r.Head == nil || r.HasOthersText(p.view)
	}
	if mv.Removes {
		p.intent.Removes++
	}
	p.data.Moves = append(p.data.Moves, mv)
	p.rows = append(p.rows, r)
	p.items[mv.Before.Item()] = true
	return nil
}

func moveNeeds(from *mailbox.Mailbox, requested requestedChange) []access.Need {
	var needs []access.Need
	if requested.to.IsTrashOrJunk {
		needs = append(needs, store.RightTo(access.Delete, from))
	} else if !requested.copy {
		needs = append(needs, store.RightTo(access.Edit, from))
	}
	if requested.copy || requested.to.Account != from.Account {
		needs = append(needs, store.RightTo(access.Create, requested.to))
	}
	return needs
}

const worksOnGmail = "What works there: mail_mark, mail_trash, and mail_move with copy to add a label. The user can archive in Mail. kairos_open shows it there."

func (p *filingPlan) warn(r *store.Message, requested requestedChange) {
	const emptied = "Mail or the server may empty the Trash and Junk by itself; undo cannot bring a message back after that."
	const unlabelled = "Gmail drops a message's other labels in the Trash, and undo does not bring those back."
	const stays = "On Gmail a move by script often does nothing, or only adds the label and leaves the message where it is. " + worksOnGmail
	relabels := r.Box.Account.Gmail && requested.to.Account == r.Box.Account && !requested.to.IsTrashOrJunk && !r.Box.IsTrashOrJunk
	for warning, applies := range map[string]bool{
		emptied: requested.to.IsTrashOrJunk, unlabelled: requested.to.IsTrashOrJunk && r.Box.Account.Gmail, stays: relabels && !requested.copy,
	} {
		if applies {
			p.intent.Warnings = list.AddNew(p.intent.Warnings, warning)
		}
	}
	if requested.copy {
		p.intent.NoUndo = cmp.Or(p.intent.NoUndo, WhyItStays(requested.to))
	} else {
		p.intent.UndoWait = WaitAfterMove
	}
	if !requested.copy && r.Box.IsTrashOrJunk {
		p.restored++
	}
	if p.restored > change.RemovalsPerHour {
		p.intent.NoUndo = "Putting them back would remove more items than Kairos does in an hour."
	}
}

func readWord(read bool) string {
	if read {
		return "read"
	}
	return "unread"
}

func flagWord(flag int) string {
	if flag < 0 || flag >= len(store.Colors) {
		return "no flag"
	}
	return store.Colors[flag] + " flag"
}

func (p *filingPlan) finish(action string) change.Intent {
	intent := p.intent
	slices.Sort(intent.Warnings)
	intent.Action = action
	response := result.MailFiled{Clock: tool.ClockAt(p.view.Now), Messages: []result.Message{}, Tally: result.Tally{Succeeded: len(p.rows)}}
	response.Fail(p.data.Failed...)
	intent.Warnings = append(intent.Warnings, response.LeftOut()...)
	intent.State = p.data.state()
	for _, m := range p.changed {
		intent.Changes = append(intent.Changes, m.line)
	}
	if p.data.Selected {
		intent.Changes = bySender(p.changed)
	}
	if p.changed == nil {
		for i := 0; i < len(p.rows) && !p.data.Selected; i++ {
			response.Messages = append(response.Messages, store.Show(p.view, p.rows[i]))
		}
		intent.Unchanged = rawjson.Of(response)
		return intent
	}
	what := list.Count(len(p.changed), "message")
	if len(p.changed) == 1 {
		what = intent.Changes[0].Field
	}
	verb := "Move "
	if action == "copy" || action == "mark" {
		verb = access.Title(action) + " "
	}
	if !slices.ContainsFunc(p.data.Moves, func(mv Move) bool { return mv.To != nil }) {
		verb = "Mark "
	}
	intent.Summary = verb + what + " " + strings.Join(p.phrases, ", ")
	return intent
}
