package mail

import (
	"context"

	"kairos/services/mail/letter"
	"kairos/shared/fault"
)

const (
	// mostSourceBytes bounds the worker's memory. Mail itself reads a larger message.
	mostSourceBytes = 6 << 20
	mostBatchChars  = 2 << 20
)

// address is how a script finds a message.
type address struct {
	Place place `json:"place"`
	Row   int   `json:"row"`
}

func (r *row) address() address { return address{r.box.place, r.id} }

type bodiesJob struct {
	Messages []address `json:"messages"`
	// SourceBytes is 0 to get only Mail's own plain text.
	SourceBytes int `json:"source_bytes"`
	MostChars   int `json:"most_chars"`
}

type fetchedBody struct {
	Source      string              `json:"source"`
	Content     *string             `json:"content"`
	Attachments []letter.Attachment `json:"attachments"`
}

var bodiesScript = reading[bodiesJob, []fetchedBody]("bodies")

func bodiesOf(rows []*row, sourceBytes int) bodiesJob {
	job := bodiesJob{SourceBytes: sourceBytes, MostChars: mostBatchChars}
	for _, r := range rows {
		job.Messages = append(job.Messages, r.address())
	}
	return job
}

func (f fetchedBody) text() string {
	if f.Content == nil {
		return ""
	}
	return letter.Tidy(*f.Content)
}

// content is a message's text and files.
type content struct {
	letter.Body
	source string
	// byMail says that the text is Mail's own, which lacks the addresses of links.
	byMail bool
}

var errNoBody = fault.New(fault.Unavailable, "Mail does not give the text of this message; it may not be downloaded.").WithFix("Open it in Mail while online, and call again.")

// parse asks Mail for its own text where the source does not give one.
func (s *service) parse(ctx context.Context, r *row, f fetchedBody) (content, error) {
	c := content{Body: letter.ParseBody(f.Source), source: f.Source}
	if c.Garbled {
		bodies, err := ask(ctx, s, bodiesScript, bodiesOf([]*row{r}, 0))
		if err != nil {
			return c, err
		}
		f.Content = bodies[0].Content
	}
	if f.Source == "" || c.Garbled {
		if f.Content == nil {
			return c, errNoBody
		}
		c.Text, c.byMail = f.text(), true
	}
	for _, listed := range f.Attachments {
		listed.Type = letter.TypeOf(listed.Name)
		c.Attachments = append(c.Attachments, listed)
	}
	if r.box.holdsOwn() {
		c.Text = letter.Unwrap(c.Text)
	}
	return c, nil
}

func (s *service) content(ctx context.Context, r *row) (content, error) {
	bodies, err := ask(ctx, s, bodiesScript, bodiesOf([]*row{r}, mostSourceBytes))
	if err != nil {
		return content{}, err
	}
	return s.parse(ctx, r, bodies[0])
}
