package result

// AttachmentRead is what mail_read and notes_read add for an attachment.
type AttachmentRead struct {
	Attachment *ReadFile       `json:"attachment,omitempty"`
	Text       *string         `json:"text,omitempty"`
	Events     []AttachedEvent `json:"events,omitempty"`
	Contacts   []AttachedCard  `json:"contacts,omitempty"`
	Picture    *Picture        `json:"picture,omitempty"`
}

// ReadFile is the attachment that was read.
type ReadFile struct {
	Name  string `json:"name"`
	Size  int    `json:"size"`
	Pages int    `json:"pages,omitempty"`
}

// AttachedEvent is an event of an .ics file, as arguments of calendar_create.
type AttachedEvent struct {
	Title    string   `json:"title"`
	Start    string   `json:"start"`
	End      string   `json:"end,omitempty"`
	TimeZone string   `json:"time_zone,omitempty"`
	Location string   `json:"location,omitempty"`
	Notes    string   `json:"notes,omitempty"`
	URL      string   `json:"url,omitempty"`
	Repeat   string   `json:"repeat,omitempty"`
	Alerts   []string `json:"alerts,omitempty"`
}

// AttachedCard is a card of a .vcf file.
type AttachedCard struct {
	Name         string   `json:"name"`
	Organization string   `json:"organization,omitempty"`
	JobTitle     string   `json:"job_title,omitempty"`
	Emails       []string `json:"emails,omitempty"`
	Phones       []string `json:"phones,omitempty"`
	Addresses    []string `json:"addresses,omitempty"`
	URLs         []string `json:"urls,omitempty"`
	Birthday     string   `json:"birthday,omitempty"`
	Note         string   `json:"note,omitempty"`
	// Create is the card as arguments of contacts_create.
	Create CardArguments `json:"create,omitzero"`
}

// CardArguments are those of contacts_create.
type CardArguments struct {
	FirstName    string   `json:"first_name,omitempty"`
	LastName     string   `json:"last_name,omitempty"`
	Organization string   `json:"organization,omitempty"`
	JobTitle     string   `json:"job_title,omitempty"`
	Birthday     string   `json:"birthday,omitempty"`
	Note         string   `json:"note,omitempty"`
	AddPhone     []string `json:"add_phone,omitempty"`
	AddEmail     []string `json:"add_email,omitempty"`
	AddAddress   []string `json:"add_address,omitempty"`
}

// Picture is an attachment that is one, at a size that clients take.
type Picture struct {
	Type   string `json:"type"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	// Data only travels as far as `kairos mcp`, which makes image content of it.
	Data []byte `json:"data,omitempty"`
}
