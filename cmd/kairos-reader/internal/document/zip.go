package document

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"kairos/cmd/kairos-reader/internal/office"
	"kairos/shared/reader"
)

// openZip refuses by the sizes that the archive declares. archive/zip unpacks no more than those.
func (o *opener) openZip(file reader.File) (*zip.Reader, error) {
	zipped, err := zip.NewReader(bytes.NewReader(file.Data), int64(len(file.Data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, reader.Damaged("a zip archive, or a document that is one")
	}
	for _, inner := range zipped.File {
		if o.unpacked += min(inner.UncompressedSize64, reader.MostUnpackedBytes+1); o.unpacked > reader.MostUnpackedBytes {
			return nil, errTooLarge
		}
	}
	if o.members += len(zipped.File); o.members > mostMembers && !office.Is(zipped) {
		return nil, errTooMany
	}
	return zipped, nil
}

func holds(zipped *zip.Reader, name string) bool {
	_, err := fs.Stat(zipped, name)
	return err == nil
}

func isPass(zipped *zip.Reader) bool { return holds(zipped, "pass.json") }

// isIWork recognises Pages, Numbers and Keynote.
func isIWork(zipped *zip.Reader) bool {
	return holds(zipped, "Index/Document.iwa") || holds(zipped, "Index.zip") || holds(zipped, "buildVersionHistory.plist") || holds(zipped, "QuickLook/Preview.pdf")
}

func isDocument(zipped *zip.Reader) bool {
	return office.Is(zipped) || isPass(zipped) || isIWork(zipped)
}

func (o *opener) readZip(file reader.File) (reader.Reading, error) {
	zipped, err := o.openZip(file)
	switch {
	case err != nil:
		return reader.Reading{}, err
	case office.Is(zipped):
		return office.Read(zipped, file.Data)
	case isPass(zipped):
		return readPass(zipped)
	case isIWork(zipped) || slices.Contains([]string{".pages", ".numbers", ".key"}, endingOf(file.Name)):
		return readIWork(zipped)
	}
	if o.depth == 0 {
		// The listing finds a bomb at any depth before a text is unpacked.
		if _, err := List(file); err != nil {
			return reader.Reading{}, err
		}
	}
	return o.withMembers(reader.Reading{}, zipMembers(zipped))
}

// zipMembers leaves out folders, and what the Finder adds.
func zipMembers(zipped *zip.Reader) (members []member) {
	for _, inner := range zipped.File {
		name := inner.Name
		if !utf8.ValidString(name) {
			name, _ = charmap.CodePage437.NewDecoder().String(name) // the format's own character set
		}
		if strings.HasSuffix(name, "/") || strings.HasPrefix(name, "__MACOSX/") || path.Base(name) == ".DS_Store" {
			continue
		}
		members = append(members, member{name, func() (reader.File, error) {
			data, err := unpack(inner)
			return reader.File{Name: path.Base(name), Data: data}, err
		}})
	}
	return members
}

func unpack(inner *zip.File) ([]byte, error) {
	const encrypted = 1
	if inner.Flags&encrypted != 0 {
		return nil, reader.Locked()
	}
	if err := reader.CheckSize(int(inner.UncompressedSize64)); err != nil {
		return nil, err
	}
	opened, err := inner.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, reader.OtherKind("packed by a method other than Deflate")
	}
	var data []byte
	if err == nil {
		defer opened.Close()
		data, err = io.ReadAll(opened)
	}
	if err != nil {
		return nil, reader.Damaged("a zip archive")
	}
	return data, nil
}

// readIWork takes the preview that the file carries, since no kept library reads the rest.
func readIWork(zipped *zip.Reader) (reader.Reading, error) {
	for _, preview := range []struct{ name, shows string }{{"QuickLook/Preview.pdf", ""}, {"preview.jpg", "all but its first page"}, {"QuickLook/Thumbnail.jpg", "all but its first page"}} {
		at := slices.IndexFunc(zipped.File, func(inner *zip.File) bool {
			return inner.Name == preview.name || strings.HasSuffix(inner.Name, "/"+preview.name)
		})
		if at < 0 {
			continue
		}
		data, err := unpack(zipped.File[at])
		reading := reader.Reading{Instead: &reader.File{Name: path.Base(preview.name), Data: data}, Notes: []string{"This is the preview that the document carries."}}
		if preview.shows != "" {
			reading.Missing = []reader.Gap{{What: preview.shows, Why: "Kairos cannot read Pages, Numbers or Keynote. kairos_open shows the message or note, where the user can open it."}}
		}
		return reading, err
	}
	return reader.Reading{}, reader.OtherKind("a Pages, Numbers or Keynote document without a preview")
}
