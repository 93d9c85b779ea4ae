// Package office reads the documents that are zipped XML: Word's, PowerPoint's and Excel's, and OpenDocument.
package office

import (
	"archive/zip"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"

	"kairos/shared/reader"
)

// Is reports whether a zip archive is such a document.
func Is(zipped *zip.Reader) bool {
	a := archiveOf(zipped)
	return a.kind() != ""
}

// Read tells the kinds apart by what the archive holds. The caller has checked its size unpacked.
func Read(zipped *zip.Reader, data []byte) (reader.Reading, error) {
	a := archiveOf(zipped)
	switch main := a.mainPart(); a.kind() {
	case "word":
		return a.reading(a.word(main))
	case "ppt":
		return a.reading(a.slides(main))
	case "xl":
		return a.sheets(main, data)
	}
	return a.openDocument()
}

type archive struct {
	// files are by their names in lower case, which is how parts are compared.
	files map[string]*zip.File
	// broken are the parts that the document names and that could not be read to their end.
	broken []string
}

func archiveOf(zipped *zip.Reader) *archive {
	a := &archive{files: map[string]*zip.File{}}
	for _, file := range zipped.File {
		a.files[strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/"))] = file
	}
	return a
}

func (a *archive) file(name string) *zip.File { return a.files[strings.ToLower(name)] }

func (a *archive) kind() string {
	switch folder, _, _ := strings.Cut(strings.ToLower(a.mainPart()), "/"); {
	case folder == "word" || folder == "ppt" || folder == "xl":
		return folder
	case a.file("content.xml") != nil && a.file("META-INF/manifest.xml") != nil:
		return "open"
	}
	return ""
}

func (a *archive) mainPart() string {
	if main := a.linked("", "officeDocument"); main != "" {
		return main
	}
	for _, usual := range []string{"word/document.xml", "ppt/presentation.xml", "xl/workbook.xml"} {
		if a.file(usual) != nil {
			return usual
		}
	}
	return ""
}

func (a *archive) open(name string) (io.ReadCloser, error) {
	if a.file(name) == nil {
		return nil, io.ErrUnexpectedEOF
	}
	return a.file(name).Open()
}

// part gives nil for the name "", and as much as can be read of a broken part.
func (a *archive) part(name string) (root *node) {
	if name == "" {
		return nil
	}
	file, err := a.open(name)
	if err == nil {
		defer file.Close()
		decoder := newDecoder(file)
		start, startErr := nextElement(decoder)
		if err = startErr; err == nil {
			root, err = readNode(decoder, start)
		}
	}
	if err != nil {
		a.broken = append(a.broken, name)
	}
	return root
}

// gaps names the broken parts.
func (a *archive) gaps() (gaps []reader.Gap) {
	const most = 5
	broken := slices.Compact(slices.Sorted(slices.Values(a.broken)))
	for _, name := range broken[:min(len(broken), most)] {
		gaps = append(gaps, reader.Gap{What: "the rest of the part " + path.Base(name), Why: "The file is damaged there. Save the attachment: its own program may mend it."})
	}
	return gaps
}

// link leads from one part to another, or to the web.
type link struct{ id, kind, target string }

func (a *archive) links(part string) (links []link) {
	folder, file := path.Split(part)
	name := folder + "_rels/" + file + ".rels"
	if a.file(name) == nil {
		return nil
	}
	for _, entry := range a.part(name).elements() {
		target := entry.attribute("Target")
		if fromRoot, isAbsolute := strings.CutPrefix(target, "/"); isAbsolute {
			target = fromRoot
		} else if entry.attribute("TargetMode") != "External" {
			target = path.Join(folder, target)
		}
		if unescaped, err := url.PathUnescape(target); err == nil && a.file(unescaped) != nil {
			target = unescaped
		}
		links = append(links, link{entry.attribute("Id"), path.Base(entry.attribute("Type")), target})
	}
	return links
}

// linked is the first part of a kind that a part leads to, or empty.
func (a *archive) linked(part, kind string) string {
	for _, link := range a.links(part) {
		if link.kind == kind && a.file(link.target) != nil {
			return link.target
		}
	}
	return ""
}

func (a *archive) targets(part string) map[string]string {
	byID := map[string]string{}
	for _, link := range a.links(part) {
		byID[link.id] = link.target
	}
	return byID
}
