package naming_test

import (
	"strings"
	"testing"

	"example.com/baton/internal/naming"
)

func TestEffectOfName(t *testing.T) {
	for want, names := range map[naming.Effect]string{
		naming.Reads: `get_refund catalogue_search slack_list_channels ticket_get_login_status calculate_total view_cart
			show_map display_file describe_table preview_refund estimate_fee compare_plans count_rows`,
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
	for kind := range strings.FieldsSeq("image_url input_file document input_audio video inlineData file_search_call") {
		if got := naming.IsMedia(kind); got != (kind != "file_search_call") {
			t.Errorf("%s: got %v", kind, got)
		}
	}
}
