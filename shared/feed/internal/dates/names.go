package dates

import (
	"strings"
	"time"
	_ "time/tzdata" // So that a date reads alike on every machine.
)

// months knows the names that a server's locale leaks into its feed.
var months = func() map[string]time.Month {
	byName := map[string]time.Month{}
	for i, names := range []string{
		"jan january januar jänner jän janvier janv enero ene gennaio gen janeiro januari января январь янв stycznia sty ocak oca",
		"feb february februar février fevrier févr fév febrero febbraio fevereiro fev februari февраля февраль фев lutego lut şubat şub",
		"mar march märz mär mrz maerz mars marzo março maart mrt marts марта март мар marca mart",
		"apr april avril avr abril abr aprile апреля апрель апр kwietnia kwi nisan nis",
		"may mai mayo maggio mag maio mei maj мая май maja mayıs",
		"jun june juni juin junio giugno giu junho июня июнь июн czerwca cze haziran haz",
		"jul july juli juillet juil julio luglio lug julho июля июль июл lipca lip temmuz tem",
		"aug august août aout aoû agosto ago augustus augusti августа август авг sierpnia sie ağustos ağu",
		"sep sept september septembre septiembre settembre set setembro сентября сентябрь сен września wrz eylül eyl",
		"oct october oktober okt octobre octubre ottobre ott outubro out октября октябрь окт października paź ekim eki",
		"nov november novembre noviembre novembro ноября ноябрь ноя listopada lis kasım kas",
		"dec december dezember dez décembre déc diciembre dic dicembre dezembro desember des декабря декабрь дек grudnia gru aralık ara",
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = time.Month(i + 1)
		}
	}
	return byName
}()

// zones gives a shared abbreviation its RFC 822 meaning, or else its commonest one.
var zones = func() map[string]*time.Location {
	byName := map[string]*time.Location{}
	for hours, names := range map[float64]string{
		-10: "hst", -9: "akst hdt", -8: "pst akdt", -7: "mst pdt", -6: "cst mdt", -5: "est cdt cot pet",
		-4: "edt ast clt vet bot", -3.5: "nst", -3: "adt brt art clst uyt", -2.5: "ndt", -2: "brst",
		0: "z ut utc gmt wet", 1: "bst cet met mez west wat", 2: "cest mest mesz eet sast cat",
		3: "eest msk eat idt trt", 3.5: "irst", 4: "gst msd", 4.5: "aft", 5: "pkt uzt", 5.5: "ist", 5.75: "npt",
		6.5: "mmt", 7: "ict wib", 8: "hkt sgt awst pht myt wita", 9: "jst kst wit", 9.5: "acst",
		10: "aest chst", 10.5: "acdt", 11: "aedt", 12: "nzst fjt", 13: "nzdt",
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = time.FixedZone(name, int(hours*3600))
		}
	}
	return byName
}()

// seasonalZones are the names that leave summer time to the reader.
var seasonalZones = map[string]string{
	"et": "America/New_York", "ct": "America/Chicago", "mt": "America/Denver", "pt": "America/Los_Angeles",
	"eastern": "America/New_York", "pacific": "America/Los_Angeles",
}

func zoneNamed(name string) *time.Location {
	if path, ok := seasonalZones[name]; ok {
		zone, _ := time.LoadLocation(path) // These paths are in the embedded database.
		return zone
	}
	return zones[name]
}
