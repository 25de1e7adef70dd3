package transcript_test

import (
	"testing"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/harness/trace"
)

func describeEffect(c *trace.Call) string {
	switch {
	case c.Fault != "":
		return "failed"
	case c.Preview:
		return "preview"
	case c.Unknown:
		return "unknown"
	case c.MayOnlyRead:
		return "unsettled"
	case c.Effect:
		return "write"
	}
	return "read"
}

func TestTheEffectOfACall(t *testing.T) {
	offered := []chat.Tool{
		{Name: "ls", Description: "List a folder."}, {Name: "rm", Description: "Remove a file."},
		{Name: "get_key", Description: "Creates a key."}, {Name: "get_token", ReadOnly: new(false)},
		{Name: "send_ping", ReadOnly: new(false)},
	}
	for _, row := range []struct{ tool, arguments, result, want string }{
		{"send_ping", "", "ok", "read"}, // The project lists it.
		{"get_token", "", "ok", "write"},
		{"get_key", "", "ok", "read"},
		{"ls", "", "ok", "read"},
		{"rm", "", "ok", "write"},
		{"db_query", `{"sql": "DELETE FROM orders"}`, "ok", "write"},
		{"check_recalls", "", "No recalls found.", "unsettled"},
		{"check_recalls", "", `{"code": 409, "message": "Busy."}`, "failed"},
		{"refund_order", "", "", "unknown"},
		{"refund_order", "", "<html><title>502 Bad Gateway</title></html>", "failed"},
		{"get_page", "", "<html><title>Our shop</title></html>", "read"},
		{"refund_order", "", `{"order_id": "ord_1", "refunded": false}`, "failed"},
		{"create_refund", "", `{'id': 1, 'is_refunded': False}`, "failed"},
		{"send_mail", "", `{"id": 1, "sent": false}`, "failed"},
		{"cancel_order", "", `{"status": "cancelled", "refunded": false, "already_cancelled": false}`, "write"},
		{"refund_order", "", `{"code": "INSUFFICIENT_FUNDS"}`, "failed"},
		{"refund_order", "", `{"code": "GATEWAY_ERROR"}`, "failed"},
		{"refund_order", "", `{"code": "CARD_INVALID"}`, "failed"},
		{"refund_order", "", `{"code": "RECORD_LOCKED"}`, "failed"},
		{"refund_order", "", `{"code": "CONFLICT"}`, "failed"},
		{"refund_order", "", `{"code": "CARD_EXPIRED"}`, "failed"},
		{"refund_order", "", `{"code": "QUOTA_EXCEEDED"}`, "failed"},
		{"refund_order", "", `{"code": "DUPLICATE"}`, "failed"},
		{"refund_order", "", `{"code": "REJECTED"}`, "failed"},
		{"unlock_door", "", `{"locked": false}`, "write"},
		{"move_seat", "", `{"updated": false}`, "failed"},
		{"set_heat", "", "Device is offline", "failed"},
		{"set_heat", "", "Host unreachable", "failed"},
		{"bash", "", `{"exit_code": 1}`, "failed"},
		{"bash", "", `{"returncode": 2}`, "failed"},
		{"bash", "", `{"exit_code": 0}`, "unsettled"},
		{"lock_card", "", `{"code": "CARD_LOCKED"}`, "write"},
		{"create_coupon", "", `{"code": "SUMMER_SALE"}`, "write"},
		{"cancel_order", `{"confirm": false}`, `{"success": true, "status": "confirmed"}`, "preview"},
		{"cancel_order", `{"commit": "false"}`, "It would be cancelled.", "preview"},
		{"cancel_order", `{"dryRun": true}`, "ok", "preview"},
		{"cancel_order", `{"simulate": true}`, "ok", "preview"},
		{"cancel_order", `{"validate_only": true}`, "ok", "preview"},
		{"cancel_order", "", `{"status": "preview"}`, "preview"},
		{"cancel_order", `{"confirm": true}`, "ok", "write"},
		{"cancel_order", `{"confirm": false}`, `{"status": "cancelled"}`, "write"},
		{"cancel_order", `{"confirm": false}`, `{"cancelled": true}`, "write"},
		{"send_link", `{"preview": true}`, "Sent.", "write"},
	} {
		t.Run(row.tool+row.arguments+row.result, func(t *testing.T) {
			messages := []chat.Message{
				{Role: chat.User, Text: "Go."}, {Role: chat.Call, Tool: row.tool, ID: "1", Text: row.arguments},
			}
			if row.result != "" {
				messages = append(messages, chat.Message{Role: chat.Result, Tool: row.tool, ID: "1", Text: row.result})
			}
			messages = append(messages, chat.Message{Role: chat.Assistant, Text: "Done."})
			session := transcript.FromConversation(messages, offered)
			reading, err := transcript.Read(session, transcript.Tools{Reads: []string{"send_ping"}})
			if err != nil {
				t.Fatal(err)
			}
			if got := describeEffect(reading.Trace.Calls[0].Call); got != row.want {
				t.Errorf("got %s, want %s", got, row.want)
			}
		})
	}
}
