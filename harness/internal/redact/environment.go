package redact

import (
	"io/fs"
	"os"
	"strings"
	"sync"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

// ReadEnvironment reads Baton's variables, the project's .env files, and what baton.yaml gives its agents. With a nil
// project, it reads the files of the working folder.
func ReadEnvironment(p *project.Project) (*secrets.Environment, error) {
	if p == nil {
		dir, _ := os.Getwd() // Without it, only the folders above are not searched.
		return secrets.ReadEnvironment(dir)
	}
	e, err := secrets.ReadEnvironment(p.Dir)
	if err != nil {
		return nil, err
	}
	scenarios := sync.OnceValue(func() string { return textOfFiles(p.Abs("scenarios")) })
	e.IsTestData = func(text string) bool { return value.HasToken(scenarios(), text) }
	for _, agent := range p.Agents {
		if agent.App != nil {
			agent = &agent.App.Agent
		}
		addTemplates(e, agent.Env)
		addTemplates(e, agent.Headers)
	}
	return e, nil
}

// textOfFiles joins all the files in a folder. It skips what cannot be read, whose values then count as secrets.
func textOfFiles(dir string) string {
	var all strings.Builder
	files := os.DirFS(dir)
	_ = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, _ error) error {
		data, _ := fs.ReadFile(files, name)
		all.Write(append(data, '\n'))
		return nil
	})
	return all.String()
}

// addTemplates tells e of an agent's variables or headers. A variable with an innocent name is a secret if it fills a
// credential, as in `Authorization: Bearer {{env.STAGING}}`.
func addTemplates(e *secrets.Environment, templates map[string]string) {
	for name, template := range templates {
		pieces, _ := project.ParseTemplate(template) // checked when the project was loaded
		for _, piece := range pieces {
			switch {
			case piece.Source == "env":
				e.Add(name, e.Get(piece.Text))
			case piece.Source == "" && len(pieces) == 1:
				e.Add(name, piece.Text)
			}
		}
	}
}
