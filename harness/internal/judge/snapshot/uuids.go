package snapshot

import "slices"

// eachOwnUUID visits the UUIDs of an agent's making that a comparison meets, and so not the volatile ones.
func (c Comparer) eachOwnUUID(s *Snapshot, visit func(field, uuid string)) {
	n := normalizer{
		Comparer: c, minted: c.Contract.VolatileValues(s.Handoff),
		timeMark: func(stamp string) string { return stamp },
		isMinted: func(field, uuid string) bool {
			visit(field, uuid)
			return true
		},
	}
	n.message(s.Handoff)
	n.writes(s)
	if s.Reply != nil {
		n.reply(s.Reply)
	}
}

// OwnUUIDs returns the UUIDs in a snapshot that may be constants or may be minted, sorted.
func (c Comparer) OwnUUIDs(s *Snapshot) (uuids []string) {
	c.eachOwnUUID(s, func(_, uuid string) { uuids = append(uuids, uuid) })
	slices.Sort(uuids)
	return slices.Compact(uuids)
}

// SharedUUIDs returns those of [Comparer.OwnUUIDs] that are among others. The list is never nil.
func (c Comparer) SharedUUIDs(s *Snapshot, others []string) []string {
	isOther := setOf(others)
	return slices.DeleteFunc(append([]string{}, c.OwnUUIDs(s)...), func(uuid string) bool { return !isOther[uuid] })
}

// mintedUUIDs returns what tells the UUIDs that may differ between a golden and a run. Where the golden's field holds
// only constants, none may, so that a difference shows the new value.
func (c Comparer) mintedUUIDs(golden, run *Snapshot) func(field, uuid string) bool {
	isConstant := setOf(slices.Concat(golden.Constants, run.Constants))
	if len(isConstant) == 0 {
		return anyUUID
	}
	holdsMinted := map[string]bool{}
	c.eachOwnUUID(golden, func(field, uuid string) { holdsMinted[field] = holdsMinted[field] || !isConstant[uuid] })
	return func(field, uuid string) bool { return holdsMinted[field] && !isConstant[uuid] }
}

func anyUUID(_, _ string) bool { return true }

func setOf(items []string) map[string]bool {
	set := make(map[string]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}
