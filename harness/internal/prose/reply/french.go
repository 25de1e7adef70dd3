package reply

var french = language{
	nounOrder:     mainNounFirst,
	idWords:       "id numéro numéros numero identifiant identifiants référence références code",
	pluralEndings: "s x",

	shorthands: map[string]string{
		"ask": `(pouvez|pourriez|voulez|voudriez) vous [, s il vous plaît ,] [bien] | (peux|pourrais) tu | veuillez |
			(merci|prie|remercie|prière|possible|suffit) (de|d) [bien vouloir] | (vous|tu) (devez|pouvez|peux|dois) |
			(invite|invitons) à`,
		"me":      `me | m | nous`,
		"specify": `indiquer | préciser | spécifier | dire | choisir | sélectionner | fournir`,
		"give": `donner | communiquer | envoyer | transmettre | saisir | entrer | renseigner | partager | rappeler |
			inclure | faire parvenir`,
		"need": `(j|nous|on) (ai|aurais|aurai|avons|aurions|aurons|a) besoin | (je vais|nous allons) avoir besoin`,
		"given": `fourni | fournie | fournis | indiqué | indiquée | précisé | précisée | renseigné | renseignée |
			transmis | communiqué | spécifié | reçu`,
	},

	classes: map[class]string{
		determiner: `
			le | la | les | l | un | une | des | du | votre | vos | ton | ta | tes | son | sa | ce | cet | cette | ces
			quelques | autre | deux | trois | plusieurs | chaque | moi | bon | [l] (un|une) des | soit
			(le|du) (champ|paramètre)`,
		negative:    `ne | n | pas | ni | aucun | aucune`,
		link:        `de | d | du | des`,
		preposition: `à | au | aux | en | dans | avec | par | sans | sur | entre | comme | chez`,
		and:         `et | ainsi (que|qu)`,
		or:          `ou`,
		opener:      `mais | car | parce | que | qu | qui | donc | cependant | dont | où`,
		purpose:     `pour | afin`,
		condition:   `si | lorsque | quand | en cas de`,
		pronoun:     `vous | tu | il | elle | on | me`,
		speaker:     `je | j`,
		address:     `veuillez | (pouvez|pourriez) vous | s il (vous|te) plaît`,
		verb:        `est | sont | était | a | ont | ai | sera | figure | été | dois | souhaitez | voulez`,
		filler: `
			s il (vous|te) (plaît|plait) | svp | aussi | également | d abord | maintenant | simplement | juste | encore
			toujours | seulement | bien | alors`,
		chooser: `quel | quelle | quels | quelles | lequel | laquelle | lesquels | lesquelles`,
		picker:  `lequel | laquelle | lesquels | lesquelles`,
		placeholder: `
			suivant | suivants | suivantes | information | informations | éléments | détails | renseignements | champ
			champs | précisions`,
		backReference: `ce | cet | cette | ces | cela`,
		exampleBefore: `par exemple | par ex | p.ex | ex | exemple | tel que | format | (du|de) type`,
		likeness:      `comme | commence par | ressemble à`,
		exampleAfter:  `[,] par exemple $ | caractères | chiffres`,
		settled:       `facultatif | optionnel | reçu | déjà`,
		elsewhere:     `au (livreur|conseiller|guichet) | (sur|dans) (le|notre) (site|portail|système)`,
	},

	cues: map[cue]string{
		asksForRecord: `
			<ask> [<me>] <specify> _
			(<need> de|je dois) (savoir|connaître) _`,
		asksForID: `
			<ask> [<me>] <give> _
			<need> [de|d] _
			il (me|nous) (faut|faudrait|faudra) _
			(puis|pourrais) je (avoir|obtenir|connaître|vous demander) _
			si vous <me> (donnez|indiquez|communiquez|fournissez|envoyez|transmettez) _
			^ (quel|quelle|quels|quelles) (est|sont|serait|était) _
			_ , s il (vous|te) plaît $`,
		asksToConfirm: `
			<ask> [<me>] (confirmer|vérifier) _
			^ confirmez _`,
		commandsRecord: `^ (indiquez|précisez|dites|choisissez|sélectionnez|fournissez) [nous] _`,
		commandsID:     `^ (donnez|donne|communiquez|envoyez|envoie|transmettez|saisissez|entrez|renseignez) [nous] _`,
		asksWhich:      `^ [à|de|pour|sur|dans] (quel|quelle|quels|quelles|lequel|laquelle|lesquels|lesquelles) _`,
		asksInQuestion: `((avez|auriez|connaissez) vous|as tu|disposez vous [de|d]|vous avez) _`,
		lacksRecord: `
			_ n (a|ont|est) pas [été] <given>
			(aucun|aucune) _ [n a été|n est] <given>`,
		lacksID: `
			il [me|nous] manque [le champ] _
			n (ai|avons) pas [reçu] [de|d] _
			(n avez pas <given>|ne (contient|mentionne|dispose) pas) [de|d] _
			(ne (peux|pouvons|puis)|impossible) … sans _
			^ sans _ [,] (je|nous) ne
			_ [est|sont] (manquant|manquante|manquants|absent|absente|vide|manque) ($|dans|de)
			^ (champ|paramètre) [obligatoire|requis] manquant : _`,
		requiresID: `
			_ (est|sont) (requis|requise|obligatoire|obligatoires|nécessaire|nécessaires|indispensable)
			_ (requis|requise|obligatoire) $`,
		asksForApproval: `
			(<need>|nécessite|requiert|en attente) … (approbation|autorisation)
			(approbation|autorisation) … est (requise|nécessaire)
			doit être (approuvé|approuvée|autorisé|autorisée)`,
		asksIfApproved:  `(est|été|pouvez|qui) … (approuvé|approuvée|approuver|approuve|autoriser)`,
		asksForPrevious: `<ask> <me> (le|la|l|les) (<specify>|<give>)`,
		introduces:      `(trouvé|avez|vois|y a|avec|par) _`,
		asksOther: `
			^ (quel|quelle|qui|quand|où|comment|combien|pourquoi|que|est ce|dois je|puis je)
			(souhaitez|voulez|pouvez|pourriez|avez|êtes|confirmez) vous`,
		courtesy: `
			autre chose | d autres questions | à l avenir | prochaine fois | comment puis je
			si vous avez … (questions|question|aide)`,
		offer: `(souhaitez|voulez) vous`,
		finished: `
			((a|ont) été|j ai) (émis|effectué|traité|annulé|annulée|remboursé|remboursée|envoyé|mis à jour)
			c est fait`,
	},
}
