package mail

import (
	"context"
	"path"
	"slices"
	"strings"

	"kairos/services/mail/index"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/policy/access"
	"kairos/shared/text/fold"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// Manager lists and changes mailboxes, signatures and rules.
type Manager struct{ *store }

type manageArgs struct {
	Action  string  `json:"action" is:"required" enum:"create_mailbox,create_signature,update_signature,delete_signature"`
	Account string  `json:"account" help:"For a mailbox"`
	Name    string  `json:"name" is:"required" help:"Parent/Child nests a mailbox"`
	Content *string `json:"content" is:"text" help:"The signature's text"`
}

func (s Manager) manageTool() worker.Tool {
	return worker.Write[result.MailManaged](tool.Def{
		Name: "mail_manage", Title: "Manage mailboxes and signatures", Effect: tool.Removes, Actions: []access.Action{access.Create, access.Edit, access.Delete}, Previews: true, Keyed: true,
		Description: "Create a mailbox (cannot be undone), or create, change or delete a signature. Previews first.", Example: `{"action":"create_mailbox","account":"iCloud","name":"Receipts"}`,
	}, func(ctx context.Context, call worker.Call, args manageArgs) (change.Plan, error) {
		isMailbox := args.Action == "create_mailbox"
		takesContent := args.Action == "create_signature" || args.Action == "update_signature"
		switch {
		case hasLineBreak(args.Name):
			return change.Plan{}, fault.New(fault.InvalidInput, "The name must be one line.")
		case takesContent != (args.Content != nil):
			return change.Plan{}, fault.New(fault.InvalidInput, "create_signature and update_signature need content, and the other actions take none.")
		case isMailbox:
			return s.planMailbox(ctx, call, args)
		case args.Account != "":
			return change.Plan{}, fault.New(fault.InvalidInput, "Scripts cannot tie a signature to an account.").WithFix("Leave out account.")
		}
		return s.planSignature(ctx, call, args)
	})
}

// newMailbox is the journal's record of creating a mailbox, and the script's input.
type newMailbox struct {
	BoxID  index.BoxID  `json:"place"`
	Parent *index.BoxID `json:"parent"`
	Name   string       `json:"name"`
}

var createMailboxScript = osa.Write[newMailbox, struct{}]("create-mailbox", library, osa.From(&scripts, "create-mailbox"))

func accountForMailbox(v view, name string) (*account, error) {
	if servers := keep(v.accounts, func(a *account) bool { return !a.isLocal() && a.Enabled }); name == "" && len(servers) == 1 {
		return servers[0], nil
	}
	owner, err := v.account(name)
	if name == "" {
		missing := *fault.From(err)
		missing.Code = fault.InvalidInput
		missing.Message = "Say in which account to create the mailbox."
		missing.Reason = "The account is missing."
		return nil, &missing
	}
	return owner, err
}

func (s Manager) planMailbox(ctx context.Context, call worker.Call, args manageArgs) (none change.Plan, err error) {
	v, err := s.presentView(ctx, call)
	if err != nil {
		return none, err
	}
	// The local store can take its first mailbox, though it is not listed while it has none.
	if local := v.layout.accounts[len(v.layout.accounts)-1]; call.Rights.SeesAll(app) && !slices.Contains(v.accounts, local) {
		v.accounts = append(v.accounts, local)
	}
	owner, err := accountForMailbox(v, args.Account)
	if err != nil {
		return none, err
	}
	boxes := slices.Concat(owner.boxes, keep(v.comingMailboxes(ctx), func(b *mailbox) bool { return b.account.ID == owner.ID }))
	above, name := path.Split(args.Name)
	d := newMailbox{Name: strings.TrimSpace(name)}
	if d.Name == "" || strings.Trim(d.Name, ".") == "" {
		return none, fault.New(fault.InvalidInput, "The mailbox needs a name.")
	}
	d.BoxID = index.BoxID{Account: owner.ID, Path: d.Name}
	var coming comingMailbox
	if above = strings.Trim(above, "/ "); above != "" {
		parent, err := v.mailbox(above, boxes)
		if fault.Is(err, fault.NotFound) {
			return none, fault.From(err).WithFix("Create it first; that can be an earlier step of the same plan.")
		}
		if err != nil {
			return none, err
		}
		d.Parent = &parent.ID
		coming.InTrashOrJunk = parent.isTrashOrJunk
		d.BoxID.Path = parent.ID.Path + "/" + d.Name
	}
	if at := slices.IndexFunc(boxes, func(b *mailbox) bool { return fold.Text(b.ID.Path) == fold.Text(d.BoxID.Path) }); at >= 0 {
		return none, fault.New(fault.Conflict, "The mailbox %s exists already.", safetext.Quote(v.path(boxes[at]))).WithFix("Use it, or choose another name.")
	}
	coming.BoxID = d.BoxID
	return s.mailboxOperation().Plan(change.Plan{
		Outline: change.Outline{
			Action: "create", Summary: "Create the mailbox " + safetext.Quote(d.BoxID.Path) + " in " + safetext.Line(v.accountName(owner), 80),
			Needs: []access.Need{{Action: access.Create, Collection: owner.collection()}}, NoUndo: "Mail does not let scripts remove a mailbox.",
		},
		Changes:       []change.Field{{Field: "mailbox", To: v.accountName(owner) + "/" + d.BoxID.Path}},
		NewCollection: rawjson.Of(coming),
	}, d), nil
}

func (s Manager) mailboxOperation() worker.Operation[newMailbox, index.BoxID] {
	readBack := func(_ context.Context, v view, run worker.Run[newMailbox]) (_ change.Verdict, none worker.Outcome[index.BoxID], _ error) {
		box := v.find(func(b *mailbox) bool {
			return b.ID.Account == run.Data.BoxID.Account && fold.Text(b.ID.Path) == fold.Text(run.Data.BoxID.Path)
		})
		item := "mailbox:" + run.Data.BoxID.Account + "/" + run.Data.BoxID.Path
		if box == nil || slices.Contains(run.CreatedByOtherChanges, item) {
			return change.NotLanded, none, nil
		}
		return change.Landed, worker.Outcome[index.BoxID]{After: box.ID, Created: []string{item}, Result: result.MailManaged{Mailbox: new(showMailbox(v, box, nil))}}, nil
	}
	return worker.Operation[newMailbox, index.BoxID]{
		Name: "mailbox", Settle: settling(s.store, readBack),
		Apply: applying(s.store, func(ctx context.Context, _ view, run worker.Run[newMailbox]) (none worker.Outcome[index.BoxID], err error) {
			if _, err := createMailboxScript.Run(ctx, s.app, run.Data); err != nil {
				return none, err
			}
			v, err := s.viewOfAll(ctx, run.Now)
			if err != nil {
				return none, err
			}
			if verdict, outcome, _ := readBack(ctx, v, run); verdict == change.Landed {
				return outcome, nil
			}
			return none, fault.New(fault.NotApplied, "Mail accepted the mailbox, but does not list it; the server may have refused the name.").WithFix("Look in Mail, or try another name.")
		}),
	}
}
