// Package manage lists and changes mailboxes and signatures.
package manage

import (
	"context"
	"embed"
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
	"kairos/shared/macos/osa"
	"kairos/shared/policy/access"
	"kairos/shared/text/fold"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

//go:embed scripts/*.js
var scripts embed.FS

// Manager lists and changes mailboxes, signatures and rules.
type Manager struct{ *store.Store }

type manageArgs struct {
	Action  string  `json:"action" is:"required" enum:"create_mailbox,create_signature,update_signature,delete_signature"`
	Account string  `json:"account" help:"For a mailbox"`
	Name    string  `json:"name" is:"required" help:"Parent/Child nests a mailbox"`
	Content *string `json:"content" is:"text" help:"The signature's text"`
}

func (s Manager) ManageTool() worker.Tool {
	return worker.Write[result.MailManaged](tool.Def{
		Name: "mail_manage", Title: "Manage mailboxes and signatures", Effect: tool.Removes, Actions: []access.Action{access.Create, access.Edit, access.Delete}, Previews: true, Keyed: true,
		Description: "Create a mailbox (cannot be undone), or create, change or delete a signature. Previews first.", Example: `{"action":"create_mailbox","account":"iCloud","name":"Receipts"}`,
	}, func(ctx context.Context, call worker.Call, args manageArgs) (change.Intent, error) {
		isMailbox := args.Action == "create_mailbox"
		takesContent := args.Action == "create_signature" || args.Action == "update_signature"
		switch {
		case message.HasLineBreak(args.Name):
			return change.Intent{}, fault.New(fault.InvalidInput, "The name must be one line.")
		case takesContent != (args.Content != nil):
			return change.Intent{}, fault.New(fault.InvalidInput, "create_signature and update_signature need content, and the other actions take none.")
		case isMailbox:
			return s.planMailbox(ctx, call, args)
		case args.Account != "":
			return change.Intent{}, fault.New(fault.InvalidInput, "Scripts cannot tie a signature to an account.").WithFix("Leave out account.")
		}
		return s.planSignature(ctx, call, args)
	})
}

// newMailbox is the journal's record of creating a mailbox, and the script's input.
type newMailbox struct {
	BoxID  index.BoxID  `json:"place"`
	Parent *index.BoxID `json:"parent"`
	// Parents are made first, the outermost first.
	Parents []newMailbox `json:"parents,omitempty"`
	Name    string       `json:"name"`
}

var createMailboxScript = osa.Write[newMailbox, struct{}]("create-mailbox", mailbox.Library, osa.From(&scripts, "create-mailbox"))

func accountForMailbox(v mailbox.View, name string) (*mailbox.Account, error) {
	if servers := list.Keep(v.Accounts, func(a *mailbox.Account) bool { return !a.IsLocal() && a.Enabled }); name == "" && len(servers) == 1 {
		return servers[0], nil
	}
	owner, err := v.Account(name)
	if name == "" {
		missing := *fault.From(err)
		missing.Code = fault.InvalidInput
		missing.Message = "Say in which account to create the mailbox."
		missing.Reason = "The account is missing."
		return nil, &missing
	}
	return owner, err
}

func (s Manager) planMailbox(ctx context.Context, call worker.Call, args manageArgs) (none change.Intent, err error) {
	v, err := s.PresentView(ctx, call)
	if err != nil {
		return none, err
	}
	// The local store can take its first mailbox, though it is not listed while it has none.
	if local := v.Layout.Accounts[len(v.Layout.Accounts)-1]; call.Rights.SeesAll(mailbox.App) && !slices.Contains(v.Accounts, local) {
		v.Accounts = append(v.Accounts, local)
	}
	owner, err := accountForMailbox(v, args.Account)
	if err != nil {
		return none, err
	}
	boxes := slices.Concat(owner.Boxes, list.Keep(v.ComingMailboxes(ctx), func(b *mailbox.Mailbox) bool { return b.Account.ID == owner.ID }))
	parent, names, err := deepestExisting(v, boxes, args.Name)
	if err != nil {
		return none, err
	}
	var coming mailbox.ComingMailbox
	var all []newMailbox
	var changes []change.Field
	var above *index.BoxID
	if parent != nil {
		above = &parent.ID
		coming.InTrashOrJunk = parent.IsTrashOrJunk
	}
	for _, name := range names {
		one := newMailbox{BoxID: index.BoxID{Account: owner.ID, Path: name}, Parent: above, Name: name}
		if above != nil {
			one.BoxID.Path = above.Path + "/" + name
		}
		above = &one.BoxID
		all = append(all, one)
		changes = append(changes, change.Field{Field: "mailbox", To: v.AccountName(owner) + "/" + one.BoxID.Path})
	}
	d := all[len(all)-1]
	d.Parents = all[:len(all)-1]
	if at := slices.IndexFunc(boxes, func(b *mailbox.Mailbox) bool { return fold.Text(b.ID.Path) == fold.Text(d.BoxID.Path) }); at >= 0 {
		return none, fault.New(fault.Conflict, "The mailbox %s exists already.", safetext.Quote(v.Path(boxes[at]))).WithFix("Use it, or choose another name.")
	}
	coming.BoxID = d.BoxID
	return s.MailboxOperation().Plan(change.Intent{
		Outline: change.Outline{
			Action: "create", Summary: "Create the mailbox " + safetext.Quote(d.BoxID.Path) + " in " + safetext.Line(v.AccountName(owner), 80),
			Needs: []access.Need{{Action: access.Create, Collection: owner.Collection()}}, NoUndo: "Mail does not let scripts remove a mailbox.",
		},
		Changes:       changes,
		NewCollection: rawjson.Of(coming),
	}, d), nil
}

// deepestExisting divides a path into the mailbox that is there, or nil, and the names that are to be made below it.
func deepestExisting(v mailbox.View, boxes []*mailbox.Mailbox, wanted string) (*mailbox.Mailbox, []string, error) {
	const mostNew = 5
	names := strings.Split(strings.TrimLeft(wanted, "/ "), "/")
	for i := range names {
		if names[i] = strings.TrimSpace(names[i]); strings.Trim(names[i], ".") == "" {
			return nil, nil, fault.New(fault.InvalidInput, "The mailbox needs a name.")
		}
	}
	for kept := len(names) - 1; kept >= max(0, len(names)-mostNew); kept-- {
		if kept == 0 {
			return nil, names, nil
		}
		if parent, err := v.Mailbox(strings.Join(names[:kept], "/"), boxes); !fault.Is(err, fault.NotFound) {
			return parent, names[kept:], err
		}
	}
	return nil, nil, fault.New(fault.InvalidInput, "That would make more than %d mailboxes, which cannot be removed again.", mostNew).WithFix("Make the outer ones first.")
}

func (s Manager) MailboxOperation() worker.Operation[newMailbox, index.BoxID] {
	readBack := func(_ context.Context, v mailbox.View, run worker.Run[newMailbox]) (_ change.Verdict, none worker.Outcome[index.BoxID], _ error) {
		find := func(made newMailbox) *mailbox.Mailbox {
			return v.Find(func(b *mailbox.Mailbox) bool {
				return b.ID.Account == made.BoxID.Account && fold.Text(b.ID.Path) == fold.Text(made.BoxID.Path)
			})
		}
		box := find(run.Data)
		if box == nil && len(run.Data.Parents) > 0 && find(run.Data.Parents[0]) != nil {
			return change.Unclear, none, nil
		}
		item := "mailbox:" + run.Data.BoxID.Account + "/" + run.Data.BoxID.Path
		if box == nil || slices.Contains(run.CreatedByOtherChanges, item) {
			return change.NotLanded, none, nil
		}
		return change.Landed, worker.Outcome[index.BoxID]{After: box.ID, Created: []string{item}, Result: result.MailManaged{Mailbox: new(showMailbox(v, box, nil))}}, nil
	}
	return worker.Operation[newMailbox, index.BoxID]{
		Name: "mailbox", Settle: store.Settling(s.Store, readBack),
		Apply: store.Applying(s.Store, func(ctx context.Context, _ mailbox.View, run worker.Run[newMailbox]) (none worker.Outcome[index.BoxID], err error) {
			for _, one := range append(slices.Clone(run.Data.Parents), run.Data) {
				if _, err = createMailboxScript.Run(ctx, s.App, one); err != nil {
					break
				}
			}
			// A parent that Mail did not make is not found for the next one. The read-back tells that.
			if err != nil && !fault.Is(err, fault.NotFound) {
				return none, err
			}
			v, err := s.ViewOfAll(ctx, run.Now)
			if err != nil {
				return none, err
			}
			switch verdict, outcome, _ := readBack(ctx, v, run); verdict {
			case change.Landed:
				return outcome, nil
			case change.Unclear:
				return none, fault.New(fault.OutcomeUnknown, "Mail made a parent, but does not list the mailbox itself; the server may have refused the name.")
			case change.NotLanded:
			}
			return none, fault.New(fault.NotApplied, "Mail accepted the mailbox, but does not list it; the server may have refused the name.").WithFix("Look in Mail, or try another name.")
		}),
	}
}
