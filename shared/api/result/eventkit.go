package result

// ListedCalendar is a calendar or a reminder list, which EventKit treats as one kind.
type ListedCalendar struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Path      string `json:"path"`
	Account   string `json:"account"`
	Writable  bool   `json:"writable"`
	IsDefault bool   `json:"is_default"`
}

// ManagedCalendar is the result of calendar_manage and reminders_manage.
type ManagedCalendar struct {
	ListedCalendar
	Deleted bool `json:"deleted,omitempty"`
}

// Repeat says how an event or a reminder repeats.
type Repeat struct {
	Recurring bool     `json:"recurring,omitempty"`
	Rule      string   `json:"repeat,omitempty"`
	Words     string   `json:"repeat_text,omitempty"`
	NextDates []string `json:"next_dates,omitempty"`
}

// Adjustment is a field that the Mac stored otherwise than it was asked to, without loss.
type Adjustment struct {
	Field  string `json:"field"`
	Asked  string `json:"asked"`
	Stored string `json:"stored"`
}
