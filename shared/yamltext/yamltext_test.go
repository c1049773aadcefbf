package yamltext

import (
	"strings"
	"testing"
)

func TestAPasswordThatYAMLWouldSwallowIsRefusedAndNotQuoted(t *testing.T) {
	for _, start := range []string{"*", "&", "!"} {
		_, err := Parse([]byte("username: me\npassword: " + start + "hunter2\n"))
		if err == nil || !strings.HasPrefix(err.Error(), "line 2: ") || !strings.HasSuffix(err.Error(), start+" in quotes") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", start, err)
		}
		if root, err := Parse([]byte(`"` + start + `hunter2"`)); err != nil || root.Value != start+"hunter2" {
			t.Errorf("%s in quotes: %v, %v", start, root, err)
		}
	}
}
