package jxa

import (
	"bytes"
	"encoding/base64"
	"image/jpeg"
	"image/png"
	"slices"
	"strings"
	"time"
	"unicode"
)

// scanMark starts the text that a simulated picture shows. It follows the picture's own bytes.
const scanMark = "SimScan:"

type dataClass struct{}

func (dataClass) Kinds() []string  { return []string{"+NSData"} }
func (c dataClass) Alloc() Bridged { return c }
func (dataClass) InitWithBase64EncodedStringOptions(text string, _ int) Bridged {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return nil
	}
	return nsData(data)
}

func (d nsData) Base64EncodedStringWithOptions(int) string {
	return base64.StdEncoding.EncodeToString([]byte(d))
}

type dictionaryClass struct{}

func (dictionaryClass) Kinds() []string     { return []string{"+NSDictionary"} }
func (dictionaryClass) Dictionary() Bridged { return emptyDictionary{} }

type emptyDictionary struct{}

func (emptyDictionary) Kinds() []string { return []string{"NSDictionary"} }

type bitmapClass struct{}

func (bitmapClass) Kinds() []string { return []string{"+NSBitmapImageRep"} }

// ImageRepWithData takes a PNG after any header as a HEIC photo.
func (bitmapClass) ImageRepWithData(data nsData) Bridged {
	start := strings.Index(string(data), "\x89PNG")
	picture, err := png.Decode(strings.NewReader(string(data[max(start, 0):])))
	var encoded bytes.Buffer
	if err != nil || jpeg.Encode(&encoded, picture, nil) != nil {
		return nil
	}
	_, shown, _ := strings.Cut(string(data), scanMark)
	return bitmap(encoded.String() + scanMark + shown)
}

// bitmap holds its JPEG.
type bitmap string

func (bitmap) Kinds() []string { return []string{"NSBitmapImageRep"} }
func (b bitmap) RepresentationUsingTypeProperties(kind int, _ emptyDictionary) Bridged {
	const asJPEG = 3
	if kind != asJPEG {
		return nil
	}
	return nsData(b)
}

type textRequestClass struct{}

func (textRequestClass) Kinds() []string  { return []string{"+VNRecognizeTextRequest"} }
func (c textRequestClass) Alloc() Bridged { return c }
func (textRequestClass) Init() Bridged    { return &textRequest{} }

type textRequest struct {
	fast            bool
	detectsLanguage bool
	results         []Bridged
}

func (*textRequest) Kinds() []string                           { return []string{"VNRecognizeTextRequest"} }
func (r *textRequest) SetRecognitionLevel(level int)           { r.fast = level == 1 }
func (r *textRequest) SetAutomaticallyDetectsLanguage(on bool) { r.detectsLanguage = on }
func (r *textRequest) Results() []Bridged                      { return r.results }

type handlerClass struct{}

func (handlerClass) Kinds() []string  { return []string{"+VNImageRequestHandler"} }
func (c handlerClass) Alloc() Bridged { return c }
func (handlerClass) InitWithDataOptions(data nsData, _ emptyDictionary) Bridged {
	return imageHandler(data)
}

type imageHandler string

func (imageHandler) Kinds() []string { return []string{"VNImageRequestHandler"} }

// PerformRequestsError reads only ASCII, unless the request is accurate and detects the language.
func (h imageHandler) PerformRequestsError(s *Script, requests []*textRequest, failure *ErrorOut) bool {
	if !s.startVision(requests) {
		return failure.Fail("com.apple.Vision", 9, "Could not create inference context")
	}
	_, shown, _ := strings.Cut(string(h), scanMark)
	if strings.Contains(shown, "SimFail") {
		return failure.Fail("com.apple.Vision", 9, "Could not create inference context")
	}
	for _, request := range requests {
		for line := range strings.Lines(shown) {
			isLegible := (request.detectsLanguage && !request.fast) || !strings.ContainsFunc(line, func(r rune) bool { return r > unicode.MaxASCII })
			line = strings.TrimSpace(line)
			if line != "" && isLegible {
				request.results = append(request.results, observation(line))
			}
		}
	}
	return true
}

const visionNotice = "Unable to find a valid E5 in provided path"

// startVision pays for the requests, and reports whether their models could be loaded.
func (s *Script) startVision(requests []*textRequest) bool {
	const fast, accurate, compiling = 30 * time.Millisecond, time.Second, 90 * time.Second
	if s.Mac.On("vision.noise") && s.lastWords == "" {
		s.Stdout.WriteString(visionNotice)
		s.lastWords = visionNotice
	}
	if !slices.ContainsFunc(requests, func(r *textRequest) bool { return !r.fast }) {
		s.Spend(fast)
		return true
	}
	if s.Mac.Switch("vision.accurate") == "fails" {
		return false
	}
	if s.Mac.Harsh() && !s.Mac.VisionIsWarm {
		s.Spend(compiling - accurate)
	}
	s.Spend(accurate)
	s.Mac.VisionIsWarm = s.Mac.VisionIsWarm || (s.Mac.Harsh() && !s.Overdue())
	return true
}

type observation string

func (observation) Kinds() []string               { return []string{"VNRecognizedTextObservation"} }
func (o observation) TopCandidates(int) []Bridged { return []Bridged{candidate(o)} }

type candidate string

func (candidate) Kinds() []string  { return []string{"VNRecognizedText"} }
func (c candidate) String() string { return string(c) }
