package scenario

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/value"
)

// Folder is where a project keeps its scenarios. Its subfolder fixtures holds none.
const Folder = "scenarios"

// Files lists the project's scenario files, relative to the project and sorted.
func Files(p *project.Project) ([]string, error) {
	files, err := filesIn(p, Folder)
	if len(files) == 0 && (err == nil || errors.Is(err, fs.ErrNotExist)) {
		return nil, value.Pos{File: Folder + "/"}.Errorf("there is no scenario").
			WithFix("add a YAML file such as %s/first.yaml beside %s", Folder, p.Pos.File)
	}
	if err != nil {
		return nil, value.Usage("%v", err)
	}
	return files, checkCollisions(files)
}

// filesIn follows links to folders, as a skipped scenario would be a silent pass. The system ends
// a loop of links with an error.
func filesIn(p *project.Project, folder string) (files []string, err error) {
	if err := p.CheckInside(p.Abs(folder)); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(p.Abs(folder))
	for _, entry := range entries {
		name, isDir := folder+"/"+entry.Name(), entry.IsDir()
		if strings.HasPrefix(entry.Name(), ".") || name == Folder+"/fixtures" {
			continue
		}
		if entry.Type()&fs.ModeSymlink != 0 {
			info, err := os.Stat(p.Abs(name))
			if err != nil {
				return nil, value.Usage("%v", err)
			}
			isDir = info.IsDir()
		}
		if isDir {
			below, err := filesIn(p, name)
			if err != nil {
				return nil, err
			}
			files = append(files, below...)
		} else if isScenario(p, name) {
			files = append(files, name)
		}
	}
	return files, err
}

// scenarioKeys are those of which every scenario has one, even with another misspelt.
var scenarioKeys = []string{"contract", "workflow", "expect", "input", "handoff", "conversation"}

// isScenario reports whether a file is meant as a scenario. A JSON file may also be records or a schema, so it counts
// only if it has a scenario's keys. One that cannot be read counts too, so that its mistake is reported.
func isScenario(p *project.Project, file string) bool {
	ending := strings.ToLower(path.Ext(file))
	if ending != ".json" {
		return ending == ".yaml" || ending == ".yml"
	}
	node, err := p.Read(file)
	if err != nil {
		return true
	}
	if value.TypeOf(node.Value) == "array" && len(node.Items) > 0 {
		node = node.Items[0]
	}
	hasKey := func(key string) bool { return node.Get(key) != nil && p.APIs[key] == nil }
	return slices.ContainsFunc(scenarioKeys, hasKey)
}

// IDs lists the ids of the project's scenarios.
func IDs(p *project.Project) ([]string, error) {
	ids, err := Files(p)
	for i, file := range ids {
		ids[i] = IDOf(file)
	}
	return ids, err
}

// IDOf returns the id of the scenario in one of [Files].
func IDOf(file string) string {
	return strings.TrimSuffix(strings.TrimPrefix(file, Folder+"/"), path.Ext(file))
}

// checkCollisions refuses two scenarios that would share goldens, even on a disk that ignores case.
func checkCollisions(files []string) error {
	owners := make(map[string]string, len(files))
	for _, file := range files {
		id := strings.ToLower(IDOf(file))
		if other, taken := owners[id]; taken {
			return value.Pos{File: file, Line: 1}.Errorf("its name collides with %s", other).
				WithFix("rename one of them")
		}
		owners[id] = file
	}
	return nil
}

// underPaths keeps the files that the paths name, from the working folder or as ids.
// Each path must match.
func underPaths(p *project.Project, files, paths []string) ([]string, error) {
	kept := map[string]bool{}
	for _, given := range paths {
		absolute, err := filepath.Abs(given)
		if err != nil {
			return nil, err
		}
		asFile, asID := p.Shown(absolute), path.Clean(filepath.ToSlash(given))
		matched := false
		for _, file := range files {
			if asFile == "." || within(file, asFile) || within(IDOf(file), asID) {
				kept[file] = true
				matched = true
			}
		}
		if !matched {
			return nil, value.Name{Text: given}.Unknown("scenario file or folder", files)
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return !kept[file] }), nil
}

func within(name, folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") }
