package pack

import (
	"strings"
	"time"
	"unicode"

	"github.com/agentpack/agentpack/internal/source"
)

// Timestamp is a date, perhaps with a time and a zone.
type Timestamp struct {
	Range source.Range
	Date  string // as 2027-01-02
	// Earliest and Latest bound its readings. They are far apart without a time
	// or a zone; use the one that raises no error.
	Earliest, Latest time.Time
	HasTime, HasZone bool
	// Problem says why it cannot be used, as in "is not a real date". The other
	// fields but Range are then empty.
	Problem string
}

// FindTimestamp reads the first thing in r that is meant as a date.
func FindTimestamp(file *source.File, r source.Range) (Timestamp, bool) {
	text := file.Slice(r)
	previous := ' '
	for i, char := range text {
		startsWord := !isDigit(previous) && (isDigit(narrow(char)) || !unicode.IsLetter(previous))
		previous = narrow(char)
		if !startsWord {
			continue
		}
		c := cursor{text: text, at: i}
		if stamp, ok := c.timestamp(); ok {
			stamp.Range = source.Range{Start: r.Start + i, End: r.Start + c.at}
			return stamp, true
		}
	}
	return Timestamp{}, false
}

// Ambiguous is the Problem of a date such as 02/01/2027.
const Ambiguous = "does not start with the year, so its day and month are ambiguous"

func (c *cursor) timestamp() (Timestamp, bool) {
	var year, month, day int
	yearFirst := func() bool {
		return c.into(&year, 4, 4) && c.dateSeparator("年") && c.into(&month, 1, 2) && c.dateSeparator("月") &&
			c.into(&day, 1, 2)
	}
	numeric := func() bool {
		return c.into(&day, 1, 2) && c.accept("/", "-", ".") && c.into(&month, 1, 2) && c.accept("/", "-", ".")
	}
	dayFirst := func() bool { return c.ordinal(&day) && c.skip(" -.") && c.monthName(&month) && c.skip(" ,-.") }
	monthFirst := func() bool { return c.monthName(&month) && c.skip(" .") && c.ordinal(&day) && c.skip(" ,") }
	if !c.try(yearFirst) {
		isNumeric := c.try(numeric)
		if !isNumeric && !c.try(dayFirst) && !c.try(monthFirst) || !c.into(&year, 4, 4) || year < 1970 {
			return Timestamp{}, false
		}
		if isNumeric && max(day, month) <= 12 && day != month {
			return Timestamp{Problem: Ambiguous}, true
		}
		if month > 12 {
			day, month = month, day
		}
	}
	c.try(func() bool { return c.skip(" ") && c.accept("日", "号") })

	var stamp Timestamp
	var clock time.Duration
	possible := true
	precision := 24 * time.Hour
	stamp.HasTime = c.try(func() (ok bool) { clock, possible, ok = c.clock(); return ok })
	if stamp.HasTime {
		precision = time.Minute
	}
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	zone := c.zone(date.Add(clock), stamp.HasTime)
	switch {
	case date.Day() != day || int(date.Month()) != month:
		return Timestamp{Problem: "is not a real date"}, true
	case stamp.HasTime && !possible:
		return Timestamp{Problem: "is not a real time of day"}, true
	case zone.impossible:
		return Timestamp{Problem: "has an offset that no time zone has"}, true
	}
	stamp.Date, stamp.HasZone = date.Format(time.DateOnly), zone.given
	stamp.Earliest = date.Add(clock - zone.east)
	stamp.Latest = date.Add(clock - zone.west + precision - time.Second)
	return stamp, true
}

func (c *cursor) dateSeparator(chinese string) bool {
	return c.accept("-", "/", ".", "‑", "–") ||
		c.try(func() bool { return c.skip(" ") && c.accept(chinese) && c.skip(" ") })
}

// clock reads the time of day that follows a date, past a weekday or an "at".
func (c *cursor) clock() (clock time.Duration, possible, ok bool) {
	c.skip(" ,_*(")
	if c.accept("星期", "周") {
		c.accept("一", "二", "三", "四", "五", "六", "日", "天")
	} else if c.accept("mon", "tue", "wed", "thu", "fri", "sat", "sun") {
		c.word()
	}
	c.skip(" ,)")
	c.accept("at ", "t", "@ ", "北京时间")
	c.skip(" ")
	morning, afternoon := c.accept("上午", "凌晨", "早上"), c.accept("下午", "晚上")
	c.accept("中午")
	c.skip(" ")
	hour, ok := c.number(1, 2)
	chinese := ok && c.accept("时", "点")
	if !chinese && (!ok || !c.accept(":")) {
		return 0, true, false
	}
	minute, ok := c.number(1, 2)
	if !ok && !chinese {
		return 0, true, false
	}
	second := 0
	c.accept("分")
	c.try(func() bool { return (chinese || c.accept(":")) && c.into(&second, 1, 2) })
	c.accept("秒")
	c.try(func() bool { return c.accept(".") && c.into(new(int), 1, 9) })
	morning = c.try(func() bool { return c.skip(" \u202F") && c.acceptWord("am", "a.m.") }) || morning
	afternoon = c.try(func() bool { return c.skip(" \u202F") && c.acceptWord("pm", "p.m.") }) || afternoon
	if afternoon && hour < 12 {
		hour += 12
	} else if morning && hour == 12 {
		hour = 0
	}
	clock = time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute + time.Duration(second)*time.Second
	return clock, clock <= 24*time.Hour && minute < 60 && second <= 60, true
}

// ordinal reads a day, as in 2 or 2nd.
func (c *cursor) ordinal(day *int) bool {
	ok := c.into(day, 1, 2)
	c.accept("st", "nd", "rd", "th")
	return ok
}

// monthName reads an English month, whole or cut short.
func (c *cursor) monthName(month *int) bool {
	word := strings.ToLower(c.word())
	for *month = 1; *month <= 12 && len(word) >= 3; *month++ {
		if strings.HasPrefix(strings.ToLower(time.Month(*month).String()), word) {
			return true
		}
	}
	return false
}
