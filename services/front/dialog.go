package front

import (
	"context"
	"embed"
	"sync"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/text/rawjson"
	"kairos/shared/turn"
)

//go:embed scripts/*.js
var scripts embed.FS

var dialogScript = osa.Read[dialog, string]("dialog", osa.From(&scripts, "dialog")).StoppedOnCancel()

type dialog struct {
	Text    string   `json:"text"`
	Buttons []string `json:"buttons"`
	Seconds int      `json:"seconds"`
	// Notice is posted when nobody answers. It can show on a locked screen, so it holds no content.
	Notice string `json:"notice"`
}

const (
	deny        = "Deny"
	allow       = "Allow"
	nextPage    = "Allow So Far"
	allowAWhile = "Allow for 15 minutes"
	notNow      = "Not Now"
	allowOnce   = "Allow Once"
	allowAlways = "Always Allow"

	dialogTime = 45 * time.Second
	// leastDialogTime is too short to read a dialog and decide.
	leastDialogTime = 10 * time.Second
	trustPeriod     = 15 * time.Minute
)

// dialogs shows one dialog at a time. What it remembers ends with the front, which errs on
// the side of asking.
type dialogs struct {
	app  *osa.App
	turn turn.Queue
	// trusted holds when each connection was given allowAWhile, and asked when each right was last asked for.
	trusted, asked sync.Map
	// bookmark belongs to whoever has the turn.
	bookmark pageBookmark
}

// pageBookmark is how far the user had read a dialog of several pages when its call ended.
type pageBookmark struct {
	// text is a hash of the pages.
	text string
	page int
	at   time.Time
}

func newDialogs() *dialogs {
	return &dialogs{app: osa.NewFramework("The dialog"), turn: turn.NewQueue(1)}
}

func within(times *sync.Map, key string, span time.Duration) bool {
	at, ok := times.Load(key)
	return ok && clock.Recent(at.(time.Time), span)
}

func (c *caller) askKey(right missingRight) string {
	return c.PublicKey + " " + right.App + " " + string(right.Action) + " " + right.Collection.ID
}

// mayAsk reports whether a dialog may offer the right. One that was revoked is never offered.
func (c *caller) mayAsk(right missingRight) bool {
	grantable := c.Rights.Enabled(right.App, right.Action) && !c.Rights.Revoked(right.App, right.Action, right.Collection)
	askedLately := within(&c.dialogs.asked, c.askKey(right), time.Hour)
	return c.AskForRights && grantable && !askedLately && !change.IsComing(right.Collection)
}

// askUser returns nil only after a click that allows the proposal, or within trustPeriod of allowAWhile.
func (c *caller) askUser(ctx context.Context, p proposal, batch change.Batch, lacking []missingRight) error {
	trusted := func() bool { return lacking == nil && within(&c.dialogs.trusted, c.PublicKey, trustPeriod) }
	if trusted() {
		return nil
	}
	// Nobody should be asked about what would be refused anyway.
	if _, err := change.CheckBatch.Ask(ctx, c.conn, wire.Journal, batch); err != nil {
		return err
	}
	if err := c.dialogs.takeTurn(ctx); err != nil {
		return err
	}
	defer c.dialogs.turn.Release()
	if !trusted() {
		if err := c.showDialog(ctx, p, lacking); err != nil {
			return err
		}
	}
	c.allowedOnce = lacking
	return c.stillAllowed(p.steps...)
}

// showDialog leads the user through the pages of the preview. Only the last can allow it.
func (c *caller) showDialog(ctx context.Context, p proposal, lacking []missingRight) error {
	for _, right := range lacking {
		if !c.mayAsk(right) {
			return right.refusal(c.Name)
		}
	}
	wire.Progress(ctx, "Waiting for the user to answer a dialog on the Mac.")
	pages := dialogPages(c.Name, p, lacking)
	shown := dialog{Notice: "A change that the connection " + c.Name + " asked for was not made, because nobody answered."}
	bookmark := pageBookmark{text: rawjson.Hash(c.PublicKey, pages)}
	if c.dialogs.bookmark.text == bookmark.text && !hasExpired(c.dialogs.bookmark.at) {
		bookmark = c.dialogs.bookmark
	}
	c.dialogs.bookmark = pageBookmark{}
	var clicked string
	var err error
	for ; bookmark.page < len(pages); bookmark.page++ {
		shown.Text, shown.Seconds, shown.Buttons = pages[bookmark.page], dialogSeconds(ctx), []string{deny, nextPage}
		if bookmark.page == len(pages)-1 {
			shown.Buttons = []string{deny, allow, allowAWhile}
			for _, right := range lacking {
				shown.Buttons = []string{notNow, allowOnce, allowAlways}
				c.dialogs.asked.Store(c.askKey(right), clock.Now())
			}
		}
		if clicked, err = dialogScript.Run(ctx, c.dialogs.app, shown); err != nil || clicked != nextPage {
			break
		}
	}
	if clicked == "" && bookmark.page > 0 {
		bookmark.at = clock.Now()
		c.dialogs.bookmark = bookmark
		return fault.New(fault.NotAllowed, "Time ran out on page %d of the dialog's %d, so nothing was changed.", bookmark.page+1, len(pages)).
			WithFix("Repeat the call, and the dialog goes on at that page.")
	}
	switch {
	case err != nil:
		return fault.New(fault.NotAllowed, "The dialog could not be shown, so nothing was changed. %s", fault.From(err).Message).
			WithFix("Someone must be logged in at the Mac's screen to allow this.")
	case clicked == "":
		return fault.New(fault.NotAllowed, "Nobody answered the dialog on the Mac in time, so nothing was changed.").
			WithFix("Ask the user to watch the Mac's screen, then call again.")
	case clicked == allowAWhile:
		c.dialogs.trusted.Store(c.PublicKey, clock.Now())
	case clicked == allowAlways:
		return c.grant(lacking)
	case clicked != allow && clicked != allowOnce:
		return fault.New(fault.NotAllowed, "The user denied this change in the dialog. Nothing was changed.").WithFix("Do not try again unless the user asks for it.")
	}
	return nil
}

// dialogSeconds closes a dialog before its call ends.
func dialogSeconds(ctx context.Context) int {
	return max(1, int(min(dialogTime, osa.Remaining(ctx)-2*time.Second).Seconds()))
}

// takeTurn waits for another dialog to close, as long as that leaves time to show one.
func (d *dialogs) takeTurn(ctx context.Context) error {
	if d.turn.TryTake() {
		return nil
	}
	waiting, cancel := context.WithTimeout(ctx, osa.Remaining(ctx)-leastDialogTime)
	defer cancel()
	err := d.turn.Take(waiting)
	if err != nil && ctx.Err() == nil {
		return fault.New(fault.LimitReached, "Another dialog of Kairos was open for too long to show this one. Nothing was changed.")
	}
	return err
}
