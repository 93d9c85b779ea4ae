package front

import (
	"context"

	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/policy/connections"
)

// tryDialog shows the self-test a dialog that decides nothing, and gives the button that was clicked, if any.
func (f *service) tryDialog(ctx context.Context, _ wire.Nothing) (string, error) {
	c, err := f.identify(ctx, connections.Environment{})
	if err != nil {
		return "", err
	}
	if !c.Rights.SelfTest {
		return "", fault.New(fault.NotAllowed, "Only the self-test may try the dialog.")
	}
	if !f.dialogs.turn.TryTake() {
		return "", fault.New(fault.LimitReached, "Another dialog of Kairos is open.")
	}
	defer f.dialogs.turn.Release()
	return dialogScript.Run(ctx, f.dialogs.app, dialog{
		Text: "This is Kairos' self-test, trying its dialog. Click either button: nothing depends on it.", Buttons: []string{deny, allow},
		Seconds: int(leastDialogTime.Seconds()), Notice: "Nobody answered the self-test's dialog.",
	})
}
