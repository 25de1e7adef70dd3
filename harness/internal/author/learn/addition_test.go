package learn

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestAnAdditionChangesNoOtherByte(t *testing.T) {
	a := addition{under: []string{"apps", "shop", "agents"}, lines: "desk: {prompt: Hi}\n"}
	for name, row := range map[string]struct{ old, want string }{
		"a missing key": {
			"apps:\n  shop:\n    run: x # mine\n\n# the end\n",
			"apps:\n  shop:\n    run: x # mine\n    agents:\n      desk: {prompt: Hi}\n\n# the end\n",
		},
		"another indent, CRLF and a BOM": {
			"\uFEFFapps:\r\n    shop:\r\n        agents:\r\n            a: 1\r\nversion: 1\r\n",
			"\uFEFFapps:\r\n    shop:\r\n        agents:\r\n            a: 1\r\n            desk: {prompt: Hi}\r\n" +
				"version: 1\r\n",
		},
		"an empty mapping at the end": {
			"agents: {}\napps:\n  shop:\n    agents: {} # later",
			"agents: {}\napps:\n  shop:\n    agents: # later\n      desk: {prompt: Hi}\n",
		},
		"flow style": {
			"apps: {shop: {run: x}}\n",
			"apps: {shop: {agents: {desk: {prompt: Hi}}, run: x}}\n",
		},
		"a key that comes twice": {
			"agents: {a: 1}\napps:\n  shop: {agents: {b: 2}}\n",
			"agents: {a: 1}\napps:\n  shop: {agents: {desk: {prompt: Hi}, b: 2}}\n",
		},
		"an alias is refused": {"x: &x {run: y}\napps:\n  shop: *x\n", ""},
	} {
		t.Run(name, func(t *testing.T) { NewWithT(t).Expect(a.appliedTo(row.old)).To(Equal(row.want)) })
	}
}
