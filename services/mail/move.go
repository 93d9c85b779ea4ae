package mail

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"kairos/services/mail/message"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// Filer moves, copies and marks messages.
type Filer struct{ *store }

type idsArgs struct {
	IDs []string `json:"ids" is:"required" min:"1" max:"50" help:"1 to 50"`
}

type archiveArgs struct {
	idsArgs
	Read *bool `json:"read" help:"Also mark read or unread"`
}

type moveArgs struct {
	archiveArgs
	Mailbox string `json:"mailbox" is:"required" help:"Name or path"`
	Copy    bool   `json:"copy"`
}

type markArgs struct {
	idsArgs
	Read    *bool  `json:"read"`
	Flagged *bool  `json:"flagged"`
	Color   string `json:"color" enum:"red,orange,yellow,green,blue,purple,grey" help:"Of the flag"`
}

// requestedChange is what a tool wants for one message.
type requestedChange struct {
	to   *mailbox
	copy bool
	read *bool
	flag *int
}

func filingDef(name, title, description, example string, effect tool.Effect, actions ...access.Action) tool.Def {
	return tool.Def{Name: name, Title: title, Description: description, Example: example, Effect: effect, Actions: actions, Previews: true}
}

func (s Filer) trashTool() worker.Tool {
	return worker.Write[result.MailFiled](filingDef("mail_trash", "Move messages to the Trash", "Move messages to their account's Trash; nothing is deleted. Previews first.", `{"ids":["ID"]}`, tool.Removes, access.Delete),
		func(ctx context.Context, call worker.Call, args idsArgs) (change.Plan, error) {
			return s.planFiling(ctx, call, "trash", args.IDs, func(v view, r *row) (requestedChange, error) {
				trash, err := v.mailboxWithRole(r.box.account, roleTrash)
				return requestedChange{to: trash}, err
			})
		})
}

func (s Filer) archiveTool() worker.Tool {
	return worker.Write[result.MailFiled](filingDef("mail_archive", "Archive messages", "Move messages to their account's Archive. They get new ids. Previews first.", `{"ids":["ID"],"read":true}`, tool.Changes, access.Edit),
		func(ctx context.Context, call worker.Call, args archiveArgs) (change.Plan, error) {
			return s.planFiling(ctx, call, "archive", args.IDs, func(v view, r *row) (requestedChange, error) {
				archive, err := v.mailboxWithRole(r.box.account, roleArchive)
				if r.box.account.gmail && fault.Is(err, fault.NotFound) {
					err = fault.New(fault.NotFound, "Gmail has no Archive mailbox, and a script cannot archive there.").WithFix(worksOnGmail)
				}
				return requestedChange{to: archive, read: args.Read}, err
			})
		})
}

func (s Filer) moveTool() worker.Tool {
	return worker.Write[result.MailFiled](filingDef("mail_move", "Move or copy messages", "Move or copy messages to a mailbox. They get new ids. Previews first.", `{"ids":["ID"],"mailbox":"iCloud/Receipts"}`, tool.Removes, access.Edit, access.Create, access.Delete),
		func(ctx context.Context, call worker.Call, args moveArgs) (change.Plan, error) {
			action := "move"
			if args.Copy {
				action = "copy"
			}
			return s.planFiling(ctx, call, action, args.IDs, func(v view, r *row) (requestedChange, error) {
				boxes := slices.Concat(v.boxes(), v.comingMailboxes(ctx))
				to, err := v.mailbox(args.Mailbox, keep(boxes, func(b *mailbox) bool { return b.account.Enabled }))
				return requestedChange{to: to, copy: args.Copy, read: args.Read}, err
			})
		})
}

func (s Filer) markTool() worker.Tool {
	return worker.Write[result.MailFiled](filingDef("mail_mark", "Mark messages", "Mark messages read or unread, and set or clear their flags. Previews first.", `{"ids":["ID"],"flagged":true}`, tool.Changes, access.Edit),
		func(ctx context.Context, call worker.Call, args markArgs) (change.Plan, error) {
			unflags := args.Flagged != nil && !*args.Flagged
			asksNothing := args.Read == nil && args.Flagged == nil && args.Color == ""
			contradicts := unflags && args.Color != ""
			if asksNothing || contradicts {
				return change.Plan{}, fault.New(fault.InvalidInput, "Give read, flagged or color, and no color with flagged false.")
			}
			return s.planFiling(ctx, call, "mark", args.IDs, func(_ view, r *row) (requestedChange, error) {
				requested := requestedChange{read: args.Read}
				switch {
				case unflags:
					requested.flag = new(noFlag)
				case args.Color != "":
					requested.flag = new(slices.Index(colors, args.Color))
				case args.Flagged != nil && !r.Flagged:
					requested.flag = new(0)
				}
				return requested, nil
			})
		})
}

// planFiling goes on without the messages that it can do nothing with, unless that is all of them.
func (s Filer) planFiling(ctx context.Context, call worker.Call, action string, ids []string, want func(view, *row) (requestedChange, error)) (change.Plan, error) {
	v, err := s.presentView(ctx, call)
	if err != nil {
		return change.Plan{}, err
	}
	all, err := s.resolve(ctx, v, ids, true)
	if err != nil {
		return change.Plan{}, err
	}
	p := filingPlan{view: v}
	var first error
	for _, f := range all {
		var requested requestedChange
		if f.err == nil {
			requested, f.err = want(v, f.row)
		}
		if f.err == nil {
			f.err = p.add(f.id, f.row, requested)
		}
		if f.err != nil {
			reason := tool.GapOf(f.id, f.err).Why
			first = cmp.Or(first, f.err)
			p.data.Failed = append(p.data.Failed, result.MessageFailure{ID: f.id, Reason: reason})
			p.plan.Warnings = append(p.plan.Warnings, safetext.Line(f.id, 100)+" is left out. "+reason)
		}
	}
	if p.rows == nil {
		return change.Plan{}, first
	}
	return s.filingOperation().Plan(p.finish(action), p.data), nil
}

// filingPlan grows by one message at a time.
type filingPlan struct {
	view view
	plan change.Plan
	data filing
	rows []*row
	// phrases are the summary's phrases, such as "as read", each once.
	phrases []string
	// restored counts the messages that leave a Trash or Junk mailbox.
	restored int
}

var errOutgoing = fault.New(fault.NotAllowed, "Kairos keeps out of the Outbox and of scheduled mail, since Mail sends what is there.").WithFix("Do this in Mail. kairos_open shows it there.")

func (p *filingPlan) add(id string, r *row, requested requestedChange) error {
	mv := move{ID: id, Before: refOf(r)}
	if slices.ContainsFunc(p.data.Moves, func(other move) bool { return other.Before.item() == mv.Before.item() }) {
		return nil
	}
	toOutgoing := requested.to != nil && requested.to.isOutgoing
	if r.box.isOutgoing || toOutgoing {
		return errOutgoing
	}
	from := []string{}
	to := []string{}
	note := func(before, after, phrase string) {
		from = append(from, before)
		to = append(to, after)
		if !slices.Contains(p.phrases, phrase) {
			p.phrases = append(p.phrases, phrase)
		}
	}
	if requested.to != nil && requested.to != r.box {
		mv.To = &requested.to.ID
		mv.Copy = requested.copy
		p.plan.UsesComing = p.plan.UsesComing || p.view.at(requested.to.ID) == nil
		mv.Removes = requested.to.isTrashOrJunk
		note(p.view.path(r.box), p.view.path(requested.to), "to "+safetext.Line(p.view.path(requested.to), 80))
		p.plan.Needs = withNeeds(p.plan.Needs, moveNeeds(r.box, requested)...)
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
		p.plan.Needs = withNeeds(p.plan.Needs, rightTo(access.Edit, r.box))
	}
	p.plan.Needs = withNeeds(p.plan.Needs, rightTo(access.Read, r.box))
	if !mv.isIdle() {
		label := safetext.Quote(r.head.Subject) + " from " + safetext.Line(message.Join(r.head.From), 80)
		p.plan.Changes = append(p.plan.Changes, change.Field{Field: label, From: strings.Join(from, ", "), To: strings.Join(to, ", ")})
		p.plan.Items = append(p.plan.Items, mv.Before.item())
		p.plan.Units = append(p.plan.Units, id)
		p.plan.FromOthers = p.plan.FromOthers || r.hasOthersText(p.view)
	}
	if mv.Removes {
		p.plan.Removes++
	}
	p.data.Moves = append(p.data.Moves, mv)
	p.rows = append(p.rows, r)
	return nil
}

func moveNeeds(from *mailbox, requested requestedChange) []access.Need {
	var needs []access.Need
	if requested.to.isTrashOrJunk {
		needs = append(needs, rightTo(access.Delete, from))
	} else if !requested.copy {
		needs = append(needs, rightTo(access.Edit, from))
	}
	if requested.copy || requested.to.account != from.account {
		needs = append(needs, rightTo(access.Create, requested.to))
	}
	return needs
}

const worksOnGmail = "What works there: mail_mark, mail_trash, and mail_move with copy to add a label. The user can archive in Mail. kairos_open shows it there."

func (p *filingPlan) warn(r *row, requested requestedChange) {
	const emptied = "Mail or the server may empty the Trash and Junk by itself; undo cannot bring a message back after that."
	const unlabelled = "Gmail drops a message's other labels in the Trash, and undo does not bring those back."
	for warning, applies := range map[string]bool{emptied: requested.to.isTrashOrJunk, unlabelled: requested.to.isTrashOrJunk && r.box.account.gmail} {
		if applies && !slices.Contains(p.plan.Warnings, warning) {
			p.plan.Warnings = append(p.plan.Warnings, warning)
		}
	}
	const stays = "On Gmail a move by script often does nothing, or only adds the label and leaves the message where it is. " + worksOnGmail
	relabels := r.box.account.gmail && requested.to.account == r.box.account && !requested.to.isTrashOrJunk && !r.box.isTrashOrJunk
	if relabels && !requested.copy && !slices.Contains(p.plan.Warnings, stays) {
		p.plan.Warnings = append(p.plan.Warnings, stays)
	}
	if requested.copy {
		p.plan.NoUndo = cmp.Or(p.plan.NoUndo, whyItStays(requested.to))
	} else {
		p.plan.UndoWait = waitAfterMove
	}
	if !requested.copy && r.box.isTrashOrJunk {
		p.restored++
	}
	if p.restored > change.RemovalsPerHour {
		p.plan.NoUndo = "Putting them back would remove more items than Kairos does in an hour."
	}
}

func readWord(read bool) string {
	if read {
		return "read"
	}
	return "unread"
}

func flagWord(flag int) string {
	if flag < 0 || flag >= len(colors) {
		return "no flag"
	}
	return colors[flag] + " flag"
}

func (p *filingPlan) finish(action string) change.Plan {
	plan := p.plan
	slices.Sort(plan.Warnings)
	plan.Action = action
	plan.State = rawjson.Hash(p.data)
	if plan.Changes == nil {
		response := result.MailFiled{Clock: tool.ClockAt(p.view.now), Tally: result.Tally{Succeeded: len(p.rows)}}
		response.Fail(p.data.Failed...)
		for _, r := range p.rows {
			response.Messages = append(response.Messages, show(p.view, r))
		}
		plan.Unchanged = rawjson.Of(response)
		return plan
	}
	what := count(len(plan.Changes), "message")
	if len(plan.Changes) == 1 {
		what = plan.Changes[0].Field
	}
	verb := "Move "
	if action == "copy" || action == "mark" {
		verb = access.Title(action) + " "
	}
	if !slices.ContainsFunc(p.data.Moves, func(mv move) bool { return mv.To != nil }) {
		verb = "Mark "
	}
	plan.Summary = verb + what + " " + strings.Join(p.phrases, ", ")
	return plan
}
