package mocks_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

const (
	userSchema = "User = {id!: string, name: string, age: integer, status: active|suspended}"
	getUser    = "GET /users/{id} > 200 User"
	twoUsers   = "/users: [{id: usr_1, name: Ann, age: 30, status: active}, " +
		"{id: usr_2, name: Bo, age: 9, status: suspended}]"
)

func TestWhatIsInferred(t *testing.T) {
	for _, row := range []struct {
		name string
		api  []string
		want string // a part of what Describe returns
	}{
		{"an id named id", []string{getUser}, "/users: id in id, minted like use_"},
		{"an id named after the noun", []string{"GET /cars/{id} > 200 {carId: integer}"}, "/cars: id in carId"},
		{"an id named as in the path", []string{"GET /cars/{vin} > 200 {vin: string}"}, "/cars: id in vin"},
		{"an id of another usual name", []string{"GET /cars/{id} > 200 {sid: string}"}, "/cars: id in sid"},
		{"a key beside the id", []string{"GET /posts/{slug} > 200 {id: string, slug: string}"}, "also found by slug"},
		{"an irregular plural", []string{"GET /people/{id} > 200 {person_id: string}"}, "/people: id in person_id"},
		{"a list in an envelope", []string{getUser, "GET /users > 200 {data: [User]}"}, "records at data[*]"},
		{"a list of wrappers", []string{"GET /users > 200 {list: [{user: User}]}"}, "records at list[*].user"},
		{"errors are no records", []string{"GET /users > 200 {errors: [User], found: [User]}"}, "records at found[*]"},
		{"a range", []string{"GET /users ?min_age=integer > 200 [User]"}, "filters min_age (age gte)"},
		{"a wrapped filter", []string{"GET /users ?filter[name]=string > 200 [User]"}, "filter[name] (name eq)"},
		{"a search of all fields", []string{"GET /users ?q=string > 200 [User]"}, "q (any field contains)"},
		{"paging", []string{"GET /users ?per_page=integer ?page=integer > 200 [User]"}, "pages by page, per_page"},
		{"an unknown filter", []string{"GET /users ?mood=string > 200 [User]"}, "no declared field for mood"},
		{"a singleton", []string{"GET /me > 200 User", "PUT /me < User > 200 User"}, "set     PUT /me"},
		{"an action", []string{getUser, "POST /users/{id}/suspend > 200 User"}, "action  POST /users/{id}/suspend"},
		{"a custom method", []string{getUser, "POST /users/{id}:suspend > 200 User"}, "action  POST /users/{id}:"},
		{"a command in the plural", []string{getUser, "POST /users/{id}/add-tags > 200 User"}, "action  POST"},
		{
			"a reference with a role", []string{getUser, "POST /tasks < {assigned_user_id: string} > 201"},
			"checks assigned_user_id in /users",
		},
	} {
		t.Run(row.name, func(t *testing.T) {
			NewWithT(t).Expect(describe(t, append(row.api, userSchema)...).Describe()).To(ContainSubstring(row.want))
		})
	}
}

func TestWhichPostsAreWrites(t *testing.T) {
	for _, row := range []struct {
		path, operationID string
		write             bool
	}{
		{"/users/search", "op", false},
		{"/users/query", "op", false},
		{"/users/list", "op", false},
		{"/users/get", "op", false},
		{"/users/findByEmail", "op", false},
		{"/getBalance", "op", false},
		{"/users", "op", true},
		{"/users/filter", "op", true},
		{"/users/read", "op", true},
		{"/users/find-or-create", "op", true},
		{"/users/list", "createUserList", true},
		{"/users/search", "createSavedSearch", true},
		{"/lookup-tables", "op", true},
		{"/query", "op", true},
	} {
		t.Run(row.operationID+" at "+row.path, func(t *testing.T) {
			api := describe(t, userSchema, getUser, "POST "+row.path+" #"+row.operationID+" > 200")
			NewWithT(t).Expect(api.IsWrite(row.operationID)).To(Equal(row.write))
		})
	}
}

func TestASearchThatAnswers201WritesUnlessItShowsOtherwise(t *testing.T) {
	for rest, write := range map[string]bool{
		"#op > 201 {id: string}": true, "#op > 201 [User]": false, "#searchUsers > 201": false,
	} {
		api := describe(t, userSchema, getUser, "POST /users/search "+rest)
		NewWithT(t).Expect(api.IsWrite(strings.Fields(rest)[0][1:])).To(Equal(write), rest)
	}
}

func TestInferredBehaviour(t *testing.T) {
	const onlyAnn, onlyBo = `^200 \[{[^{]*Ann[^{]*}\]`, `^200 \[{[^{]*Bo[^{]*}\]`
	withUsers := func(lines ...string) []string { return append(lines, userSchema, getUser) }
	checkBehaviours(t, []behaviour{
		{
			"filters compare numbers as numbers", withUsers("GET /users ?min_age=integer > 200 [User]"), twoUsers,
			[]string{"GET /users?min_age=10", onlyAnn},
		},
		{
			"a search reads clauses and words", withUsers("POST /users/query < {query: string} > 200 [User]"), twoUsers,
			[]string{`POST /users/query {"query": "age<10"}`, onlyBo, `POST /users/query {"query": "ann"}`, onlyAnn},
		},
		{
			"an id filter that names no field finds nothing", withUsers("GET /users ?team_id=string > 200 [User]"),
			twoUsers, []string{"GET /users?team_id=tea_1", `^200 \[\]`},
		},
		{
			"a status in the path is a filter", withUsers("GET /users/suspended > 200 [User]"), twoUsers,
			[]string{"GET /users/suspended", onlyBo},
		},
		{
			"a cursor leads to the next page",
			withUsers("GET /users ?limit=integer ?cursor=string > 200 {data: [User], next_cursor: string}"), twoUsers,
			[]string{
				"GET /users?limit=1", `Ann.*"next_cursor":"row~0"`,
				"GET /users?limit=1&cursor=row~0", `Bo[^{]*}\]}$`,
				"GET /users?cursor=other", `^400`,
			},
		},
		{
			"an action sets the status of its name", withUsers("POST /users/{id}/suspend > 204"), twoUsers,
			[]string{"POST /users/usr_1/suspend", `^204`, "GET /users/usr_1", `"suspended"`},
		},
		{
			"a JSON Patch", withUsers("PATCH /users/{id} < [{op: string, path: string}] > 200 User"), twoUsers,
			[]string{`PATCH /users/usr_1 [{"op": "replace", "path": "/age", "value": 31}]`, `"age":31.*Ann`},
		},
		{
			"a PUT that may answer 201 creates", withUsers("PUT /users/{id} < {name: string} > 201 User"), "",
			[]string{`PUT /users/usr_7 {"name": "Cy"}`, `^201`, "GET /users/usr_7", `Cy`},
		},
		{
			"a nested path is a view of the collection",
			withUsers("Note = {id: string, user_id: string}", "GET /notes/{id} > 200 Note",
				"GET /users/{id}/notes > 200 [Note]"),
			twoUsers + ", /notes: [{id: n1, user_id: usr_1}]",
			[]string{
				"GET /users/usr_1/notes", `n1`, "GET /users/usr_2/notes", `\[\]`, "GET /users/usr_3/notes", `^404`,
			},
		},
		{
			"a reference must name a record, unless it is another system's",
			withUsers("POST /tasks < {user_id: string, external_user_id: string} > 201"), twoUsers,
			[]string{`POST /tasks {"user_id": "usr_9"}`, `^404`, `POST /tasks {"external_user_id": "usr_9"}`, `^201`},
		},
	})
}
