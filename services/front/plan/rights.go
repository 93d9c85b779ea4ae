package plan

import (
	"slices"
	"strings"

	"kairos/services/front/caller"
	"kairos/services/front/dialog"
	"kairos/shared/api/change"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/policy/connections"
	"kairos/shared/text/safetext"
	"kairos/shared/tool/catalog"
)

// missingRight is a right that the user could still grant in a dialog.
type missingRight struct {
	App string `json:"app"`
	access.Need
}

func (right missingRight) where() string {
	if right.Collection.ID == "" {
		return "all of " + access.Title(right.App)
	}
	return right.Collection.Path
}

func (right missingRight) inDialog() dialog.Right {
	return dialog.Right{App: right.App, Action: string(right.Action), CollectionID: right.Collection.ID, Where: right.where()}
}

func (right missingRight) refusal(connection string) error {
	return caller.RefusedIn{Path: right.where(), Err: fault.New(fault.NotAllowed, "This connection lacks the right to %s in %s.", fault.Term(right.Action), right.where()).
		WithFix("The user can grant it with `kairos connection grant %s %s COLLECTION %s`, if writing to that app is on.", connection, right.App, right.Action)}
}

// authorise refuses steps that the connection may not make. lacking holds the rights that a dialog must grant first.
func (c *call) authorise(steps ...*Step) (lacking []missingRight, err error) {
	for _, s := range steps {
		if !c.Rights.SeesEach(s.App, s.Intent.Needs) {
			return nil, fault.New(fault.NotAllowed, "This needs access to more of %s than this connection has.", fault.Term(access.Title(s.App)))
		}
		if c.Rights.SelfTest && !c.withinSelfTest(s) {
			return nil, fault.New(fault.NotAllowed, "The self-test may change only what is called “%s”.", fault.Term(access.TestName))
		}
		for _, need := range s.Needs {
			missing := missingRight{s.App, need}
			switch {
			case c.Rights.May(s.App, need.Action, need.Collection):
			case c.mayAsk(missing):
				lacking = append(lacking, missing)
			default:
				return nil, missing.refusal(c.Name)
			}
		}
	}
	return lacking, nil
}

// mayAsk reports whether a dialog may offer the right. One that was revoked is never offered.
func (c *call) mayAsk(right missingRight) bool {
	grantable := c.Rights.Enabled(right.App, right.Action) && !c.Rights.Revoked(right.App, right.Action, right.Collection)
	return c.AskForRights && grantable && !c.dialogs.AskedLately(c.PublicKey, right.inDialog()) && !change.IsComing(right.Collection)
}

// withinSelfTest admits changes inside the test's collections, and making those and the test's draft.
func (c *call) withinSelfTest(s *Step) bool {
	outside := func(need access.Need) bool { return need.Collection.Name != access.TestName }
	def, _ := catalog.Find(s.Tool)
	onlyAdds := len(s.Intent.Items) == 0 && s.Intent.Removes == 0
	makes := def.MakesTestItem && onlyAdds && strings.Contains(s.Intent.Summary, safetext.Quote(access.TestName))
	undoesOwn := s.Original != nil && s.Original.Connection == c.Name
	return makes || undoesOwn || !slices.ContainsFunc(s.Intent.Needs, outside)
}

// stillAllowed reads the rights again after a wait: a pause or a revoke meanwhile counts.
func (c *call) stillAllowed(steps ...*Step) error {
	policy, err := connections.PolicyOf(c.Home, c.PublicKey, c.Env)
	if err != nil {
		return err
	}
	if policy.Paused != nil && !c.DespitePause {
		return policy.Paused
	}
	now := &call{Planner: c.Planner, Caller: &caller.Caller{Policy: policy}}
	now.AskForRights = false
	for _, right := range c.plan.AllowedOnce {
		now.Rights.Grants = append(now.Rights.Grants, access.Rule{App: right.App, ID: right.Collection.ID, Actions: []access.Action{right.Action}})
	}
	_, err = now.authorise(steps...)
	return err
}

// grant stores the rights for which the user clicked Always Allow.
func (c *call) grant(lacking []missingRight) error {
	return connections.Update(c.Home, func(file *connections.File) error {
		for i := range file.Connections {
			for _, right := range lacking {
				rule := access.Rule{App: right.App, ID: right.Collection.ID, Path: right.Collection.Path, Actions: []access.Action{right.Action}}
				if rule.ID == "" {
					rule.ID = access.All
				}
				// A revoke made while the dialog was open wins.
				revokes := access.Rights{Revokes: file.Connections[i].Revokes}
				if file.Connections[i].PublicKey == c.PublicKey && !revokes.Revoked(right.App, right.Action, right.Collection) {
					file.Connections[i].Grant(rule)
				}
			}
		}
		return nil
	})
}
