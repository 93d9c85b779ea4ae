// Package office reads docx, xlsx and pptx files, which are zipped XML.
package office

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"path"
	"strings"

	"kairos/shared/reader"
)

// Read tells the three kinds apart by what the archive holds.
func Read(data []byte) (reader.Reading, error) {
	zipped, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return reader.Reading{}, reader.Damaged("an Office document")
	}
	a := &archive{files: map[string]*zip.File{}}
	// archive/zip refuses to unpack more than a file declares.
	var unpacked uint64
	for _, file := range zipped.File {
		a.files[file.Name] = file
		if unpacked += min(file.UncompressedSize64, reader.MostUnpackedBytes+1); unpacked > reader.MostUnpackedBytes {
			return reader.Reading{}, reader.PastLimit(reader.MostUnpackedBytes>>20, "MB unpacked")
		}
	}
	switch main := a.mainPart(); {
	case strings.HasPrefix(main, "word/"):
		return a.reading(a.word(main))
	case strings.HasPrefix(main, "ppt/"):
		return a.reading(a.slides(main))
	case strings.HasPrefix(main, "xl/"):
		return a.sheets(main, data)
	}
	return reader.Reading{}, reader.Unknown()
}

type archive struct {
	files map[string]*zip.File
	// damaged says that a part which the document names could not be read.
	damaged bool
}

func (a *archive) mainPart() string {
	for _, link := range a.links("") {
		if link.kind == "officeDocument" {
			return link.target
		}
	}
	for _, usual := range []string{"word/document.xml", "ppt/presentation.xml", "xl/workbook.xml"} {
		if a.files[usual] != nil {
			return usual
		}
	}
	return ""
}

// node is an XML element. Its methods take nil for one that is absent.
type node struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Text       string     `xml:",chardata"`
	Children   []*node    `xml:",any"`
}

func (a *archive) part(name string) *node {
	var root node
	if a.files[name] == nil {
		a.damaged = true
		return &root
	}
	file, err := a.files[name].Open()
	if err == nil {
		defer file.Close()
		err = xml.NewDecoder(file).Decode(&root)
	}
	a.damaged = a.damaged || err != nil
	return &root
}

// find follows a path of names.
func (n *node) find(names ...string) *node {
	if n == nil || len(names) == 0 {
		return n
	}
	for _, child := range n.Children {
		if child.XMLName.Local == names[0] {
			return child.find(names[1:]...)
		}
	}
	return nil
}

func (n *node) all(name string) (found []*node) {
	if n == nil {
		return nil
	}
	for _, child := range n.Children {
		if child.XMLName.Local == name {
			found = append(found, child)
		}
	}
	return found
}

// attribute prefers one with a namespace: a slide has both id and r:id.
func (n *node) attribute(name string) (value string) {
	if n == nil {
		return ""
	}
	for _, a := range n.Attributes {
		if a.Name.Local == name && (value == "" || a.Name.Space != "") {
			value = a.Value
		}
	}
	return value
}

func (n *node) value(names ...string) string { return n.find(names...).attribute("val") }

func (n *node) isOn(name string) bool {
	value := n.value(name)
	return n.find(name) != nil && value != "0" && value != "false" && value != "off"
}

// link leads from one part to another, or to the web.
type link struct{ id, kind, target string }

func (a *archive) links(part string) (links []link) {
	folder, file := path.Split(part)
	name := folder + "_rels/" + file + ".rels"
	if a.files[name] == nil {
		return nil
	}
	for _, entry := range a.part(name).Children {
		target := entry.attribute("Target")
		if fromRoot, isAbsolute := strings.CutPrefix(target, "/"); isAbsolute {
			target = fromRoot
		} else if entry.attribute("TargetMode") != "External" {
			target = path.Join(folder, target)
		}
		links = append(links, link{entry.attribute("Id"), path.Base(entry.attribute("Type")), target})
	}
	return links
}

func (a *archive) targets(part string) map[string]string {
	byID := map[string]string{}
	for _, link := range a.links(part) {
		byID[link.id] = link.target
	}
	return byID
}
