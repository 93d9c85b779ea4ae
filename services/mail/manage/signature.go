package manage

import (
	"context"
	"slices"
	"strings"

	"kairos/services/mail/mailbox"
	"kairos/services/mail/store"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/policy/access"
	"kairos/shared/policy/names"
	"kairos/shared/text/fold"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// signing is the journal's record of changing a signature, and the script's input. A
// content is nil where there is no signature.
type signing struct {
	Name   string  `json:"name"`
	Before *string `json:"before"`
	Want   *string `json:"want"`
}

var signatureScript = osa.Write[signing, struct{}]("signature", mailbox.Library, osa.From(&scripts, "signature"))

func FindSignature(name string, all []result.MailSignature) (result.MailSignature, error) {
	return names.Find("signature", name, all, func(s result.MailSignature) access.Collection { return access.Collection{Name: s.Name, Path: s.Name} })
}

func (s Manager) planSignature(ctx context.Context, call worker.Call, args manageArgs) (change.Intent, error) {
	all, err := s.Settings(ctx, call, false)
	if err != nil {
		return change.Intent{}, err
	}
	if args.Action != "create_signature" {
		known, err := FindSignature(args.Name, all.Signatures)
		return s.signaturePlan(signing{known.Name, &known.Content, args.Content}), err
	}
	if slices.ContainsFunc(all.Signatures, func(known result.MailSignature) bool { return fold.Name(known.Name) == fold.Name(args.Name) }) {
		return change.Intent{}, fault.New(fault.Conflict, "A signature %s exists already.", safetext.Quote(args.Name)).WithFix("Use update_signature, or choose another name.")
	}
	return s.signaturePlan(signing{args.Name, nil, args.Content}), nil
}

func (s Manager) signaturePlan(d signing) change.Intent {
	intent := change.Intent{Items: []string{"signature:" + d.Name}, State: rawjson.Hash(d.Before)}
	field := change.Field{Field: "content"}
	right := access.Edit
	intent.Action = "update"
	if d.Before == nil {
		intent.Action = "create"
		right = access.Create
	} else {
		field.From = *d.Before
		intent.Warnings = []string{"Scripts see a signature as plain text: undo brings back no formatting, pictures or ties to accounts."}
	}
	if d.Want == nil {
		intent.Action = "delete"
		right = access.Delete
		intent.Removes = 1
	} else {
		field.To = *d.Want
	}
	if d.Before != nil && d.Want != nil && *d.Before == *d.Want {
		intent.Unchanged = rawjson.Of(d.outcome(d.Want).Result)
	}
	intent.Summary = access.Title(intent.Action) + " the signature " + safetext.Quote(d.Name)
	intent.Needs = []access.Need{{Action: right}}
	intent.Changes = []change.Field{field}
	return s.SignatureOperation().Plan(intent, d)
}

func (d signing) outcome(now *string) worker.Outcome[*string] {
	var response result.MailManaged
	if now != nil {
		response.Signature = &result.MailSignature{Name: d.Name, Content: *now}
	} else {
		response.Deleted = &result.MailSignature{Name: d.Name, Content: *d.Before}
	}
	return worker.Outcome[*string]{Result: response, After: now}
}

// sameText allows for Mail's own line ends.
func sameText(a, b *string) bool {
	if a == nil || b == nil {
		return a == b
	}
	return slices.Equal(strings.Fields(*a), strings.Fields(*b))
}

func (s Manager) signatureNow(ctx context.Context, name string) (*string, error) {
	all, err := settingsScript.Run(ctx, s.App, false)
	if at := slices.IndexFunc(all.Signatures, func(known result.MailSignature) bool { return known.Name == name }); at >= 0 {
		return &all.Signatures[at].Content, nil
	}
	if len(all.Withheld) > 0 {
		return nil, fault.New(fault.Unavailable, "Mail does not give all of its signatures.").WithFix("Look in Mail > Settings > Signatures.")
	}
	return nil, err
}

func (s Manager) readBackSignature(ctx context.Context, _ mailbox.View, run worker.Run[signing]) (_ change.Verdict, none worker.Outcome[*string], _ error) {
	d := run.Data
	now, err := s.signatureNow(ctx, d.Name)
	switch {
	case err != nil:
		return "", none, err
	case rawjson.Hash(now) == rawjson.Hash(d.Before):
		return change.NotLanded, none, nil
	case sameText(now, d.Want):
		return change.Landed, d.outcome(now), nil
	}
	return change.Unclear, none, nil
}

func (s Manager) SignatureOperation() worker.Operation[signing, *string] {
	return worker.Operation[signing, *string]{
		Name: "signature", Settle: store.Settling(s.Store, s.readBackSignature),
		Apply: store.Applying(s.Store, func(ctx context.Context, v mailbox.View, run worker.Run[signing]) (none worker.Outcome[*string], err error) {
			if _, err := signatureScript.Run(ctx, s.App, run.Data); err != nil {
				return none, err
			}
			switch verdict, outcome, err := s.readBackSignature(ctx, v, run); {
			case err != nil || verdict == change.Landed:
				return outcome, err
			case verdict == change.NotLanded:
				return none, fault.New(fault.NotApplied, "Mail accepted the change to the signature, but did not keep it.")
			}
			return none, fault.New(fault.OutcomeUnknown, "Mail stored something else than was asked.")
		}),
		Undo: func(ctx context.Context, _ worker.Call, done worker.Done[signing, *string]) (change.Intent, error) {
			now, err := s.signatureNow(ctx, done.Data.Name)
			if err == nil && !sameText(now, done.After) {
				err = fault.New(fault.Conflict, "The signature was changed since, so an undo would lose that.").WithFix("Use mail_manage.")
			}
			if err != nil {
				return change.Intent{}, err
			}
			intent := s.signaturePlan(signing{done.Data.Name, now, done.Data.Before})
			intent.Removes = 0 // at most Kairos' own unchanged creation goes
			return intent, nil
		},
	}
}

// settingsScript takes whether to read the rules.
var settingsScript = osa.Read[bool, struct {
	result.MailSettings
	Withheld []string `json:"withheld"`
}]("settings", mailbox.Library, osa.From(&scripts, "settings"))

var errNeedsAll = fault.New(fault.NotAllowed, "Signatures and rules belong to no account, so they need access to all of Mail.")

func (s Manager) Settings(ctx context.Context, call worker.Call, withRules bool) (result.MailSettings, error) {
	if !call.Rights.SeesAll(mailbox.App) {
		return result.MailSettings{}, errNeedsAll
	}
	given, err := settingsScript.Run(ctx, s.App, withRules)
	for _, kind := range given.Withheld {
		given.Incomplete = append(given.Incomplete, tool.Gap{What: "some " + kind, Why: "Mail does not give them. Look in Mail > Settings."})
	}
	return given.MailSettings, err
}

func (s Manager) SettingsTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "mail_settings", Title: "List signatures and rules", Example: `{}`,
		Description: "Mail's signatures and rules.",
	}, func(ctx context.Context, call worker.Call, _ struct{}) (result.MailSettings, error) {
		return s.Settings(ctx, call, true)
	})
}
