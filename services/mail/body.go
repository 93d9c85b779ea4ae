package mail

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/message"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/reader"
)

const (
	// mostSourceBytes bounds the worker's memory. Mail itself reads a larger message.
	mostSourceBytes = 6 << 20
	// mostFileSourceBytes takes its place when files are saved, carried over or counted.
	mostFileSourceBytes = 40 << 20
	mostBatchChars      = 2 << 20
	// slowBody is what one body can take that Mail has yet to download.
	slowBody = 3 * time.Second
)

// rowAddress is how a script finds a message.
type rowAddress struct {
	BoxID index.BoxID `json:"place"`
	Row   int         `json:"row"`
}

func (r *row) address() rowAddress { return rowAddress{r.box.ID, r.ID} }

type bodiesJob struct {
	Messages []rowAddress `json:"messages"`
	// SourceBytes is 0 to get only Mail's own plain text.
	SourceBytes int `json:"source_bytes"`
	MostChars   int `json:"most_chars"`
}

// fetchedBody is a message as the script read it. Fits says that Source has the stated Size.
// Otherwise Content and Attachments hold Mail's own text and list of files.
type fetchedBody struct {
	Size        int                  `json:"size"`
	Source      string               `json:"source"`
	Fits        bool                 `json:"fits"`
	Content     *string              `json:"content"`
	Attachments []message.Attachment `json:"attachments"`
}

var bodiesScript = osa.Read[bodiesJob, []fetchedBody]("bodies", library, osa.From(&scripts, "bodies"))

// bodies reads the first few of the messages: their sources up to a size, or with 0 Mail's own text.
func (s *store) bodies(ctx context.Context, refs []index.Ref, sourceBytes int) ([]fetchedBody, error) {
	job := bodiesJob{SourceBytes: sourceBytes, MostChars: mostBatchChars}
	for _, ref := range refs {
		job.Messages = append(job.Messages, rowAddress{ref.BoxID, ref.ID})
	}
	return bodiesScript.Run(ctx, s.app, job)
}

func (s *store) texts(ctx context.Context, refs []index.Ref) ([]*string, error) {
	bodies, err := s.bodies(ctx, refs, 0)
	texts := make([]*string, len(bodies))
	for i, body := range bodies {
		if body.Content != nil {
			texts[i] = new(body.text())
		}
	}
	return texts, err
}

// fileNames reads the sources, since Mail's own list omits files with names beyond ASCII.
func (s *store) fileNames(ctx context.Context, refs []index.Ref) ([]*[]string, error) {
	bodies, err := s.bodies(ctx, refs, mostSourceBytes)
	names := make([]*[]string, len(bodies))
	for i, body := range bodies {
		c, err := s.parse(ctx, rowOf(&mailbox{ID: refs[i].BoxID}, refs[i].Row), body)
		if err != nil || c.fragment {
			continue
		}
		listed := []string{}
		for _, file := range c.Attachments {
			listed = append(listed, file.Name)
		}
		names[i] = &listed
	}
	return names, err
}

func (f fetchedBody) text() string {
	if f.Content == nil {
		return ""
	}
	return reader.Tidy(*f.Content)
}

// showsAnything is false while Mail is still downloading the message.
func (f fetchedBody) showsAnything() bool { return f.text() != "" || len(f.Attachments) > 0 }

// content is a message's text and files.
type content struct {
	message.Body
	// source is empty where Mail gave none.
	source string
	// byMail says that the text is Mail's own, which lacks the addresses of links.
	byMail bool
	// fragment says that only a part of the message has arrived. It has no Attachments then.
	fragment bool
}

// lacksAny reports that the message, or a file of it, has not arrived.
func (c content) lacksAny() bool {
	return c.fragment || slices.ContainsFunc(c.Attachments, func(file message.Attachment) bool { return file.NotArrived })
}

const fixDownload = "Open it in Mail while online, and call again. kairos_open shows it there."

var (
	errTooIntricate = fault.New(fault.Unsupported, "The message has too many or too deeply nested parts for Kairos to find its files.")
	errNoBody       = fault.New(fault.Unavailable, "Mail does not give the text of this message; it may not be downloaded.").WithFix(fixDownload)
	errNotArrived   = fault.New(fault.Unavailable, "The message has not arrived whole: Mail has yet to download a part of it.").WithFix(fixDownload)
)

// fromSource parses the source, and judges whether all of it has arrived. Accounts may count
// the size differently, so the message's structure and whether Mail shows it count too.
func (f fetchedBody) fromSource(ctx context.Context) (content, error) {
	source := message.NewSource(f.Source, f.Size)
	body, err := source.Parse(ctx)
	if err != nil {
		return content{}, err
	}
	c := content{Body: body, source: source.String()}
	hasEmptyFile := slices.ContainsFunc(c.Attachments, func(file message.Attachment) bool { return file.Size == 0 && !file.NotArrived })
	hasStatedSize := f.Fits || source.Fits()
	endsProperly := c.Closed && (source.Reaches() || !hasEmptyFile)
	isLongEnoughAndShown := source.Reaches() && f.showsAnything()
	whole := hasStatedSize || endsProperly || isLongEnoughAndShown
	switch {
	case !whole && !c.Multipart && c.Attachments == nil && f.showsAnything():
		c.Garbled = true // Mail has the text, whatever the source lacks
	case !whole || c.LacksText:
		c.fragment = true
		c.Attachments = nil
	}
	return c, nil
}

func (f fetchedBody) fromMail() content {
	c := content{Body: message.Body{Text: f.text()}, byMail: true, fragment: !f.showsAnything()}
	for _, listed := range f.Attachments {
		listed.Type = reader.TypeOf(listed.Name)
		c.Attachments = append(c.Attachments, listed)
	}
	return c
}

// parse asks Mail for its own text where the source does not give one.
func (s *store) parse(ctx context.Context, r *row, f fetchedBody) (c content, err error) {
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
	if c.Garbled && !c.fragment {
		if c.Text, err = s.ownText(ctx, r); err != nil {
			return c, err
		}
		c.byMail = true
		c.WithHidden = ""
	}
	if r.box.holdsOwnMail() {
		c.Text = message.Unwrap(c.Text)
	}
	return c, nil
}

func (s *store) ownText(ctx context.Context, r *row) (string, error) {
	bodies, err := s.bodies(ctx, []index.Ref{r.ref()}, 0)
	if err != nil {
		return "", err
	}
	if bodies[0].Content == nil {
		return "", errNoBody
	}
	return bodies[0].text(), nil
}

// content reads as much of a message as has arrived.
func (s *store) content(ctx context.Context, r *row, sourceBytes int) (content, error) {
	bodies, err := s.bodies(ctx, []index.Ref{r.ref()}, sourceBytes)
	if err != nil {
		return content{}, err
	}
	return s.parse(ctx, r, bodies[0])
}

// wholeContent is for what copies from a message, and so refuses a fragment.
func (s *store) wholeContent(ctx context.Context, r *row, sourceBytes int) (content, error) {
	c, err := s.content(ctx, r, sourceBytes)
	if err == nil && c.fragment {
		err = errNotArrived
	}
	if err == nil && c.Unparsed {
		err = errTooIntricate
	}
	return c, err
}

// headerText is a message's headers as they were sent.
func (s *store) headerText(ctx context.Context, r *row) (string, error) {
	answers, err := fieldsScript.Run(ctx, s.app, []index.Job{{BoxID: r.box.ID, Fields: index.Headers.Names(), IDs: []int{r.ID}}})
	if err != nil {
		return "", err
	}
	if answers[0] == nil || len(answers[0].Headers) == 0 {
		return "", errStale
	}
	return strings.ReplaceAll(message.HeaderText(answers[0].Headers[0]), "\r\n", "\n"), nil
}

// hasOthersText reports what in the user's own message may be someone else's.
func (c content) hasOthersText() bool {
	return len(c.Attachments) > 0 || c.Enclosed != "" || message.Quotes(cmp.Or(c.WithHidden, c.Text))
}
