package document_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"

	"kairos/cmd/kairos-reader/internal/document"
	"kairos/shared/fault"
	"kairos/shared/reader"
	"kairos/shared/simtest"
)

const (
	ticks    = `<p><r><t>Pets: </t></r><r><sym font="Wingdings" char="F0FE"/></r><r><t> yes </t></r><r><sym font="Wingdings" char="F0A8"/></r><r><t> no</t></r></p>`
	half     = `<p><r><t>Take </t></r><oMath><f><num><r><t>1</t></r></num><den><r><t>2</t></r></den></f></oMath><r><t> tablet</t></r></p>`
	remark   = `<p><commentRangeStart id="0"/><r><t>Rent</t></r><commentRangeEnd id="0"/><r><commentReference id="0"/></r><r><t> and deposit</t></r></p>`
	spanning = `<tbl><tr><tc><tcPr><gridSpan val="2"/></tcPr><p><r><t>Total</t></r></p></tc><tc><p><r><t>9</t></r></p></tc></tr></tbl>`
	textEdit = "{\\rtf1\\ansi\\ansicpg1252\\cocoartf2761\n\\cocoatextscaling0\\cocoaplatform0{\\fonttbl\\f0\\fswiss\\fcharset0 Helvetica;}\n{\\colortbl;\\red255\\green255\\blue255;}\n{\\*\\expandedcolortbl;;}\n" +
		"\\pard\\tx566\\pardirnatural\\partightenfactor0\n\n\\f0\\fs24 \\cf0 Gr\\'fc\\'dfe \\uc0\\u8364 5\\\nBo}"
	richTable = `{\rtf1\ansi\trowd\intbl a\par c\par\cell b\cell\row\pard {\v secret}{\field{\*\fldinst HYPERLINK "https://example.com/x"}{\fldrslt Pay}}\par}`
	openText  = `<text><h>Lease</h><list><list-item><p>Rent<s/>950<annotation><creator>Bo</creator><p>Too much</p></annotation></p></list-item></list></text>`
	openSheet = `<spreadsheet><table name="Rent"><table-row><table-cell number-columns-repeated="2"/><table-cell value-type="float" value="-80"><p>80.00</p></table-cell></table-row>` +
		`<table-row number-rows-repeated="1000000"><table-cell number-columns-repeated="16000"/></table-row></table></spreadsheet>`
	ticket  = `{"organizationName":"Rail","boardingPass":{"primaryFields":[{"key":"s","label":"SEAT","value":"12A"},]}}`
	outlook = "BEGIN:VTIMEZONE\nTZID:Customized Time Zone\nBEGIN:STANDARD\nDTSTART:16010101T030000\nTZOFFSETFROM:+0200\nTZOFFSETTO:+0100\nRRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=-1SU;BYMONTH=10\nEND:STANDARD\n" +
		"BEGIN:DAYLIGHT\nDTSTART:16010101T020000\nTZOFFSETFROM:+0100\nTZOFFSETTO:+0200\nRRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=-1SU;BYMONTH=3\nEND:DAYLIGHT\nEND:VTIMEZONE\n"
	oneRow = `<row r="1"><c r="A1" t="inlineStr"><is><t>Rent</t></is></c></row>`
)

func styled(style, text string) string {
	return `<p><pPr><pStyle val="` + style + `"/></pPr><r><t>` + text + `</t></r></p>`
}

// styledWord has styles, of which Heir inherits its numbering, and a comment.
func styledWord(body string) string {
	return zipped("word/document.xml", "<document><body>"+body+"</body></document>",
		"word/_rels/document.xml.rels", `<R><R Id="1" Type="x/numbering" Target="numbering.xml"/><R Id="2" Type="x/styles" Target="styles.xml"/><R Id="3" Type="x/comments" Target="comments.xml"/></R>`,
		"word/numbering.xml", `<n><abstractNum abstractNumId="0"><lvl ilvl="0"><start val="1"/><lvlText val="%1."/></lvl></abstractNum><num numId="1"><abstractNumId val="0"/></num></n>`,
		"word/styles.xml", `<s><style styleId="Clause"><pPr><numPr><numId val="1"/></numPr></pPr></style><style styleId="Heir"><basedOn val="Clause"/></style><style styleId="Secret"><rPr><vanish/></rPr></style></s>`,
		"word/comments.xml", `<comments><comment id="0" author="Bo"><p><r><t>Too much</t></r></p></comment></comments>`)
}

func openDocument(body string) string {
	return zipped("mimetype", "application/vnd.oasis.opendocument.text", "META-INF/manifest.xml", "<manifest/>", "content.xml", "<document-content><body>"+body+"</body></document-content>",
		"F/content.xml", "<math><mfrac><mn>1</mn><mn>2</mn></mfrac><annotation>1 over 2</annotation></math>")
}

func book(fill func(*excelize.File)) string {
	file := excelize.NewFile()
	fill(file)
	data, _ := file.WriteToBuffer()
	return data.String()
}

func formatted(value any, format string) string {
	return book(func(f *excelize.File) {
		style, _ := f.NewStyle(&excelize.Style{CustomNumFmt: &format})
		_ = f.SetCellValue("Sheet1", "A1", value)
		_ = f.SetCellStyle("Sheet1", "A1", "A1", style)
	})
}

var emptyBook = book(func(*excelize.File) {})

// bookOfRows takes the XML of a sheet's rows.
func bookOfRows(rows string) string {
	archive, _ := zip.NewReader(strings.NewReader(emptyBook), int64(len(emptyBook)))
	var files []string
	for _, file := range archive.File {
		opened, _ := file.Open()
		data, _ := io.ReadAll(opened)
		if file.Name == "xl/worksheets/sheet1.xml" {
			data = []byte("<worksheet><sheetData>" + rows + "</sheetData></worksheet>")
		}
		files = append(files, file.Name, string(data))
	}
	return zipped(files...)
}

// winmail takes names and contents in turn.
func winmail(files ...string) string {
	data := []byte("\x78\x9f\x3e\x22\x01\x00")
	add := func(id uint32, value string) {
		data = binary.LittleEndian.AppendUint32(append(data, 2), id)
		data = binary.LittleEndian.AppendUint32(data, uint32(len(value)))
		data = append(append(data, value...), 0, 0)
	}
	for i := 0; i < len(files); i += 2 {
		add(0x69002, "")
		add(0x18010, files[i]+"\x00")
		add(0x6800F, files[i+1])
	}
	return string(data)
}

func encoded(set encoding.Encoding, text string) string {
	data, _ := set.NewEncoder().String(text)
	return data
}

func TestAFileReadsAsItsProgramShowsIt(t *testing.T) {
	const japan, russia, china, korea = "名前,金額\n山田太郎,請求書の合計です", "Здравствуйте, счёт за квартиру нужно оплатить до пятницы", "姓名,金额\n这是本月的账单,请在星期五之前付款", "이름,금액\n이번 달 청구서입니다"
	const adrift = "\n[Comment by Bo: Too much]" // a comment without a place
	for name, c := range map[string]struct{ data, text, said string }{
		"Shift JIS.csv":   {encoded(japanese.ShiftJIS, japan), japan, "guess"},
		"Russian.txt":     {encoded(charmap.Windows1251, russia), russia, "guess"},
		"Chinese.csv":     {encoded(simplifiedchinese.GBK, china), china, "guess"},
		"Korean.csv":      {encoded(korean.EUCKR, korea), korea, "guess"},
		"ticks.docx":      {word(ticks), "Pets: ☑ yes ☐ no", ""},
		"equation.docx":   {word(half), "Take 1/2 tablet", ""},
		"inherited.docx":  {styledWord(styled("Clause", "a") + styled("Heir", "b") + styled("Clause", "c")), "1. a\n2. b\n3. c" + adrift, ""},
		"hidden.docx":     {styledWord(styled("Secret", "a") + styled("None", "b")), "b" + adrift, "hidden text"},
		"comment.docx":    {styledWord(remark), "Rent [Comment by Bo on “Rent”: Too much] and deposit", ""},
		"columns.docx":    {word(spanning), "| Total | | 9 |", ""},
		"unknown.docx":    {word(`<p><r><t>a</t><novelty><thing>b</thing></novelty></r></p>`), "a", "cannot show"},
		"debt.xlsx":       {formatted(-80, "0.00;[Red]0.00"), "[Sheet Sheet1]\n-80.00", ""},
		"brackets.xlsx":   {formatted(-80, "0.00;(0.00)"), "[Sheet Sheet1]\n(80.00)", ""},
		"broken off.xlsx": {bookOfRows(oneRow + `<row r="2"><c r="A2" t="inlineStr"><is><t>A & B</t></is></c></row>`), "[Sheet Sheet1]\nRent", "from row 2 on"},
		"text box.xlsx": {book(func(f *excelize.File) {
			_ = f.AddShape("Sheet1", &excelize.Shape{Cell: "B2", Type: "rect", Paragraph: []excelize.RichTextRun{{Text: "Prices exclude VAT"}}})
		}), "[Sheet Sheet1]\n[Text box at B2] Prices exclude VAT", ""},
		"hidden row.xlsx": {book(func(f *excelize.File) {
			_ = f.SetSheetCol("Sheet1", "A1", &[]any{"Total 900", "Total 90"})
			_ = f.SetRowVisible("Sheet1", 1, false)
		}), "[Sheet Sheet1]\n[hidden row] Total 900\nTotal 90", ""},
		"TextEdit.rtf":  {textEdit, "Grüße €5\nBo", ""},
		"table.rtf":     {richTable, "| a; c | b |\nPay (https://example.com/x)", "hidden text"},
		"lease.odt":     {openDocument(openText), "Lease\n- Rent 950 [Comment by Bo: Too much]", ""},
		"half.odt":      {openDocument(`<text><p>Take <object href="./F"/> tablet</p></text>`), "Take 1/2 tablet", ""},
		"struck.pptx":   {slidesWith(`<p><r><rPr strike="sngStrike"/><t>900</t></r></p>`), "[Slide 1]\nFirst\n\n[Slide 2]\nLast\n~~900~~", ""},
		"rent.ods":      {openDocument(openSheet), "[Sheet Rent]\n,,-80.00", ""},
		"ticket.pkpass": {zipped("pass.json", ticket), "[Wallet pass]\nFrom: Rail\nSEAT: 12A", ""},
		"papers.zip":    {zipped("a/terms.txt", "30 days", "__MACOSX/x", "", "bill.pdf", "%PDF-"), "[File a/terms.txt]\n30 days\n\n[File bill.pdf]", "bill.pdf"},
		"winmail.dat":   {winmail("terms.txt", "30 days"), "[File terms.txt]\n30 days", ""},
		"trailer.ics":   {eventWith("") + "Sent by a booking site\n", "[Event]\nTitle: A", ""},
		"trailer.vcf":   {"BEGIN:VCARD\nFN:Bo\nEND:VCARD\nSent from a phone\n", "Name: Bo", ""},
	} {
		t.Run(name, func(t *testing.T) {
			reading, err := read(name, c.data)
			if said := fmt.Sprint(reading.Notes, reading.Missing, reading.Removed); err != nil || reading.Text != c.text || !strings.Contains(said, c.said) {
				t.Errorf("got %q, %s, %v; want %q", reading.Text, said, err, c.text)
			}
		})
	}
}

func TestInvitationsAsProgramsWriteThem(t *testing.T) {
	for lines, want := range map[string]string{
		"DTSTART;TZID=Customized Time Zone:20270209T100000":                                     `"start":"2027-02-09 09:00","time_zone":"UTC"`,
		"DTSTART;TZID=W. Europe Standard Time:20270209T100000":                                  `"start":"2027-02-09 10:00","time_zone":"Europe/Berlin"`,
		"DTSTART;TZID=Customized Time Zone:20270209T100000\nRRULE:FREQ=WEEKLY":                  `"start":"2027-02-09 10:00","time_zone":"Europe/`,
		"DTSTART:20270209T100000Z\nRRULE:FREQ=DAILY;BYDAY=MO,TU,WE,TH,FR":                       `"repeat":"FREQ=DAILY;BYDAY=MO,TU,WE,TH,FR"`,
		"DTSTART:20270209T000000\nDTEND:20270210T000000\nX-MICROSOFT-CDO-ALLDAYEVENT:TRUE":      `"start":"2027-02-09"`,
		"DTSTART:20270209T100000Z\n" + `X-ALT-DESC:<a href="https://example.com/join">Join</a>`: `https://example.com/join`,
	} {
		reading, err := read("a.ics", calendar(outlook+"BEGIN:VEVENT\nSUMMARY:A\n"+lines+"\nEND:VEVENT\n"))
		if got, _ := json.Marshal(reading.Events); !strings.Contains(string(got), want) {
			t.Errorf("%q gives %s, %v", lines, got, err)
		}
	}
}

func TestAFileIsFoundAtAnyDepth(t *testing.T) {
	file := reader.File{Name: "a.zip", Data: []byte(zipped("first.txt", "1", "winmail.dat", winmail("b.zip", zipped("terms.txt", "30 days"))))}
	paths, err := document.List(file)
	if got := strings.Join(paths, "|"); got != "first.txt|winmail.dat|winmail.dat/b.zip|winmail.dat/b.zip/terms.txt" {
		t.Fatalf("got %s, %v", got, err)
	}
	if found, err := document.Extract(file, 3); string(found.Data) != "30 days" {
		t.Errorf("got %q, %v", found.Data, err)
	}
}

func TestPagesIsReadByItsPreview(t *testing.T) {
	reading, err := read("a.pages", zipped("Index/Document.iwa", "", "preview.jpg", "picture"))
	if err != nil || reading.Instead.Name != "preview.jpg" || len(reading.Missing) != 1 {
		t.Errorf("got %+v, %v", reading, err)
	}
}

func TestBombsAreRefusedInLittleMemory(t *testing.T) {
	zeros := zipped("a.txt", strings.Repeat("\x00", 24<<20))
	nested := zipped("a.txt", "a")
	for range 6 {
		nested = zipped("a.zip", nested)
	}
	var liar bytes.Buffer
	packed, _ := zip.NewReader(strings.NewReader(zeros), int64(len(zeros)))
	raw, _ := packed.File[0].OpenRaw()
	archive := zip.NewWriter(&liar)
	file, _ := archive.CreateRaw(&zip.FileHeader{Name: "word/document.xml", Method: zip.Deflate, CompressedSize64: packed.File[0].CompressedSize64, UncompressedSize64: 10})
	_, _ = io.Copy(file, raw)
	_ = archive.Close()
	for cause, data := range map[string]string{
		"MB unpacked":       zipped("1.zip", zeros, "2.zip", zeros, "3.zip", zeros, "4.zip", zeros, "5.zip", zeros),
		"inside each other": nested,
		"damaged":           liar.String(),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := read("a.zip", data)
		runtime.ReadMemStats(&after)
		if used := (after.TotalAlloc - before.TotalAlloc) >> 20; !fault.Is(err, fault.Unsupported) || !strings.Contains(err.Error(), cause) || used > 20 {
			t.Errorf("got %v after %d MB; want %s", err, used, cause)
		}
	}
}

func fuzzInside(f *testing.F, wrap func(string) string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, inner string) { wantTextOrRefusal(t, wrap(inner)) })
}

const shape = `<sp><spPr><xfrm><off x="1" y="2"/></xfrm></spPr><txBody><p><pPr lvl="1"><buAutoNum type="arabicPeriod"/></pPr><r><t>A</t></r></p></txBody></sp>`

func FuzzWord(f *testing.F) {
	fuzzInside(f, styledWord, clause+cells, ticks, half, remark, spanning, styled("Heir", "a"))
}
func FuzzSlides(f *testing.F) { fuzzInside(f, slidesWith, shape, cells) }
func FuzzSheet(f *testing.F) {
	fuzzInside(f, bookOfRows, oneRow, `<row r="2" hidden="1"><c r="B2" s="0"><f>1</f><v>-8</v></c></row>`)
}
func FuzzOpenDocument(f *testing.F) { fuzzInside(f, openDocument, openText, openSheet) }
func FuzzRTF(f *testing.F) {
	fuzzInside(f, func(rest string) string { return `{\rtf` + rest }, textEdit[5:], richTable[5:])
}

func FuzzWinmail(f *testing.F) {
	const properties = "\x01\x00\x01\x03\x90\x06\x00\x14\x00\x00\x00\x01\x00\x00\x00\x1e\x00\x00\x10\x01\x00\x00\x00\x02\x00\x00\x00Hi\x00\x00\x00\x00"
	fuzzInside(f, func(rest string) string { return winmail()[:4] + rest }, winmail("a.txt", "b")[4:], properties)
}

func FuzzPass(f *testing.F) {
	fuzzInside(f, func(text string) string { return zipped("pass.json", text, "en.lproj/pass.strings", text) }, ticket, `"a" = "b";`)
}

func FuzzInvitation(f *testing.F) {
	fuzzInside(f, calendar, event, ownZone, outlook+"BEGIN:VEVENT\nDTSTART;TZID=Customized Time Zone:20270209T100000\nRRULE:FREQ=DAILY;BYDAY=MO\nEND:VEVENT\n")
}

func BenchmarkLinearKinds(b *testing.B) {
	for name, file := range map[string]func(int) string{
		"styled docx": func(n int) string { return styledWord(strings.Repeat(ticks+half+remark+styled("Heir", "a"), n/16)) },
		"shapes":      func(n int) string { return slidesWith(strings.Repeat(shape, n/8)) },
		"xlsx":        func(n int) string { return bookOfRows(strings.Repeat(`<row><c><v>-8</v></c></row>`, n)) },
		"odt":         func(n int) string { return openDocument(strings.Repeat(openText, n/4)) },
		"rtf":         func(n int) string { return `{\rtf1` + strings.Repeat(richTable, n/4) + "}" },
		"winmail":     func(n int) string { return winmail(strings.Fields(strings.Repeat("a.txt b ", n))...) },
		"pass": func(n int) string {
			return zipped("pass.json", `{"generic":{"backFields":[`+strings.Repeat(`{"key":"a","value":1},`, n)+"]}}")
		},
	} {
		b.Run(name, func(b *testing.B) {
			simtest.Linear(b, func(n int) func() {
				data := file(n)
				return func() { _, _ = read("file", data) }
			})
		})
	}
}
