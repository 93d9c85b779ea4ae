package journal

import (
	"crypto/rand"
	"database/sql"
	"errors"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/fault"
)

// issueConfirmation gives the token for a preview of the batch.
func (t tx) issueConfirmation(batch change.Batch) (string, error) {
	if err := t.checkBatch(batch); err != nil {
		return "", err
	}
	token := rand.Text()[:16]
	return token, t.exec(`INSERT INTO confirmations VALUES (?, ?, ?, ?)`, token, t.now.UnixMilli(), batch.Binding.Call, batch.Binding.State)
}

// redeem uses up a confirmation, which must have been issued for this very call and state.
func (t tx) redeem(token string, want change.Binding) error {
	const again = "Call again without confirmation, and show the user the new preview."
	var issued int64
	var bound change.Binding
	err := t.QueryRow(`DELETE FROM confirmations WHERE token = ? RETURNING time, call, state`, token).Scan(&issued, &bound.Call, &bound.State)
	age := t.now.Sub(time.UnixMilli(issued))
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return fault.New(fault.InvalidInput, "This confirmation is unknown, or was used already.").WithFix(again)
	case err != nil:
		return err
	case bound.Call != want.Call:
		return fault.New(fault.InvalidInput, "This confirmation was issued for other arguments or another connection.").WithFix(again)
	case age > change.ConfirmationLife || age < -time.Minute:
		return fault.New(fault.InvalidInput, "This confirmation has expired.").WithFix(again)
	case bound.State != want.State:
		return fault.New(fault.Conflict, "The item changed since the preview.").WithFix(again)
	}
	return nil
}
