package naming

import (
	"slices"
	"strings"
)

// FilterParams are the usual names of a list's parameters that are no plain filter on one field.
var FilterParams = struct {
	Search      Set // searches every field
	Wrapper     Set // holds other filters, as in filter[status]
	Display     Set // is the first word of a parameter that changes how records are shown, and not which
	CreatedTime Set // bounds the time of creation when it stands alone
}{
	Search: SetOf(`q query search searchterm searchtext searchkey searchquery term keyword keywords text
		filter where`),
	Wrapper: SetOf("filter filters where query criteria"),
	Display: SetOf(`expand include includes included with fields select embed format raw pretty locale lang language
		view audit api version`),
	CreatedTime: SetOf("since until from to"),
}

var (
	exactMatchWords   = SetOf("exact exactly")
	partialMatchWords = SetOf("search contain contains containing partial substring fuzzy")
)

// SaysPartialMatch reports whether a parameter's description says that it matches any part of a text.
func SaysPartialMatch(description string) bool {
	words := Words(description)
	return partialMatchWords.HasAny(words) && !exactMatchWords.HasAny(words)
}

var operatorSpellings = map[string]Set{
	"eq":       SetOf("eq is in on equals exact = : =="),
	"ne":       SetOf("ne neq not isnot notin != <>"),
	"gt":       SetOf("gt after greaterthan >"),
	"gte":      SetOf("gte ge min from since start >="),
	"lt":       SetOf("lt before lessthan <"),
	"lte":      SetOf("lte le max to until end <="),
	"contains": SetOf("contains icontains like match ~"),
	"prefix":   SetOf("prefix startswith"),
	"between":  SetOf("between"),
}

// FilterOperator returns the comparison that a squashed word or a sign stands for, such as "gte" for since, or "".
func FilterOperator(word string) string {
	for operator, spellings := range operatorSpellings {
		if spellings[word] {
			return operator
		}
	}
	return ""
}

// PageParams are the usual names of the parameters that choose a page and order it.
var PageParams = struct {
	Limit, Offset, Page, Cursor, After, Before, Sort, Direction Set

	Group       Set // is an object that holds the others, as in page[size]
	NeverFilter Set // pages even where a record has a field of that name
}{
	Limit:  SetOf("limit pagelimit perpage pagesize size count maxresults maxitems top take first"),
	Offset: SetOf("offset pageoffset skip start startat startindex"),
	Page:   SetOf("page pagenumber pagenum pageno pageindex"),
	Cursor: SetOf(`cursor pagecursor startcursor nextcursor pagetoken nextpagetoken nexttoken continuationtoken
		marker`),
	After:       SetOf("after pageafter startingafter startafter afterid sinceid"),
	Before:      SetOf("before pagebefore endingbefore beforeid"),
	Sort:        SetOf("sort sortby orderby ordering sortfield sortkey sorting"),
	Direction:   SetOf("order direction sortorder sortdirection sortdir orderdirection"),
	Group:       SetOf("page sort"),
	NeverFilter: SetOf("limit offset page cursor"),
}

var (
	ascendingWords  = SetOf("asc ascending oldest chronological")
	descendingWords = SetOf("desc descending newest latest recent reverse")
)

// SortTerm reads one term of a sort parameter, such as -created, created:desc or newest. The field is "" if the term
// gives only a direction.
func SortTerm(term string) (field string, descending, hasDirection bool) {
	term, words := strings.TrimSpace(term), Words(term)
	descending = strings.HasPrefix(term, "-") || descendingWords.HasAny(words)
	hasDirection = descending || strings.HasPrefix(term, "+") || ascendingWords.HasAny(words)
	words = slices.DeleteFunc(words, func(word string) bool { return ascendingWords[word] || descendingWords[word] })
	return strings.Join(words, "_"), descending, hasDirection
}

// PageFields are the usual names of the fields by which a response describes its page.
var PageFields = struct {
	HasMore, IsLast, Total, TotalPages, Number, Size, Offset, Cursor Set

	OtherPage  Set      // is an object about something other than this page or the next
	LinkEnding []string // ends the name of a field that holds a URL
}{
	HasMore: SetOf("hasmore hasnext hasnextpage more moreresults"),
	IsLast:  SetOf("islast last done"),
	Total: SetOf(`total count totalcount totalitems totalresults totalrecords totalelements totalsize totalentries
		estimatedtotal`),
	TotalPages: SetOf("totalpages pagecount pages lastpage"),
	Number:     SetOf("page currentpage pagenumber"),
	Size:       SetOf("limit perpage pagesize maxresults"),
	Offset:     SetOf("offset startat skip"),
	Cursor:     SetOf("cursor endcursor after continuationtoken"),
	OtherPage:  SetOf("prev previous first last self error"),
	LinkEnding: []string{"url", "uri", "link", "href"},
}
