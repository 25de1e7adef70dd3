package main

import (
	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/config/project"
)

func schemaCommand() *cobra.Command {
	var config string
	cmd := &cobra.Command{
		Use:   "schema [baton|scenario]",
		Short: "Give the JSON Schemas of baton.yaml and scenarios, for editors",
		Long:  "Prints the named schema. With no name, it writes both into the project's .schemas/ folder.",
		Example: `  baton schema
  baton schema scenario > scenario.schema.json`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: author.SchemaNames(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				p, err := project.Load(config)
				if err != nil {
					return err
				}
				return show(cmd)(author.WriteSchemas(p))
			}
			schema, err := author.Schema(args[0])
			if err == nil {
				_, err = cmd.OutOrStdout().Write(schema)
			}
			return err
		},
	}
	addConfigFlag(cmd, &config)
	return cmd
}
