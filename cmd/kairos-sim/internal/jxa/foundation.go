package jxa

import (
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"
)

// foundation is the little of Foundation and AppKit that scripts need.
func foundation() map[string]any {
	return map[string]any{
		"NSString": stringClass{}, "NSNumber": numberClass{}, "NSDate": dateClass{},
		"NSArray": arrayClass{}, "NSMutableArray": arrayClass{}, "NSURL": urlClass{}, "NSTimeZone": zoneClass{},
		"NSFileHandle": fileClass{}, "NSRunLoop": runLoop{}, "NSRunningApplication": runningClass{}, "NSProcessInfo": processInfoClass{},
		"NSBundle": bundleClass{}, "NSData": dataClass{}, "NSDictionary": dictionaryClass{}, "NSBitmapImageRep": bitmapClass{},
		"NSDateComponents": componentsClass{}, "NSCalendar": calendarClass{}, "NSCalendarIdentifierGregorian": gregorian,
		"NSDateFormatter": formatterClass{"NSDateFormatter"}, "NSISO8601DateFormatter": formatterClass{"NSISO8601DateFormatter"}, "NSLocale": locale{},
		"NSCalendarUnitYear": float64(unitYear), "NSCalendarUnitMonth": float64(unitMonth), "NSCalendarUnitDay": float64(unitDay),
		"NSCalendarUnitHour": float64(unitHour), "NSCalendarUnitMinute": float64(unitMinute), "NSCalendarUnitSecond": float64(unitSecond),
		"NSNotificationCenter": notificationCenter{}, dataAvailable: dataAvailable,
		"NSDateComponentUndefined": float64(Undefined),
		"NSUTF8StringEncoding":     4.0, "NSDefaultRunLoopMode": "kCFRunLoopDefaultMode",
	}
}

type stringClass struct{}

func (stringClass) Kinds() []string                   { return []string{"+NSString"} }
func (c stringClass) Alloc() Bridged                  { return c }
func (stringClass) StringWithString(s string) string  { return s }
func (stringClass) InitWithString(text string) string { return text }
func (stringClass) InitWithDataEncoding(data nsData, encoding int) *string {
	if text := string(data); encoding == 4 && utf8.ValidString(text) {
		return &text
	}
	return nil
}

type nsString string

func (nsString) Kinds() []string                { return []string{"NSString"} }
func (s nsString) DataUsingEncoding(int) nsData { return nsData(s) }

func (s nsString) Length() uint                      { return uint(len(utf16.Encode([]rune(string(s))))) }
func (s nsString) IsEqualToString(other string) bool { return string(s) == other }

type nsData string

func (nsData) Kinds() []string { return []string{"NSData"} }
func (d nsData) Length() uint  { return uint(len(d)) }

type numberClass struct{}

func (numberClass) Kinds() []string                  { return []string{"+NSNumber"} }
func (numberClass) NumberWithInteger(n int) nsNumber { return nsNumber(n) }
func (numberClass) NumberWithInt(n int) nsNumber     { return nsNumber(n) }

type nsNumber float64

func (nsNumber) Kinds() []string        { return []string{"NSNumber"} }
func (n nsNumber) IntegerValue() int    { return int(n) }
func (n nsNumber) IntValue() float64    { return math.Trunc(float64(n)) }
func (n nsNumber) DoubleValue() float64 { return float64(n) }

type dateClass struct{}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }

func (dateClass) Kinds() []string          { return []string{"+NSDate"} }
func (dateClass) Date(s *Script) time.Time { return s.Now() }
func (dateClass) Now(s *Script) time.Time  { return s.Now() }
func (c dateClass) Alloc() Bridged         { return c }
func (dateClass) Init(s *Script) time.Time { return s.Now() }
func (dateClass) DistantPast() time.Time   { return time.Date(1, 1, 2, 0, 0, 0, 0, time.UTC) }
func (dateClass) DistantFuture() time.Time { return time.Date(4001, 1, 1, 0, 0, 0, 0, time.UTC) }
func (dateClass) DateWithTimeIntervalSinceNow(s *Script, n float64) time.Time {
	return s.Now().Add(seconds(n))
}

func (dateClass) DateWithTimeIntervalSince1970(n float64) time.Time {
	return time.UnixMilli(int64(math.Round(n * 1000)))
}

type nsDate struct{ at time.Time }

func (nsDate) Kinds() []string                                { return []string{"NSDate"} }
func (d nsDate) TimeIntervalSince1970() float64               { return float64(d.at.UnixMilli()) / 1000 }
func (d nsDate) TimeIntervalSinceNow(s *Script) float64       { return d.at.Sub(s.Now()).Seconds() }
func (d nsDate) DateByAddingTimeInterval(n float64) time.Time { return d.at.Add(seconds(n)) }

func (d nsDate) TimeIntervalSinceDate(other time.Time) float64 { return d.at.Sub(other).Seconds() }
func (d nsDate) Compare(other time.Time) int                   { return d.at.Compare(other) }
func (d nsDate) Description() string                           { return d.at.UTC().Format("2006-01-02 15:04:05 -0700") }

type arrayClass struct{}

func (arrayClass) Kinds() []string                       { return []string{"+NSArray"} }
func (c arrayClass) Alloc() Bridged                      { return c }
func (arrayClass) Init() Bridged                         { return &nsArray{} }
func (arrayClass) Array() Bridged                        { return &nsArray{} }
func (arrayClass) ArrayWithObject(item Bridged) Bridged  { return &nsArray{[]Bridged{item}} }
func (arrayClass) ArrayWithArray(list []Bridged) Bridged { return &nsArray{list} }

type nsArray struct{ items []Bridged }

func (*nsArray) Kinds() []string { return []string{"NSArray"} }
func (a *nsArray) Count() uint   { return uint(len(a.items)) }
func (a *nsArray) AddObject(item Bridged) error {
	if item == nil {
		return errors.New("object cannot be nil")
	}
	a.items = append(a.items, item)
	return nil
}

func (a *nsArray) ObjectAtIndex(index int) (Bridged, error) {
	if index < 0 || index >= len(a.items) {
		return nil, errors.New("index beyond bounds")
	}
	return a.items[index], nil
}

func (a *nsArray) FirstObject() Bridged {
	first, _ := a.ObjectAtIndex(0)
	return first
}

func (a *nsArray) LastObject() Bridged {
	last, _ := a.ObjectAtIndex(len(a.items) - 1)
	return last
}

// Set is an NSSet, which has no objectAtIndex.
type Set struct{ Items []Bridged }

func (Set) Kinds() []string       { return []string{"NSSet"} }
func (s Set) Count() uint         { return uint(len(s.Items)) }
func (s Set) AllObjects() Bridged { return &nsArray{s.Items} }

type nsError struct {
	domain      string
	code        int
	description string
}

func (*nsError) Kinds() []string                { return []string{"NSError"} }
func (e *nsError) Domain() string               { return e.domain }
func (e *nsError) Code() int                    { return e.code }
func (e *nsError) LocalizedDescription() string { return e.description }

type urlClass struct{}

func (urlClass) Kinds() []string { return []string{"+NSURL"} }

// urlParts are the scheme with the host, where brackets may stand, and the rest.
var (
	urlParts    = regexp.MustCompile(`(?s)^([^/?#]*//[^/?#]*)?(.*)$`)
	validEscape = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)
)

// URLWithString escapes what a URL cannot hold, as it does since macOS 14. Once it has to, it
// escapes the percent signs that were there too.
func (urlClass) URLWithString(text string) *URL {
	if text == "" {
		return nil
	}
	const illegal = "\"<>\\^`{|}"
	parts := urlParts.FindStringSubmatch(text)
	host, rest := parts[1], parts[2]
	if bare := validEscape.ReplaceAllString(rest, ""); escaped(bare, illegal+"[]%") != bare || strings.Count(rest, "#") > 1 {
		path, fragment, hasFragment := strings.Cut(rest, "#")
		rest = escaped(path, illegal+"[]%")
		if hasFragment {
			rest += "#" + escaped(fragment, illegal+"[]%#")
		}
	}
	return &URL{escaped(host, illegal) + rest}
}

func escaped(text, illegal string) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		if b <= ' ' || b > '~' || strings.IndexByte(illegal, b) >= 0 {
			fmt.Fprintf(&out, "%%%02X", b)
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}

// URL is an NSURL.
type URL struct{ Text string }

func (*URL) Kinds() []string          { return []string{"NSURL"} }
func (u *URL) AbsoluteString() string { return u.Text }

func (u *URL) ResourceSpecifier() string {
	_, rest, _ := strings.Cut(u.Text, ":")
	return rest
}

type zoneClass struct{}

func (zoneClass) Kinds() []string                     { return []string{"+NSTimeZone"} }
func (zoneClass) LocalTimeZone(s *Script) *TimeZone   { return &TimeZone{s.Mac.Zone()} }
func (zoneClass) DefaultTimeZone(s *Script) *TimeZone { return &TimeZone{s.Mac.Zone()} }
func (zoneClass) SystemTimeZone(s *Script) *TimeZone  { return &TimeZone{s.Mac.Zone()} }
func (zoneClass) TimeZoneWithName(name string) *TimeZone {
	if zone := LoadZone(name); zone != nil {
		return &TimeZone{zone}
	}
	return nil
}

// LoadZone knows names such as GMT+0200 too. It returns nil for an unknown one.
func LoadZone(name string) *time.Location {
	if name == "UTC" {
		name = "GMT"
	}
	if offset, err := time.Parse("GMT-0700", name); err == nil {
		_, east := offset.Zone()
		return time.FixedZone(name, east)
	}
	if zone, err := time.LoadLocation(name); err == nil && name != "" && name != "Local" {
		return zone
	}
	return nil
}

// ZoneName is Foundation's name for a zone, which calls UTC GMT.
func ZoneName(zone *time.Location) string {
	if zone.String() == "UTC" {
		return "GMT"
	}
	return zone.String()
}

// TimeZone is an NSTimeZone.
type TimeZone struct{ Location *time.Location }

func (*TimeZone) Kinds() []string { return []string{"NSTimeZone"} }
func (z *TimeZone) Name() string  { return ZoneName(z.Location) }
func (z *TimeZone) SecondsFromGMTForDate(at time.Time) int {
	_, east := at.In(z.Location).Zone()
	return east
}

type fileClass struct{}

func (fileClass) Kinds() []string                                { return []string{"+NSFileHandle"} }
func (fileClass) FileHandleWithStandardInput() Bridged           { return fileHandle{} }
func (fileClass) FileHandleWithStandardOutput(s *Script) Bridged { return fileHandle{&s.Stdout} }
func (fileClass) FileHandleWithStandardError(s *Script) Bridged  { return fileHandle{&s.Stderr} }

type fileHandle struct{ out io.Writer }

func (fileHandle) Kinds() []string { return []string{"NSFileHandle"} }

// AvailableData is what a notification announced. It is empty at the end of the input.
func (h fileHandle) AvailableData(s *Script) afterUnlock {
	data := s.availableInput
	if data == nil {
		return h.ReadDataToEndOfFile(s)
	}
	s.availableInput = nil
	return func() Bridged { return *data }
}

func (fileHandle) ReadDataToEndOfFile(s *Script) afterUnlock {
	return func() Bridged {
		data, _ := io.ReadAll(s.Stdin)
		return nsData(data)
	}
}

// WriteData is not buffered, and waits while the reader is behind.
func (h fileHandle) WriteData(s *Script, data nsData) (voidAfterUnlock, error) {
	if h.out == nil {
		return func() {}, errors.New("bad file descriptor")
	}
	_, err := io.WriteString(h.out, string(data))
	return s.Flush, err
}

type runLoop struct{}

func (runLoop) Kinds() []string           { return []string{"+NSRunLoop"} }
func (l runLoop) CurrentRunLoop() Bridged { return l }
func (l runLoop) MainRunLoop() Bridged    { return l }

func (l runLoop) RunModeBeforeDate(s *Script, _ string, until time.Time) afterUnlock {
	return l.RunUntilDate(s, until)
}

func (runLoop) RunUntilDate(s *Script, until time.Time) afterUnlock {
	wait := max(0, until.Sub(s.Now()))
	s.Spend(wait)
	paced := s.WaitsInVain && !s.Mac.Sleeps()
	return func() Bridged {
		if paced {
			time.Sleep(wait / 4)
		}
		due := s.blocks
		s.blocks = nil
		for _, block := range due {
			block()
		}
		return nil
	}
}
