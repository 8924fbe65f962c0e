package plain

import (
	"slices"
	"strings"
)

// stern puts only spaces between a namespace, a pod, its container and the
// message, so its lines are known by how Kubernetes names pods.

func sternPrefix(line string) prefix {
	if strings.HasPrefix(line, "+ ") || strings.HasPrefix(line, "- ") {
		return sternNotice(line)
	}
	first, second := podPrefix(line, pod), podPrefix(line, namespacedPod)
	switch {
	case first.confidence == certain:
		return first
	case second.confidence == certain:
		return second
	case first.name != "" && first.confidence == likely:
		return first
	case second.confidence == likely:
		return second
	}
	// A pod that stern has announced may have any name.
	return first
}

// sternNotice reads "+ pod › container", written when stern starts or stops following one.
func sternNotice(line string) prefix {
	owner, container, ok := strings.Cut(line[2:], " › ")
	if !ok {
		return prefix{}
	}
	name, k := owner+" "+container, pod
	if strings.Contains(owner, " ") {
		k = namespacedPod
	}
	p := podPrefix(name, k)
	if p.name != name {
		return prefix{}
	}
	p.length, p.confidence = len(line), certain
	return p
}

func podPrefix(line string, k kind) prefix {
	rest := line
	if k == namespacedPod {
		_, rest = cutKubernetesName(rest)
	}
	podName, rest := cutKubernetesName(rest)
	container, rest := cutKubernetesName(rest)
	if container == "" {
		return prefix{}
	}
	name := strings.TrimSuffix(line[:len(line)-len(rest)], " ")
	p := prefix{form: form{kind: k}, name: name, length: len(name), confidence: podConfidence(podName)}
	if isVerb(container) { // "web-1 is ready"
		p.confidence = doubtful
	}
	return p
}

// cutKubernetesName takes a word of lower-case letters, digits, dashes and dots,
// and the space after it. Both results are empty if there is none.
func cutKubernetesName(s string) (name, rest string) {
	end := 0
	for end < len(s) && (isLower(s[end]) || isDigit(s[end]) || end > 0 && (s[end] == '-' || s[end] == '.')) {
		end++
	}
	if end == 0 || end < len(s) && s[end] != ' ' {
		return "", ""
	}
	return s[:end], s[min(end+1, len(s)):]
}

// podConfidence goes by the endings that Kubernetes adds: a hash and five random
// characters for a Deployment, the five alone for a Job or a DaemonSet, and a
// number for a StatefulSet.
func podConfidence(name string) confidence {
	const randomLength, shortestHash = 5, 6
	dash := strings.LastIndexByte(name, '-')
	if dash < 0 || !strings.ContainsFunc(name, func(r rune) bool { return isLower(byte(r)) }) {
		return doubtful
	}
	owner, ending := name[:dash], name[dash+1:]
	hash := owner[strings.LastIndexByte(owner, '-')+1:]
	switch {
	case len(ending) == randomLength && hash != owner && len(hash) >= shortestHash && strings.ContainsAny(hash, digits):
		return certain
	case (len(ending) == randomLength || strings.ContainsAny(ending, digits)) && !strings.Contains(ending, "."):
		return likely
	}
	return doubtful
}

func isVerb(word string) bool {
	return slices.Contains([]string{"is", "has", "was", "will", "says", "said", "done", "ready", "up", "down", "ok", "to", "on", "in", "at"}, word) ||
		len(word) > len("feed") && !strings.Contains(word, "-") && (strings.HasSuffix(word, "ted") || strings.HasSuffix(word, "hed") ||
			strings.HasSuffix(word, "ped") || strings.HasSuffix(word, "led") || strings.HasSuffix(word, "ting"))
}
