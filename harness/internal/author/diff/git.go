package diff

import (
	"context"
	"path"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/git"
	"example.com/baton/harness/internal/golden"
	"example.com/baton/internal/value"
)

// A revision is a project as git holds it in one commit.
type revision struct {
	ctx         context.Context
	dir, commit string
}

func (r revision) git(args ...string) ([]byte, error) { return git.Run(r.ctx, r.dir, args...) }

func revisionAt(ctx context.Context, dir, ref string) (revision, error) {
	r := revision{ctx: ctx, dir: dir}
	commit, err := r.git("rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return r, value.Usage("%q is no commit here (%v)", ref, err).WithFix("in a shallow clone, fetch it first")
	}
	r.commit = strings.TrimSpace(string(commit))
	return r, nil
}

// names lists, in order, the goldens whose files a git command prints.
func (r revision) names(args ...string) (names []string, err error) {
	out, err := r.git(append(args, "--", golden.Folder)...)
	for file := range strings.SplitSeq(string(out), "\x00") {
		name, isGolden := strings.CutSuffix(strings.TrimPrefix(file, golden.Folder+"/"), ".json")
		if isGolden {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, err
}

// goldens lists all of the commit's goldens.
func (r revision) goldens() ([]string, error) {
	return r.names("ls-tree", "-r", "-z", "--name-only", r.commit)
}

// changedGoldens lists the commit's goldens that the working tree has changed or removed.
func (r revision) changedGoldens() ([]string, error) {
	return r.names("diff", "-z", "--name-only", "--relative", "--no-renames", "--diff-filter=a", r.commit)
}

// readFile reads a YAML or JSON file of the commit, by its path from the project's folder.
func (r revision) readFile(file string) (*value.Node, error) {
	data, err := r.git("cat-file", "blob", r.commit+":./"+file)
	if err != nil {
		return nil, err
	}
	return value.Parse(r.commit[:7]+":"+file, data)
}

// scenario reads one of the commit's scenarios, with the commit's fixtures. It returns nil if there is none.
func (r revision) scenario(id string) (*scenario.Scenario, error) {
	folder := path.Join(scenario.Folder, path.Dir(id))
	out, err := r.git("ls-tree", "-z", "--name-only", r.commit, "--", folder+"/")
	files := strings.Split(string(out), "\x00")
	i := slices.IndexFunc(files, func(file string) bool { return path.Ext(file) != "" && scenario.IDOf(file) == id })
	if err != nil || i < 0 {
		return nil, err
	}
	node, err := r.readFile(files[i])
	if err != nil {
		return nil, err
	}
	sc, err := scenario.Decode(files[i], node)
	if err != nil {
		return nil, err
	}
	for i, entry := range sc.Data {
		if fixture, isFile := entry.Value.(string); isFile {
			if sc.Data[i], err = r.readFile(path.Join(folder, fixture)); err != nil {
				return nil, err
			}
		}
	}
	return sc, nil
}
