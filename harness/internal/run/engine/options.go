package engine

import (
	"flag"
	"strconv"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/run/agent"
	"example.com/baton/harness/internal/run/gateway"
	"example.com/baton/internal/value"
)

// Options says what to run, and how. The zero value runs every case of the nearest project, offline,
// and writes nothing.
type Options struct {
	Config string
	Other  *project.Other // the project to verify, if any

	Paths       []string // scenario files or folders
	Focus       string
	LabelFilter string
	Shard       string
	Failed      bool

	Jobs        int
	Update      bool
	Repeat      int
	MinPassRate float64
	Cold        bool

	Live          bool
	Record        bool
	RecordChanged bool
	MaxModelCalls int
	Models        []string // each NAME or AGENT=NAME

	PlanOnly bool                  // nothing will run, so agents need no command
	Funcs    map[string]agent.Func // Go functions that replace agents' commands
}

// SelectionFlags defines the flags that choose a project and its cases. Each name gets the prefix,
// and each default is what o holds now.
func (o *Options) SelectionFlags(flags *flag.FlagSet, prefix string) {
	flags.StringVar(&o.Config, prefix+"config", o.Config, "the project's `FILE` (default: the nearest baton.yaml)")
	flags.StringVar(&o.Focus, prefix+"focus", o.Focus, "only cases whose id matches `REGEX`")
	flags.StringVar(&o.LabelFilter, prefix+"label-filter", o.LabelFilter,
		"only cases whose labels match `QUERY`, as in 'smoke && !without'")
	flags.StringVar(&o.Shard, prefix+"shard", o.Shard, "only part `I/N` of the cases")
	flags.BoolVar(&o.Failed, prefix+"failed", o.Failed, "only cases that did not pass when they last ran")
}

// RunFlags defines the flags that change how cases run. Both front ends take their flags from here.
func (o *Options) RunFlags(flags *flag.FlagSet, prefix string) {
	flags.IntVar(&o.Jobs, prefix+"jobs", o.Jobs,
		"run `N` cases at a time (default: one a core, and up to 64 while the cores are idle)")
	flags.BoolVar(&o.Update, prefix+"update", o.Update, "record the goldens from a run that breaks no other rule")
	flags.IntVar(&o.Repeat, prefix+"repeat", o.Repeat,
		"run each case `N` times, and report its pass rate (default: once for each recorded draw)")
	flags.Float64Var(&o.MinPassRate, prefix+"min-pass-rate", o.MinPassRate,
		"with repeats, the `SHARE` of runs that must pass (default 1)")
	flags.BoolVar(&o.Cold, prefix+"cold", o.Cold, "start a new Python interpreter for every case")
	flags.BoolVar(&o.Live, prefix+"live", o.Live, "pass model calls on to the real endpoint")
	flags.BoolVar(&o.Record, prefix+"record", o.Record, "pass model calls on, and save them for replay")
	flags.BoolVar(&o.RecordChanged, prefix+"record-changed", o.RecordChanged,
		"record, but pass on only the model calls that no recording answers")
	flags.Func(prefix+"model", "in a live run, ask the provider for the model `NAME`; AGENT=NAME does so for one agent",
		func(model string) error {
			o.Models = append(o.Models, model)
			return nil
		})
	flags.IntVar(&o.MaxModelCalls, prefix+"max-model-calls", o.MaxModelCalls, "stop passing model calls on after `N`")
}

// Rerun returns a command line that runs one case as these options do, once its pattern is added. prefix starts each
// flag. It leaves out --update and --record, so that looking again writes nothing. After --record-changed it is a
// replay, which gives the case the same answers.
func (o *Options) Rerun(program, prefix string) string {
	words := []string{program}
	add := func(applies bool, name string, values ...string) {
		if applies {
			words = append(append(words, prefix+name), values...)
		}
	}
	add(o.Config != "", "config", value.ShellWord(o.Config))
	add(o.Live || o.Record, "live")
	for _, model := range o.Models {
		add(true, "model", value.ShellWord(model))
	}
	add(o.Cold, "cold")
	add(o.Repeat > 1, "repeat", strconv.Itoa(o.Repeat))
	add(o.MinPassRate > 0, "min-pass-rate", strconv.FormatFloat(o.MinPassRate, 'f', -1, 64))
	add(o.MaxModelCalls > 0, "max-model-calls", strconv.Itoa(o.MaxModelCalls))
	add(true, "focus")
	return strings.Join(words, " ")
}

func (o *Options) check() error {
	switch {
	case min(o.Jobs, o.Repeat, o.MaxModelCalls) < 0:
		return value.Usage("--jobs, --repeat and --max-model-calls cannot be negative")
	case !(o.MinPassRate >= 0 && o.MinPassRate <= 1):
		return value.Usage("--min-pass-rate is a share from 0 to 1, such as 0.9")
	case o.MinPassRate > 0 && o.Repeat < 2 && (o.Live || o.Record):
		return value.Usage("--min-pass-rate needs --repeat in a live run")
	case o.RecordChanged && (o.Record || o.Live):
		return value.Usage("--record-changed keeps the recorded answers, so it cannot go with --record or --live")
	case o.Models != nil && (!o.Live || o.Record || o.Update):
		return value.Usage(
			"--model needs --live, and saves nothing, since a replay would ask for the agents' own models")
	case o.Failed && o.Shard != "":
		return value.Usage("--failed cannot run on a shard, since each machine remembers other failures")
	case o.Update && o.Other != nil:
		return value.Usage("--update cannot change another project's goldens")
	case o.Update && o.Shard != "":
		return value.Usage("--update cannot run on a shard, since a scenario's cases share its goldens")
	}
	return nil
}

// otherModels reads the values of --model.
func (o *Options) otherModels(p *project.Project) (gateway.OtherModels, error) {
	models := gateway.OtherModels{}
	for _, given := range o.Models {
		owner, model, isForOne := strings.Cut(given, "=")
		if !isForOne {
			owner, model = "", given
		} else if p.Apps[owner] == nil {
			if _, err := p.Agent(value.Name{Text: owner}); err != nil {
				return nil, err
			}
		}
		if value.Blank(model) {
			return nil, value.Usage("--model %s names no model", value.ShellWord(given))
		}
		models[owner] = model
	}
	return models, nil
}
