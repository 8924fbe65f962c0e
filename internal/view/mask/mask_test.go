package mask_test

import (
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/view/mask"
)

// The keys are put together here, so that no scanner takes this file for a leak.
var body = strings.Repeat("a1b2", 9)

func TestCredentialsAreMasked(t *testing.T) {
	// What lies between « and » must be masked, and nothing else.
	for _, marked := range []string{
		"use «sk-ant-api03-" + body + "» for it", "«sk-proj-" + body + "».", "(«ghp_" + body + "»)", "«github_pat_11" + body + "»", "«glpat-" + body + "»",
		"«xoxb-1234-" + body + "»", "«AKIA" + "ABCDEFGH23456789»", "«AIza" + body + "»", "«sk_live_" + body + "»", "«npm_" + body + "»", "«hf_" + body + "»",
		"«eyJ" + body + ".eyJ" + body + "." + body + "»", "«SG." + body + "." + body + "»", `one\n«sk-` + body + `»\ntwo`,
		"https://hooks.slack.com/services/«T01/B02/" + body + "»", "it is «q7Lm2XvB9+kTz4Rw/8NcYh3JdF6gPs1aEu5WoK0i» now",
		"«-----BEGIN RSA " + "PRIVATE KEY-----\nMIIE\nabcd\n-----END RSA PRIVATE KEY-----» ends", "«-----BEGIN " + "PRIVATE KEY----- MIIE cut sho…»",

		`curl -H "Authorization: Bearer «abc123def456»" localhost`, "Authorization: Basic «dXNlcjpwYXNzd29yZA==»", `{"Authorization": "Bearer «opaque-value-of-mine»"}`,
		"with bearer «0123abcd4567»", "-H 'X-Api-Key: «0123abcd4567»'", "Cookie: «session=abc; theme=dark»\nnext",
		"postgres://app:«s3cr@t»@db:5432/shop", "redis://:«hunter»@cache", "localhost/?access_token=«0123abcd4567»",

		"DB_PASSWORD=«hunter»", "export PGPASSWORD='«two words»'; psql", "DB_PASS=«1234»", "SECRET_KEY_BASE=«" + body + "»", "STRIPE_KEY=«plain»\nDEBUG=true",
		"password: «hunter»\nuser: app", `{"password":"«a b»","user":"app"}`, `{\"api_key\": \"«abcdefgh»\"}`, `apiKey = "«abcdefgh»"`, `secret := "«abcdefgh»"`,
		"aws_secret_access_key = «" + body + "»", "Server=db;Password=«Hunter»;", "**Password:** «hunter2» works", "the password is «hunter2».", "my password is `«Tr0ub4dor&3»`",
		"my API key is «" + body + "»", `env["API_TOKEN"] = "«abcdefgh»"`,

		"tool --password «hunter» --verbose", "tool --api-key=«abcdefgh»", "mysql -u root -p«hunter2!» shop", "mysql -p'«a b»'", "sshpass -p «hunter» ssh db",
		"curl -s -u admin:«hunter» localhost", "docker login -u me -p «hunter»", "curl localhost \\\n  -u admin:«hunter»", "curl --token «abcdefgh»",

		"max_tokens: 4096, TOKEN_LIMIT=100", "token := lexer.Next()", "password: string;", "password = config.password", "login(password=password)", `password = input("Password")`,
		"API_KEY=$API_KEY", "PASSWORD=${DB_PASSWORD}", "api_key: <your key>", "if password == other {", "The password is wrong.", "Reset the password: then log in",
		"a Bearer token", "the token is expired", `key: "name"`, "PWD=/srv/shop", "PASS: TestLogin2", "TOKEN_FILE=/run/token", "mkdir -p build2", "mysql -p shop", "sshpass is gone.\nclaude -p 'fix it'", "after login run claude -p hello",
		"commit 0123456789abcdef0123456789abcdef01234567", "id 123e4567-e89b-12d3-a456-426614174000", "task-runner-configuration-v2", "localhost:8080/a@b", "http://localhost:8080/a@b",
		"src/components/UserAccount2/SettingsPanelHeader.tsx", "TestVersion2LiveEqualsFinishedForEveryHost",
	} {
		text, want := strings.NewReplacer("«", "", "»", "").Replace(marked), marked
		if start, end := strings.Index(marked, "«"), strings.Index(marked, "»"); start >= 0 {
			want = marked[:start] + mask.Masked + marked[end+len("»"):]
		}
		m := mask.New()
		if got := m.Text(text); got != want || m.Text(got) != got || m.Count() != strings.Count(marked, "«") {
			t.Errorf("%q\n got %q, with a count of %d\nwant %q", text, got, m.Count(), want)
		}
	}
}

func TestEachCredentialCountsOnce(t *testing.T) {
	m := mask.New()
	got := m.Text("PASSWORD=one ONE_PASSWORD=one") + " " + m.Field("password", "two") + " " + m.Field("path", "three")
	if want := "PASSWORD=[masked] ONE_PASSWORD=[masked] [masked] three"; got != want || m.Count() != 2 {
		t.Errorf("%q, with a count of %d", got, m.Count())
	}
}

func TestHomeIsATilde(t *testing.T) {
	m := mask.New("/home/dev/", "/", "", mask.HomeOf(`C:\Users\Ann Lee\shop`), mask.HomeOf("/srv/shop"))
	for text, want := range map[string]string{
		"/home/dev/shop and /home/dev.":                "~/shop and ~.",
		"/home/devon /mnt/home/dev /home/dev.old /srv": "/home/devon /mnt/home/dev /home/dev.old /srv",
		`"a\n/home/dev/b" file:///home/dev`:            `"a\n~/b" file://~`,
		"/home/dev/.claude/projects/-home-dev-shop/a":  "~/.claude/projects/~-shop/a",
		`C:\Users\Ann Lee\a c:/Users/Ann Lee/b`:        `~\a ~/b`,
		`"C:\\Users\\Ann Lee\\a"`:                      `"~\\a"`,
	} {
		if got := m.Text(text); got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{"mysql -p", "curl -u a:", "password: \"", "a://:@", "Cookie: a=", "Authorization: Bearer ", "/home/dev/home/dev"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, before string) {
		if got := mask.New("/home/dev").Text(before + "\n\nghp_" + body); strings.Contains(got, body) && !strings.Contains(before, body) {
			t.Errorf("the key is left in %q", got)
		}
	})
}
