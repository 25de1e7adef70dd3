package naming_test

import (
	"strings"
	"testing"

	"example.com/baton/internal/naming"
)

func TestEffectOfName(t *testing.T) {
	for want, names := range map[naming.Effect]string{
		naming.Reads: `get_refund catalogue_search slack_list_channels ticket_get_login_status calculate_total view_cart
			show_map display_file describe_table preview_refund estimate_fee compare_plans count_rows
			browse_site`,
		naming.Writes: `basket_delete order_refund save_search find_and_restart update_status block_card escalate_case
			exchange_items forward_mail freeze_card issue_voucher place_order purchase_insurance reboot_host
			register_card renew_plan reschedule_event resolve_ticket restart_pod resume_line return_items schedule_call
			share_file ship_order suspend_line terminate_job unlock_door copy_file contact_support comment
			reply_to_thread`,
		naming.Unsettled: `ls courier_eta check_refund mailing_list_join flight_schedule transfer_list refund_status
			contact_details schedule_info transfer_history return_policy exchange_rate share_price refund_eligibility
			exchange_options refund_quote refund_preview charge_estimate _`,
	} {
		for name := range strings.FieldsSeq(names) {
			if got := naming.EffectOfName(name); got != want {
				t.Errorf("%s: got %d, want %d", name, got, want)
			}
		}
	}
}

func TestEachVerbSettlesAName(t *testing.T) {
	for _, row := range []struct {
		before, verbs, after string
		want                 naming.Effect
	}{
		{"crm_", "get list search find lookup read fetch query retrieve", "_items", naming.Reads},
		{"", "think calculate calculator compute", "", naming.Reads},
		{"get_", `archive book change charge claim deploy grant import invite lock merge patch pay post refund release
			reserve set sync transfer update upload`, "", naming.Reads},
		{"item_", `accept activate add apply approve archive assign attach book buy cancel change charge claim clear
			close create deactivate deduct delete deploy detach disable drop edit enable execute grant import insert
			invite lock mark merge modify move notify patch pay post publish purge put refund reject release remove
			rename replace reserve reset revoke save send set submit sync transfer update upload upsert void write`,
			"", naming.Writes},
		{"find_and_", `block destroy email escalate fix flag forward issue kill process reboot redeem register renew
			resolve restart retry run schedule ship stop store suspend tag terminate unlock`, "", naming.Writes},
	} {
		for verb := range strings.FieldsSeq(row.verbs) {
			if got := naming.EffectOfName(row.before + verb + row.after); got != row.want {
				t.Errorf("%s%s%s: got %d, want %d", row.before, verb, row.after, got, row.want)
			}
		}
	}
}

func TestQuantityOf(t *testing.T) {
	for want, fields := range map[naming.Quantity]string{
		naming.Money: `amount price cost fee balance total subtotal charge refund credit debit payment payout fare tax
			discount tip deposit salary budget premium rent shipping paid owed due refunded funds difference
			daily_limit rate price_per_night`,
		naming.MinorUnits: "cents penny pence amount_minor paise centavos",
		naming.Count: `count quantity qty seats units nights passengers guests items licenses
			users months bags days hours`,
		naming.Percent: `percent percentage pct apr tax_rate vat_rate discount_rate interest_rate commission_rate
			fee_rate`,
		naming.OtherQuantity: `id number no code date created_at time timestamp minutes seconds year age zip phone
			last_four last4 version page index offset size bytes weight points miles score records results rows
			tokens requests exponent limit`,
	} {
		for field := range strings.FieldsSeq(fields) {
			if got := naming.QuantityOf(field); got != want {
				t.Errorf("%s: got %d, want %d", field, got, want)
			}
		}
	}
}

func TestEffectOfDescription(t *testing.T) {
	for description, want := range map[string]naming.Effect{
		"Lists the files. Delete none of them.":                           naming.Reads,
		"Returns the courier's estimate.":                                 naming.Reads,
		"Check whether a room is free, or check if it is not.":            naming.Reads,
		"This tool belongs to a shell. Tool description: Display a file.": naming.Reads,
		"This tool is ours. It is fast. Use this tool to remove a file.":  naming.Writes,
		"Finds a booking and cancels it.":                                 naming.Writes,
		"Return the path.":                                                naming.Unsettled,
		"Change the current folder.":                                      naming.Unsettled,
		"Change a seat.":                                                  naming.Writes,
		"Check in for a flight.":                                          naming.Unsettled,
		"Refuels a line. Returns: the charge.":                            naming.Unsettled,
		"":                                                                naming.Unsettled,
	} {
		if got := naming.EffectOfDescription(description); got != want {
			t.Errorf("%q: got %d, want %d", description, got, want)
		}
	}
}

func TestIsMedia(t *testing.T) {
	const kinds = "image_url input_file document input_audio video inlineData search_result mcp_list_tools"
	for kind := range strings.FieldsSeq(kinds) {
		if got := naming.IsMedia(kind); got != (kind != "mcp_list_tools") {
			t.Errorf("%s: got %v", kind, got)
		}
	}
}
