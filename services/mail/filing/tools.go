// Package filing moves, copies and marks messages, and takes that back.
package filing

import (
	"context"
	"slices"

	"kairos/services/mail/mailbox"
	"kairos/services/mail/store"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// Filer moves, copies and marks messages.
type Filer struct{ *store.Store }

type idsArgs struct {
	IDs []string `json:"ids" max:"50"`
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
	to   *mailbox.Mailbox
	copy bool
	read *bool
	flag *int
}

func filingDef(name, title, description, example string, effect tool.Effect, actions ...access.Action) tool.Def {
	return tool.Def{Name: name, Title: title, Description: description, Example: example, Effect: effect, Actions: actions, Previews: true, TakesSelection: true}
}

func (s Filer) TrashTool() worker.Tool {
	return worker.Write[result.MailFiled](filingDef("mail_trash", "Move messages to the Trash", "Move messages to their account's Trash; nothing is deleted. Previews first.", `{"ids":["ID"]}`, tool.Removes, access.Delete),
		func(ctx context.Context, call worker.Call, args idsArgs) (change.Intent, error) {
			return s.planFiling(ctx, call, "trash", args.IDs, 0, func(v mailbox.View, r *store.Message) (requestedChange, error) {
				trash, err := v.MailboxWithRole(r.Box.Account, mailbox.RoleTrash)
				return requestedChange{to: trash}, err
			})
		})
}

func (s Filer) ArchiveTool() worker.Tool {
	return worker.Write[result.MailFiled](filingDef("mail_archive", "Archive messages", "Move messages to their account's Archive. They get new ids. Previews first.", `{"ids":["ID"],"read":true}`, tool.Changes, access.Edit),
		func(ctx context.Context, call worker.Call, args archiveArgs) (change.Intent, error) {
			return s.planFiling(ctx, call, "archive", args.IDs, marksOf(args.Read != nil, false), func(v mailbox.View, r *store.Message) (requestedChange, error) {
				archive, err := v.MailboxWithRole(r.Box.Account, mailbox.RoleArchive)
				if r.Box.Account.Gmail && fault.Is(err, fault.NotFound) {
					err = fault.New(fault.NotFound, "Gmail has no Archive mailbox, and a script cannot archive there.").WithFix(worksOnGmail)
				}
				return requestedChange{to: archive, read: args.Read}, err
			})
		})
}

func (s Filer) MoveTool() worker.Tool {
	return worker.Write[result.MailFiled](filingDef("mail_move", "Move or copy messages", "Move or copy messages to a mailbox. They get new ids. Previews first.", `{"ids":["ID"],"mailbox":"iCloud/Receipts"}`, tool.Removes, access.Edit, access.Create, access.Delete),
		func(ctx context.Context, call worker.Call, args moveArgs) (change.Intent, error) {
			action := "move"
			if args.Copy {
				action = "copy"
			}
			return s.planFiling(ctx, call, action, args.IDs, marksOf(args.Read != nil, false), func(v mailbox.View, r *store.Message) (requestedChange, error) {
				boxes := slices.Concat(v.Boxes(), v.ComingMailboxes(ctx))
				to, err := v.Mailbox(args.Mailbox, list.Keep(boxes, func(b *mailbox.Mailbox) bool { return b.Account.Enabled }))
				return requestedChange{to: to, copy: args.Copy, read: args.Read}, err
			})
		})
}

func (s Filer) MarkTool() worker.Tool {
	return worker.Write[result.MailFiled](filingDef("mail_mark", "Mark messages", "Mark messages read or unread, and set or clear their flags. Previews first.", `{"ids":["ID"],"flagged":true}`, tool.Changes, access.Edit),
		func(ctx context.Context, call worker.Call, args markArgs) (change.Intent, error) {
			unflags := args.Flagged != nil && !*args.Flagged
			asksNothing := args.Read == nil && args.Flagged == nil && args.Color == ""
			contradicts := unflags && args.Color != ""
			if asksNothing || contradicts {
				return change.Intent{}, fault.New(fault.InvalidInput, "Give read, flagged or color, and no color with flagged false.")
			}
			return s.planFiling(ctx, call, "mark", args.IDs, marksOf(args.Read != nil, args.Flagged != nil || args.Color != ""), func(_ mailbox.View, r *store.Message) (requestedChange, error) {
				requested := requestedChange{read: args.Read}
				switch {
				case unflags:
					requested.flag = new(store.NoFlag)
				case args.Color != "":
					requested.flag = new(slices.Index(store.Colors, args.Color))
				case args.Flagged != nil && !r.Flagged:
					requested.flag = new(0)
				}
				return requested, nil
			})
		})
}
