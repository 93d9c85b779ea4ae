package eventkit

import (
	"net/url"
	"slices"
	"strings"

	"kairos/shared/fault"
	"kairos/shared/text/excerpt"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
)

// TextArgs are the arguments for an item's plain fields.
type TextArgs struct {
	Notes *string `json:"notes" is:"text"`
	URL   string  `json:"url"`
}

// AppendArg is the argument that adds to the notes of an item that exists.
type AppendArg struct {
	AppendNotes string `json:"append_notes" is:"text" help:"Added as a new line"`
}

// How many characters of its notes an item shows in a list, and as the subject of kairos_context.
const (
	NotesInList    = 200
	NotesInContext = 1000
)

var errCutNotes = fault.New(fault.InvalidInput, "notes holds a text as a list has cut it, so the rest would be lost.").
	WithFix("To add a line, use append_notes. To get the whole text, read the item by its id. To drop the rest on purpose, clear notes first.")

// AppendTo adds the line.
func (a AppendArg) AppendTo(i *Item) {
	if a.AppendNotes != "" && i.Notes != "" && !strings.HasSuffix(i.Notes, "\n") && !strings.HasPrefix(a.AppendNotes, "\n") {
		i.Notes += "\n"
	}
	i.Notes += a.AppendNotes
}

// Edit applies the title, the text arguments and their clearing.
func (i *Item) Edit(title string, args TextArgs, clear []string) error {
	if title != "" {
		i.Title = title
	}
	if slices.Contains(clear, "notes") {
		i.Notes = ""
	} else if args.Notes != nil {
		if excerpt.IsWrittenBack(*args.Notes, i.Notes, NotesInList, NotesInContext) {
			return errCutNotes
		}
		i.Notes = *args.Notes
	}
	if slices.Contains(clear, "url") {
		i.URL = ""
	} else if args.URL != "" && args.URL != i.URL {
		i.URL = escape(args.URL, neverInURL)
		if !isWholeURL(i.URL) {
			return fault.New(fault.InvalidInput, "url: %s is not a whole address.", safetext.Quote(args.URL)).WithFix("Write it with its scheme, as in https://example.com.")
		}
	}
	return nil
}

func isWholeURL(address string) bool {
	// A link to a message has escapes where Go expects a host.
	if messageID, isLink := strings.CutPrefix(address, "message://"); isLink {
		return messageID != ""
	}
	parsed, err := url.Parse(StoredURL(address))
	return err == nil && parsed.Scheme != "" && len(address) > len(parsed.Scheme+":")
}

// CheckClear refuses a field that the arguments both set and clear.
func CheckClear(args any, clear []string) error {
	given, err := rawjson.ParseObject(rawjson.Of(args))
	for _, name := range clear {
		if !slices.Contains([]string{"", `""`, "null", "[]"}, string(given.Get(name))) {
			return fault.New(fault.InvalidInput, "%s is both given and named in clear.", fault.Term(name)).WithFix("Leave one of the two out.")
		}
	}
	return err
}
