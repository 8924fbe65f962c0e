package mask

import (
	"slices"
	"strings"
	"unicode"
)

// A strength is how surely a name is that of a credential.
type strength int

const (
	notSecret   strength = iota
	maybeSecret          // "key", which is also any map's
	secret               // "token", which is also a lexer's
	password             // whose value may be any word or number
)

func strengthOf(name string) strength {
	lower := strings.ToLower(strings.ReplaceAll(name, "-", "_"))
	words := strings.Split(strings.Trim(lower, "_"), "_")
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	endsIn := func(endings ...string) bool {
		joined := strings.Join(words, "")
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(joined, ending) })
	}
	// An environment variable may go on after the telling word, as SECRET_KEY_BASE does.
	isVariable := name == strings.ToUpper(name) && len(words) > 1 && !endsIn("file", "path", "dir", "url", "name", "id", "type")
	switch {
	case endsIn("password", "passwd", "passphrase"), len(words) > 1 && slices.Contains([]string{"pass", "pwd"}, words[len(words)-1]), isVariable && has("password"):
		return password
	case endsIn("secret", "token", "apikey", "accesskey", "secretkey", "privatekey", "accountkey", "credentials", "authorization"),
		isVariable && has("secret", "token", "key", "auth", "salt"):
		return secret
	case endsIn("key", "sig", "auth", "pwd"):
		return maybeSecret
	}
	return notSecret
}

// A setting is how a value is written after its name.
type setting int

const (
	inProse  setting = iota // password is x, or password: x and more words
	loose                   // password: x, at the end of a line
	assigned                // PASSWORD=x, or --password x
	quoted                  // password = "x"
)

// isSecret tells a credential from code and prose that only speak of one.
func isSecret(name, value string, how setting) bool {
	if isPlaceholder(value) || strings.EqualFold(name, value) {
		return false
	}
	hasDigit, hasLetter := strings.ContainsAny(value, "0123456789"), strings.ContainsFunc(value, unicode.IsLetter)
	isOneWord, isVariable := !strings.Contains(value, " "), name == strings.ToUpper(name)
	switch strengthOf(name) {
	case password:
		if how >= assigned {
			return how == quoted || isVariable || !isExpression(value)
		}
		isOdd := hasDigit || strings.ContainsAny(value, "!@#$%^&+")
		return len(value) >= 4 && (isOdd || how == loose && !isExpression(value))
	case secret:
		isLiteral := how == quoted && len(value) >= 8 || how >= loose && isVariable && !isExpression(value) || name[0] == '-' && len(value) >= 8
		return isOneWord && hasLetter && (isLiteral || hasDigit && len(value) >= 8 || len(value) >= 16 && !isExpression(value))
	case maybeSecret:
		return isOneWord && hasLetter && hasDigit && len(value) >= 20 && !strings.HasPrefix(value, "/")
	case notSecret:
	}
	return false
}

// isPlaceholder reports whether a value only stands for a credential, or is a type or a keyword.
func isPlaceholder(value string) bool {
	switch strings.ToLower(value) {
	case "", "true", "false", "null", "nil", "none", "undefined", "string", "str", "required", "optional":
		return true
	}
	isReference := value[0] == '$' && (strings.HasPrefix(value, "${") || value == strings.ToUpper(value))
	return isReference || strings.IndexByte("<{[", value[0]) >= 0 || strings.HasPrefix(value, "--") || strings.Trim(value, "*.…x") == ""
}

// isExpression reports whether a value reads as code, such as config.password or env["KEY"].
func isExpression(value string) bool {
	return strings.ContainsAny(value, ".[") && !strings.ContainsAny(value, "0123456789!@#%^&+")
}
