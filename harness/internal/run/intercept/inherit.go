package intercept

import "maps"

// Inherit takes over the authority of an earlier run with the same hosts, and its files, which warm interpreters
// know by name.
func (h *Hosts) Inherit(earlier *Hosts) {
	if maps.EqualFunc(h.apis, earlier.apis, func(_, _ []api) bool { return true }) {
		h.authority = earlier.authority
		h.bundles.folder, h.bundles.byRoots = earlier.bundles.folder, earlier.bundles.byRoots
		earlier.bundles.folder = ""
	}
}
