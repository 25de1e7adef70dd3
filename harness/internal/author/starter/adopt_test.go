package starter

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestAnAppIsNamedAfterItsProgram(t *testing.T) {
	for command, want := range map[string]string{
		"python3 -u desk.py":                    "desk",
		"python3 -m shop":                       "shop",
		"node --experimental-strip-types a.ts":  "a",
		"npx tsx src/index.ts":                  "",
		"uvicorn main:app --port {{port}}":      "",
		"python3 desk.py --port 80 --log debug": "desk",
		"env MODE=test python3 app.py":          "",
	} {
		name, _, err := namedCommand("app", command)
		NewWithT(t).Expect(name, err).To(Equal(want), command)
	}
}
