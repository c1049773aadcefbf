package htmlcost

import (
	"strconv"
	"strings"
	"testing"
)

// numbered repeats a pattern, with a count in place of N.
func numbered(pattern string, times int) string {
	var out strings.Builder
	for n := range times {
		out.WriteString(strings.ReplaceAll(pattern, "N", strconv.Itoa(n)))
	}
	return out.String()
}

var longLink = `<a href="/` + strings.Repeat("a", 10_000) + `">`

func TestWhatWouldBeCopiedOverAndOverIsExcessive(t *testing.T) {
	for name, opening := range map[string]string{
		"a long link":           longLink,
		"many elements":         numbered("<b id=N>", 400),
		"many attributes":       "<b" + numbered(" aN", 500) + ">",
		"self-closed":           numbered("<b id=N />", 400),
		"closed out of reach":   longLink + "<table><td></a></table>",
		"closed in a script":    longLink + "<script></a></script>",
		"opened between cells":  "<table>" + longLink + "<td></td></table>",
		"in a cell of no table": "<td>" + longLink + "</td>",
		"in a drawing":          "<svg><style><p>" + longLink,
	} {
		if !Excessive("<p>" + opening + strings.Repeat("<p>x", 2000)) {
			t.Errorf("%s passes", name)
		}
	}
}

func TestSloppyHTMLIsNot(t *testing.T) {
	for name, source := range map[string]string{
		"closed links":           numbered(longLink+"<img><p>x</a>", 100),
		"open anchors":           numbered("<a name=N><p>x", 2000),
		"one font, left open":    numbered("<font size=2><p>x", 2000),
		"fonts open in cells":    "<table>" + numbered("<tr><td><font color=N>x<th><b id=N>y", 2000) + "</table>",
		"a formatted table":      `<font face="Verdana, Arial"><b><i><table>` + numbered("<td>N</td>", 2000),
		"crossed tags":           numbered("<b id=N><i id=N>x</b></i>", 2000),
		"icons in links":         numbered("<a href=N><svg><title>x</title><path/></svg></a>", 2000),
		"end tags with no start": numbered("</td></table></b></x-N>", 2000),
	} {
		if Excessive(source) {
			t.Errorf("%s is refused", name)
		}
	}
}
