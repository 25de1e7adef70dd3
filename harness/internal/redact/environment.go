package redact

import (
	"os"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/secrets"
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
	for _, agent := range p.Agents {
		if agent.App != nil {
			agent = &agent.App.Agent
		}
		addTemplates(e, agent.Env)
		addTemplates(e, agent.Headers)
	}
	return e, nil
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
