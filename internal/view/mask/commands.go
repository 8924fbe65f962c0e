package mask

import (
	"strings"

	"github.com/agenthue/agenthue/internal/text"
)

// passwordFlag is the letter of the flag in which a command takes a password, or 0.
func passwordFlag(command string) byte {
	switch command {
	case "mysql", "mysqldump", "mysqladmin", "mariadb", "mongo", "mongosh", "mongodump", "sshpass", "docker", "podman", "az", "oc", "twine", "7z":
		return 'p'
	case "sqlcmd", "zip", "unzip":
		return 'P'
	case "ldapsearch":
		return 'w'
	case "smbclient":
		return 'U'
	case "openssl":
		return 'k'
	case "redis-cli":
		return 'a'
	case "curl":
		return 'u'
	}
	return 0
}

// takesPassword reports whether a word begins a command that has a password in a flag of one letter.
func takesPassword(word, rest string) bool {
	return passwordFlag(word) != 0 && (!text.HasWord("docker podman az oc", word) || strings.HasPrefix(rest, " login "))
}

// isOneCommand reports whether the text between a command's name and a flag leaves
// them in one command line.
func isOneCommand(between string) bool {
	const longest = 1000
	if len(between) > longest {
		return false
	}
	between = strings.ReplaceAll(between, "\\\n", "")
	return !containsAny(between, []string{"\n", `\n`, "|", "`", "&&", "; docker ", "; podman ", " ssh "})
}

// passwordInFlag reads "curl -u user:password", "mysql -ppassword" and "sshpass -p password".
// The span starts before rest if the password is joined to its flag.
func passwordInFlag(command, flag, rest string) (value span) {
	line, short := flag+rest, "-"+string(passwordFlag(command))
	isCurl, isMySQL := command == "curl", strings.HasPrefix(command, "mysql") || command == "mariadb"
	next := len(line) - len(strings.TrimLeft(rest, " ="))
	switch {
	case isCurl && (flag == "-b" || flag == "--cookie"):
		value = cookies(line, next)
	case flag == short && !isMySQL, isCurl && (flag == "--user" || flag == "--proxy-user" || strings.TrimLeft(flag, "-fikLsSv") == "u"):
		value, _ = valueAt(line, next, `;\`)
	case strings.HasPrefix(flag, short) && command != "openssl": // which has -key too
		value, _ = valueAt(line, len(short), `;\`)
	}
	if isCurl && flag != "-b" && flag != "--cookie" {
		user, password, hasColon := strings.Cut(value.of(line), ":")
		if !hasColon {
			return span{}
		} else if password != "" { // without one, the user is the key
			value.start += len(user) + 1
		}
	}
	if isPlaceholder(value.of(line)) {
		return span{}
	}
	return span{value.start - len(flag), value.end - len(flag)}
}
