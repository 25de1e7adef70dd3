package reply

var spanish = language{
	nounOrder:     mainNounFirst,
	idWords:       "id número números numero nro núm código códigos codigo identificador identificadores referencia",
	pluralEndings: "s es",

	shorthands: map[string]string{
		"ask": `[usted] [me|nos] (puede|puedes|podría|podrías|podrias|podria|pueden|podrían|podés)
			[usted] [, por favor ,] |
			favor de | (debe|debes|deberá|tiene que|tienes que) | sírvase |
			(sería|serías) tan amable de | si [me] (puede|puedes|pudiera|pudieras) | (le|te) importaría`,
		"give": `proporcionar | proporcionarme | proporcionarnos | indicar | indicarme | indicarnos | dar | darme |
			darnos | decir | decirme | decirnos | facilitar | facilitarme | facilitarnos | enviar | enviarme |
			enviarnos | compartir | compartirme | brindar | brindarme | pasar | pasarme | especificar | ingresar |
			introducir | escribir | mandarme | incluir | (ayudar|ayudarme|apoyarme) con`,
		"command": `proporcione | proporciona | proporcióneme | proporcióname | indique | indica |
			indíqueme | indícame |
			indíquenos | indícanos | deme | dame | dígame | dime | díganos | dinos | facilite | facilita | facilíteme |
			facilítame | facilítenos | envíe | envía | envíeme | envíame | envíenos | envíanos | comparta | comparte |
			compárteme | compártame | bríndeme | bríndame | pásame | páseme | especifique | especifica | ingrese |
			ingresa | introduzca | introduce | escriba | escribe | incluya | mándame | elija | elige | seleccione`,
		"need": `necesito | necesitamos | necesitaré | necesitaremos | necesitaría | necesitaríamos | requiero |
			requerimos | (voy|vamos) a necesitar | (me|nos) (hace|hacen|haría) falta`,
		"given": `proporcionado | indicado | especificado | incluido | facilitado | recibido | enviado | dado`,
		"gave":  `proporcionó | indicó | especificó | incluyó | facilitó | recibió`,
	},

	classes: map[class]string{
		determiner: `
			el | la | los | las | un | una | unos | unas | su | sus | tu | tus | este | esta | estos | estas | ese | esa
			esos | esas | algún | alguna | algunos | algunas | del | al menos | otro | otra | nuevo | ambos | cada
			dos | tres | varios | varias | un par de | (uno|alguno) de | (el|del) (campo|parámetro)`,
		negative:    `no | ni | ningún | ninguna`,
		link:        `de | del`,
		preposition: `a | al | en | con | por | sin | sobre | desde | entre | como | hasta`,
		and:         `y | e | así como | junto con`,
		or:          `o | u`,
		opener:      `pero | porque | que | aunque | pues | sin embargo | mientras | donde`,
		purpose:     `para | a fin de`,
		condition:   `si | cuando | en caso de`,
		pronoun:     `usted | tú | le | te | se | lo | me | nos`,
		speaker:     `yo | puedo | podemos | voy`,
		address:     `por favor | podría | podrías`,
		verb: `
			es | son | está | están | fue | fueron | ha | han | he | será | era | hay | aparece | tiene | tengo
			quiere | quieres | desea | deseas | prefiere | prefieres | debo`,
		filler: `
			por favor | también | además | primero | ahora | solo | sólo | aún | todavía | ya | nuevamente | entonces
			amablemente | a (la mano|mano)`,
		chooser:       `qué | cuál | cuáles`,
		picker:        `(cuál|cuáles) (de|$|quiere|quieres|desea|deseas|prefiere|prefieres|debo|le|te)`,
		placeholder:   `siguiente | siguientes | dato | datos | información | detalles | campo | campos | parámetro`,
		backReference: `este | esta | estos | estas | ese | esa | esos | esas | eso | ellos | ellas`,
		exampleBefore: `
			por ejemplo | p ej | p.ej | ej | ejemplo | formato [es|de] | del tipo | algo como`,
		likeness:     `como | (empieza|comienza) (por|con)`,
		exampleAfter: `, por ejemplo $ | caracteres | dígitos`,
		settled:      `opcional | recibido | no es necesario`,
		elsewhere:    `al (agente|repartidor|llegar|llamar) | en (el|la|nuestra|nuestro) (web|página|portal|sistema)`,
	},

	cues: map[cue]string{
		asksForRecord: `
			^ <ask> (indicar|indicarme|especificar|decir|decirme|proporcionar|proporcionarme) _
			<need> (saber|conocer) _
			(sabe|sabes|recuerda|recuerdas) (qué|cuál) _`,
		asksForID: `
			^ <ask> <give> _
			<need> _
			(<need>|pido|ruego|solicito|agradecería) que [me|nos] (<command>|indiques|proporciones|des|dé|envíes) _
			<need> que [me|nos] (facilites|compartas|digas|diga|pases|brindes|brinde) _
			agradecería que [me|nos] (indicara|indicaras|proporcionara|proporcionaras|enviara|enviaras|facilitara) _
			si (me|nos) (da|das|indica|indicas|proporciona|proporcionas|facilita|facilitas|envía|envías) _
			^ (cuál|cuáles|cual) (es|son|sería|era) _
			_ , por favor $`,
		asksToConfirm: `
			^ <ask> (confirmar|confirmarme|confirmarnos|verificar) _
			<need> (confirmar|que [me|nos] (confirme|confirmes)) _
			^ [me] (confirme|confirma|confirmas|confírmeme|confírmame) _`,
		commandsRecord: `^ (indique|indica|indíqueme|indícame|especifique|dime|dígame|elija|elige|seleccione) _`,
		commandsID:     `^ <command> _`,
		asksWhich:      `^ [a|de|en|para|sobre|con] (qué|cuál|cuáles) _`,
		asksInQuestion: `
			^ (tiene|tienes|tendrá|tendría|tendrás|(cuenta|cuentas) con|dispone de|sabe|sabes|recuerdas) [usted] _
			(me|nos) (da|das|indica|indicas|dice|dices|pasa|pasas|facilita|facilitas|proporciona|proporcionas) _
			(me|nos) (comparte|compartes|envía|envías|brinda|brindas|regala|regalas) _`,
		lacksRecord: `no se (ha <given>|<gave>) [ningún|ninguna] _`,
		lacksID: `
			^ [me|nos] (falta|faltan|faltó) [el (campo|parámetro) [obligatorio|requerido]] _
			no [me] (tengo|tenemos|recibí|(he|ha|has|han) <given>|incluye|contiene|dispongo de|cuento con) [ningún] _
			no (puedo|podemos|es posible) … sin _
			^ sin _ [,] no (puedo|podemos|es posible)
			_ (falta|está vacío|no (fue|ha sido) <given>) $`,
		requiresID: `
			^ (se (requiere|requieren|necesita|necesitan)|hace falta|es (necesario|obligatorio) [<give>]) _
			_ (es|son) (obligatorio|obligatoria|obligatorios|necesario|necesaria|necesarios|requerido|requerida)
			^ campo (obligatorio|requerido) : _`,
		asksForApproval: `
			(<need>|requiere|necesita|falta|pendiente de) … (aprobación|autorización)
			(debe ser|tiene que ser) (aprobado|aprobada|autorizado|autorizada)`,
		asksIfApproved: `^ (está|fue|ha sido|puede|podría|quién) … (aprobado|aprobada|aprobar|aprueba|autorizar)`,
		asksForPrevious: `
			<ask> (proporcionármelo|proporcionarlo|indicármelo|dármelo|enviármelo|facilitármelo|decírmelo)`,
		introduces: `(encontré|encontrado|tiene|tienes|hay|veo|con|mediante) _`,
		asksOther: `
			^ (qué|cuál|quién|cuándo|dónde|cómo|cuánto|por qué|desea|deseas|quiere|quieres|puede|podría|es|está|debo)`,
		courtesy: `
			algo más | (alguna|cualquier) otra (cosa|pregunta|duda|consulta) | en el futuro | la próxima vez
			si (necesita|necesitas|tiene|tienes) … (ayuda|dudas|duda|preguntas) | (cómo|en qué) [le|te] puedo`,
		offer: `desea | deseas | quiere | quieres | gustaría`,
		finished: `
			(ha|han) sido (emitido|procesado|cancelado|cancelada|reembolsado|actualizado|completado|enviado)
			(he|hemos|se ha) (emitido|procesado|cancelado|reembolsado|actualizado|completado|realizado)
			^ (listo|hecho) $`,
	},
}
