package front

import (
	"slices"
	"strings"

	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/policy/connections"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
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

func (right missingRight) refusal(connection string) error {
	return refusedIn{path: right.where(), error: fault.New(fault.NotAllowed, "This connection lacks the right to %s in %s.", fault.Term(right.Action), right.where()).
		WithFix("The user can grant it with `kairos connection grant %s %s COLLECTION %s`, if writing to that app is on.", connection, right.App, right.Action)}
}

// authorise refuses steps that the connection may not make. lacking holds the rights that a dialog must grant first.
func (c *caller) authorise(steps []step) (lacking []missingRight, err error) {
	for _, s := range steps {
		if s.ReadyResult != nil {
			continue
		}
		if !c.Rights.SeesEach(s.App, s.Plan.Needs) {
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

// withinSelfTest admits changes inside the test's collections, and making those and the test's draft.
func (c *caller) withinSelfTest(s step) bool {
	outside := func(need access.Need) bool { return need.Collection.Name != access.TestName }
	def, _ := catalog.Find(s.Tool)
	onlyAdds := len(s.Plan.Items) == 0 && s.Plan.Removes == 0
	makes := def.MakesTestItem && onlyAdds && strings.Contains(s.Plan.Summary, safetext.Quote(access.TestName))
	return makes || s.UndoesOwn || !slices.ContainsFunc(s.Plan.Needs, outside)
}

// stillAllowed reads the rights again after a wait: a pause or a revoke meanwhile counts.
func (c *caller) stillAllowed(steps ...step) error {
	policy, err := connections.PolicyOf(c.home, c.PublicKey, c.env)
	if err != nil {
		return err
	}
	if policy.Paused != nil && !c.despitePause {
		return policy.Paused
	}
	now := &caller{service: c.service, Policy: policy}
	now.AskForRights = false
	for _, right := range c.allowedOnce {
		now.Rights.Grants = append(now.Rights.Grants, access.Rule{App: right.App, ID: right.Collection.ID, Actions: []access.Action{right.Action}})
	}
	_, err = now.authorise(steps)
	return err
}

// grant stores the rights for which the user clicked Always Allow.
func (c *caller) grant(lacking []missingRight) error {
	return connections.Update(c.home, func(file *connections.File) error {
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

func (c *caller) notOffered(def tool.Def) error {
	app := fault.Term(access.Title(def.App))
	switch {
	case c.RemoteReadOnly && def.Writes():
		return fault.New(fault.NotAllowed, "This connection is read only from afar.").
			WithFix("The user can change that on the Mac with `kairos remote allow-writes %s`.", c.Name)
	case def.App == tool.Own:
		return fault.New(fault.NotAllowed, "This connection may not change anything.").
			WithFix("The user can allow writing with `kairos install --write APP`.")
	case !slices.Contains(c.Rights.Apps, def.App):
		return fault.New(fault.NotAllowed, "%s is switched off.", app).
			WithFix("The user can switch it on with `kairos install --apps LIST`. KAIROS_APPS in the client's entry must not leave it out.")
	case def.Writes() && !slices.Contains(c.Rights.Write, def.App):
		return fault.New(fault.NotAllowed, "Writing to %s is switched off.", app).
			WithFix("The user can add %s to the list in `kairos install --write LIST`. KAIROS_WRITE in the client's entry must not leave it out.", def.App)
	}
	return fault.New(fault.NotAllowed, "This connection has no grant for %s.", fault.Term(def.Name)).
		WithFix("The user can grant it with `kairos connection grant %s %s COLLECTION ACTIONS`.", c.Name, def.App)
}
