package project

import (
	"strings"

	"github.com/mattn/go-shellwords"

	"example.com/baton/internal/value"
)

// Command is a program and its arguments: a list, or a line that is split into words with no shell.
type Command []string

// DecodeNode reads either form. It refuses a line that only a shell could run, since dropping the
// pipe or the redirection would run something else.
func (c *Command) DecodeNode(n *value.Node) error {
	line, isLine := n.Value.(string)
	if !isLine {
		if err := value.Decode(n, (*[]string)(c)); err != nil {
			return err
		}
	} else if err := c.split(line, n.Pos); err != nil {
		return err
	}
	if len(*c) == 0 || (*c)[0] == "" {
		return n.Pos.Errorf("the command is empty").WithFix("name a program, as in: python3 agent.py")
	}
	return nil
}

func (c *Command) split(line string, pos value.Pos) error {
	var parser shellwords.Parser
	variables, words, err := parser.ParseWithEnvs(tighten(line))
	switch {
	case err != nil:
		return pos.Errorf("the command has an open quote or a bare parenthesis").
			WithFix("quote it, or write the command as a list")
	case parser.Position >= 0:
		return pos.Errorf("the command uses one of ; & | < >, but no shell runs it").
			WithFix(`write it as a list: [sh, -c, "..."]`)
	case len(variables) > 0:
		name, text, _ := strings.Cut(variables[0], "=")
		return pos.Errorf("the command sets a variable, but no shell runs it").
			WithFix("move it to env: {%s: %q}", name, text)
	}
	*c = words
	return nil
}
