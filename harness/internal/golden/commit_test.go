package golden_test

import (
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/golden"
)

// begin returns a store in which a transaction has changed one golden, removed one and added one.
func begin(t *testing.T) (*WithT, *golden.Store) {
	t.Chdir(t.TempDir())
	g, store := NewWithT(t), golden.Open(".")
	g.Expect(store.Write("a/changed", "old")).To(Succeed())
	g.Expect(store.Write("b/removed", "old")).To(Succeed())
	store.Begin()
	g.Expect(store.Write("a/changed", "new")).To(Succeed())
	g.Expect(store.Remove("b/removed")).To(Succeed())
	g.Expect(store.Write("c/added", "new")).To(Succeed())
	return g, store
}

func expectNoChange(g *WithT, store *golden.Store) {
	g.Expect(store.Names()).To(Equal([]string{"a/changed", "b/removed"}))
	g.Expect(os.ReadFile("golden/a/changed.json")).To(ContainSubstring("old"))
	g.Expect("golden/c").NotTo(BeAnExistingFile())
}

func TestATransactionIsSeenByItsStoreAlone(t *testing.T) {
	g, store := begin(t)
	g.Expect(store.Read("a/changed")).To(HaveField("Value", "new"))
	g.Expect(store.Has("b/removed")).To(BeFalse())
	store.Rollback()
	g.Expect(store.Read("a/changed")).To(HaveField("Value", "old"))
	expectNoChange(g, store)
}

func TestACommitNamesWhatItChanged(t *testing.T) {
	g, store := begin(t)
	g.Expect(store.Commit()).To(HaveExactElements(
		"golden/a/changed.json", "golden/b/removed.json", "golden/c/added.json",
	))
	g.Expect(store.Names()).To(Equal([]string{"a/changed", "c/added"}))
	g.Expect(os.ReadDir("golden")).To(HaveLen(2))
}

func TestACommitThatCannotWriteOneFileChangesNone(t *testing.T) {
	g, store := begin(t)
	g.Expect(os.WriteFile("golden/file", nil, 0o600)).To(Succeed())
	g.Expect(store.Write("file/below", "new")).To(Succeed())
	changed, err := store.Commit()
	g.Expect(err).To(MatchError(HavePrefix("cannot write golden/file/below.json")))
	g.Expect(changed).To(BeEmpty())
	expectNoChange(g, store)
}

func TestALinkedGoldenStaysLinked(t *testing.T) {
	g, store := begin(t)
	g.Expect(os.Rename("golden/a/changed.json", "shared.json")).To(Succeed())
	g.Expect(os.Symlink("../../shared.json", "golden/a/changed.json")).To(Succeed())
	g.Expect(store.Commit()).To(HaveLen(3))
	g.Expect(os.ReadFile("shared.json")).To(ContainSubstring("new"))
}
