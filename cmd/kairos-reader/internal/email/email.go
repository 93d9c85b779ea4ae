// Package email turns a message's source into what a person would read.
package email

import (
	"bytes"
	"errors"
	"mime"
	"strings"

	"github.com/jhillyerd/enmime/v2"

	"kairos/cmd/kairos-reader/internal/webtext"
	"kairos/shared/reader"
)

var parser = enmime.NewParser(
	enmime.DisableTextConversion(true), enmime.DisableCharacterDetection(true), enmime.SkipMalformedParts(true), enmime.MaxMIMEParts(mostParts))

// Parse reads a message, as far as the source has it.
func Parse(source reader.Source) reader.Body { return parse(source, 0).Body }

// walker collects a Body.
type walker struct {
	reader.Body
	source reader.Source
	// depth counts the messages around this one.
	depth int
	root  *enmime.Part
	// verbatim is the message with no part decoded, once a file has needed it.
	verbatim *enmime.Part
	enclosed []string
}

func parse(source reader.Source, depth int) *walker {
	r := &walker{source: source, depth: depth}
	closed, ok := withinLimits(source.Data)
	if !ok {
		r.Body = reader.Body{Garbled: true, Unparsed: true}
		return r
	}
	r.source.Data = closed
	root, err := parser.ReadParts(bytes.NewReader(closed))
	if err != nil {
		r.Garbled = true
		_, r.Unparsed = errors.AsType[*enmime.TooManyPartsError](err)
		return r
	}
	r.root = root
	text := r.render(root)
	r.Text = reader.Tidy(text.Visible)
	r.Plain = reader.Tidy(text.otherOpening)
	r.WithHidden = reader.Tidy(text.WithHidden)
	r.Enclosed = reader.Tidy(strings.Join(r.enclosed, "\n\n"))
	r.Multipart = root.Boundary != ""
	r.Closed = r.Multipart && bytes.Contains(source.Data, []byte("\n--"+root.Boundary+"--"))
	return r
}

// version is a part's text.
type version struct {
	webtext.Text
	// rich says that it comes from HTML.
	rich bool
	// otherOpening is the plain version of the same text, if that opens with other words.
	otherOpening string
}

func plain(text string) version { return version{Text: webtext.Text{Visible: text}} }

func parameter(part *enmime.Part, name string) string {
	_, parameters, _ := mime.ParseMediaType(part.Header.Get("Content-Type"))
	return strings.ToLower(parameters[name])
}

// render returns a part's text, and collects its files.
func (r *walker) render(part *enmime.Part) version {
	if strings.HasPrefix(part.ContentType, "multipart/") {
		return r.renderChildren(part)
	}
	if strings.HasSuffix(part.ContentType, "pkcs7-mime") {
		return r.renderSigned(part)
	}
	isText := part.ContentType == "" || part.ContentType == "text/plain" || part.ContentType == "text/html"
	if !isText || part.FileName != "" || part.Disposition == "attachment" {
		r.attach(part)
		r.enclose(part)
		return version{}
	}
	r.Garbled = r.Garbled || undecodable(part) || r.misread(part)
	r.LacksText = r.LacksText || isHollow(part)
	switch {
	case part.ContentType == "text/html":
		text, err := webtext.Convert(string(part.Content))
		r.Garbled = r.Garbled || err != nil
		return version{Text: text, rich: true}
	case parameter(part, "format") == "flowed":
		return plain(unflow(string(part.Content), parameter(part, "delsp") == "yes"))
	}
	return plain(string(part.Content))
}

func (r *walker) renderChildren(part *enmime.Part) version {
	r.Garbled = r.Garbled || part.FirstChild == nil
	r.Encrypted = r.Encrypted || part.ContentType == "multipart/encrypted"
	r.Report = r.Report || part.ContentType == "multipart/report"
	var versions []version
	for child := part.FirstChild; child != nil; child = child.NextSibling {
		if text := r.render(child); strings.TrimSpace(text.Visible+text.WithHidden) != "" {
			versions = append(versions, text)
		}
	}
	if part.ContentType != "multipart/alternative" || len(versions) == 0 {
		return joined(versions...)
	}
	best := versions[0]
	for _, other := range versions[1:] {
		best = better(best, other)
	}
	return best
}
