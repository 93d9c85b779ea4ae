package journal

import (
	"database/sql"
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"kairos/shared/api/change"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/storage/database"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
)

// A listing counts from an index, and reads only the rows of its page.

const (
	// matchesFilter takes a filter's since, until, app and connection.
	matchesFilter = `time >= ?1 AND time < ?2 AND ?3 IN ('', app) AND ?4 IN ('', connection)`
	// needsOf is SQL for all that decides who may see a change. An index holds it.
	needsOf = `outline -> '$.needs'`
	// matchesAndVisible adds ?5, the apps that are seen whole; ?6, the needs that are seen in the others; and ?7, rows to leave out.
	matchesAndVisible = matchesFilter + ` AND (app IN (SELECT value FROM json_each(?5)) OR app || (` + needsOf + `) IN (SELECT value FROM json_each(?6)))
		AND seq NOT IN (SELECT value FROM json_each(?7))`
)

// rowRef names a change or a refusal, with the time by which the two are put in order.
type rowRef struct {
	seq, time int64
	isRefusal bool
}

// list returns the entries that the filter selects and its rights may see.
func (t tx) list(filter change.Filter) (listing change.Listing, err error) {
	until := int64(math.MaxInt64)
	if !filter.Until.IsZero() {
		until = filter.Until.UnixMilli()
	}
	span := []any{filter.Since.UnixMilli(), until, filter.App, filter.Connection}
	args, selfTest, err := t.visibility(filter, span)
	if err != nil {
		return listing, err
	}
	listing.SelfTest = selfTest
	most := filter.Offset + filter.Limit
	refs, total, err := t.newest("changes", matchesAndVisible, args, most)
	if err != nil {
		return listing, err
	}
	listing.Total = total
	if filter.Refusals {
		span[0] = max(filter.Since.UnixMilli(), t.ago(retention))
		refusals, total, err := t.newest("refusals", matchesFilter, span, most)
		if err != nil {
			return listing, err
		}
		listing.Total += total
		refs = interleave(refs, refusals)
	}
	page, _ := tool.Select(refs, filter.Offset, filter.Limit)
	listing.Entries, err = t.readPage(page)
	return listing, err
}

// visibility completes the arguments of matchesAndVisible, and counts the self-test's changes that they leave out.
func (t tx) visibility(filter change.Filter, span []any) (args []any, selfTest int, err error) {
	whole := list.Drop(filter.Rights.Apps, func(app string) bool { return !filter.Rights.SeesAll(app) })
	seenNeeds, err := t.visibleNeeds(filter.Rights, span)
	if err != nil {
		return nil, 0, err
	}
	old, err := t.tooOld(t.now)
	if err != nil {
		return nil, 0, err
	}
	passedOver, err := database.Column[int64](t.Tx, `SELECT seq FROM changes INDEXED BY changes_by_time WHERE time >= ? AND `+old, span[0])
	if err != nil {
		return nil, 0, err
	}
	args = slices.Concat(span, []any{string(rawjson.Of(whole)), string(rawjson.Of(seenNeeds)), jsonList(passedOver)})
	if filter.Connection != "" {
		return args, 0, nil
	}
	tests, err := t.entries(`seq IN (SELECT seq FROM changes INDEXED BY changes_of_self_test WHERE connection = '`+access.TestConnection+`' AND `+matchesAndVisible+`)`, args...)
	for _, entry := range tests {
		if isSelfTest(entry) {
			passedOver = append(passedOver, entry.Serial)
			selfTest++
		}
	}
	args[len(args)-1] = jsonList(passedOver)
	return args, selfTest, err
}

// jsonList is never null, which NOT IN would take for a value.
func jsonList(numbers []int64) string { return string(rawjson.Of(append([]int64{}, numbers...))) }

// visibleNeeds asks the rights once about each set of collections, in the apps that are not seen whole.
func (t tx) visibleNeeds(rights access.Rights, span []any) (seenNeeds []string, err error) {
	for _, app := range rights.Apps {
		if rights.SeesAll(app) || !rights.Any(app, access.Read) {
			continue
		}
		sets, err := database.Column[string](t.Tx, `SELECT DISTINCT `+needsOf+` FROM changes INDEXED BY changes_to_list WHERE `+matchesFilter+` AND app = ?5`,
			slices.Concat(span, []any{app})...)
		if err != nil {
			return nil, err
		}
		for _, set := range sets {
			var needs []access.Need
			if json.Unmarshal([]byte(set), &needs) == nil && rights.SeesEach(app, needs) {
				seenNeeds = append(seenNeeds, app+set)
			}
		}
	}
	return seenNeeds, nil
}

// newest counts the rows that meet the condition, and gives the last ones written.
func (t tx) newest(table, condition string, args []any, most int) (refs []rowRef, total int, err error) {
	counted := table
	if table == "changes" {
		counted += ` INDEXED BY changes_to_list`
	}
	if err := t.QueryRow(`SELECT count(*) FROM `+counted+` WHERE `+condition, args...).Scan(&total); err != nil {
		return nil, 0, err
	}
	scan := func(rows *sql.Rows, ref *rowRef) error {
		ref.isRefusal = table == "refusals"
		return rows.Scan(&ref.seq, &ref.time)
	}
	// With the total as its limit, the walk back through the table ends at the last match.
	refs, err = database.Rows(t.Tx, scan, `SELECT seq, time FROM `+table+` NOT INDEXED WHERE `+condition+` ORDER BY seq DESC LIMIT `+strconv.Itoa(min(most, total)), args...)
	return refs, total, err
}

// interleave goes by time, but keeps the order of each list, which no wrong clock upsets.
func interleave(changes, refusals []rowRef) (all []rowRef) {
	for _, next := range changes {
		for len(refusals) > 0 && refusals[0].time > next.time {
			all = append(all, refusals[0])
			refusals = refusals[1:]
		}
		all = append(all, next)
	}
	return append(all, refusals...)
}

func (t tx) readPage(page []rowRef) ([]change.Entry, error) {
	var changeSeqs, refusalSeqs []int64
	for _, ref := range page {
		if ref.isRefusal {
			refusalSeqs = append(refusalSeqs, ref.seq)
		} else {
			changeSeqs = append(changeSeqs, ref.seq)
		}
	}
	const onPage = `seq IN (SELECT value FROM json_each(?))`
	changes, err := t.entries(onPage, jsonList(changeSeqs))
	if err != nil {
		return nil, err
	}
	refusals, err := database.Rows(t.Tx, scanRefusal, `SELECT seq, time, connection, app, tool, item, code, reason, remote, client FROM refusals
		WHERE `+onPage+` ORDER BY seq DESC`, jsonList(refusalSeqs))
	if err != nil {
		return nil, err
	}
	entries := []change.Entry{}
	for _, ref := range page {
		from := &changes
		if ref.isRefusal {
			from = &refusals
		}
		entries = append(entries, (*from)[0])
		*from = (*from)[1:]
	}
	return entries, nil
}
