package router

import (
	"math"
	"regexp"
	"slices"
	"strings"
)

// contest keeps the first of the highest-ranking rules that match a request.
type contest[Rule any] struct {
	rule Rule
	// rank is nil until a rule has been offered.
	rank []int
}

func (c *contest[Rule]) offer(rule Rule, rank ...int) {
	if c.rank == nil || slices.Compare(rank, c.rank) > 0 {
		c.rule, c.rank = rule, rank
	}
}

// noMatch is below every rank.
const noMatch = -1

// hostRank puts an exact host above the longest wildcard, and that above no host at all.
func hostRank(pattern, host string) int {
	suffix, wildcard := strings.CutPrefix(pattern, "*")
	switch {
	case pattern == host:
		return math.MaxInt
	case pattern == "" || wildcard && strings.HasSuffix(host, suffix):
		return len(pattern)
	}
	return noMatch
}

// pathRank puts an exact path above the longest prefix, which matches by whole elements.
func pathRank(pattern string, exact bool, path string) int {
	prefix := strings.TrimSuffix(pattern, "/")
	switch {
	case exact && pattern == path:
		return math.MaxInt
	case !exact && strings.HasPrefix(path+"/", prefix+"/"):
		return len(prefix)
	}
	return noMatch
}

func matchesText(pattern string, isRegexp bool, text string) bool {
	if !isRegexp {
		return pattern == text
	}
	matched, _ := regexp.MatchString("^(?:"+pattern+")$", text) // a bad pattern matches nothing
	return matched
}
