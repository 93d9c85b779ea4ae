package eventkit

import (
	"slices"
	"strings"
	"time"

	"kairos/cmd/kairos-sim/internal/jxa"
)

const (
	reminderKitPath = "/System/Library/PrivateFrameworks/ReminderKit.framework"
	// reminderKitLag is how long a reminder that EventKit made stays unknown to ReminderKit.
	reminderKitLag = 2 * time.Second
	bulkFetchCost  = 170 * time.Microsecond
	oneFetchCost   = 20 * bulkFetchCost
)

// extrasRecord is what only ReminderKit shows of a reminder.
type extrasRecord struct {
	Flagged   bool     `json:"flagged,omitempty"`
	Tags      []string `json:"tags,omitempty"`
	ParentUID string   `json:"parent,omitempty"`
	knownFrom time.Time
}

func (db *Database) reminderKit(script *jxa.Script) map[string]jxa.Bridged {
	switch db.mac.Switch("reminderkit") {
	case "missing":
		return nil
	case "crash":
		script.Crash("Segmentation fault: ReminderKit")
	}
	return map[string]jxa.Bridged{"REMStore": remStoreClass{db}, "REMSaveRequest": saveRequestClass{}}
}

type remStoreClass struct{ db *Database }

func (remStoreClass) Kinds() []string    { return []string{"+REMStore"} }
func (c remStoreClass) Alloc() *remStore { return &remStore{c.db, map[string]*remReminder{}} }

// remStore keeps giving a reminder as it first fetched it.
type remStore struct {
	db      *Database
	fetched map[string]*remReminder
}

func (*remStore) Kinds() []string   { return []string{"REMStore"} }
func (s *remStore) Init() *remStore { return s }

func (s *remStore) reminder(record *reminderRecord) *remReminder {
	if s.fetched[record.UID] == nil {
		s.fetched[record.UID] = &remReminder{s.db, *record}
	}
	return s.fetched[record.UID]
}

func (s *remStore) FetchRemindersWithDACalendarItemUniqueIdentifiersInListError(script *jxa.Script, uids []string, _ jxa.Bridged, out *jxa.ErrorOut) jxa.Bridged {
	if !s.db.granted(reminders) {
		out.Fail("com.apple.reminderkit", -1, "Access denied.")
		return nil
	}
	script.Spend(oneFetchCost + time.Duration(len(uids))*bulkFetchCost)
	wanted := map[string]bool{}
	for _, uid := range uids {
		wanted[uid] = true
	}
	found := jxa.Dictionary{}
	for _, record := range s.db.reminders {
		if wanted[record.UID] && !script.Now().Before(record.knownFrom) {
			found[record.UID] = s.reminder(record)
		}
	}
	return found
}

func (s *remStore) FetchReminderWithObjectIDError(script *jxa.Script, id *objectID, out *jxa.ErrorOut) *remReminder {
	script.Spend(oneFetchCost)
	record := s.db.reminderWithUID(id.uid)
	if record == nil {
		out.Fail("com.apple.reminderkit", -3000, "No such object.")
		return nil
	}
	return s.reminder(record)
}

func (db *Database) reminderWithUID(uid string) *reminderRecord {
	return first(db.reminders, func(r *reminderRecord) bool { return r.UID == uid })
}

type objectID struct{ uid string }

func (*objectID) Kinds() []string { return []string{"REMObjectID"} }

type remReminder struct {
	db     *Database
	record reminderRecord
}

func (*remReminder) Kinds() []string                          { return []string{"REMReminder"} }
func (r *remReminder) DaCalendarItemUniqueIdentifier() string { return r.record.UID }
func (r *remReminder) Storage() remStorage                    { return remStorage{r.record.extrasRecord} }

type remStorage struct{ extras extrasRecord }

func (remStorage) Kinds() []string { return []string{"REMReminderStorage"} }

func (s remStorage) Flagged() int {
	if s.extras.Flagged {
		return 1
	}
	return 0
}

// Hashtags is a set, so it has no order to rely on.
func (s remStorage) Hashtags() jxa.Set {
	var set jxa.Set
	for _, name := range slices.Backward(s.extras.Tags) {
		set.Items = append(set.Items, hashtag(name))
	}
	return set
}

func (s remStorage) ParentReminderID() *objectID {
	if s.extras.ParentUID == "" {
		return nil
	}
	return &objectID{s.extras.ParentUID}
}

type hashtag string

func (hashtag) Kinds() []string { return []string{"REMHashtag"} }
func (h hashtag) Name() string  { return string(h) }

type saveRequestClass struct{}

func (saveRequestClass) Kinds() []string     { return []string{"+REMSaveRequest"} }
func (saveRequestClass) Alloc() *saveRequest { return &saveRequest{} }

type saveRequest struct {
	db      *Database
	touched []string
	changes []func()
}

func (*saveRequest) Kinds() []string { return []string{"REMSaveRequest"} }

func (q *saveRequest) InitWithStore(s *remStore) *saveRequest {
	q.db = s.db
	return q
}

func (q *saveRequest) UpdateReminder(r *remReminder) *changeItem {
	q.touched = append(q.touched, r.record.CalendarID)
	return &changeItem{q, r.record}
}

func (q *saveRequest) AddReminderWithTitleToReminderSubtaskContextChangeItem(title string, in *subtaskContext) *changeItem {
	now, parent := q.db.mac.Now().UTC(), in.item.record
	record := &reminderRecord{itemRecord: itemRecord{CalendarID: parent.CalendarID, Title: title, Modified: now}}
	q.db.renew(record)
	record.extrasRecord = extrasRecord{ParentUID: parent.UID}
	q.changes = append(q.changes, func() { q.db.reminders = append(q.db.reminders, record) })
	return &changeItem{q, *record}
}

func (q *saveRequest) SaveSynchronouslyWithError(script *jxa.Script, out *jxa.ErrorOut) bool {
	through := &store{db: q.db}
	if code := through.refusal(reminders, q.touched...); code != 0 {
		return out.Fail("com.apple.reminderkit", -1, "The change is not allowed.")
	}
	return through.write(script, reminders, true, func() {
		for _, change := range q.changes {
			change()
		}
	})
}

type changeItem struct {
	request *saveRequest
	record  reminderRecord
}

func (*changeItem) Kinds() []string                   { return []string{"REMReminderChangeItem"} }
func (c *changeItem) HashtagContext() *hashtagContext { return &hashtagContext{c} }
func (c *changeItem) FlaggedContext() *flaggedContext { return &flaggedContext{c} }

// SubtaskContext is nil for a subtask, and in any account but iCloud.
func (c *changeItem) SubtaskContext() *subtaskContext {
	if c.record.ParentUID != "" || c.request.db.calendar(c.record.CalendarID).Account != "iCloud" {
		return nil
	}
	return &subtaskContext{c}
}

func (c *changeItem) onSave(change func(*reminderRecord)) {
	db := c.request.db
	c.request.changes = append(c.request.changes, func() {
		if stored := db.reminderWithUID(c.record.UID); stored != nil {
			change(stored)
			stored.Modified = db.mac.Now().UTC()
		}
	})
}

type subtaskContext struct{ item *changeItem }

func (*subtaskContext) Kinds() []string { return []string{"REMReminderSubtaskContextChangeItem"} }

type flaggedContext struct{ item *changeItem }

func (*flaggedContext) Kinds() []string { return []string{"REMReminderFlaggedContextChangeItem"} }

func (c *flaggedContext) SetFlagged(flagged int) {
	c.item.onSave(func(r *reminderRecord) { r.Flagged = flagged != 0 })
}

type hashtagContext struct{ item *changeItem }

func (*hashtagContext) Kinds() []string { return []string{"REMReminderHashtagContextChangeItem"} }

// AddHashtagWithTypeName drops spaces without a word.
func (c *hashtagContext) AddHashtagWithTypeName(_ int, name string) hashtag {
	name = strings.ReplaceAll(name, " ", "")
	c.item.onSave(func(r *reminderRecord) {
		if !slices.ContainsFunc(r.Tags, func(tag string) bool { return strings.EqualFold(tag, name) }) {
			r.Tags = slices.Sorted(slices.Values(append(slices.Clone(r.Tags), name)))
		}
	})
	return hashtag(name)
}

func (c *hashtagContext) RemoveHashtag(gone hashtag) {
	c.item.onSave(func(r *reminderRecord) {
		r.Tags = slices.DeleteFunc(slices.Clone(r.Tags), func(tag string) bool { return tag == string(gone) })
	})
}
