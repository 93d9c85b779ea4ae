package eventkit

import (
	"net/url"
	"slices"
	"strings"

	"kairos/shared/fault"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
)

// TextArgs are the arguments for an item's plain fields.
type TextArgs struct {
	Notes *string `json:"notes" is:"text"`
	URL   string  `json:"url"`
}

// Edit applies the title, the text arguments and their clearing.
func (i *Item) Edit(title string, args TextArgs, clear []string) error {
	if title != "" {
		i.Title = title
	}
	if slices.Contains(clear, "notes") {
		i.Notes = ""
	} else if args.Notes != nil {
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
