package project

import "example.com/baton/openapi"

// compile fills in a schema's Check. Contracts that name one schema share it.
func (p *Project) compile(s *Schema) (err error) {
	if s == nil {
		return nil
	}
	ref := s.Ref.Text
	if !s.builtIn {
		ref = p.Abs(ref)
	}
	if s.Check = p.schemas[ref]; s.Check != nil {
		return nil
	}
	switch {
	case s.builtIn:
		s.Check, err = openapi.LoadSchemaFS(openapi.Handoffs, ref)
	case p.Other != nil:
		s.Check, err = openapi.LoadSchemaFS(p.Other.Root.FS(), p.Shown(ref))
	default:
		s.Check, err = openapi.LoadSchema(ref)
	}
	if err != nil {
		return p.blame(s.Ref, err)
	}
	p.schemas[ref] = s.Check
	return nil
}
