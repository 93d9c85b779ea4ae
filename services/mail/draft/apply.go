package draft

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kairos/services/mail/filing"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/message"
	"kairos/services/mail/reading"
	"kairos/services/mail/store"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/reader"
	"kairos/shared/storage/files"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// composition is what the script gets just as it was planned. No field may be left out, since Mail refuses undefined.
type composition struct {
	Sender  string            `json:"sender"`
	To      []message.Address `json:"to"`
	Cc      []message.Address `json:"cc"`
	Bcc     []message.Address `json:"bcc"`
	Subject string            `json:"subject"`
	// Body is nil to leave Mail's own.
	Body     *string    `json:"body"`
	Original *store.Ref `json:"original"`
	Forwards bool       `json:"forwards"`
	ReplyAll bool       `json:"reply_all"`
	Open     bool       `json:"open"`
}

// drafting is the journal's record of saving a draft.
type drafting struct {
	composition
	// FromGuessed says that nothing told which of several accounts the draft is to be from.
	FromGuessed bool                  `json:"from_guessed,omitempty"`
	From        string                `json:"from"`
	Signature   *result.MailSignature `json:"signature,omitempty"`
	Folder      string                `json:"folder"`
	Files       []files.File          `json:"files,omitempty"`
	// People are the cards that recipients were taken from.
	People []result.PersonTaken `json:"people,omitempty"`
	// Quotes has the original's text added below Body.
	Quotes bool `json:"quotes,omitempty"`

	// Replaced moves the old draft to the Trash. KeepsFiles carries its attachments over.
	Replaced   *filing.Change `json:"replaced,omitempty"`
	KeepsFiles bool           `json:"keeps_files,omitempty"`

	// The rest is stored before the first write. Drafts above Highest are new.
	Begun     bool     `json:"begun,omitempty"`
	Highest   int      `json:"highest,omitempty"`
	FileNames []string `json:"file_names,omitempty"`
	// Quoted recognises Body with the quotation, so that the journal holds no copy of the original.
	Quoted       digest    `json:"quoted,omitzero"`
	FirstChecked time.Time `json:"first_look,omitzero"`
}

func (d drafting) written() string {
	if d.Body == nil {
		return ""
	}
	return *d.Body
}

type drafted struct {
	Draft    store.Ref   `json:"draft"`
	Replaced filing.Done `json:"replaced,omitzero"`
}

// draftCommand is the input of the script that saves the draft.
type draftCommand struct {
	composition
	Signature string `json:"signature"`
	// Carried are staged attachments of another message; Files come from the attachment folder.
	Carried []string `json:"carried"`
	Files   []string `json:"files"`

	// subjectEnding is what the window's subject will end with.
	subjectEnding string
}

func (s Drafter) DraftOperation() worker.Operation[drafting, drafted] {
	return worker.Operation[drafting, drafted]{
		Name: "draft", Apply: store.Applying(s.Store, s.draft), Settle: store.Settling(s.Store, s.settleDraft),
		Undo: func(ctx context.Context, call worker.Call, done worker.Done[drafting, drafted]) (change.Intent, error) {
			all := []filing.Reversal{{Now: done.After.Draft}}
			if done.Data.Replaced != nil {
				all = append(all, done.Data.Replaced.Reversals(done.After.Replaced)...)
			}
			return s.filer().PlanUndo(ctx, call, all, done.After.Replaced.At, done.Renames)
		},
	}
}

// draftBoxes are the Drafts of the accounts that have the sender's address.
func (d drafting) draftBoxes(v mailbox.View) []*mailbox.Mailbox {
	return list.Keep(v.Boxes(), func(b *mailbox.Mailbox) bool {
		return b.Role == mailbox.RoleDrafts && b.Account.Enabled && (b.Account.IsLocal() || b.Account.Address(d.From) != "")
	})
}

// commandFor stages the files and completes the body.
func (s Drafter) commandFor(ctx context.Context, v mailbox.View, d *drafting, stage files.Stage) (command draftCommand, err error) {
	command = draftCommand{composition: d.composition, subjectEnding: d.Subject}
	if d.Signature != nil {
		command.Signature = d.Signature.Name
	}
	if d.Original != nil {
		err = s.addOriginal(ctx, v, d, &command, stage)
	}
	if d.Replaced != nil && err == nil {
		var r *store.Message
		var c store.Content
		if r, c, err = s.FindWithContent(ctx, v, d.Replaced.Moves[0].Before, sourceBytes(d.KeepsFiles)); err == nil {
			err = s.carryAttachments(ctx, r, c, &command, stage)
		}
	}
	for i := 0; err == nil && i < len(d.Files); i++ {
		var path string
		path, err = stage.Take(files.Folder(d.Folder), d.Files[i])
		command.Files = append(command.Files, path)
	}
	for _, path := range slices.Concat(command.Carried, command.Files) {
		d.FileNames = append(d.FileNames, filepath.Base(path))
	}
	return command, err
}

// sourceBytes is how much of a message a draft reads: nothing, unless it copies from it.
func sourceBytes(copies bool) int {
	if copies {
		return store.MostFileSourceBytes
	}
	return 0
}

// addOriginal quotes what is answered or forwarded. In a forward without a body Mail does that
// itself, and only the files to expect are noted.
func (s Drafter) addOriginal(ctx context.Context, v mailbox.View, d *drafting, command *draftCommand, stage files.Stage) error {
	r, c, err := s.FindWithContent(ctx, v, *d.Original, sourceBytes(d.Quotes || d.Forwards))
	switch {
	case errors.Is(err, store.ErrNotArrived) && !d.Forwards:
		return fault.New(fault.Unavailable, "The message has not arrived whole, so it cannot be quoted.").WithFix("Open it in Mail while online and call again, or set quote to false. kairos_open shows it there.")
	case err != nil:
		return err
	case d.Forwards && c.LacksAny():
		return store.ErrNotArrived
	}
	command.subjectEnding = cmp.Or(d.Subject, message.Topic(r.Header.Subject))
	if !d.Quotes {
		for _, file := range list.Keep(c.Attachments, func(file reader.Attachment) bool { return !file.Unnamed }) {
			d.FileNames = append(d.FileNames, files.CleanName(file.Name))
		}
		return nil
	}
	command.Body = new(d.written() + "\n\n" + quotation(v, r, c.Text, d.Forwards))
	d.Quoted = digestOf(comparableText(*command.Body))
	if !d.Forwards {
		return nil
	}
	return s.carryAttachments(ctx, r, c, command, stage)
}

func (s Drafter) carryAttachments(ctx context.Context, r *store.Message, c store.Content, command *draftCommand, stage files.Stage) error {
	for i := range c.Attachments {
		path, err := s.Extract(ctx, r, c, i, stage)
		if err != nil {
			return err
		}
		command.Carried = append(command.Carried, path)
	}
	return nil
}

func (s Drafter) draft(ctx context.Context, v mailbox.View, run worker.Run[drafting]) (none worker.Outcome[drafted], err error) {
	d := run.Data
	checkpoint := func() error { return run.Checkpoint(ctx, d) }
	stage, err := files.NewStage()
	if err != nil {
		return none, err
	}
	defer stage.Close()
	command, err := s.commandFor(ctx, v, &d, stage)
	if err != nil {
		return none, err
	}
	boxes := d.draftBoxes(v)
	if boxes == nil {
		return none, fault.New(fault.Unsupported, "Mail shows no Drafts mailbox for this account, so a draft could not be read back.").WithFix("Save one draft in Mail by hand, and call again.")
	}
	listed, err := s.Index.ListNow(ctx, mailbox.IDs(boxes))
	if err != nil {
		return none, err
	}
	d.Begun = true
	d.Highest = listed.Highest()
	if err := checkpoint(); err != nil {
		return none, err
	}
	saved, err := s.compose(ctx, v, d, command)
	if err != nil {
		return none, err
	}
	if saved == nil {
		return none, fault.New(fault.OutcomeUnknown, "Mail accepted the draft, but it does not show in Drafts yet.")
	}
	var moveResults []filing.Result
	if d.Replaced != nil && saved.missing == nil {
		moveResults, err = s.filer().MoveAndMark(ctx, v, d.Replaced, checkpoint)
		// An old draft that has changed meanwhile stays, and the result says so.
		if err != nil && !fault.Is(err, fault.Conflict) {
			return none, err
		}
	}
	return d.outcome(v, *saved, moveResults), nil
}

func (d drafting) outcome(v mailbox.View, saved savedDraft, moveResults []filing.Result) worker.Outcome[drafted] {
	const shownChars = 4000
	outcome := worker.Outcome[drafted]{After: drafted{Draft: store.RefOf(saved.row)}, Created: []string{store.RefOf(saved.row).Item()}}
	outcome.NoUndo = filing.WhyItStays(saved.row.Box)
	response := result.DraftSaved{Clock: tool.ClockAt(v.Now), Missing: saved.missing, People: d.People, Draft: reading.ShowWhole(v, saved.row, saved.content, reading.Args{MaxChars: shownChars})}
	if d.Original != nil {
		response.Draft.Origin = store.OthersText(true)
	}
	if saved.missing != nil {
		response.Warnings = append(response.Warnings, "Mail saved the draft without this, as given: "+strings.Join(saved.missing, ", ")+". The user has to add it in Mail before sending.")
	}
	if d.written() != "" {
		response.Note = "Mail marks a script's text as a quotation, and an iPhone shows it so to the recipient. With save: false it does not."
	}
	if d.FromGuessed {
		response.Warnings = append(response.Warnings, "Kairos knows of no mail with these recipients, so the draft is from Mail's default address, "+d.From+". Give from for another account.")
	}
	if saved.hasTwin {
		response.Warnings = append(response.Warnings, "Drafts also shows an earlier version, which lacks files. The user can remove it.")
	}
	if slices.Max(spareFiles(saved.content.Attachments, d.FileNames)) > 0 {
		response.Warnings = append(response.Warnings, "Mail attached a file more often than asked. The user has to remove the spare one before sending.")
	}
	if d.Replaced != nil && moveResults != nil && moveResults[0].Arrived {
		moved := d.Replaced.Outcome(v, moveResults)
		outcome.After.Replaced = moved.After
		outcome.Renamed = moved.Renamed
		response.Replaced = new(store.Show(v, moveResults[0].Row))
	} else if d.Replaced != nil {
		outcome.NotRemoved = 1
		response.Warnings = append(response.Warnings, "The old draft was not moved to the Trash.")
	}
	outcome.Result = response
	return outcome
}

func (s Drafter) settleDraft(ctx context.Context, v mailbox.View, run worker.Run[drafting]) (_ change.Verdict, none worker.Outcome[drafted], _ error) {
	d := run.Data
	if !d.Begun {
		return change.NotLanded, none, nil
	}
	s.Invalidate(d.draftBoxes(v)...)
	saved, err := s.readBack(ctx, v, d, run.CreatedByOtherChanges)
	if err != nil || saved == nil {
		return change.NotLanded, none, err
	}
	var moveResults []filing.Result
	if d.Replaced != nil && d.Replaced.Begun {
		moveResults, err = s.filer().ReadBackMoves(ctx, v, *d.Replaced, run.CreatedByOtherChanges)
		if err == nil && !moveResults[0].Arrived {
			err = worker.AwaitLateWrite(&d.FirstChecked, run.Now, func() error { return run.Checkpoint(ctx, d) })
		}
	}
	return change.Landed, d.outcome(v, *saved, moveResults), err
}

func (s Drafter) filer() filing.Filer { return filing.Filer{Store: s.Store} }
