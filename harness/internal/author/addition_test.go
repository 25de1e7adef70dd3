package author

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
		"flow style is refused": {"apps: {shop: {run: x}}\n", ""},
		"JSON is refused":       {`{"apps": {"shop": {"run": "x"}}}`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			edited := a.insertInto(row.old)
			if !a.isOnlyChange(row.old, edited) {
				edited = ""
			}
			NewWithT(t).Expect(edited).To(Equal(row.want))
		})
	}
}
