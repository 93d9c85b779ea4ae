package document_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"kairos/cmd/kairos-reader/internal/document"
	"kairos/shared/fault"
	"kairos/shared/reader"
	"kairos/shared/simtest"
)

// zipped takes names and contents in turn.
func zipped(files ...string) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for i := 0; i < len(files); i += 2 {
		header := &zip.FileHeader{Name: files[i]}
		if len(files[i+1]) > 1<<20 { // packing less would only slow the fuzzers
			header.Method = zip.Deflate
		}
		file, _ := archive.CreateHeader(header)
		_, _ = file.Write([]byte(files[i+1]))
	}
	_ = archive.Close()
	return data.String()
}

const (
	clause  = `<p><pPr><numPr><ilvl val="0"/><numId val="1"/></numPr></pPr><r><t>Rent is </t></r><del><r><delText>900</delText></r></del><r><t> 950</t></r><r><rPr><vanish/></rPr><t>secret</t></r></p>`
	cells   = `<tbl><tr><tc><p/></tc><tc><p><r><t>40</t></r></p></tc></tr></tbl>`
	event   = "BEGIN:VEVENT\nSUMMARY:Fair\nDTSTART;VALUE=DATE:20270309\nDTEND;VALUE=DATE:20270311\nEND:VEVENT\n"
	card    = "BEGIN:VCARD\nVERSION:2.1\nN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:M=C3=BC=\nller;Bo\nTEL;CELL:+1 555 0100\nitem1.EMAIL;type=INTERNET:bo@example.net\nEND:VCARD\n"
	ownZone = "BEGIN:VTIMEZONE\nTZID:Custom\nBEGIN:STANDARD\nDTSTART:16010101T030000\nTZOFFSETTO:+0100\nRRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10\nEND:STANDARD\n" +
		"BEGIN:DAYLIGHT\nDTSTART:16010101T020000\nTZOFFSETTO:+0200\nRRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3\nEND:DAYLIGHT\nEND:VTIMEZONE\n" +
		"BEGIN:VEVENT\nSUMMARY:Call\nDTSTART;TZID=Custom:20270709T150000\nEND:VEVENT\n"
)

func calendar(items string) string { return "BEGIN:VCALENDAR\n" + items + "END:VCALENDAR\n" }

func eventWith(lines string) string {
	return calendar("BEGIN:VEVENT\nSUMMARY:A\n" + lines + "\nEND:VEVENT\n")
}

func word(body string) string {
	return zipped("word/document.xml", "<document><body>"+body+"</body></document>",
		"word/_rels/document.xml.rels", `<R><R Id="1" Type="x/numbering" Target="numbering.xml"/></R>`,
		"word/numbering.xml", `<n><abstractNum abstractNumId="0"><lvl ilvl="0"><start val="4"/><lvlText val="§%1"/></lvl></abstractNum><num numId="1"><abstractNumId val="0"/></num></n>`)
}

func slides() string { return slidesWith("") }

func slidesWith(more string) string {
	return zipped("ppt/presentation.xml", `<p xmlns:r="r"><sldIdLst><sldId id="9" r:id="b"/><sldId r:id="a" id="8"/></sldIdLst></p>`,
		"ppt/_rels/presentation.xml.rels", `<R><R Id="a" Target="slides/1.xml"/><R Id="b" Target="/ppt/slides/2.xml"/></R>`,
		"ppt/slides/1.xml", "<sld><p><r><t>Last</t></r></p>"+more+"</sld>", "ppt/slides/2.xml", "<sld><p><r><t>First</t></r></p></sld>")
}

func sheet() string {
	book := excelize.NewFile()
	_ = book.SetSheetRow("Sheet1", "A1", &[]any{"Rent, due", nil, 46455})
	day, _ := book.NewStyle(&excelize.Style{NumFmt: 14})
	_ = book.SetCellStyle("Sheet1", "C1", "C1", day)
	_ = book.AddComment("Sheet1", excelize.Comment{Cell: "A1", Text: "Unpaid"})
	_ = book.SetCellFormula("Sheet1", "B1", "C1*2")
	data, _ := book.WriteToBuffer()
	return data.String()
}

func blank(width, height int) string {
	var data bytes.Buffer
	_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, width, height)))
	return data.String()
}

func read(name, data string) (reader.Reading, error) {
	return document.Read(reader.File{Name: name, Data: []byte(data)})
}

func TestFilesAreRead(t *testing.T) {
	for name, c := range map[string]struct{ data, want string }{
		"late accent.txt":        {strings.Repeat("a", 2000) + "ü", strings.Repeat("a", 2000) + "ü"},
		"windows.csv":            {"Gr\xfcn;5 \x80\r\n", "Grün;5 €"},
		"utf-16.txt":             {"\xff\xfeG\x00\xfc\x00", "Gü"},
		"page.html":              {"<p>$12<sup>99</sup>", "$12^(99)"},
		"message.eml":            {"From: bo@example.net\nSubject: Gate\n\n4711", "From: bo@example.net\nSubject: Gate\n\n4711"},
		"days.ics":               {"\ufeff" + calendar(event), "[Event]\nTitle: Fair\nWhen: 2027-03-09 to 2027-03-10"},
		"own zone.ics":           {calendar(ownZone), "[Event]\nTitle: Call\nWhen: 2027-07-09 13:00 (UTC)"},
		"android.vcf":            {card, "Name: Bo Müller\nEmail: bo@example.net\nPhone: +1 555 0100 (mobile)"},
		"outlook.vcf":            {"BEGIN:VCARD\nFN:Bo\nNICKNAME:B\nTEL;PAGER:555 0103\nURL:http\\://example.com/a;b\nNOTE;QUOTED-PRINTABLE:a=3Db\nEND:VCARD", "Name: Bo\nNickname: B\nPhone: 555 0103 (pager)\nLink: http://example.com/a;b\nNote: a=b"},
		"folded in a letter.ics": {eventWith("LOCATION:K\xc3\r\n \xb6ln"), "[Event]\nTitle: A\nWhere: Köln"},
		"careless.ics":           {eventWith("DTSTART:2027-03-09T10:00Z\nORGANIZER;CN=Lind, \"Bo\":mailto:bo@example.net\nDESCRIPTION:Join\\: here\nor there"), "[Event]\nTitle: A\nWhen: 2027-03-09 10:00 (UTC)\nOrganizer: Lind, Bo <bo@example.net>\nNotes: Join: here\nor there"},
		"colon in a zone.ics":    {eventWith("DTSTART;TZID=(UTC+01:00) Bern, Rom:20270309T100000"), "[Event]\nTitle: A\nWhen: 2027-03-09 10:00 ((UTC+01:00) Bern, Rom)"},
		"odd start.ics":          {eventWith("DTSTART:9 March"), "[Event]\nTitle: A\nWhen: 9 March"},
		"form.docx":              {word(`<p><r><checkBox><checked/></checkBox><checkBox><default val="0"/></checkBox><instrText>HYPERLINK "https://example.com/x"</instrText><t>Pay</t></r></p>`), "[x] [ ] (https://example.com/x) Pay"},
		"lease.docx":             {word(clause + clause + cells), "§4 Rent is ~~900~~ 950\n§5 Rent is ~~900~~ 950\n| | 40 |"},
		"talk.pptx":              {slides(), "[Slide 1]\nFirst\n\n[Slide 2]\nLast"},
		"rent.xlsx":              {sheet(), "[Sheet Sheet1]\n\"Rent, due\",,2027-03-09\n[Comment on A1] Unpaid"},
	} {
		t.Run(name, func(t *testing.T) {
			if reading, err := read(name, c.data); err != nil || reading.Text != c.want {
				t.Errorf("got %q, %v; want %q", reading.Text, err, c.want)
			}
		})
	}
}

func TestAnEventHasTheFieldsOfCalendarCreate(t *testing.T) {
	reading, _ := read("a.ics", calendar("BEGIN:VEVENT\nSUMMARY:Crew\nDTSTART;TZID=Europe/Lisbon:20270309T100000\nDTEND:20270309T110000Z\nRRULE:FREQ=WEEKLY;BYDAY=TU,TH\nBEGIN:VALARM\nTRIGGER:-PT15M\nEND:VALARM\nEND:VEVENT\n"))
	got, _ := json.Marshal(reading.Events)
	if want := `[{"title":"Crew","start":"2027-03-09 10:00","end":"2027-03-09 11:00","time_zone":"Europe/Lisbon","repeat":"FREQ=WEEKLY;BYDAY=TU,TH","alerts":["15m"]}]`; string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestACardHasTheFieldsOfContactsCreate(t *testing.T) {
	reading, _ := read("a.vcf", "BEGIN:VCARD\nN:Lind;Bo;Erik;Dr.;\nTEL;type=WORK;type=FAX:555 0101\nitem1.TEL:555 0102\nitem1.X-ABLabel:Boat\n"+
		"ADR;type=HOME:;;1 Main St\\nFlat 2;Leeds;;LS1;UK\nBDAY:--0309\nEND:VCARD")
	got, _ := json.Marshal(reading.Contacts[0].Create)
	want := `{"first_name":"Bo Erik","last_name":"Lind","birthday":"--03-09","add_phone":["555 0101 (work fax)","555 0102 (Boat)"],"add_address":["1 Main St, Flat 2; Leeds; ; LS1; UK (home)"]}`
	if string(got) != want || reading.Contacts[0].Name != "Dr. Bo Erik Lind" {
		t.Errorf("got %s for %s", got, reading.Contacts[0].Name)
	}
}

func TestWhatCannotBeShownIsNamed(t *testing.T) {
	for name, c := range map[string]struct{ data, want string }{
		"formulas.xlsx": {sheet(), "without being calculated"},
		"import.docx":   {word("<altChunk/>"), "embedded"},
		"series.ics":    {calendar(strings.NewReplacer("SUMMARY:", "RRULE:FREQ=WEEKLY\nSUMMARY:", "BYMONTH=3", "BYMONTH=5").Replace(ownZone)), "organizer's zone"},
	} {
		t.Run(name, func(t *testing.T) {
			reading, _ := read(name, c.data)
			if said := fmt.Sprint(reading.Notes, reading.Missing); !strings.Contains(said, c.want) {
				t.Errorf("got %s", said)
			}
		})
	}
}

func TestALargePictureIsScaled(t *testing.T) {
	reading, err := read("a.png", blank(3136, 200))
	if err != nil || reading.Picture.Width != 1568 || reading.Picture.Height != 100 || reading.Picture.Type != "image/jpeg" {
		t.Errorf("got %+v, %v", reading.Picture, err)
	}
}

func TestBadFilesAreRefusedWithTheCause(t *testing.T) {
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, _ = archive.CreateRaw(&zip.FileHeader{Name: "word/document.xml", UncompressedSize64: 1 << 40})
	_ = archive.Close()
	for name, c := range map[string]struct{ data, want string }{
		"cut.docx":    {word(clause)[:200], "damaged"},
		"broken.docx": {word("<p>"), "damaged"},
		"bomb.docx":   {bomb.String(), "100 MB unpacked"},
		"locked.xlsx": {"\xd0\xcf\x11\xe0 E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00", "password"},
		"cut.png":     {blank(50, 50)[:50], "damaged"},
		"cut.ics":     {"BEGIN:VCALENDAR\nBEGIN:VEVENT\nA;", "damaged"},
		"sound.pages": {zipped("Index/Document.iwa", "b"), "Pages"},
		"program":     {"\x7fELF\x02\x00\x00", "kind of file"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := read(name, c.data); !fault.Is(err, fault.Unsupported) || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func wantTextOrRefusal(t *testing.T, data string) {
	if _, err := read("file", data); err != nil && !fault.Is(err, fault.Unsupported) {
		t.Errorf("%q gives %v", data, err)
	}
}

func FuzzFile(f *testing.F) {
	for _, data := range []string{calendar(event), calendar(ownZone), eventWith("A;B=c\"d\":e\nf"), card, slides(), sheet(), blank(2, 2), zipped("a.zip", zipped("b", "c"))} {
		f.Add(data)
	}
	f.Fuzz(wantTextOrRefusal)
}

func BenchmarkLinearRead(b *testing.B) {
	for name, file := range map[string]func(int) string{
		"docx":       func(n int) string { return word(strings.Repeat(clause+cells, n/4)) },
		"ics":        func(n int) string { return calendar(strings.Repeat(event, n)) },
		"mended ics": func(n int) string { return eventWith("DESCRIPTION:" + strings.Repeat("Some words\n", n)) },
		"pptx":       func(n int) string { return slidesWith(strings.Repeat(cells, n/4)) },
		"vcf":        func(n int) string { return strings.Repeat(card, n) },
	} {
		b.Run(name, func(b *testing.B) {
			simtest.Linear(b, func(n int) func() {
				data := file(n)
				return func() { _, _ = read("file", data) }
			})
		})
	}
}
