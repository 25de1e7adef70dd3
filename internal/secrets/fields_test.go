package secrets_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/internal/secrets"
)

func TestAFieldThatIsNamedLikeASecretIsHidden(t *testing.T) {
	for _, form := range []string{
		`{"password": "%"}`, `{'clientSecret': '%', 'n': 1}`, `"{\"refresh_token\":\"%\"}"`, `X-Api-Key: %`,
		`db_password=%;port=1`, `{"Authorization": "Basic %"}`, `https://files.test/a?sv=1&sig=%&sp=r`,
		`{"api_key": "%"} and then % alone`, `{"credentials": "%"}`, `{"pin_code": "%"}`, `{"otpCode": "%"}`,
		`{"credentials": {"user": "ada", "token": "%"}}`, `{'backup_codes': ['%']}`,
		`{"api_keys":["%"]}`, `{"password":{"value":"%"}}`, `<user><ns:Password>%</ns:Password></user>`,
		`[{"name":"DB_PASSWORD","value":"%"}]`, `{"Value": "%", "Key": "api-key"}`,
	} {
		text := strings.ReplaceAll(form, "%", "7be04455a6d1f3a9c1d2")
		hidden := new(secrets.Redactor).WithFields(text).Text(text)
		NewWithT(t).Expect(hidden).To(Equal(strings.ReplaceAll(form, "%", secrets.Redacted)))
	}
}

func TestOtherFieldsAreShown(t *testing.T) {
	hide := &secrets.Redactor{IsTestData: func(text string) bool { return text == "fixture-0123" }}
	for _, text := range []string{
		`{"key": "PROJ-1042-a1b2", "next_page_token": "7be04455a6d1", "authorization": "auth_7be04455a6d1"}`,
		`{"has_password": "true", "password": "****", "reset_password": "https://shop.test/reset/1"}`,
		`{"password": {"type": "string"}}`, `connect(password=password, api_key=keys[0])`, `Your password: forgotten`,
		`{"password": "fixture-0123"}`, `{"name": "colour", "value": "7be04455a6d1"}`, `{"cookie": "Ginger nut 12"}`,
		`<password></password> and <b>more</b>`, `Enter <password> after <b>this</b>`, `http://secret:8080/a`,
		`<li>a password > 8 letters</li>`,
		`{"spin": "1200", "pin": "pin_88123456", "credential_id": "cr_12", "password": "required"}`,
		`{"credentials": {"user": "ada"}, "page": {"token": "7be04455a6d1"}}`,
	} {
		NewWithT(t).Expect(hide.InFields(text)).To(BeEmpty(), text)
	}
}

func TestAPlainFieldIsHiddenOnlyBesideItsName(t *testing.T) {
	v := map[string]any{"password": "admin", "role": "admin"}
	NewWithT(t).Expect(new(secrets.Redactor).WithFields(v).Value(v)).
		To(Equal(map[string]any{"password": secrets.Redacted, "role": "admin"}))
}

func TestAPlainSecretIsHiddenWhereProseIntroducesIt(t *testing.T) {
	hide := new(secrets.Redactor).WithFields(map[string]any{"new_password": "admin", "cardPin": "4821"})
	text := `Ask an admin to set my password to "admin". My PIN is 4821, and I paid 4821. Wrong password. admin knows.`
	NewWithT(t).Expect(hide.Text(text)).To(Equal(
		`Ask an admin to set my password to "[redacted]". My PIN is [redacted], and I paid 4821. ` +
			`Wrong password. admin knows.`))
}

func TestASecretOfAnyFormIsHiddenBesideItsName(t *testing.T) {
	for text, want := range map[string]string{
		`{"password":918273645}`:                           `{"password":%}`,
		`{"Set-Cookie": "session=7be04455a6d1; Path=/"}`:   `{"Set-Cookie": "%"}`,
		`{"password": "a b c d"} Your password is a b c d`: `{"password": "%"} Your password is %`,
	} {
		hidden := new(secrets.Redactor).WithFields(text).Text(text)
		NewWithT(t).Expect(hidden).To(Equal(strings.ReplaceAll(want, "%", secrets.Redacted)))
	}
}
