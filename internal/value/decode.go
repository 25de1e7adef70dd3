package value

import (
	"encoding/json"
	"errors"
	"reflect"
	"regexp"
	"strings"
	"time"
)

// Decoder is a type that reads itself from a node.
type Decoder interface{ DecodeNode(*Node) error }

// Decode fills into, a pointer, from n. It is strict, and its error joins an [*Error] for each mistake.
//
// Struct fields are matched by their yaml tags; see [Key]. A field "Pos Pos" gets the struct's position.
// One item may stand for a list of one. Null leaves a field unset, except that a *Node keeps it.
func Decode(n *Node, into any) error { return decode(n, reflect.ValueOf(into).Elem()) }

func decode(n *Node, to reflect.Value) error {
	if node, ok := to.Addr().Interface().(**Node); ok {
		*node = n
		return nil
	}
	if n.Value == nil {
		return nil
	}
	if done, err := decodeKnown(n, to.Addr().Interface()); done {
		return err
	}
	switch to.Kind() {
	case reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		return decode(n, to.Elem())
	case reflect.Struct:
		return decodeStruct(n, to)
	case reflect.Slice:
		return decodeList(n, to)
	case reflect.Map:
		return decodeMap(n, to)
	}
	return decodeScalar(n, to)
}

// decodeKnown handles the types that are not decoded by their kind.
func decodeKnown(n *Node, to any) (done bool, err error) {
	switch to := to.(type) {
	case Decoder:
		err = to.DecodeNode(n)
	case *any:
		*to = n.Value
	case *Name:
		to.Pos = n.Pos
		err = Decode(n, &to.Text)
	case *time.Duration:
		*to, err = time.ParseDuration(Text(n.Value))
		if err != nil || *to <= 0 {
			err = n.wanted("a time above zero with its unit, such as 30s or 500ms")
		}
	case **regexp.Regexp:
		var text string
		if err = Decode(n, &text); err != nil {
			return true, err
		}
		if *to, err = regexp.Compile(text); err != nil {
			err = n.Pos.Errorf("%v", err)
		}
	default:
		return false, nil
	}
	return true, err
}

func decodeScalar(n *Node, to reflect.Value) error {
	number, isNumber := n.Value.(json.Number)
	switch {
	case to.Kind() == reflect.Bool:
		b, ok := n.Value.(bool)
		if !ok {
			return n.wanted("true or false")
		}
		to.SetBool(b)
	case to.CanInt():
		i, err := json.Number(plain(number)).Int64()
		if err != nil || i < 0 || to.OverflowInt(i) {
			return n.wanted("a whole number from 0 up")
		}
		to.SetInt(i)
	case to.CanFloat():
		f, err := number.Float64()
		if err != nil {
			return n.wanted("a number")
		}
		to.SetFloat(f)
	case isNumber:
		to.SetString(string(number))
	case TypeOf(n.Value) == "array" || TypeOf(n.Value) == "object":
		return n.wanted("a text")
	default:
		to.SetString(Text(n.Value))
	}
	return nil
}

func decodeList(n *Node, to reflect.Value) error {
	items := n.Items
	if TypeOf(n.Value) != "array" {
		items = []*Node{n}
	}
	to.Set(reflect.MakeSlice(to.Type(), len(items), len(items)))
	var errs []error
	for i, item := range items {
		errs = append(errs, decodeEntry(item, to.Index(i)))
	}
	return errors.Join(errs...)
}

func decodeMap(n *Node, to reflect.Value) error {
	if TypeOf(n.Value) != "object" {
		return n.wanted("a mapping")
	}
	to.Set(reflect.MakeMapWithSize(to.Type(), len(n.Keys)))
	var errs []error
	for i, key := range n.Keys {
		item := reflect.New(to.Type().Elem()).Elem()
		errs = append(errs, decodeEntry(n.Items[i], item))
		to.SetMapIndex(reflect.ValueOf(key.Text).Convert(to.Type().Key()), item)
	}
	return errors.Join(errs...)
}

// decodeEntry decodes an entry of a list or a map, where null must not leave a nil pointer or a
// blank name behind.
func decodeEntry(n *Node, to reflect.Value) error {
	switch t := to.Type(); {
	case n.Value != nil, t.Kind() == reflect.Interface, t.Kind() == reflect.Slice, t == reflect.TypeFor[*Node]():
		return decode(n, to)
	case t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct:
		return decode(&Node{Pos: n.Pos, Value: map[string]any{}}, to)
	}
	return n.Pos.Errorf("this entry is empty").WithFix("fill it in, or delete it")
}

func decodeStruct(n *Node, to reflect.Value) error {
	s := structOf(to.Type())
	if s.pos != nil {
		to.FieldByIndex(s.pos).Set(reflect.ValueOf(n.Pos))
	}
	if TypeOf(n.Value) != "object" {
		if s.short == "" {
			return n.wanted("a mapping with the keys " + strings.Join(s.names, ", "))
		}
		n = &Node{Pos: n.Pos, Keys: []Name{{s.short, n.Pos}}, Items: []*Node{n}}
	}
	var errs []error
	var misspelt map[string]bool
	for i, name := range n.Keys {
		if key, known := s.byName[name.Text]; known {
			errs = append(errs, decode(n.Items[i], to.FieldByIndex(key.Index)))
			continue
		}
		errs = append(errs, name.Unknown("key", s.names))
		if misspelt == nil {
			misspelt = map[string]bool{}
		}
		nearest, _ := Nearest(name.Text, s.names)
		misspelt[nearest] = true
	}
	for _, key := range s.keys {
		if key.Required && !misspelt[key.Name] {
			if child := n.Get(key.Name); child == nil || child.Value == nil {
				errs = append(errs, n.Pos.Errorf("the key %q is missing", key.Name))
			}
		}
	}
	return errors.Join(errs...)
}

func (n *Node) wanted(what string) error {
	return n.Pos.Errorf("wanted %s, found %s", what, Short(n.Value))
}
