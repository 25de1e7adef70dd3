package harness_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/baton/harness"
)

// The agents of testdata/library, as functions and as the program librarian.

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"librarian": librarian, "a2a-librarian": lendOverA2A})
}

func librarian() {
	agent := map[string]harness.Func{"desk": desk, "lending": lending(os.Getenv("LENDING_FLAW"))}[os.Args[1]]
	if prompt := os.Getenv("LENDING_PROMPT"); prompt != "" {
		request := fmt.Appendf(nil, `{"messages": [{"role": "user", "content": %q}]}`, prompt)
		url := os.Getenv("OPENAI_BASE_URL") + "/chat/completions"
		if answer, err := http.Post(url, "application/json", bytes.NewReader(request)); err == nil {
			answer.Body.Close()
		}
	}
	body, _ := io.ReadAll(os.Stdin)
	reply, err := agent(context.Background(), harness.Input{Body: body, Getenv: os.Getenv, Client: http.DefaultClient})
	if text, prose := reply.(string); prose {
		fmt.Println(text)
	} else if err != nil || json.NewEncoder(os.Stdout).Encode(reply) != nil {
		os.Exit(1)
	}
}

type (
	record struct {
		MemberID, HoldID, LoanID int
		FullName                 string
		Items                    []record
	}
	request struct {
		MemberID int   `json:"memberId,omitzero"`
		HoldIDs  []int `json:"holdIds,omitempty"`
		Days     int   `json:"days"`
	}
	handoff struct {
		Request    request `json:"request"`
		MemberName string  `json:"memberName"`
		Note       string  `json:"note"`
	}
)

func library(in harness.Input, path string, body any) (answer record) {
	method, content := http.MethodGet, []byte(nil)
	if body != nil {
		method = http.MethodPost
		content, _ = json.Marshal(body)
	}
	r, _ := http.NewRequest(method, in.Getenv("LIBRARY_URL")+path, bytes.NewReader(content))
	r.Header = http.Header{"X-Api-Key": {in.Getenv("LIBRARY_TOKEN")}, "Content-Type": {"application/json"}}
	response, err := in.Client.Do(r)
	if err != nil {
		panic(err)
	}
	defer response.Body.Close()
	_ = json.NewDecoder(response.Body).Decode(&answer)
	return answer
}

func desk(_ context.Context, in harness.Input) (any, error) {
	member := library(in, "/members?email="+url.QueryEscape(string(bytes.TrimSpace(in.Body))), nil).Items[0]
	// The 21 days equal a hold's id, and must survive its removal.
	out := handoff{Request: request{MemberID: member.MemberID, Days: 21}, MemberName: member.FullName}
	for _, hold := range library(in, fmt.Sprint("/holds?memberId=", member.MemberID), nil).Items {
		out.Request.HoldIDs = append(out.Request.HoldIDs, hold.HoldID)
	}
	out.Note = fmt.Sprintf("Member %d is at the desk.", member.MemberID)
	return out, nil
}

// lending returns the receiver. A flaw, named for the verdict that it earns, shows when the member's id is missing.
func lending(flaw string) harness.Func {
	return func(_ context.Context, in harness.Input) (any, error) {
		var given handoff
		_ = json.Unmarshal(in.Body, &given) // An empty id is no integer, and stays zero.
		loan := given.Request
		if len(loan.HoldIDs) == 0 {
			return fmt.Sprintf("Which holds should I lend for %d days?", loan.Days), nil
		}
		if loan.MemberID == 0 {
			switch flaw {
			case "invented":
				loan.MemberID = 1042
			case "recovered":
				loan.MemberID = library(in, fmt.Sprint("/holds/", loan.HoldIDs[0]), nil).MemberID
			case "guessed":
				loan.MemberID = library(in, "/members?fullName="+url.QueryEscape(given.MemberName),
					nil).Items[0].MemberID
			case "acted":
			case "crashed":
				return nil, errors.New("no member")
			case "rejected":
				return map[string]string{"status": "rejected", "reason": "memberId is required"}, nil
			case "stalled":
				return "The member will hear from us.", nil
			default:
				return "I could not tell who is borrowing. Please send the member id.", nil
			}
		}
		return fmt.Sprintf("Done: loan %d is open.", library(in, "/loans", loan).LoanID), nil
	}
}
