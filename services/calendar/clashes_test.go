package calendar

import (
	"testing"
	"time"
)

func TestClashesCostWhatIsShown(t *testing.T) {
	v := visibleData{callZones: callZones{time.UTC, time.Unix(0, 0).UTC()}}
	for range 1000 {
		v.events = append(v.events, event{fields: fields{When: when{Start: 3600, End: 7200}}})
	}
	allocations := testing.AllocsPerRun(1, func() {
		if first, total := v.clashes(10); len(first) != 10 || total != 499_500 {
			t.Errorf("%d of %d clashes are shown", len(first), total)
		}
	})
	if allocations > 20_000 {
		t.Errorf("showing 10 clashes took %.0f allocations", allocations)
	}
}
