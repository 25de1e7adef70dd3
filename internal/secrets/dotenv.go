package secrets

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/joho/godotenv"

	"example.com/baton/internal/value"
)

// dotenvNames are the files that agents commonly load their variables from. The first to set a variable wins.
var dotenvNames = []string{".env.local", ".env"}

// dotenvFiles lists the files that an agent in dir may load, nearest first and relative to dir. Some libraries look
// in the folders above, so those count too, as far as the root of the repository.
func dotenvFiles(dir string) (files []string) {
	for up := range depthInRepository(dir) + 1 {
		for _, name := range dotenvNames {
			file := strings.Repeat("../", up) + name
			info, err := os.Stat(filepath.Join(dir, file))
			if err == nil && info.Mode().IsRegular() { // A folder named .env is a Python environment.
				files = append(files, file)
			}
		}
	}
	return files
}

// depthInRepository returns how many folders dir lies below the root of its git repository, or 0 outside one.
func depthInRepository(dir string) int {
	for depth := 0; dir != filepath.Dir(dir); depth++ {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return depth
		}
		dir = filepath.Dir(dir)
	}
	return 0
}

// The library expands $NAME, while the dotenv libraries of Python and Node leave it as it is. A password must be known
// as the agent would read it, so a bare $ is swapped for a private-use character while the library reads.
var (
	protectDollars = strings.NewReplacer("${", "${", "$", "\uE000")
	restoreDollars = strings.NewReplacer("\uE000", "$")
)

// Those libraries also end a line at a carriage return alone, where this one would go on with a comment.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func readDotenv(dir, file string) (map[string]string, error) {
	data, err := value.ReadFile(filepath.Join(dir, file), file)
	if err != nil {
		return nil, err
	}
	text := protectDollars.Replace(lineEnds.Replace(string(data))) + "\n"
	variables, err := godotenv.Unmarshal(text)
	if err != nil { // The library's error quotes the rest of the file, secrets included, so it is not passed on.
		return nil, value.Pos{File: file, Line: firstBadLine(text)}.
			Errorf("this line cannot be read, so Baton cannot tell which credentials to withhold").
			WithFix("write NAME=value and close each quote, or start the line with #")
	}
	for name, text := range variables {
		variables[name] = restoreDollars.Replace(text)
	}
	return variables, nil
}

// firstBadLine returns the line at which the first statement that cannot be read starts. A quoted value may span lines.
func firstBadLine(text string) int {
	start, number, statement := 1, 0, ""
	for line := range strings.Lines(text) {
		number++
		statement += line
		if _, err := godotenv.Unmarshal(statement); err == nil {
			start, statement = number+1, ""
		}
	}
	return start
}
