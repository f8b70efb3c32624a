package pack

import (
	"strings"
	"time"
	_ "time/tzdata" // so that a zone name reads the same on a machine without a zone database
)

// zone is the span of UTC offsets that a timestamp may have meant.
type zone struct {
	west, east time.Duration
	given      bool
	impossible bool
}

const (
	westmost = -12 * time.Hour
	eastmost = 14 * time.Hour
	beijing  = 8 * time.Hour
)

func exactZone(offset time.Duration) zone {
	return zone{west: offset, east: offset, given: true, impossible: offset < westmost || offset > eastmost}
}

// zone reads what follows a time. An offset outranks an abbreviation before it,
// as in "CST (UTC+8)".
func (c *cursor) zone(wall time.Time, afterTime bool) zone {
	found := zone{west: westmost, east: eastmost}
	if strings.HasSuffix(strings.TrimRight(c.text[:c.at], "0123456789 :：-/.年月日时分点"), "北京时间") {
		found = exactZone(beijing)
	}
	start, opened := c.at, false
	for range 2 {
		bracketed := false
		ok := c.try(func() bool {
			c.skip(" ,*_")
			bracketed = c.accept("(", "[")
			if !afterTime && !bracketed && !found.given {
				return false // in "2027-01-02 UTC everywhere" it is a title's first word
			}
			next, ok := c.oneZone(wall, afterTime, c.at == start)
			if ok && (next.west == next.east || !found.given) {
				found = next
			}
			return ok
		})
		if !ok {
			break
		}
		opened = opened || bracketed
	}
	if opened {
		c.accept(")", "]")
	}
	return found
}

func (c *cursor) oneZone(wall time.Time, afterTime, attached bool) (zone, bool) {
	if c.accept("北京时间", "中国标准时间", "东八区") {
		return exactZone(beijing), true
	}
	if offset, ok := c.offset(); ok {
		found := exactZone(offset)
		// In "14:30-15:00" the second time ends a span.
		return found, afterTime && (!attached || offset >= westmost)
	}
	start := c.at
	name := c.word()
	if c.accept("/") {
		for c.word() != "" && c.accept("/", "_", "-") {
			continue
		}
		location, err := time.LoadLocation(strings.TrimRight(c.text[start:c.at], "_-/"))
		if err != nil {
			return zone{}, false
		}
		year, month, day := wall.Date()
		_, seconds := time.Date(year, month, day, wall.Hour(), wall.Minute(), 0, 0, location).Zone()
		return exactZone(time.Duration(seconds) * time.Second), true
	}
	name = strings.ToUpper(name)
	if name == "UTC" || name == "GMT" || name == "Z" && afterTime {
		var offset time.Duration
		c.try(func() (ok bool) { c.skip(" "); offset, ok = c.offset(); return ok })
		return exactZone(offset), true
	}
	west, east, ok := abbreviation(name)
	const hour = float64(time.Hour)
	return zone{west: time.Duration(west * hour), east: time.Duration(east * hour), given: true}, ok && afterTime
}

// offset reads +8, +08, +0800 and +08:00.
func (c *cursor) offset() (offset time.Duration, ok bool) {
	ok = c.try(func() bool {
		negative := c.accept("-", "−")
		if !negative && !c.accept("+") {
			return false
		}
		hours, minutes := 0, 0
		if c.into(&hours, 4, 4) {
			hours, minutes = hours/100, hours%100
		} else if !c.into(&hours, 1, 2) {
			return false
		}
		c.try(func() bool { return c.accept(":") && c.into(&minutes, 2, 2) })
		offset = time.Duration(hours)*time.Hour + time.Duration(minutes)*time.Minute
		if negative {
			offset = -offset
		}
		return true
	})
	return offset, ok
}

// abbreviation gives the westmost and eastmost meanings of a zone's short name, in hours.
func abbreviation(name string) (west, east float64, ok bool) {
	switch name {
	case "CST": // Chicago, Havana or China
		return -6, 8, true
	case "IST": // Ireland, Israel or India
		return 1, 5.5, true
	case "BST": // Britain or Bangladesh
		return 1, 6, true
	case "PST": // people write it all year; also the Philippines
		return -8, 8, true
	case "PDT", "PT":
		return -8, -7, true
	case "MST", "MDT", "MT":
		return -7, -6, true
	case "CDT", "CT":
		return -6, -4, true
	case "EST", "EDT", "ET":
		return -5, -4, true
	case "BRT":
		return -3, -3, true
	case "WET", "WEST":
		return 0, 1, true
	case "CET", "CEST":
		return 1, 2, true
	case "EET", "EEST", "MSK":
		return 2, 3, true
	case "HKT", "SGT", "AWST", "BJT":
		return 8, 8, true
	case "JST", "KST":
		return 9, 9, true
	case "AEST", "AEDT":
		return 10, 11, true
	case "NZST", "NZDT":
		return 12, 13, true
	}
	return 0, 0, false
}
