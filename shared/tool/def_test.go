package tool_test

import (
	"testing"

	"kairos/shared/policy/access"
	"kairos/shared/tool"
)

func TestOfferedTo(t *testing.T) {
	var (
		read   = tool.Def{App: "notes", Effect: tool.Reads}
		save   = tool.Def{App: "notes", Effect: tool.Saves}
		move   = tool.Def{App: "notes", Effect: tool.Changes, Actions: []access.Action{access.Edit, access.Delete}}
		trial  = tool.Def{App: "notes", Effect: tool.Reads, SelfTest: true}
		help   = tool.Def{App: tool.Own, Effect: tool.Reads}
		undo   = tool.Def{App: tool.Own, Effect: tool.Changes}
		notes  = []string{"notes"}
		grants = func(actions ...access.Action) access.Rights {
			return access.Rights{Apps: notes, Write: notes, Grants: []access.Rule{{App: "notes", ID: "work", Actions: actions}}}
		}
	)
	readOnly := grants(access.Actions...)
	readOnly.Write = nil
	selfTest := grants(access.Read)
	selfTest.SelfTest = true

	for _, c := range []struct {
		name       string
		def        tool.Def
		rights     access.Rights
		asks, want bool
	}{
		{name: "a read needs one readable collection", def: read, rights: grants(access.Read), want: true},
		{name: "a read is absent without read", def: read, rights: grants(access.Edit)},
		{name: "saving an attachment needs only read", def: save, rights: readOnly, want: true},
		{name: "a write needs one of its actions", def: move, rights: grants(access.Read, access.Delete), want: true},
		{name: "a write is absent with another action", def: move, rights: grants(access.Read, access.Create)},
		{name: "a write is absent without read", def: move, rights: grants(access.Edit)},
		{name: "a write is absent while writing is off", def: move, rights: readOnly},
		{name: "a tool without an effect counts as a write", def: tool.Def{App: "notes"}, rights: grants(access.Actions...)},
		{name: "a dialog may grant the missing action", def: move, rights: grants(access.Read), asks: true, want: true},
		{name: "a dialog cannot switch writing on", def: move, rights: readOnly, asks: true},
		{name: "a dialog cannot grant read", def: move, rights: grants(), asks: true},
		{name: "Kairos' own reads need no right", def: help, want: true},
		{name: "undo needs a right to write somewhere", def: undo, rights: grants(access.Read, access.Create), want: true},
		{name: "undo is absent for a reader", def: undo, rights: grants(access.Read)},
		{name: "a trial is for the self-test", def: trial, rights: selfTest, want: true},
		{name: "a trial is absent for anyone else", def: trial, rights: grants(access.Actions...)},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := c.def.OfferedTo(c.rights, c.asks); got != c.want {
				t.Errorf("offered is %v", got)
			}
		})
	}
}
