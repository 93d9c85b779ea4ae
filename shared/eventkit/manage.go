package eventkit

import (
	"context"
	"slices"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/policy/access"
	"kairos/shared/policy/names"
	"kairos/shared/text/fold"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/worker"
)

var manageScript = osa.Write[calendarsQuery, calendarsAnswer]("manage", osa.From(&scripts, "store", "calendars"))

// ManageArgs are the arguments that calendar_manage and reminders_manage share.
type ManageArgs struct {
	Action  string `json:"action" is:"required" enum:"create,rename,delete"`
	Name    string `json:"name" help:"The new name"`
	Account string `json:"account" help:"For create"`
}

// calendarChange creates, renames or deletes a calendar or list.
type calendarChange struct {
	Before *Calendar `json:"before"`
	Want   *Calendar `json:"want"`
}

// PlanManage plans a call of either tool. target names an existing calendar or list.
func (s Store) PlanManage(ctx context.Context, call worker.Call, args ManageArgs, target string) (change.Intent, error) {
	creates := args.Action == "create"
	deletes := args.Action == "delete"
	targetFits := creates == (target == "")
	nameFits := deletes == (args.Name == "")
	accountFits := creates || args.Account == ""
	if !targetFits || !nameFits || !accountFits {
		return change.Intent{}, fault.New(fault.InvalidInput, "The arguments do not fit the action %s.", fault.Term(args.Action)).
			WithFix("create takes name and account; rename takes %[1]s and name; delete takes %[1]s.", s.noun)
	}
	all, err := calendarsScript.Run(ctx, s.App, calendarsQuery{Entity: s.entity})
	if err != nil {
		return change.Intent{}, err
	}
	if creates {
		all.Calendars = WithComing(ctx, all.Calendars)
	}
	visible := s.Visible(all.Calendars, call.Rights)
	var c calendarChange
	if creates {
		c.Want, err = s.inAccount(call, visible, all.Accounts, args)
	} else {
		var before Calendar
		before, err = visible.Named(target)
		c.Before = &before
		if !deletes {
			c.Want = new(before)
			c.Want.Name = args.Name
		}
	}
	if err != nil {
		return change.Intent{}, err
	}
	return s.planManage(ctx, visible, c)
}

// inAccount prefers, among sources of one title, that which holds calendars of this kind.
func (s Store) inAccount(call worker.Call, visible Calendars, sources []access.Collection, args ManageArgs) (*Calendar, error) {
	if !call.Rights.SeesAll(s.app) {
		return nil, fault.New(fault.NotAllowed, "Creating a %s needs access to all of %s.", fault.Term(s.noun), fault.Term(access.Title(s.app)))
	}
	if args.Account == "" {
		usual, err := visible.Named("")
		if err != nil {
			return nil, fault.New(fault.InvalidInput, "There is no default account.").WithFix("Name the account.")
		}
		args.Account = usual.AccountID
	}
	sources = slices.DeleteFunc(sources, func(source access.Collection) bool {
		return !slices.ContainsFunc(visible.All, func(c Calendar) bool { return c.AccountID == source.ID }) &&
			slices.ContainsFunc(visible.All, func(c Calendar) bool { return c.Account == source.Name })
	})
	account, err := names.Find("account", args.Account, sources, func(c access.Collection) access.Collection {
		c.Path = c.Name
		return c
	})
	return &Calendar{ListedCalendar: result.ListedCalendar{Name: args.Name, Account: account.Name}, AccountID: account.ID}, err
}

func (s Store) planManage(ctx context.Context, visible Calendars, c calendarChange) (change.Intent, error) {
	intent := change.Intent{State: rawjson.Hash(c), Changes: []change.Field{{Field: "name"}}}
	if c.Before != nil {
		if c.Before.Immutable || !c.Before.Writable {
			return intent, fault.New(fault.NotAllowed, "The %s %s is read-only.", fault.Term(s.noun), safetext.Quote(c.Before.Path)).WithFix("Change it in the app.")
		}
		intent.Items = []string{c.Before.ID}
		intent.Changes[0].From = c.Before.Name
		if visible.hasNamesake(*c.Before) {
			intent.NoUndo = "Another " + s.noun + " of the account has the same name, and Kairos gives none a name that is taken."
		}
	}
	if c.Want != nil {
		if visible.hasNamesake(*c.Want) {
			return intent, fault.New(fault.Conflict, "The account has a %s called %s already.", fault.Term(s.noun), safetext.Quote(c.Want.Name)).WithFix("Use that one, or another name.")
		}
		intent.Changes[0].To = c.Want.Name
	}
	switch {
	case c.Before == nil:
		intent.Action = "create"
		intent.Needs = []access.Need{{Action: access.Create}}
		intent.Summary = "Create the " + s.noun + " " + safetext.Quote(c.Want.Name) + " in " + safetext.Line(c.Want.Account, 80)
		intent.NewCollection = rawjson.Of(visible.asCreated(*c.Want))
	case c.Want != nil:
		intent.Action = "rename"
		intent.Needs = []access.Need{{Action: access.Edit, Collection: c.Before.Collection()}}
		intent.Summary = "Rename the " + s.noun + " " + safetext.Quote(c.Before.Path) + " to " + safetext.Quote(c.Want.Name)
		if c.Want.Name == c.Before.Name {
			intent.Unchanged = rawjson.Of(c.Before.ListedCalendar)
		}
	default:
		intent.Action = "delete"
		intent.Needs = []access.Need{{Action: access.Delete, Collection: c.Before.Collection()}}
		intent.Removes = 1
		intent.Summary = "Delete the empty " + s.noun + " " + safetext.Quote(c.Before.Path)
		intent.Warnings = []string{"Undo brings it back under a new id, without its colour, its sharing and the grants that name it."}
		answer, err := calendarsScript.Run(ctx, s.App, calendarsQuery{Entity: s.entity, CheckEmpty: c.Before.ID})
		if err != nil {
			return intent, err
		}
		if !answer.Empty {
			return intent, fault.New(fault.NotAllowed, "The %s %s is not empty, and Kairos deletes only an empty one.", fault.Term(s.noun), safetext.Quote(c.Before.Path)).
				WithFix("Move or delete what it holds, past and completed items too, or delete it in the app.")
		}
	}
	return s.Manage().Plan(intent, c), nil
}

func (c Calendars) hasNamesake(one Calendar) bool {
	return slices.ContainsFunc(c.All, func(other Calendar) bool {
		return other.AccountID == one.AccountID && other.ID != one.ID && fold.Text(other.Name) == fold.Text(one.Name)
	})
}

// asCreated is a calendar as it will be once it is created: able to hold what its neighbours can.
func (c Calendars) asCreated(want Calendar) Calendar {
	want.ID = change.ComingID(want.AccountID + "/" + want.Name)
	want.Writable = true
	for _, neighbour := range c.All {
		if neighbour.AccountID == want.AccountID {
			want.Availabilities |= neighbour.Availabilities
		}
	}
	return want
}

// WithComing adds the calendars that earlier steps of a batch create, while a later one is planned.
func WithComing(ctx context.Context, all []Calendar) []Calendar {
	return slices.Concat(all, worker.Coming[Calendar](ctx))
}

// Manage is the operation behind PlanManage.
func (s Store) Manage() worker.Operation[calendarChange, *Calendar] {
	return worker.Operation[calendarChange, *Calendar]{Name: "collection", Apply: s.applyManage, Settle: s.settleManage, Undo: s.undoManage}
}

// findIn gives the calendar that the change is about, or nil. A new one is known by its name,
// unless another change created it.
func (c calendarChange) findIn(all []Calendar, createdByOthers []string) (found *Calendar) {
	isIt := func(one Calendar) bool {
		if c.Before != nil {
			return one.ID == c.Before.ID
		}
		return one.AccountID == c.Want.AccountID && SameWords(one.Name, c.Want.Name) && !slices.Contains(createdByOthers, one.ID)
	}
	for _, one := range all {
		if isIt(one) {
			one.Path = one.Collection().Path
			found = &one
		}
	}
	return found
}

// judge says whether the change happened, from the calendars as they are now.
func (c calendarChange) judge(all []Calendar, createdByOthers []string) (change.Verdict, worker.Outcome[*Calendar]) {
	current := c.findIn(all, createdByOthers)
	outcome := worker.Outcome[*Calendar]{After: current}
	isCreation := c.Before == nil
	isDeletion := c.Want == nil
	switch {
	case current == nil && isDeletion:
		outcome.Result = result.ManagedCalendar{ListedCalendar: c.Before.ListedCalendar, Deleted: true}
		return change.Landed, outcome
	case current == nil && isCreation:
		return change.NotLanded, outcome
	case current == nil:
		return change.Unclear, outcome
	}
	outcome.Result = result.ManagedCalendar{ListedCalendar: current.ListedCalendar}
	switch {
	case isCreation:
		outcome.Created = []string{current.ID}
		outcome.Renamed = Renamed(c.Want.ID, current.ID)
	case current.Name == c.Before.Name:
		return change.NotLanded, outcome
	case isDeletion || !SameWords(current.Name, c.Want.Name):
		return change.Unclear, outcome
	}
	return change.Landed, outcome
}

func (s Store) applyManage(ctx context.Context, run worker.Run[calendarChange]) (worker.Outcome[*Calendar], error) {
	answer, err := manageScript.Run(ctx, s.App, calendarsQuery{Entity: s.entity, Change: &run.Data})
	if err != nil {
		return worker.Outcome[*Calendar]{}, err
	}
	verdict, outcome := run.Data.judge(slices.DeleteFunc(answer.Calendars, func(c Calendar) bool { return c.ID != answer.Written }), nil)
	return outcome, s.ErrorFor(verdict)
}

func (s Store) settleManage(ctx context.Context, run worker.Run[calendarChange]) (change.Verdict, worker.Outcome[*Calendar], error) {
	all, err := s.List(ctx)
	verdict, outcome := run.Data.judge(all, run.CreatedByOtherChanges)
	return verdict, outcome, err
}

func (s Store) undoManage(ctx context.Context, call worker.Call, done worker.Done[calendarChange, *Calendar]) (change.Intent, error) {
	all, err := s.List(ctx)
	if err != nil {
		return change.Intent{}, err
	}
	visible := s.Visible(all, call.Rights)
	c := calendarChange{Want: done.Data.Before}
	if c.Want != nil {
		c.Want.ID = done.Renames.Current(c.Want.ID)
	}
	if done.After != nil {
		current, ok := visible.WithID(done.Renames.Current(done.After.ID))
		if !ok || current.Name != done.After.Name {
			return change.Intent{}, s.ChangedSince(s.noun)
		}
		c.Before = &current
	}
	intent, err := s.planManage(ctx, visible, c)
	if done.Data.Before == nil && done.Data.Want.ID == "" {
		intent.Removes = 0
	}
	return intent, err
}
