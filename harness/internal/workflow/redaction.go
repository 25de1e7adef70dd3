package workflow

import (
	"fmt"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/relay/task"
	"example.com/baton/internal/value"
)

// redact hides the credentials, card numbers and private fields in v. The task's fields tell which long numbers are
// ids, and so no card numbers.
func (t *Tasks) redact(v any, fields fieldMap) any {
	return t.Secrets.Redactor(v, fields.nest()).Value(v)
}

// parseFields checks the fields that a caller wants to write, and redacts them. held is what the task holds now.
func (t *Tasks) parseFields(given task.Fields, held fieldMap) (fieldMap, error) {
	v, err := value.From(given)
	if err != nil {
		return nil, fmt.Errorf("%w fields: %w", task.ErrInvalid, err)
	}
	object := value.AsObject(t.redact(v, held))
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
