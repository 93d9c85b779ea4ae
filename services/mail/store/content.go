package store

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/message"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/reader"
)

const (
	// MostSourceBytes bounds the worker's memory. Mail itself reads a larger message.
	MostSourceBytes = 6 << 20
	// MostFileSourceBytes takes its place when files are saved, carried over or counted.
	MostFileSourceBytes = 40 << 20
	mostBatchChars      = 2 << 20
	// SlowBody is what one body can take that Mail has yet to download.
	SlowBody = 3 * time.Second
)

// Address is how a script finds a message.
type Address struct {
	BoxID index.BoxID `json:"place"`
	Row   int         `json:"row"`
}

func (r *Message) address() Address { return Address{r.Box.ID, r.ID} }

type bodiesJob struct {
	Messages []Address `json:"messages"`
	// SourceBytes is 0 to get only Mail's own plain text.
	SourceBytes int `json:"source_bytes"`
	MostChars   int `json:"most_chars"`
	// MostMS, if set, is after how long the script begins no further message. It then waits for no download.
	MostMS int64 `json:"most_ms,omitempty"`
	// StubOver, if set, is the length from which a file in the source is replaced by a stub.
	StubOver int `json:"stub_over,omitempty"`
	// Stretch, if set, is the only part of the source that is wanted.
	Stretch []int `json:"stretch,omitempty"`
}

// FetchedBody is a message as the script read it. Fits says that Source has the stated Size.
// Otherwise Content and Attachments hold Mail's own text and list of files.
type FetchedBody struct {
	Size        int                 `json:"size"`
	Source      string              `json:"source"`
	Fits        bool                `json:"fits"`
	Content     *string             `json:"content"`
	Attachments []reader.Attachment `json:"attachments"`
}

var bodiesScript = osa.Read[bodiesJob, []FetchedBody]("bodies", mailbox.Library, osa.From(&scripts, "bodies"))

func (s *Store) fetch(ctx context.Context, rows []*Message, job bodiesJob) ([]FetchedBody, error) {
	job.MostChars = mostBatchChars
	for _, r := range rows {
		job.Messages = append(job.Messages, r.address())
	}
	return bodiesScript.Run(ctx, s.App, job)
}

// Sources reads the first few of the messages for about so long, and waits for no download.
func (s *Store) Sources(ctx context.Context, rows []*Message, length time.Duration) ([]FetchedBody, error) {
	return s.fetch(ctx, rows, bodiesJob{SourceBytes: MostSourceBytes, MostMS: max(length.Milliseconds(), 1)})
}

func (f FetchedBody) Text() string {
	if f.Content == nil {
		return ""
	}
	return reader.Tidy(*f.Content)
}

// showsAnything is false while Mail is still downloading the message.
func (f FetchedBody) showsAnything() bool { return f.Text() != "" || len(f.Attachments) > 0 }

// Content is a message's text and files.
type Content struct {
	reader.Body
	// Source is empty where Mail gave none.
	Source string
	// ByMail says that the text is Mail's own, which lacks the addresses of links.
	ByMail bool
	// Fragment says that only a part of the message has arrived. It has no Attachments then.
	Fragment bool
}

// LacksAny reports that the message, or a file of it, has not arrived.
func (c Content) LacksAny() bool {
	return c.Fragment || slices.ContainsFunc(c.Attachments, func(file reader.Attachment) bool { return file.NotArrived })
}

const fixDownload = "Open it in Mail while online, and call again. kairos_open shows it there."

var (
	ErrTooIntricate = fault.New(fault.Unsupported, "The message has too many or too deeply nested parts for Kairos to find its files.")
	errNoBody       = fault.New(fault.Unavailable, "Mail does not give the text of this message; it may not be downloaded.").WithFix(fixDownload)
	ErrNotArrived   = fault.New(fault.Unavailable, "The message has not arrived whole: Mail has yet to download a part of it.").WithFix(fixDownload)
)

// fromSource parses the source, and judges whether all of it has arrived. Accounts may count
// the size differently, so the message's structure and whether Mail shows it count too.
func (f FetchedBody) fromSource(ctx context.Context) (Content, error) {
	source := message.NewSource(f.Source, f.Size)
	body, err := reader.ParseMessage(ctx, source.Bytes())
	if err != nil {
		return Content{}, err
	}
	c := Content{Body: body, Source: source.String()}
	hasEmptyFile := slices.ContainsFunc(c.Attachments, func(file reader.Attachment) bool { return file.Size == 0 && !file.NotArrived })
	hasStatedSize := f.Fits || source.Fits()
	endsProperly := c.Closed && (source.Reaches() || !hasEmptyFile)
	isLongEnoughAndShown := source.Reaches() && f.showsAnything()
	whole := hasStatedSize || endsProperly || isLongEnoughAndShown
	switch {
	case !whole && !c.Multipart && c.Attachments == nil && f.showsAnything():
		c.Garbled = true // Mail has the text, whatever the source lacks
	case !whole || c.LacksText:
		c.Fragment = true
		c.Attachments = nil
	}
	return c, nil
}

func (f FetchedBody) fromMail() Content {
	c := Content{Body: reader.Body{Text: f.Text()}, ByMail: true, Fragment: !f.showsAnything()}
	for _, listed := range f.Attachments {
		listed.Type = reader.TypeOf(listed.Name)
		c.Attachments = append(c.Attachments, listed)
	}
	return c
}

// Parse asks Mail for its own text where the source does not give one.
func (s *Store) Parse(ctx context.Context, r *Message, f FetchedBody) (c Content, err error) {
	switch {
	case f.Source != "":
		if c, err = f.fromSource(ctx); err != nil {
			return c, err
		}
	case f.Content != nil:
		c = f.fromMail()
	default:
		return f.fromMail(), errNoBody
	}
	if c.Garbled && !c.Fragment {
		if c.Text, err = s.ownText(ctx, r); err != nil {
			return c, err
		}
		c.ByMail = true
		c.WithHidden = ""
	}
	if r.Box.HoldsOwnMail() {
		c.Text = message.Unwrap(c.Text)
	}
	return c, nil
}

func (s *Store) ownText(ctx context.Context, r *Message) (string, error) {
	bodies, err := s.fetch(ctx, []*Message{r}, bodiesJob{})
	if err != nil {
		return "", err
	}
	if bodies[0].Content == nil {
		return "", errNoBody
	}
	return bodies[0].Text(), nil
}

// Content reads as much of a message as has arrived.
func (s *Store) Content(ctx context.Context, r *Message, sourceBytes int) (Content, error) {
	bodies, err := s.fetch(ctx, []*Message{r}, bodiesJob{SourceBytes: sourceBytes})
	if err != nil {
		return Content{}, err
	}
	return s.Parse(ctx, r, bodies[0])
}

// WholeContent is for what copies from a message, and so refuses a fragment.
func (s *Store) WholeContent(ctx context.Context, r *Message, sourceBytes int) (Content, error) {
	return onlyWhole(s.Content(ctx, r, sourceBytes))
}

func onlyWhole(c Content, err error) (Content, error) {
	if err == nil && c.Fragment {
		err = ErrNotArrived
	}
	if err == nil && c.Unparsed {
		err = ErrTooIntricate
	}
	return c, err
}

// HeaderText is a message's headers as they were sent.
func (s *Store) HeaderText(ctx context.Context, r *Message) (string, error) {
	answers, err := fieldsScript.Run(ctx, s.App, []index.Job{{BoxID: r.Box.ID, Fields: index.Headers.Names(), IDs: []int{r.ID}}})
	if err != nil {
		return "", err
	}
	if answers[0] == nil || len(answers[0].Headers) == 0 {
		return "", errStale
	}
	return strings.ReplaceAll(message.HeaderText(answers[0].Headers[0]), "\r\n", "\n"), nil
}

// HasOthersText reports what in the user's own message may be someone else's.
func (c Content) HasOthersText() bool {
	return len(c.Attachments) > 0 || c.Enclosed != "" || message.Quotes(cmp.Or(c.WithHidden, c.Text))
}

// EachBody reads as many of the messages as there is time for, and gives the rest.
func (s *Store) EachBody(ctx context.Context, rows []*Message, take func(*Message, FetchedBody)) (rest []*Message, err error) {
	return s.each(ctx, rows, bodiesJob{SourceBytes: MostSourceBytes}, take)
}

func (s *Store) each(ctx context.Context, rows []*Message, job bodiesJob, take func(*Message, FetchedBody)) (rest []*Message, err error) {
	for err == nil && len(rows) > 0 && osa.Remaining(ctx) > SlowBody {
		var bodies []FetchedBody
		bodies, err = s.fetch(ctx, rows, job)
		for i, body := range bodies {
			take(rows[i], body)
		}
		rows = rows[len(bodies):]
	}
	if index.IsPartial(err) {
		err = nil
	}
	return rows, err
}
