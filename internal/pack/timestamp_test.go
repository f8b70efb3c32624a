package pack

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

func find(text string) (Timestamp, bool) {
	return FindTimestamp(source.New("", text), source.Range{End: len(text)})
}

func TestSpellingsOfOneMoment(t *testing.T) {
	want := time.Date(2027, 1, 2, 6, 30, 0, 0, time.UTC)
	for _, text := range []string{
		"2027-01-02 14:30 +08:00", "2027-01-02T14:30:00+0800", "2027/1/2 14:30 +08", "2027.01.02 14:30 UTC+8",
		"2027-01-02 14:30，UTC+8，by codex", "2027-01-02 14:30 GMT +8", `"2027-01-02T06:30:00.000Z"`,
		"2027-01-02t06:30z",
		"2027年1月2日 14:30 北京时间", "北京时间 2027-01-02 14:30", "2027 年 1 月 2 日 星期六 下午2点30分（北京时间）",
		"２０２７－０１－０２　１４：３０　＋０８：００", "**2027-01-02 14:30 (+08:00)**",
		"2027-01-02 14:30 Asia/Shanghai",
		"2027-01-02 07:30 (Europe/Berlin, UTC+1)", "2027-01-02 14:30 CST (UTC+8)", "2027-01-02 (Sat) at 2:30 pm HKT",
		"2027-01-02 12:00 UTC+5:30", "2027-01-01 22:30 −08:00", "2027-01-02 03:30 America/Argentina/Buenos_Aires",
		"2027-01-02 06:30 utc", "January 2, 2027 at 6:30 AM UTC", "Sat, 2nd Jan 2027 14:30 +0800", "1/1/2027 22:30 -08:00",
	} {
		got, ok := find(text)
		if !ok || !got.HasTime || !got.HasZone || !got.Earliest.Equal(want) || got.Latest.Sub(want) >= time.Minute {
			t.Errorf("%q: %+v", text, got)
		}
	}
}

func TestVagueTimestampsSpanTheirReadings(t *testing.T) {
	for _, c := range []struct {
		text, earliest, latest string
		hasTime, hasZone       bool
	}{
		{"2027-01-02 14:30", "01-02 00:30", "01-03 02:30", true, false},
		{"2027-01-02 14:30 CST", "01-02 06:30", "01-02 20:30", true, true},
		{"2027-01-02 14:30-15:00", "01-02 00:30", "01-03 02:30", true, false},
		{"2027-01-02 14:30 by codex", "01-02 00:30", "01-03 02:30", true, false},
		{"2027-01-02 — text", "01-01 10:00", "01-03 11:59", false, false},
		{"2027-01-02 UTC everywhere", "01-01 10:00", "01-03 11:59", false, false},
		{"2027-01-02 (Europe/Berlin, UTC+1)", "01-01 23:00", "01-02 22:59", false, true},
	} {
		got, _ := find(c.text)
		if got.Earliest.Format("01-02 15:04") != c.earliest || got.Latest.Format("01-02 15:04") != c.latest ||
			got.HasTime != c.hasTime || got.HasZone != c.hasZone {
			t.Errorf("%q: %+v", c.text, got)
		}
	}
}

func TestADayPastTwelveTellsTheOrder(t *testing.T) {
	for _, text := range []string{"2/27/2027", "27.02.2027", "27-Feb-2027"} {
		if got, _ := find(text); got.Date != "2027-02-27" {
			t.Errorf("%q: %+v", text, got)
		}
	}
}

func TestRefusedTimestamps(t *testing.T) {
	for text, problem := range map[string]string{
		"2027-02-30": "real date", "2027-13-01 10:00": "real date", "2027-01-02 25:00 Z": "time of day",
		"2027-01-02 10:61":        "time of day",
		"2027-01-02 10:00 +25:00": "offset", "02/01/2027 10:00": "start with the year",
		"2.1.2027":    "start with the year",
		"30 Feb 2027": "real date", "13/13/2027": "real date",
	} {
		if got, ok := find("updated " + text); !ok || !strings.Contains(got.Problem, problem) {
			t.Errorf("%q: %+v, want a problem with %q", text, got, problem)
		}
	}
	for _, text := range []string{"3.14.15", "2026", "v12027-01-02", "2027-01", "yesterday", "ports 8080/8081/8082"} {
		if got, ok := find(text); ok {
			t.Errorf("%q was read as a date: %+v", text, got)
		}
	}
}

func TestWrittenTitlesReadBack(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		zone := time.FixedZone("", rapid.IntRange(-48, 56).Draw(t, "quarter hours")*15*60)
		now := time.Unix(rapid.Int64Range(0, 1<<26).Draw(t, "minutes")*60, 0).In(zone)
		language := Language(rapid.IntRange(0, 1).Draw(t, "language"))
		stamp, _ := ReadCard(parse(t, "# "+CardTitle(language, now, "codex (cloud)")+"\n")).Stamp()
		if !stamp.Earliest.Equal(now) || !stamp.HasZone || stamp.By.Len() != len("codex (cloud)") {
			t.Fatalf("wrote %v, read %+v", now, stamp)
		}
	})
}

func FuzzTimestamp(f *testing.F) {
	f.Add("2027-01-02 14:30，UTC+8")
	f.Add("2027年1月2日 下午2点 (Europe/Berlin)")
	f.Fuzz(func(t *testing.T, text string) {
		if got, ok := find(text); ok && (got.Range.Len() <= 0 || got.Range.End > len(text) ||
			got.Latest.Before(got.Earliest)) {
			t.Fatalf("%+v", got)
		}
	})
}
