package document

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kairos/cmd/kairos-reader/internal/email"
	"kairos/shared/fault"
	"kairos/shared/reader"
)

// The limits for files inside files. The size unpacked counts over all levels.
const (
	deepestContainer = 5
	mostMembers      = 5000
	// mostShownMembers of a container have their text in its own.
	mostShownMembers = 100
)

var (
	errTooDeep  = reader.PastLimit(deepestContainer, "archives and messages inside each other")
	errTooLarge = reader.PastLimit(reader.MostUnpackedBytes>>20, "MB unpacked")
	errTooMany  = reader.PastLimit(mostMembers, "files in an archive")
)

func isPastLimit(err error) bool {
	return errors.Is(err, errTooDeep) || errors.Is(err, errTooLarge) || errors.Is(err, errTooMany)
}

// opener reads one file, and keeps count of what it unpacks on the way.
type opener struct {
	depth, members int
	unpacked       uint64
}

// member is a file inside a zip archive, a winmail.dat or a message.
type member struct {
	name string
	open func() (reader.File, error)
}

func memberOf(file reader.File) member {
	return member{file.Name, func() (reader.File, error) { return file, nil }}
}

// membersOf gives none for a file that is no container.
func (o *opener) membersOf(file reader.File) (members []member, err error) {
	switch {
	case starts(file, zipMagic):
		zipped, err := o.openZip(file)
		if err != nil || isDocument(zipped) {
			return nil, err
		}
		return zipMembers(zipped), nil
	case starts(file, tnefMagic):
		return parseTNEF(file.Data).members, nil
	case starts(file, compoundMagic):
		message, err := parseCompound(file.Data)
		return message.members(), err
	case isMessage(file):
		for _, inner := range email.Parse(reader.Source{Data: file.Data}).Attachments {
			members = append(members, memberOf(reader.File{Name: inner.Name, Type: inner.Type, Charset: inner.Charset, Data: inner.Data}))
		}
	}
	return members, nil
}

// walk visits the files inside a file at any depth, by their paths, until visit returns false.
func (o *opener) walk(file reader.File, folder string, visit func(path string, m member) bool) (goesOn bool, err error) {
	members, err := o.membersOf(file)
	if o.depth++; o.depth > deepestContainer && members != nil {
		err = errTooDeep
	}
	defer func() { o.depth-- }()
	if err != nil {
		return false, err
	}
	for _, m := range members {
		if !visit(folder+m.name, m) {
			return false, nil
		}
		if !reader.MayHoldFiles(m.name) {
			continue
		}
		if inner, err := m.open(); err == nil {
			if goesOn, err := o.walk(inner, folder+m.name+"/", visit); isPastLimit(err) || (!goesOn && err == nil) {
				return false, err
			}
		}
	}
	return true, nil
}

// List gives the paths of the files inside a file.
func List(file reader.File) (paths []string, err error) {
	_, err = new(opener).walk(file, "", func(path string, _ member) bool {
		paths = append(paths, path)
		return true
	})
	return paths, err
}

// Extract gives the file at a position of List.
func Extract(file reader.File, position int) (found reader.File, err error) {
	openErr := error(fault.New(fault.NotFound, "The archive has no such file."))
	_, err = new(opener).walk(file, "", func(_ string, m member) bool {
		if position--; position < 0 {
			found, openErr = m.open()
		}
		return position >= 0
	})
	return found, cmp.Or(err, openErr)
}

// withMembers adds the files of a container to its reading: each with its text, or else its name alone.
func (o *opener) withMembers(reading reader.Reading, members []member) (reader.Reading, error) {
	if o.depth++; o.depth > deepestContainer {
		return reading, errTooDeep
	}
	defer func() { o.depth-- }()
	var text strings.Builder
	text.WriteString(reading.Text)
	var unread []string
	for i, m := range members {
		text.WriteString("\n\n[File " + m.name + "]\n")
		var inner reader.Reading
		err := errOnlyByName
		if i < mostShownMembers && text.Len() < reader.MostTextBytes {
			inner, err = o.readMember(m)
		}
		if isPastLimit(err) {
			return reader.Reading{}, err
		}
		if err != nil {
			unread = append(unread, m.name)
			continue
		}
		text.WriteString(inner.Text)
		for _, note := range inner.Notes {
			reading.Notes = append(reading.Notes, m.name+": "+note)
		}
		for _, gap := range inner.Missing {
			reading.Missing = append(reading.Missing, reader.Gap{What: m.name + ": " + gap.What, Why: gap.Why})
		}
		reading.Removed = slices.Compact(append(reading.Removed, inner.Removed...))
	}
	reading.Text = strings.Trim(text.String(), "\n")
	if unread != nil {
		const mostNamed = 10
		what := strings.Join(unread[:min(len(unread), mostNamed)], ", ")
		if len(unread) > mostNamed {
			what += fmt.Sprintf(" and %d more files", len(unread)-mostNamed)
		}
		reading.Missing = append(reading.Missing, reader.Gap{What: what, Why: "Only the name is shown here. In mail_read, give it as attachment to read the file itself."})
	}
	return reading, nil
}

// errOnlyByName is for a file that takes macOS to read, or that there is no room for.
var errOnlyByName = errors.New("read only by its name")

func (o *opener) readMember(m member) (reader.Reading, error) {
	if kind := reader.TypeOf(m.name); kind == "application/pdf" || strings.HasPrefix(kind, "image/") {
		return reader.Reading{}, errOnlyByName
	}
	file, err := m.open()
	if err != nil {
		return reader.Reading{}, err
	}
	reading, err := o.read(file)
	if err == nil && (file.Data == nil || starts(file, "%PDF") || reading.Picture != nil || reading.Instead != nil) {
		err = errOnlyByName
	}
	return reading, err
}
