// Package reader turns strangers' messages and files into what a person would read. The
// parsing happens in other processes, where a crash or a hang costs only one call: in
// kairos-reader, and for PDF and text recognition in osascript.
package reader

import (
	"cmp"
	"mime"
	"path/filepath"
	"strings"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/tool"
)

// The limits of reading a file.
const (
	MostFileBytes     = 25 << 20
	MostUnpackedBytes = 100 << 20
	MostTextBytes     = 4 << 20
	MostMemoryBytes   = 1 << 30
	MostTime          = 20 * time.Second
)

// HiddenText names, among what was removed, text that a reader would not see.
const HiddenText = "hidden text"

// Request is one value on the standard input of kairos-reader. It has a Source or a File.
type Request struct {
	Source *Source `json:"source,omitempty"`
	File   *File   `json:"file,omitempty"`
	// List asks for the paths of the files inside File, and Extract for the one at that position among them.
	List    bool `json:"list,omitempty"`
	Extract *int `json:"extract,omitempty"`
}

// Answer is what kairos-reader writes for a Request.
type Answer struct {
	Body    Body         `json:"body,omitzero"`
	Reading Reading      `json:"reading,omitzero"`
	Paths   []string     `json:"paths,omitempty"`
	Refusal *fault.Error `json:"refusal,omitempty"`
}

// Source is a message's bytes or, if Decoded is set, text that Mail made of them.
type Source struct {
	Data    []byte `json:"data"`
	Decoded bool   `json:"decoded,omitempty"`
}

// Body is a message's whole text, with link addresses and with > before quoted lines.
type Body struct {
	Text string `json:"text"`
	// Plain is the plain version, if it opens with other words than Text and is otherwise much the same.
	Plain string `json:"plain,omitempty"`
	// Enclosed shows the invitations, delivery reports and messages inside this one.
	Enclosed string `json:"enclosed,omitempty"`
	// HidEnclosed says that Enclosed lacks text that a reader would not see.
	HidEnclosed bool `json:"hid_enclosed,omitempty"`
	// WithHidden is the text with what a reader would not see, if there is any such.
	WithHidden  string       `json:"with_hidden,omitempty"`
	Attachments []Attachment `json:"attachments,omitempty"`
	// Garbled says that the text is damaged, or in a character set that only Mail can read.
	Garbled bool `json:"garbled,omitempty"`
	// Unparsed says that the message is past a limit, so that its files are not known either.
	Unparsed bool `json:"unparsed,omitempty"`
	// LacksText says that Mail has yet to download a part of the text.
	LacksText bool `json:"lacks_text,omitempty"`
	Encrypted bool `json:"encrypted,omitempty"`
	// Report marks a bounce or a receipt.
	Report    bool `json:"report,omitempty"`
	Multipart bool `json:"multipart,omitempty"`
	// Closed says that a Multipart message has its final boundary.
	Closed bool `json:"closed,omitempty"`
}

// Attachment is a file in a message.
type Attachment struct {
	Name    string `json:"name"`
	Size    int    `json:"size"`
	Type    string `json:"type"`
	Charset string `json:"charset,omitempty"`
	// NotArrived says that Mail has yet to download it.
	NotArrived bool `json:"not_arrived,omitempty"`
	// Data is nil where only Mail has it.
	Data []byte `json:"data"`
	// Unnamed says that Name is made up.
	Unnamed bool `json:"unnamed,omitempty"`
}

// File is a file to read. Type and Charset are what its sender declared, if anything.
type File struct {
	Name    string `json:"name"`
	Type    string `json:"type,omitempty"`
	Charset string `json:"charset,omitempty"`
	Data    []byte `json:"data"`
	// SkipRecognition leaves a PDF's scanned pages unread, and names them in Missing.
	SkipRecognition bool `json:"-"`
}

// Reading is what a file says.
type Reading struct {
	Text     string                 `json:"text"`
	Events   []result.AttachedEvent `json:"events,omitempty"`
	Contacts []result.AttachedCard  `json:"contacts,omitempty"`
	Picture  *result.Picture        `json:"picture,omitempty"`
	Pages    int                    `json:"pages,omitempty"`
	Removed  []string               `json:"removed,omitempty"`
	Notes    []string               `json:"notes,omitempty"`
	// Instead is a file from inside this one, which is to be read in its place.
	Instead *File `json:"instead,omitempty"`
	// Missing names the parts of the file that were not read.
	Missing []Gap `json:"missing,omitempty"`
}

// Gap is a part that was not read, and why.
type Gap = tool.Gap

// TypeOf guesses a media type from a file's name.
func TypeOf(name string) string {
	mediaType, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(name)), ";")
	return cmp.Or(mediaType, "application/octet-stream")
}
