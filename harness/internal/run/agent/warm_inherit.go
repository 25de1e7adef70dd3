package agent

import "slices"

// Inherit gives heir, which has made no delivery yet, those warm interpreters of earlier that it would start in just
// the same way, and whose imports would still do the same. It closes earlier.
func Inherit(heir, earlier Conn) {
	defer earlier.Close()
	p, isProcess := heir.(*conn).adapter.(*process)
	old, wasProcess := earlier.(*conn).adapter.(*process)
	if !isProcess || !wasProcess || old.warmer == nil {
		return
	}
	p.replyFile, old.replyFile = old.replyFile, "" // The interpreters have its name in a variable.
	if p.open() == nil {                           // Otherwise the first delivery reports why not.
		p.warmer.inherit(old.warmer)
		p.lineWarmer.inherit(old.lineWarmer)
	}
}

func (w *warmer) inherit(old *warmer) {
	if w.refusal != nil || !slices.Equal(w.startsAs(), old.startsAs()) {
		return
	}
	for _, i := range old.interpreters {
		if i.isCurrent() {
			clear(i.served)
			w.interpreters = append(w.interpreters, i)
		} else {
			i.stop()
		}
	}
	old.interpreters = nil
}

// startsAs returns all that the start of an interpreter depends on, apart from files.
func (w *warmer) startsAs() []string {
	l := w.launch
	return slices.Concat([]string{l.program, l.dir}, w.command.interpreter, w.command.program, l.args, l.env.changes)
}

// CodeFolders returns the folders from which the warm interpreters behind c have read code.
func CodeFolders(c Conn) (folders []string) {
	if p, isProcess := c.(*conn).adapter.(*process); isProcess && p.warmer != nil {
		for _, i := range slices.Concat(p.warmer.interpreters, p.lineWarmer.interpreters) {
			folders = append(folders, i.codeFolders()...)
		}
	}
	return folders
}
