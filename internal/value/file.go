package value

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileBytes is the size of the largest file that Baton reads whole.
const MaxFileBytes = 64 << 20

// Node is a value together with its place in a file.
type Node struct {
	Pos   Pos
	Value any     // the whole subtree
	Keys  []Name  // a mapping's keys, in the file's order
	Items []*Node // a list's items, or a mapping's values beside Keys
}

// Get returns the node under a mapping's key, or nil. n may be nil.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	for i, name := range n.Keys {
		if name.Text == key {
			return n.Items[i]
		}
	}
	return nil
}

// Read reads and parses a file. Errors and positions call it shown.
func Read(path, shown string) (*Node, error) {
	data, err := ReadFile(path, shown)
	if err != nil {
		return nil, err
	}
	return Parse(shown, data)
}

// ReadFile returns a text file as UTF-8, less its byte order mark. Errors call it shown.
func ReadFile(path, shown string) ([]byte, error) { return ReadFileFS(nil, path, shown) }

// ReadFileFS is [ReadFile] for a file in fsys. A nil fsys stands for the operating system's files.
func ReadFileFS(fsys fs.FS, path, shown string) ([]byte, error) {
	data, err := readBounded(fsys, path)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return nil, Pos{File: shown}.Errorf("cannot be read: %v", err)
	}
	return data, nil
}

func open(fsys fs.FS, path string) (fs.File, error) {
	if fsys == nil {
		return os.Open(path)
	}
	return fsys.Open(path)
}

func readBounded(fsys fs.FS, path string) ([]byte, error) {
	file, err := open(fsys, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	if info.Size() <= MaxFileBytes {
		data.Grow(int(info.Size()) + bytes.MinRead)
		_, err = data.ReadFrom(io.LimitReader(file, MaxFileBytes+1)) // A pipe has no size.
	}
	if max(info.Size(), int64(data.Len())) > MaxFileBytes {
		return nil, errors.New("it is larger than the limit of 64 MiB")
	}
	return data.Bytes(), err
}

// Parse reads one document: JSON if shown ends in .json, else YAML. Its error is an [*Error].
func Parse(shown string, data []byte) (*Node, error) {
	parse := parseYAML
	if isJSONFile(shown) {
		parse = parseJSONFile
	}
	node, err := parse(shown, data)
	if err != nil {
		return nil, commonCause(shown, data, err)
	}
	return node, nil
}

func isJSONFile(name string) bool { return strings.EqualFold(filepath.Ext(name), ".json") }

// commonCause names the accident behind a syntax error, if it is a well-known one.
func commonCause(shown string, data []byte, syntax error) error {
	at := Pos{File: shown}
	for line := range bytes.Lines(data) {
		at.Line++
		if bytes.HasPrefix(line, []byte("<<<<<<< ")) {
			return at.Errorf("the file has an unresolved merge conflict").
				WithFix("keep one side, and delete the markers")
		}
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return at.Errorf("the text is not UTF-8").WithFix("save the file as UTF-8")
		}
	}
	if cause, ok := errors.AsType[*Error](syntax); ok && cause.Line > 0 && cause.Fix == "" {
		lines := bytes.Split(data, []byte("\n"))
		switch line := string(lines[min(cause.Line, len(lines))-1]); {
		case strings.HasPrefix(line, "```"):
			cause.Fix = "delete the Markdown fence around the text"
		case strings.HasPrefix(strings.TrimLeft(line, " "), "\t") && !isJSONFile(shown):
			cause.Fix = "indent with spaces, not tabs"
		case bytes.Contains(data, []byte(":\u00a0")):
			cause.Fix = "a colon is followed by a no-break space; type a plain one"
		}
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return Pos{File: shown, Line: 1}.Errorf("the file is empty")
	}
	return syntax
}
