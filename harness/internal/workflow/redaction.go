package workflow

import (
	"fmt"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/relay/task"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

// redaction keeps secrets out of all that enters a task.
type redaction struct {
	secrets redact.Secrets
}

// redactor returns what keeps credentials, card numbers and the APIs' private fields out of these values.
func (r redaction) redactor(values ...any) *secrets.Redactor {
	return r.secrets.Redactor(values...)
}

// redact hides the secrets in v. The task's fields tell which long numbers are ids, and so no card numbers.
func (r redaction) redact(v any, fields fieldMap) any {
	return r.redactor(v, fields.nest()).Value(v)
}

// parseFields checks the fields that a caller wants to write, and redacts them. held is what the task holds now.
func (r redaction) parseFields(given task.Fields, held fieldMap) (fieldMap, error) {
	v, err := value.From(given)
	if err != nil {
		return nil, fmt.Errorf("%w fields: %w", task.ErrInvalid, err)
	}
	object, _ := r.redact(v, held).(map[string]any)
	fields, problems := flatten(object)
	for _, section := range project.Names(object) {
		if project.ShapeOf(section) == 0 {
			problems = append(problems, value.Name{Text: section}.Unknown("task field", project.Sections).Error())
		}
	}
	if problems != nil {
		return nil, invalidFields(problems)
	}
	return fields, nil
}
