package engine

import (
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/baton/harness/internal/rules"
	"example.com/baton/internal/value"
)

// ScenarioFolder is where a project keeps its scenarios. Its subfolder fixtures holds none.
const ScenarioFolder = "scenarios"

// ScenarioFiles lists the project's scenario files, relative to the project and sorted.
func (s *Suite) ScenarioFiles() ([]string, error) {
	files, err := s.yamlFiles(ScenarioFolder)
	if errors.Is(err, fs.ErrNotExist) && len(files) == 0 || err == nil && len(files) == 0 {
		return nil, value.Pos{File: ScenarioFolder + "/"}.Errorf("there is no scenario").
			WithFix("add a YAML file such as %s/first.yaml beside %s", ScenarioFolder, s.Project.Pos.File)
	}
	if err != nil {
		return nil, usage("%v", err)
	}
	return files, checkCollisions(files)
}

// yamlFiles follows links to folders, as a skipped scenario would be a silent pass. The system ends
// a loop of links with an error.
func (s *Suite) yamlFiles(folder string) (files []string, err error) {
	entries, err := os.ReadDir(s.Project.Abs(folder))
	for _, entry := range entries {
		name, isDir := folder+"/"+entry.Name(), entry.IsDir()
		if strings.HasPrefix(entry.Name(), ".") || name == ScenarioFolder+"/fixtures" {
			continue
		}
		if entry.Type()&fs.ModeSymlink != 0 {
			info, err := os.Stat(s.Project.Abs(name))
			if err != nil {
				return nil, usage("%v", err)
			}
			isDir = info.IsDir()
		}
		if isDir {
			below, err := s.yamlFiles(name)
			if err != nil {
				return nil, err
			}
			files = append(files, below...)
		} else if ending := strings.ToLower(path.Ext(name)); ending == ".yaml" || ending == ".yml" {
			files = append(files, name)
		}
	}
	return files, err
}

// ScenarioID returns the id of the scenario in one of [Suite.ScenarioFiles].
func ScenarioID(file string) string {
	return strings.TrimSuffix(strings.TrimPrefix(file, ScenarioFolder+"/"), path.Ext(file))
}

// checkCollisions refuses two scenarios that would share goldens, even on a disk that ignores case.
func checkCollisions(files []string) error {
	owners := make(map[string]string, len(files))
	for _, file := range files {
		id := strings.ToLower(ScenarioID(file))
		if other, taken := owners[id]; taken {
			return value.Pos{File: file, Line: 1}.Errorf("its name collides with %s", other).WithFix("rename one of them")
		}
		owners[id] = file
	}
	return nil
}

func (s *Suite) readScenarios() ([]*Scenario, error) {
	files, err := s.ScenarioFiles()
	if err == nil && len(s.options.Paths) > 0 {
		files, err = s.underPaths(files)
	}
	if err != nil {
		return nil, err
	}
	return inParallel(files, s.readScenario)
}

// underPaths keeps the files that the options' paths name, from the working folder or as ids.
// Each path must match.
func (s *Suite) underPaths(files []string) ([]string, error) {
	kept := make([]bool, len(files))
	for _, given := range s.options.Paths {
		absolute, err := filepath.Abs(given)
		if err != nil {
			return nil, err
		}
		asFile, asID, matched := s.Project.Shown(absolute), path.Clean(filepath.ToSlash(given)), false
		for i, file := range files {
			if asFile == "." || within(file, asFile) || within(ScenarioID(file), asID) {
				kept[i], matched = true, true
			}
		}
		if !matched {
			return nil, value.Name{Text: given}.Unknown("scenario file or folder", files)
		}
	}
	i := -1
	return slices.DeleteFunc(files, func(string) bool { i++; return !kept[i] }), nil
}

func within(name, folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") }

func (s *Suite) readScenario(file string) (*Scenario, error) {
	node, err := value.Read(s.Project.Abs(file), file)
	if err != nil {
		return nil, err
	}
	sc := &Scenario{ID: ScenarioID(file), Pos: node.Pos}
	if err := value.Decode(node, sc); err != nil {
		return nil, err
	}
	if s.options.Shard != "" {
		g, _ := s.Golden(sc.ID) // One that cannot be read fails its cases.
		if g == nil {
			g = &rules.Golden{}
		}
		sc.digest = crc32.ChecksumIEEE(value.JSON([]any{node.Value, g.Handoff, g.Writes}))
	}
	_, err = s.Plan(sc)
	return sc, err
}
