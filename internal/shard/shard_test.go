package shard_test

import (
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/internal/shard"
)

func TestEveryLabelHasExactlyOneShard(t *testing.T) {
	sets := []labels.Set{nil}
	for _, value := range []string{"", "master", "1", "shard-0", "shard-1", "shard-2", "shard-3", "shard-01", "shard--1"} {
		sets = append(sets, labels.Set{oam.LabelShard: value})
	}
	for count := 1; count <= 3; count++ {
		for _, set := range sets {
			holders := 0
			for index := range count {
				s := shard.Shard{Index: index, Count: count}
				if s.Holds(set) {
					holders++
				}
				if s.Selector().Matches(set) != s.Holds(set) || !s.IsWhole() && s.Others().Matches(set) == s.Holds(set) {
					t.Errorf("%s of %d: its selectors and Holds disagree on %v", s, count, set)
				}
			}
			if holders != 1 {
				t.Errorf("%d of %d shards hold %v", holders, count, set)
			}
		}
	}
}

func TestUnsoundOptionsAreRefused(t *testing.T) {
	for want, options := range map[string]shard.Options{
		"1 to 256 shards": {Shards: -1}, "got 257": {Shards: 257}, "cannot name a Lease": {Name: "A b"},
		"3s or more": {LeaseDuration: 2 * time.Second}, "whole seconds": {LeaseDuration: 3500 * time.Millisecond},
	} {
		if _, err := shard.NewElection(&rest.Config{}, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", options, err, want)
		}
	}
}
