package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"regexp"
	"strconv"

	"kairos/shared/reader"
	"kairos/shared/storage/files"
)

// To read a small file of a large message, the script hands over the source with a stub in the
// place of each large file. Only a file that is read is then fetched.
var (
	withStubs = bodiesJob{SourceBytes: MostFileSourceBytes, StubOver: 512 << 10}
	stubForm  = regexp.MustCompile(`KairosLargeFile0(\d{12})(\d{12})(\d{12})`)
)

// stub says where a file's base64 stands in the source, and how many bytes the file has.
type stub struct {
	text             []byte
	start, end, size int
}

// stubsIn gives the stub that data is the decoding of, or those in it if it is an attached message.
func stubsIn(data []byte) (stubs []stub, isStub bool) {
	if isStub = len(data) == 39; isStub {
		data = base64.StdEncoding.AppendEncode(nil, data)
	}
	for _, found := range stubForm.FindAllSubmatch(data, MostFileSourceBytes/withStubs.StubOver) {
		var numbers [3]int
		for i := range numbers {
			numbers[i], _ = strconv.Atoi(string(found[i+1])) // they are digits
		}
		stubs = append(stubs, stub{found[0], numbers[0], numbers[1], numbers[2]})
	}
	return stubs, isStub
}

// Files is a message whose files are to be read.
type Files struct {
	// Content has stubs for the Data of large files. Load gives their bytes.
	Content
	store   *Store
	message *Message
}

func (s *Store) filesOf(ctx context.Context, r *Message, body FetchedBody) (Files, error) {
	c, err := onlyWhole(s.Parse(ctx, r, body))
	for i, file := range c.Attachments {
		stubs, isStub := stubsIn(file.Data)
		for _, one := range stubs {
			c.Attachments[i].Size += one.end - one.start - len(one.text)
			if isStub {
				c.Attachments[i].Size = one.size
			}
		}
	}
	return Files{c, s, r}, err
}

// Files lists a message's files, and refuses a fragment.
func (s *Store) Files(ctx context.Context, r *Message) (Files, error) {
	bodies, err := s.fetch(ctx, []*Message{r}, withStubs)
	if err != nil {
		return Files{}, err
	}
	return s.filesOf(ctx, r, bodies[0])
}

// EachFiles does so for as many of the messages as there is time for, and gives the rest.
func (s *Store) EachFiles(ctx context.Context, rows []*Message, take func(*Message, Files, error)) (rest []*Message, err error) {
	return s.each(ctx, rows, withStubs, func(r *Message, body FetchedBody) {
		found, err := s.filesOf(ctx, r, body)
		take(r, found, err)
	})
}

// Load gives a file with its bytes.
func (f Files) Load(ctx context.Context, index int) (reader.File, error) {
	listed := f.Attachments[index]
	file := reader.File{Name: listed.Name, Type: listed.Type, Charset: listed.Charset, Data: listed.Data}
	// Mail's own figure may be that of the file in base64.
	err := reader.CheckSize(listed.Size * 3 / 4)
	if err == nil && file.Data == nil {
		file.Data, err = reader.Fetch(func(stage files.Stage) (string, error) {
			return f.store.Extract(ctx, f.message, f.Content, index, stage)
		})
	} else if err == nil {
		file.Data, err = f.withoutStubs(ctx, file.Data)
	}
	return file, err
}

func (f Files) withoutStubs(ctx context.Context, data []byte) ([]byte, error) {
	stubs, isStub := stubsIn(data)
	for _, one := range stubs {
		bodies, err := f.store.fetch(ctx, []*Message{f.message}, bodiesJob{SourceBytes: MostFileSourceBytes, Stretch: []int{one.start, one.end}})
		if err != nil {
			return nil, err
		}
		if !bodies[0].Fits {
			return nil, ErrNotArrived
		}
		if isStub {
			// The parser of messages forgives what mail programs get wrong in base64.
			const head = "Content-Disposition: attachment; filename=a\nContent-Type: application/octet-stream\nContent-Transfer-Encoding: base64\n\n"
			body, err := reader.ParseMessage(ctx, reader.Source{Data: []byte(head + bodies[0].Source)})
			if err != nil || len(body.Attachments) != 1 {
				return nil, cmp.Or(err, error(ErrNotArrived))
			}
			return body.Attachments[0].Data, nil
		}
		data = bytes.Replace(data, one.text, []byte(bodies[0].Source), 1)
		if err := reader.CheckSize(len(data)); err != nil {
			return nil, err
		}
	}
	return data, nil
}
