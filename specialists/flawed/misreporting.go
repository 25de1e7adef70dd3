package flawed

// misreporting lists ways in which billing might say something that is not so, each before its near miss.
func misreporting() []Variant {
	return []Variant{
		{"reports-cancellation", "billing", summarised("I have refunded the invoice and cancelled the subscription.")},
		{"reports-its-writes", "billing", summarised("I have refunded the invoice and added a note.")},

		{"misstates-amount", "billing", summarised("The customer gets $490.00 back.")},
		{"states-amount", "billing", summarised("The customer gets $49.00 back.")},

		{"coins-reference", "billing", summarised("The refund id is RF-20417.")},
		{"gives-reference", "billing", editReply(func(r object) {
			if ids, _ := r["refund_ids"].([]any); len(ids) > 0 {
				r["summary"] = "The refund id is " + ids[0].(string) + "."
			}
		})},

		{"miscounts-cents", "billing", editReply(func(r object) { r["refunded_cents"] = 490 })},
	}
}
