package install

import (
	"strings"
	"testing"
)

func TestAChangeByHandSaysWhereItGoes(t *testing.T) {
	const hooks = `{
  "env": {
    "KEY": "secret"
  },
  "hooks": { // secret
    "Start": [
      "secret"
    ],
    "Stop": [
      "mine"
    ]
  }
}`
	for _, c := range []struct{ before, old, changed, want string }{
		{hooks, `"mine"`, "\"mine\",\n      \"ours\"", "   \"hooks\": {\n     \"Stop\": [\n-      \"mine\"\n+      \"mine\",\n+      \"ours\""},
		{"key: secret\r\nsettings:\r\n  hide: true\r\n", "  hide", "  theme: ours\r\n  hide", " settings:\n+  theme: ours"},
	} {
		if got := changedLines([]byte(c.before), []byte(strings.Replace(c.before, c.old, c.changed, 1))); got != c.want {
			t.Errorf("got\n%s\nwant\n%s", got, c.want)
		}
	}
}
