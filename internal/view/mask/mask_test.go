package mask_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/agenthue/agenthue/internal/testkit/property"
	"github.com/agenthue/agenthue/internal/view/mask"
)

// The keys are put together here, so that no scanner takes this file for a leak.
var body = strings.Repeat("a1b2", 9)

const random = "q7Lm2XvB9kTz4Rw8NcYh3JdF6gPs1aEu"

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

		"«dapi" + body[:32] + "»", "«nvapi-" + body + "»", "«" + body[:32] + "-us12»", "123456789:«AA" + body + "»", "«dp.st.dev." + body + "»",
		"https://«" + body + "»@ingest/42", "https://«" + body + "»:x-oauth-basic@git/a", "mongodb+srv://root:«a/b9»@db", "root:«hunter»@tcp(db)/shop",
		"jdbc:oracle:thin:scott/«tiger»@db", "?next=db%3A%2F%2Fapp%3A«hunter»%40db", "db?user=a&password=«hunter»&ssl=true", "a?X-Amz-Signature=«" + body + "»&b=1",
		"Authorization: Bearer «letmein»", "Proxy-Authorization: Basic «YTpi»", `Authorization: Digest «username="a", response="66"»`, `{"Cookie": "«sid=abc»"}`,
		`{"auth":"«dXNlcjpodW50ZXIz»"}`, "curl -b '«sid=abc»' localhost", "curl -uadmin:«hunter» localhost", "curl -su admin:«hunter» localhost",
		"sshpass -p«hunter» ssh -p 22 db", "sqlcmd -U sa -P «hunter»", "keytool -storepass «hunter»", "tool -password «hunter»", `["--password", "«hunter»"]`,
		"openssl rsa -passin pass:«hunter»", "gh secret set API_TOKEN --body «abcdefgh»", "aws configure set aws_secret_access_key «" + body + "»",

		`DB_PASSWORD=«a(b)c;d,e\f»`, `DB_PASSWORD="«a\"b»"`, "DB_PASSWORD='«$AB9CD»'", "db.password=«two.words»", "DB_PW=«hunter»", "API_TOKEN=«123456789012»",
		`JWT_SECRET="«two words»"`, "password: «correct horse staple» # prod", "user: app password: «hunter» port: 1", `dbPass = "«hunter»"`, "password2=«hunter»",
		"secret_key_base: «" + body + "»", "client_secret: «abcdefgh»", `password: string = "«hunter»"`, `password = """«hunter»"""`, "password: “«hunter»” it is",
		"password: |\n  «hunter»", "Password:\n```\n«hunter»\n```", "- name: DB_PASSWORD\n  value: «hunter»", `{"name": "DB_PASSWORD", "value": "«hunter»"}`,
		"<password>«hunter»</password>", `<add key="ApiKey" value="«abcdefgh»"/>`, "define('DB_PASSWORD', '«hunter»');", `setPassword("«hunter»")`,
		"ENV DB_PASSWORD «hunter»", "machine db login me password «hunter»", "WITH PASSWORD '«hunter»';", "IDENTIFIED BY '«hunter»';", "| password | «hunter2» |",
		"The password for the admin account is «hunter2».", "I set the password to `«hunter»`.", "**API key**: «0123abcd4567»",

		"API key for staging: «" + body + "»", "Here is the new key\n«" + body + "»", "use «" + body + "» as the API key", "I rotated the secret, the new one is «" + body + "»",
		"password -> «Wint3rfell»", "log in as admin / «Wint3rfell».", "«Wint3rfell» is the password", "密码是«Wint3rfell»", "Contraseña: «Wint3rfell»", "echo «hunter22» | sudo -S ls",
		"| user | password |\n|---|---|\n| ann | **«Wint3rfell»** |", `get(url, auth=("ann", "«Wint3rfell»"))`, `Header.Set("X-Api-Key", "«G6KYWHk9B9WIQjEC»")`, "?appid=«" + body + "»&q=a",
		"my password is «swordfish», I think", "with password «swordfish»", "the JWT secret is «my-long-signing-secret»", "App password: «abcd efgh ijkl mnop» works",
		"seed phrase: «legal winner thank year»", "user: ann, pass: «hunter»", "Uid=sa;Pwd=«hunter»;", "WIFI_PSK=«hunter»", "GH_PAT=«abcdefgh»", "api_key=«abcdefgh»", "setenv DB_PASSWORD «hunter»",
		`var password string = "«hunter»"`, `env.JWT_SECRET || '«abcdefgh»'`, `password == "«hunter»"`, `SECRET_KEY = r'«abcdefgh»'`, `<ws:Password type="a">«hunter»</ws:Password>`,
		"password: «ab2;cd»", "DB_PASSWORD=«ab'cd»", "DB_PASSWORD=«<ab2»", "password: «ab(2cd»", "db://app:«12ab/cd»@db", "openssl enc -k «hunter» -keyform a",
		"SEARCH_ADMIN_CODE=«" + body + "»", "SIGNING='«" + body + "»'", "GIT_COMMIT=" + body, "«acme_" + body + "»", "«abc8Q~" + body + "»",

		"The password is hashed.", "Fixed the password reset in commit " + body + ", in auth2/login.ts", "Tests pass on ubuntu2204", "sudo apt install libssl3", "password hashing with argon2id",
		`{"tokens": 1, "parentUuid": "123e4567-e89b-12d3-a456-426614174000"}`, "the password of ann99@shop.example", "call_" + body,
		"toolu_01" + random, "sha512-" + random, "h1:" + random, "SHA256:" + random, "ssh-ed25519 AAAAC3Nza" + random, "cache key: " + body, "PRIMARY_KEY=id",
		"AUTH_PROVIDER=github", "SSH_AUTH_SOCK=/tmp/a1", "PASSWORD_MIN_LENGTH=12", "tests_pass=12", "first_pass: done", `credentials: "same-origin"`,
		"password: hashedPassword,", "password: Optional[str] = None", "The token is base64-encoded.", "the --password flag sets it", "password=%s", "--password $pass",
		`["DB_PASSWORD", "DB_HOST"]`, `PASSWORD=getenv("A")`, "Enter password:\nPermission denied", "mysql -P 3306", "docker login a; docker run -p 80:80 b",
		"It begins with -----BEGIN RSA " + "PRIVATE KEY----- and goes on.", "Authorization: Bearer <token>", "http://localhost:8080/@scope/a",
		"Run `mysql -p` or `psql`.", `input("Password:") + "a"`, "pass IPv4-mapped ones", "earlySecret *tls13.EarlySecret", "keyUsage := x509.KeyUsageDigitalSignature",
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

func TestALearnedCredentialIsMaskedWithoutItsName(t *testing.T) {
	m := mask.New()
	m.Learn("", "DB_PASSWORD=hunter22 and PGPASSWORD=postgres")
	m.Learn("token", "abcd-1234")
	if got, want := m.Text("Try hunter22 or abcd-1234 on postgres."), "Try [masked] or [masked] on postgres."; got != want {
		t.Errorf("%q, want %q", got, want)
	}
}

func TestHomeIsATilde(t *testing.T) {
	m := mask.New("/home/dev/", "/", "", mask.HomeOf(`C:\Users\Ann Lee\shop`), mask.HomeOf("/srv/shop"), "/root")
	for text, want := range map[string]string{
		"/home/dev/shop and /home/dev.":                               "~/shop and ~.",
		"/home/devon /home/dev.old /srv /api/users/dev src/root":      "/home/devon /home/dev.old /srv /api/users/dev src/root",
		"a/home/dev/b /Users/dev/b -home-dev-shop":                    "a/~/b ~/b ~-shop",
		`%2Fhome%2Fdev%2Fa \/home\/dev\/a`:                            `~%2Fa ~\/a`,
		`/c/Users/Ann\ Lee/a /mnt/c/Users/Ann Lee/b c:\users\ann lee`: "~/a ~/b ~",
		"file:///c%3A/Users/Ann%20Lee/a /root/a":                      "file:///~/a ~/a",
		`"a\n/home/dev/b" file:///home/dev`:                           `"a\n~/b" file://~`,
		"/home/dev/.claude/projects/-home-dev-shop/a":                 "~/.claude/projects/~-shop/a",
		`C:\Users\Ann Lee\a c:/Users/Ann Lee/b`:                       `~\a ~/b`,
		`"C:\\Users\\Ann Lee\\a"`:                                     `"~\\a"`,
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

// The fuzzer seldom finds whole names, so this puts them together with what may follow them.
func TestNoMixOfNamesAndSignsHidesAKey(t *testing.T) {
	pieces := strings.Split("password|DB_PASSWORD|--token|key|pass|Cookie|Authorization|Bearer |Digest |IDENTIFIED| by '|setPassword|curl |mysql |sshpass |-u|-b|-p|"+
		"value|/home/dev|-home-dev|C:|://|%3A%2F%2F|@|@tcp(|=|:|：| |\n|\\n|\\|\"|'|`|“|(|,|<|>|*| is |a1|é", "|")
	m := mask.New("/home/dev")
	property.Check(t, func(t *rapid.T) {
		before := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12).Draw(t, "pieces"), "")
		if got := m.Text(before) + m.Text(before+"\n\nghp_"+body); strings.Contains(got, body) || !utf8.ValidString(got) {
			t.Fatalf("%q", got)
		}
	})
}
