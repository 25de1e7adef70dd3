package reply

var german = language{
	nounOrder:     mainNounAlone,
	idWords:       "id ids nummer nummern nr kennung code referenz",
	pluralEndings: "s n en e",

	shorthands: map[string]string{
		"ask": `(können|könnten|würden) sie | (kannst|könntest|würdest) du | (sie müssen|müssen sie)`,
		"give": `nennen | mitteilen | geben | angeben | senden | schicken | zusenden | zuschicken | sagen | durchgeben |
			übermitteln | eingeben | verraten | bereitstellen | nachreichen | zukommen lassen | zur verfügung stellen`,
		"need":  `benötige | benötigen | brauche | brauchen | bräuchte | bräuchten`,
		"given": `angegeben | übermittelt | übergeben | genannt | mitgeteilt | mitgeliefert | enthalten`,
		"no":    `kein | keine | keinen`,
	},

	classes: map[class]string{
		determiner: `
			der | die | das | den | dem | des | ein | eine | einen | einer | eines | ihr | ihre | ihren | ihrer | ihres
			dein | deine | deinen | deiner | diese | dieser | diesen | dieses | mir | uns | einige | ein paar | zwei
			drei | mehrere | entweder | von ihnen`,
		negative:    `nicht | <no> | weder`,
		link:        `der | des | von | für | zur | zum | ihrer | ihres | dieser`,
		preposition: `in | im | an | am | auf | mit | bei | zu | aus | ohne | über | nach | per | wie | vom`,
		and:         `und | sowie`,
		or:          `oder | bzw`,
		opener:      `aber | weil | denn | dass | da | jedoch | sondern | sodass`,
		purpose:     `damit | um`,
		condition:   `wenn | falls | ob | sollten`,
		pronoun:     `sie | du | es | ihnen | dir`,
		speaker:     `ich | wir`,
		address:     `bitte | (können|könnten|würden) sie`,
		verb:        `ist | sind | war | wurde | wurden | wird | werden | hat | habe | haben | steht | soll | kann`,
		filler: `
			bitte | noch | auch | zunächst | zuerst | nur | kurz | einfach | leider | jetzt | dann | dazu | dafür
			hierfür | außerdem | zusätzlich | einmal | mal | erneut | zur hand | doch`,
		chooser: `welche | welcher | welches | welchen | welchem`,
		picker:  `welche | welcher | welches | welchen | welchem`,
		placeholder: `
			folgende | folgenden | folgendes | angaben | informationen | daten | details | feld | felder | pflichtfeld`,
		backReference: `diese | dieser | diesen | dieses | davon`,
		exampleBefore: `zum beispiel | z.b | zb | beispielsweise | bspw | beispiel | format`,
		likeness:      `wie | etwa | beginnt mit`,
		exampleAfter:  `zeichen | ziffern`,
		settled:       `optional | bereits | liegt vor`,
		elsewhere:     `(auf|in) (der|unserer) (website|webseite|app) | am schalter | im (portal|system)`,
	},

	cues: map[cue]string{
		asksForRecord: `
			(nennen|sagen) sie (mir|uns) [,] _
			(<ask>|teilen sie) (mir|uns) (sagen|mitteilen|mit) , [um|für|zu] _
			(muss|müsste) [ich] wissen , [um|für|zu] _`,
		asksForID: `
			<ask> _ <give>
			^ (geben|teilen|senden|schicken|nennen|übermitteln|tragen|reichen) sie _
			bitte _ <give> $
			(ich|wir) <need> _
			<need> (ich|wir) _
			(ich bitte|bitte ich) [sie] um _
			(darf|dürfte) ich [sie] um _ bitten
			wenn sie (mir|uns) _ <give>
			^ (wie (lautet|lauten|ist)|was ist) _
			_ , bitte $`,
		asksToConfirm: `
			<ask> _ bestätigen
			^ bestätigen sie _`,
		commandsID:     `^ (gib|nenne|nenn|sende|schick|schicke|teile|sag) _`,
		asksWhich:      `^ [um|für|zu|auf|von|mit|bei] (welche|welcher|welches|welchen|welchem) _`,
		asksInQuestion: `^ ((haben|hätten|kennen) sie|(hast|kennst) du) _`,
		lacksRecord: `
			_ [wurde|wurden|ist|sind] nicht <given>
			<no> _ <given>`,
		lacksID: `
			_ (fehlt|fehlen|ist leer|liegt [mir|uns] nicht vor) ($|in|im)
			(es|mir|uns) (fehlt|fehlen) _
			^ (fehlt|fehlen) _
			^ (fehlende|fehlendes|fehlender) [pflichtfeld|feld|parameter|angabe] _
			(ich habe|habe ich|enthält) <no> _
			liegt [mir|uns] <no> _ vor
			ohne _ (kann|können) (ich|wir) … (nicht|<no>|nichts)
			(kann|können) … nicht ohne _`,
		requiresID: `
			_ (ist|sind) (erforderlich|notwendig|nötig|ein pflichtfeld)
			_ (erforderlich|(wird|werden) benötigt) $
			(wird|werden) _ benötigt`,
		asksForApproval: `
			(<need>|benötigt|erfordert|braucht) … (genehmigung|freigabe)
			(genehmigung|freigabe) … (erforderlich|nötig|fehlt)
			muss … (genehmigt|freigegeben) werden`,
		asksIfApproved:  `^ (ist|wurde|können|wer) … (genehmigt|freigegeben|genehmigen|freigeben)`,
		asksForPrevious: `<ask> (mir|uns) (sie|die) <give>`,
		introduces:      `(habe|haben|sehe|gibt|über|anhand) _`,
		asksOther:       `^ (wer|was|wann|wo|wie|warum|welche|soll|möchten|wollen|können|könnten|ist|sind|haben|darf)`,
		courtesy: `
			(sonst|noch) etwas | weitere (fragen|hilfe) | in zukunft | künftig | nächsten mal | wie kann ich
			(wenn|falls|sollten) sie … (fragen|hilfe) | bei (fragen|rückfragen)`,
		offer: `möchten sie | wünschen sie`,
		denies: `
			<need> … nicht
			(haben sie|hast du) … (erhalten|bekommen|gesehen|notiert|geändert)`,
		finished: `
			(wurde|wurden|habe) … (erstattet|storniert|veranlasst|ausgeführt|aktualisiert|gebucht|versandt)
			^ erledigt $`,
	},
}
