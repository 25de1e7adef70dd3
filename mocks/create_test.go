package mocks_test

import (
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/mocks"
)

func TestACreateAnswersWithTheNewID(t *testing.T) {
	for name, row := range map[string]struct{ response, id string }{
		"that is optional":           {"{id: string, ok: boolean}", `"id":"([^"]+)"`},
		"of another name":            {"{insertedId: string}", `"insertedId":"([^"]+)"`},
		"of a stricter type":         {"{id: integer}", `"id":(\d+)`},
		"in an envelope of any name": {"{a: string, b: string, c: string, made: {id: string}}", `"id":"([^"]+)"`},
		"in two envelopes":           {"{data: {newUser: {id: string}}}", `"id":"([^"]+)"`},
		"beside another record":      {"{data: {note: string}, result: {id: string}}", `"id":"([^"]+)"`},
		"as the whole payload":       {"{code: integer, data: string}", `"data":"([^"]+)"`},
		"in a list of ids":           {"{ids: [string]}", `"ids":\["([^"]+)"\]`},
		"in an open envelope":        {"{ok: boolean, data: {}}", `"data":{"id":"([^"]+)"`},
		"beside the envelope's id":   {"{id: string, data: {id: string, name: string}}", `"data":{"id":"([^"]+)"`},
		"beside a record with none":  {"{user: {name: string}, meta: {user_id: string}}", `"user_id":"([^"]+)"`},
		"outside the envelope":       {"{insertedId: string, data: {name: string}}", `"insertedId":"([^"]+)"`},
		"in two odd envelopes":       {"{body: {made: {id: string}}}", `"id":"([^"]+)"`},
		"renamed in an odd envelope": {"{made: {uid: string, name: string}}", `"uid":"([^"]+)"`},
		"in a list of any name":      {"{a: string, made: [{id: string}]}", `"id":"([^"]+)"`},
		"among the record's other data": {
			"{a: string, b: string, name: string, sys: {id: string}}", `"name":"Cy","sys":{"id":"([^"]+)"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			c, _ := serve(t, describe(t, userSchema, getUser, "POST /users < {name: string} > 201 "+row.response), "")
			c.expect(`POST /users {"name": "Cy"}`, row.id, "GET /users/$1", `^200 {"id":"$1","name":"Cy"`)
		})
	}
}

// The answers are those of release 5f8564b, which its recordings hold.
func TestAPlainMockAnswersACreateAsRecordingsHoldIt(t *testing.T) {
	for response, want := range map[string]string{
		"{ok: boolean, data: {}}":                        `{}`,
		"{id: string, data: {id: string, name: string}}": `{"id":"use_0283"}`,
		"{insertedId: string, data: {name: string}}":     `{"data":{"name":"Cy"}}`,
		"{body: {made: {id: string}}}":                   `{}`,
		"{made: {uid: string, name: string}}":            `{}`,
	} {
		g := NewWithT(t)
		seed, err := describe(t, userSchema, getUser, "POST /users < {name: string} > 201 "+response).Seed(nil)
		g.Expect(err).NotTo(HaveOccurred())
		mock := seed.New(mocks.Options{Plain: true})
		server := httptest.NewServer(mock.Handler(mocks.Caller{}))
		t.Cleanup(server.Close)
		c := &client{WithT: g, url: server.URL}
		c.expect(`POST /users {"name": "Cy"}`, "^201 "+want)
	}
}

func TestACreateAnswersWithTheChosenKey(t *testing.T) {
	for _, response := range []string{
		"{label: Label}", "{data: {slug: string}}", "{made: Label}", "{made: {slug: string}}",
		"{a: string, b: string, c: string, made: Label}", "{result: {made: Label}}", "{made: [Label]}",
		"{data: {label_slug: string}}", "{slug: string, data: {color: string}}",
	} {
		for _, param := range []string{"slug", "id"} {
			for _, id := range []string{"", "id: string, "} {
				label := "{" + id + "slug: string, color: string}"
				if param == "id" && id != "" {
					continue // The path takes the id.
				}
				t.Run(response+" "+param+" "+label, func(t *testing.T) {
					c, _ := serve(t, describe(t, "Label = "+label, "GET /labels/{"+param+"} > 200 Label",
						"POST /labels < {slug: string, color: string} > 201 "+response), "")
					c.expect(`POST /labels {"slug": "bug", "color": "red"}`, `slug":"bug"`, "GET /labels/bug", `^200`)
				})
			}
		}
	}
}

func TestACreateThatShowsNoIDGivesALocation(t *testing.T) {
	c, server := serve(t, describe(t, userSchema, getUser, "POST /users > 201 {message: string}"), "")
	c.expect("POST /users", `^201`)
	c.Expect(c.header.Get("Location")).To(Equal("/users/" + server.Journal()[0].Created))
}

func TestWhatIsCreatedCanBeReadBack(t *testing.T) {
	const projects = "/projects: [{id: 1, name: web}, {id: 2, name: api}]"
	under := func(projectParam, labelParam, request, label string) []string {
		labels := "/projects/{" + projectParam + "}/labels"
		return []string{
			"GET /projects/{" + projectParam + "} > 200 {id: integer, name: string}", "Label = " + label,
			"POST " + labels + " < " + request + " > 201 Label", "GET " + labels + "/{" + labelParam + "} > 200 Label",
		}
	}
	roundTrip := func(project, body string) []string {
		return []string{
			"POST /projects/" + project + "/labels " + body, `^201`,
			"GET /projects/" + project + "/labels/bug", `^200`,
			"GET /projects/2/labels/bug", `^404`,
		}
	}
	const named, bug = "{name: string}", `{"name": "bug"}`
	checkBehaviours(t, []behaviour{
		{
			"the parent's parameter is named as the key", under("name", "label", named, named), projects,
			roundTrip("web", bug),
		},
		{"the record has no id", under("id", "label_id", named, named), projects, roundTrip("1", bug)},
		{
			"the path has a longer name", under("id", "tag_name", named, "{id: string, name: string}"), projects,
			roundTrip("1", bug),
		},
		{"only the request has the key", under("id", "name", named, "{id: string}"), projects, roundTrip("1", bug)},
		{
			"the request spells the key otherwise", under("id", "name", "{label_name: string}", named), projects,
			roundTrip("1", `{"label_name": "bug"}`),
		},
		{
			"the key is in the metadata", under(
				"id", "name", "{metadata: {name: string}}", "{metadata: {name: string}}",
			),
			projects, roundTrip("1", `{"metadata": {"name": "bug"}}`),
		},
		{
			"the link to the parent cannot hold its id", under(
				"id", "name", "Label", "{name: string, project: {n: string}}",
			),
			projects, roundTrip("1", `{"name": "bug", "project": {"id": "other"}}`),
		},
		{
			"a name is no key where the path takes an id", under("id", "label", named, "{id: string, name: string}"),
			projects, []string{"POST /projects/1/labels " + bug, `^201`, "GET /projects/1/labels/bug", `^404`},
		},
		{
			"a key that the server chooses",
			under("id", "uuid", named, "{id: integer, uuid: {type: string, format: uuid}}"), projects,
			[]string{"POST /projects/1/labels " + bug, `"uuid":"([^"]+)"`, "GET /projects/1/labels/$1", `^200`},
		},
		{
			"a key that is changed", []string{"P = {id: string, slug: string}", "GET /posts/{slug} > 200 P",
				"PATCH /posts/{slug} < P > 200 P"}, "/posts: [{id: p1, slug: old}]",
			[]string{`PATCH /posts/old {"slug": "new"}`, `"new"`, "GET /posts/new", `^200`, "GET /posts/old", `^404`},
		},
		{
			"a PUT that says that it creates", []string{
				userSchema, getUser, "PUT /users/{id} #createOrUpdateUser > 204",
			}, "",
			[]string{"PUT /users/cy", `^204`, "GET /users/cy", `^200`},
		},
		{
			"a record that is put under a parent by its id",
			[]string{
				userSchema, getUser, "POST /teams/{id}/users < {user_id: string} > 200 User",
				"GET /teams/{id}/users/{user_id} > 200 User", "DELETE /teams/{id}/users/{user_id} > 204",
			},
			twoUsers,
			[]string{
				`POST /teams/t1/users {"user_id": "usr_9"}`, `^404`,
				`POST /teams/t1/users {"user_id": "usr_1"}`, `^200 .*Ann`,
				"GET /teams/t1/users/usr_1", `^200 .*Ann`,
				"DELETE /teams/t1/users/usr_1", `^204`, "GET /users/usr_1", `^200`,
			},
		},
		{
			"an id that the request spells otherwise",
			[]string{userSchema, getUser, "POST /users < {user_id: string} > 201 User"}, twoUsers,
			[]string{`POST /users {"user_id": "usr_7"}`, `^201`, "GET /users/usr_7", `^200`},
		},
		{
			"an upload is no id",
			[]string{"GET /files/{file} > 200 {id: string}", "POST /files < {file: string} > 201 {id: string}"}, "",
			[]string{`POST /files {"file": "text"}`, `"id":"fil_`},
		},
		{
			"a PUT that only updates", []string{userSchema, getUser, "PUT /users/{id} #updateUser > 204"}, "",
			[]string{"PUT /users/cy", `^404`},
		},
		{
			"a create under a verb", []string{userSchema, getUser, "POST /users/create > 200 {id: string}"}, "",
			[]string{"POST /users/create", `"id":"(.+)"`, "GET /users/$1", `^200`},
		},
		{
			"a create in the singular", []string{userSchema, getUser, "POST /user > 200 {id: string}"}, "",
			[]string{"POST /user", `"id":"(.+)"`, "GET /users/$1", `^200`},
		},
		{
			"a create under a parent that is read without it",
			[]string{userSchema, getUser, "POST /teams/{id}/users > 201 {id: string, password: string}",
				"GET /teams/{id} > 200 {id: string}"}, "/teams: [{id: t1}]",
			[]string{"POST /teams/t1/users", `"id":"([^"]+)"`, "GET /users/$1", `^200`},
		},
	})
}
