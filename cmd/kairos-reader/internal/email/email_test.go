package email_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"kairos/cmd/kairos-reader/internal/email"
	"kairos/shared/reader"
)

const (
	byMail   = "(left to Mail)"
	mixed    = "Content-Type: multipart/mixed; boundary=b\n\n"
	inQP     = "\nContent-Transfer-Encoding: quoted-printable\n\n"
	inBase64 = "\nContent-Transfer-Encoding: base64\n\n"
	pdf      = "Content-Type: application/pdf; name=a.pdf\n\nPDF"
)

func parse(source string) reader.Body { return email.Parse(reader.Source{Data: []byte(source)}) }

// sources have their text, then each file's name and bytes.
var sources = map[string]string{
	"Content-Type: text/plain; charset=cp1252" + inQP + "Gr=FCn =93a=94": "Grün “a”",
	"Content-Type: text/plain" + inQP + "Gr=FCn":                         byMail,
	"Content-Type: text/html" + inQP + "<meta charset=3Dkoi8-r>=E4=C1":   byMail,
	"Content-Type: text/plain; charset=latin1\n\nGr\xfcn":                "Grün",
	"Subject: a" + inQP + strings.Repeat("a", 5000) + "=ZZ":              strings.Repeat("a", 5000) + "=ZZ",
	"Subject: a" + inBase64 + " SGVs!\nbG8":                              "Hello",
	"Subject: a" + inBase64 + "SGVsb":                                    byMail,

	mixed + "--b\n\nOne\n--bb\n--b\n" + pdf:                                                "One\n--bb|a.pdf=PDF",
	mixed + "--b \r\n\r\nOne\n--b\n" + pdf + "\r\n--b-->\nEpilogue":                        "One|a.pdf=PDF",
	mixed + "--b\nContent-Type : application/pdf;\nname=a b.pdf\n\nPDF\n--b--":             "|a b.pdf=PDF",
	mixed + "--c\n\nOne\n--c--":                                                            byMail,
	"Content-Type: text/csv; charset=windows-1252; name=a.csv" + inBase64 + "R3L8bg==":     "|a.csv=Gr\xfcn",
	"Content-Type: application/pdf; name=a.pdf" + inBase64 + "SGVsb":                       "|a.pdf=" + byMail,
	"Content-Disposition: inline; filename*0*=utf-8''%C3;\n filename*1*=%9C.txt\n\n":       "|Ü.txt=",
	"Content-Disposition: attachment; filename==?iso-8859-2?q?=A3.txt?=; filename=b\n\nHi": "|Ł.txt=Hi",
}

func TestOddSourcesAreReadOrLeftToMail(t *testing.T) {
	for source, want := range sources {
		body := parse(source)
		got := body.Text
		if body.Garbled {
			got = byMail
		}
		for _, file := range body.Attachments {
			got += fmt.Sprintf("|%s=%s", file.Name, file.Data)
			if file.Data == nil {
				got += byMail
			}
		}
		if got != want {
			t.Errorf("%.200q gives %.200q, want %.200q", source, got, want)
		}
	}
}

func FuzzSource(f *testing.F) {
	for source := range sources {
		f.Add("To: =?koi8-r?b?6c7F0w==?= <i@example.com>; a@example.com\n" + source[:min(len(source), 300)])
	}
	f.Fuzz(func(t *testing.T, source string) {
		body := parse(source)
		if !utf8.ValidString(body.Text) {
			t.Errorf("%q gives the text %q", source, body.Text)
		}
		for _, file := range body.Attachments {
			if file.Name == "" || file.Size > len(source) || (file.Data != nil && len(file.Data) != file.Size) {
				t.Errorf("%q gives the file %+v", source, file)
			}
		}
	})
}
