// Package dialog asks the user on the Mac's screen, where no client can answer for them.
package dialog

import (
	"context"
	"embed"
	"slices"
	"sync"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/macos/paths"
	"kairos/shared/storage/signs"
	"kairos/shared/text/rawjson"
	"kairos/shared/turn"
)

//go:embed scripts/*.js
var scripts embed.FS

var script = osa.Read[window, string]("dialog", osa.From(&scripts, "dialog")).StoppedOnCancel()

// window is the script's input. It answers with the button that was clicked, if any.
type window struct {
	Text    string   `json:"text"`
	Buttons []string `json:"buttons"`
	Seconds int      `json:"seconds"`
	// Notice is posted when nobody answers, if macOS allows. It can show on a locked screen, so it holds no content.
	Notice string `json:"notice"`
}

// The buttons.
const (
	deny        = "Deny"
	Allow       = "Allow"
	nextPage    = "Allow So Far"
	allowAWhile = "Allow for 15 minutes"
	notNow      = "Not Now"
	allowOnce   = "Allow Once"
	allowAlways = "Always Allow"
)

const (
	// LongestTime is how long a dialog stays up, and LeastTime is too short to read one and decide.
	LongestTime = 45 * time.Second
	LeastTime   = 10 * time.Second
	trustPeriod = 15 * time.Minute
)

// Dialogs shows one dialog at a time. What it remembers ends with the front, which errs on the side of asking.
type Dialogs struct {
	home paths.Home
	app  *osa.App
	turn turn.Queue
	// trusted holds when each connection was given allowAWhile, and asked when each right was last asked for.
	trusted, asked sync.Map
	// deniedOverLimit holds, under "", when the user last denied removals past the limit.
	deniedOverLimit sync.Map
	// unfinished is a hash of the pages that the user was reading when a call ended, at the index page.
	// The three belong to whoever has the turn.
	unfinished string
	page       int
	readAt     time.Time
}

// New shows nothing yet.
func New(home paths.Home) *Dialogs {
	return &Dialogs{home: home, app: osa.NewFramework("The dialog"), turn: turn.NewQueue(1)}
}

// show gives the button that was clicked, if any.
func (d *Dialogs) show(ctx context.Context, w window) (string, error) {
	clicked, err := script.Run(ctx, d.app, w)
	if err == nil && clicked == "" {
		signs.Unanswered.Leave(d.home)
	}
	return clicked, err
}

// Change is what a connection wants to do.
type Change struct {
	Connection, PublicKey string
	Preview               result.Preview
	// Rights are those that it lacks for that.
	Rights []Right
	// OverLimit says that it removes more than a client may alone.
	OverLimit bool
}

// Right is an action that the user can grant in a collection.
type Right struct{ App, Action, CollectionID, Where string }

// AskedLately reports whether the user was asked to give the connection this right within the last hour.
func (d *Dialogs) AskedLately(publicKey string, right Right) bool {
	return within(&d.asked, rawjson.Hash(publicKey, right), time.Hour)
}

// DeniedOverLimit reports whether the user denied removals past the limit within the last hour, to any connection.
func (d *Dialogs) DeniedOverLimit() bool { return within(&d.deniedOverLimit, "", time.Hour) }

func within(times *sync.Map, key string, span time.Duration) bool {
	at, ok := times.Load(key)
	return ok && clock.Recent(at.(time.Time), span)
}

// Ask shows a text with Deny and Allow, and gives the button that was clicked within the time, if any.
func (d *Dialogs) Ask(ctx context.Context, text, noticeIfUnanswered string, most time.Duration) (string, error) {
	if err := d.takeTurn(ctx); err != nil {
		return "", err
	}
	defer d.turn.Release()
	return d.show(ctx, window{text, []string{deny, Allow}, seconds(ctx, most), noticeIfUnanswered})
}

// Allow succeeds only after a click that allows the change, or within trustPeriod of allowAWhile.
// always says that the user gave its rights for good.
func (d *Dialogs) Allow(ctx context.Context, c Change) (always bool, err error) {
	isTrusted := func() bool { return c.Rights == nil && !c.OverLimit && within(&d.trusted, c.PublicKey, trustPeriod) }
	if isTrusted() {
		return false, nil
	}
	if err := d.takeTurn(ctx); err != nil {
		return false, err
	}
	defer d.turn.Release()
	if isTrusted() {
		return false, nil
	}
	if slices.ContainsFunc(c.Rights, func(right Right) bool { return d.AskedLately(c.PublicKey, right) }) {
		return false, fault.New(fault.NotAllowed, "This connection lacks a right for this, and the user was just asked for it.")
	}
	if c.OverLimit && d.DeniedOverLimit() {
		return false, fault.New(fault.LimitReached, "The user has just denied removals past the limit, and is not asked again for an hour.")
	}
	wire.Progress(ctx, "Waiting for the user to answer a dialog on the Mac.")
	clicked, err := d.showPages(ctx, c)
	switch {
	case err != nil:
		return false, fault.New(fault.NotAllowed, "The dialog could not be shown, so nothing was changed. %s", fault.From(err).Message).
			WithFix("Someone must be logged in at the Mac's screen to allow this.")
	case clicked == "" && d.page > 0:
		return false, fault.New(fault.NotAllowed, "Time ran out on page %d of the dialog, so nothing was changed.", d.page+1).
			WithFix("Repeat the call, and the dialog goes on at that page.")
	case clicked == "":
		return false, fault.New(fault.NotAllowed, "Nobody answered the dialog on the Mac in time, so nothing was changed.").
			WithFix("Ask the user to watch the Mac's screen, then call again.")
	case clicked == allowAWhile:
		d.trusted.Store(c.PublicKey, clock.Now())
	case clicked != Allow && clicked != allowOnce && clicked != allowAlways:
		if c.OverLimit {
			d.deniedOverLimit.Store("", clock.Now())
		}
		return false, fault.New(fault.NotAllowed, "The user denied this change in the dialog. Nothing was changed.").WithFix("Do not try again unless the user asks for it.")
	}
	return clicked == allowAlways, nil
}

// showPages leads the user through the preview, and gives the last click. Only the last page can allow the change.
func (d *Dialogs) showPages(ctx context.Context, c Change) (clicked string, err error) {
	pages := c.pages()
	if text := rawjson.Hash(c.PublicKey, pages); text != d.unfinished || !clock.Recent(d.readAt, trustPeriod) {
		d.unfinished, d.page = text, 0
	}
	d.readAt = clock.Now()
	shown := window{Notice: "A change that the connection " + c.Connection + " asked for was not made, because nobody answered."}
	for ; ; d.page++ {
		shown.Text, shown.Seconds, shown.Buttons = pages[d.page], seconds(ctx, LongestTime), []string{deny, nextPage}
		if d.page == len(pages)-1 {
			shown.Buttons = []string{deny, Allow, allowAWhile}
			for _, right := range c.Rights {
				shown.Buttons = []string{notNow, allowOnce, allowAlways}
				d.asked.Store(rawjson.Hash(c.PublicKey, right), clock.Now())
			}
			if c.OverLimit {
				shown.Buttons = []string{deny, Allow}
			}
		}
		if clicked, err = d.show(ctx, shown); clicked != nextPage {
			break
		}
	}
	if clicked != "" {
		d.unfinished = ""
	}
	return clicked, err
}

// seconds closes a dialog before its call ends.
func seconds(ctx context.Context, most time.Duration) int {
	return max(1, int(min(most, osa.Remaining(ctx)-2*time.Second).Seconds()))
}

// takeTurn waits for another dialog to close, as long as that leaves time to show one.
func (d *Dialogs) takeTurn(ctx context.Context) error {
	if d.turn.TryTake() {
		return nil
	}
	waiting, cancel := context.WithTimeout(ctx, osa.Remaining(ctx)-LeastTime)
	defer cancel()
	err := d.turn.Take(waiting)
	if err != nil && ctx.Err() == nil {
		return fault.New(fault.LimitReached, "Another dialog of Kairos was open for too long to show this one. Nothing was changed.")
	}
	return err
}
