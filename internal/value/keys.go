package value

import (
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Key is one key of a mapping, as a struct field's tags describe it: `yaml:"name,required,short"`
// and `doc:"text"`. The keys of a struct field tagged `yaml:",inline"` count as its parent's.
type Key struct {
	Name     string
	Doc      string
	Required bool
	Short    bool // a value that is no mapping stands for this key alone
	Type     reflect.Type
	Index    []int
}

// KeysOf returns the keys that [Decode] accepts for a struct type, in the order of its fields.
func KeysOf(t reflect.Type) []Key { return structOf(t).keys }

type structInfo struct {
	keys   []Key
	byName map[string]Key
	names  []string
	short  string
	pos    []int
}

var structs sync.Map // of *structInfo, by reflect.Type

func structOf(t reflect.Type) *structInfo {
	if s, ok := structs.Load(t); ok {
		return s.(*structInfo)
	}
	s := &structInfo{byName: map[string]Key{}, keys: taggedKeys(t, nil)}
	if field, ok := t.FieldByName("Pos"); ok && field.Type == reflect.TypeFor[Pos]() {
		s.pos = field.Index
	}
	for _, key := range s.keys {
		s.byName[key.Name] = key
		s.names = append(s.names, key.Name)
		if key.Short {
			s.short = key.Name
		}
	}
	structs.Store(t, s)
	return s
}

func taggedKeys(t reflect.Type, parent []int) (keys []Key) {
	for field := range t.Fields() {
		tag, index := strings.Split(field.Tag.Get("yaml"), ","), slices.Concat(parent, field.Index)
		has := func(option string) bool { return slices.Contains(tag[1:], option) }
		if has("inline") {
			keys = append(keys, taggedKeys(field.Type, index)...)
		} else if tag[0] != "" && tag[0] != "-" {
			keys = append(keys, Key{tag[0], field.Tag.Get("doc"), has("required"), has("short"), field.Type, index})
		}
	}
	return keys
}
