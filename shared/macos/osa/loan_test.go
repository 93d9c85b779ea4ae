package osa

import (
	"context"
	"testing"

	"kairos/shared/macos/clock"
)

func TestAnOpenedAppStaysOpenForAScriptThatIsStillToRun(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel() // so that no script starts
	for name, c := range map[string]struct {
		ctx      context.Context
		isClosed bool
	}{
		"a call's":         {ctx: ended},
		"the background's": {ctx: InBackground(ended), isClosed: true},
	} {
		t.Run(name, func(t *testing.T) {
			app := NewOpenableApp("Contacts", "com.apple.AddressBook")
			app.loan.lastUse = clock.Now().Add(-keptOpen)
			_, _ = Write[struct{}, struct{}]("save").Run(c.ctx, app, struct{}{})
			if isOver, _ := app.loan.end(); isOver != c.isClosed {
				t.Errorf("closing the app is due: %v", isOver)
			}
		})
	}
}
