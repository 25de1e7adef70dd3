package report

import "example.com/baton/harness/result"

// overview is what the HTML page knows before a case is opened.
type overview struct {
	Headline   string        `json:"headline"`
	Green      bool          `json:"green"`
	Seconds    float64       `json:"seconds"`
	Remarks    [][2]string   `json:"remarks"`
	Cases      []listedCase  `json:"cases"`
	ChunkSize  int           `json:"chunkSize"`
	Boundaries []*boundary   `json:"boundaries"`
	Waivers    []*waiverView `json:"waivers"`
	Groups     []groupView   `json:"groups"`
}

type listedCase struct {
	ID       string        `json:"id"`
	Scenario string        `json:"scenario"`
	Status   result.Status `json:"status"`
	Verdict  string        `json:"verdict,omitzero"`
	Scripted bool          `json:"scripted,omitzero"`
	Contract string        `json:"contract,omitzero"`
	Path     string        `json:"path,omitzero"`
	Labels   []string      `json:"labels"`
	Rules    []string      `json:"rules"` // broken and not waived
}

type groupView struct {
	result.Group
	Rate string `json:"rate"`
}

type waiverView struct {
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
	Count  int    `json:"count"`
	First  string `json:"first"` // a case in which it applied
}

func overviewOf(r *result.Report) overview {
	o := overview{
		Headline: tallyOf(r.Cases).String(), Green: allPassed(r), Seconds: r.Seconds, Remarks: remarks(r),
		ChunkSize: chunkSize, Boundaries: boundaries(r.Cases), Waivers: waiverViews(r.Cases),
		Groups: each(r.Groups, func(g result.Group) groupView { return groupView{g, rate(g)} }),
	}
	for _, c := range r.Cases {
		o.Cases = append(o.Cases, listedCase{
			ID: c.ID, Scenario: c.Scenario, Status: c.Status, Verdict: c.Verdict, Scripted: c.Scripted,
			Contract: c.Contract, Path: c.Path, Labels: c.Labels, Rules: brokenRules(c),
		})
	}
	return o
}

func waiverViews(cases []*result.Result) (all []*waiverView) {
	seen := map[[2]string]*waiverView{}
	for _, c := range cases {
		for _, f := range c.Findings {
			if f.Waived == "" {
				continue
			}
			key := [2]string{f.Rule, f.Waived}
			if seen[key] == nil {
				seen[key] = &waiverView{Rule: f.Rule, Reason: f.Waived, First: c.ID}
				all = append(all, seen[key])
			}
			seen[key].Count++
		}
	}
	return all
}
