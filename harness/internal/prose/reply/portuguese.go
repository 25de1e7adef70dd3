package reply

var portuguese = language{
	nounOrder:     mainNounFirst,
	idWords:       "id número números numero código códigos codigo identificador identificadores referência",
	pluralEndings: "s es",

	shorthands: map[string]string{
		"ask": `[se|será que] [você|tu|o senhor|a senhora] [me]
			(pode|podes|poderia|podia|poderá|consegue|conseguiria|puder|queira|deve) [, por (favor|gentileza) ,] |
			[por] favor | [por] gentileza | você precisa`,
		"give": `informar | fornecer | enviar | passar | dizer | dar | indicar | compartilhar | partilhar | digitar |
			mandar | especificar | inserir | facultar | incluir`,
		"command": `informe | informa | forneça | envie | envia | passe | passa | diga | diz | dê | indique |
			compartilhe | partilhe | digite | mande | manda | especifique | insira | introduza | inclua | escolha`,
		"need": `preciso | precisamos | precisarei | precisaremos | precisaria | necessito | necessitamos |
			(vou|vamos) precisar`,
		"given": `informado | informada | fornecido | fornecida | especificado | especificada | indicado | enviado |
			incluído | recebido`,
	},

	classes: map[class]string{
		determiner: `
			o | a | os | as | um | uma | seu | sua | seus | suas | teu | tua | este | esta | esse | essa | estes | estas
			esses | essas | algum | alguma | alguns | algumas | do | da | dos | das | outro | outra | me | dois | duas
			três | vários | várias | (um|uma) (dos|das) | (o|do) (campo|parâmetro)`,
		negative:    `não | nem | nenhum | nenhuma`,
		link:        `de | do | da | dos | das | desse | dessa | deste | desta | destes | destas | desses | dessas`,
		preposition: `em | no | na | nos | nas | ao | à | com | por | pelo | pela | sem | sobre | entre | como`,
		and:         `e | bem como | junto com`,
		or:          `ou`,
		opener:      `mas | porque | que | porém | pois | embora | enquanto | onde`,
		purpose:     `para | pra | a fim de`,
		condition:   `se | caso | quando`,
		pronoun:     `você | lhe | te | ele | ela`,
		speaker:     `eu | posso | podemos | vou`,
		address:     `por (favor|gentileza) | poderia`,
		verb: `
			é | são | está | estão | foi | foram | será | era | há | aparece | tem | tenho | consta
			devo | deseja | quer | prefere`,
		filler: `
			por (favor|gentileza) | também | primeiro | agora | só | apenas | ainda | já | então | em mãos`,
		chooser:       `qual | quais`,
		picker:        `(qual|quais) ($|deles|delas|você|devo|deseja|quer|prefere)`,
		placeholder:   `seguinte | seguintes | dado | dados | informação | informações | detalhes | campo | campos`,
		backReference: `este | esta | esse | essa | estes | estas | esses | essas | isso | deles | delas`,
		exampleBefore: `por exemplo | p.ex | ex | exemplo | formato [é|de] | do tipo | algo como`,
		likeness:      `como | começa (por|com)`,
		exampleAfter:  `, por exemplo $ | caracteres | dígitos`,
		settled:       `opcional | recebido | não é necessário`,
		elsewhere:     `ao (atendente|entregador|chegar|ligar) | no [nosso] (site|portal|aplicativo|sistema|balcão)`,
	},

	cues: map[cue]string{
		asksForRecord: `
			^ <ask> [me|nos] (informar|indicar|especificar|dizer) _
			<need> [de] saber _`,
		asksForID: `
			^ <ask> [me|nos] <give> _
			^ [eu|nós] <need> [de] _
			(<need>|peço|pedimos|solicito) que [você] [me|nos] <command> _
			se [você] (me|nos) (informar|passar|enviar|fornecer|der) _
			^ (qual|quais) [é|são|seria|era] (o|a|os|as|seu|sua) _
			_ , por favor $`,
		asksToConfirm: `
			(<ask>|<need>) [me] (confirmar|verificar) _
			^ [me] (confirme|confirma) _`,
		commandsRecord: `^ [me] (informe|indique|especifique|diga|escolha|selecione) _`,
		commandsID:     `^ [me|nos] <command> _`,
		asksWhich: `
			^ [a|de|em|para|sobre|com] (qual|quais) _
			^ (a|de|em|sobre) que _`,
		asksInQuestion: `^ [você] (tem|teria|possui|sabe|lembra) _`,
		lacksRecord: `
			não foi <given> [nenhum|nenhuma] _
			_ não foi <given>
			(nenhum|nenhuma) _ foi <given>`,
		lacksID: `
			^ (falta|faltam|faltou|está faltando) [o (campo|parâmetro) [obrigatório]] _
			não [me] (tenho|temos|recebi|recebemos|informou|forneceu|inclui|contém) [nenhum|nenhuma] _
			não (posso|podemos|consigo|é possível) … sem _
			^ sem _ [,] [eu] não (posso|podemos|consigo|é possível)
			_ [está|estão] (ausente|ausentes|faltando|em falta|vazio|em branco|não <given>) $`,
		requiresID: `
			^ é (necessário|preciso|obrigatório) [<give>] _
			_ (é|são) (obrigatório|obrigatória|obrigatórios|necessário|necessária|necessários)
			^ campo obrigatório [ausente] : _`,
		asksForApproval: `
			(<need>|precisa|requer|falta|aguardando|é necessária) … (aprovação|autorização)
			(deve|precisa) ser (aprovado|aprovada|autorizado|autorizada)`,
		asksIfApproved:  `^ [isso|você] (está|foi|pode|poderia|quem) … (aprovado|aprovada|aprovar|aprova|autorizar)`,
		asksForPrevious: `<ask> [me] (informá-lo|enviá-lo|fornecê-lo|(informar|passar|enviar) ?)`,
		introduces:      `(encontrei|localizei|tem|há|vejo|com|pelo) _`,
		asksOther: `
			^ [você] (qual|quem|quando|onde|como|quanto|por que|o que|deseja|quer|gostaria|pode|poderia|é|devo|posso)`,
		courtesy: `
			mais (alguma coisa|algo|alguma dúvida) | algo mais | no futuro | próxima vez | como posso
			(se|caso) [você] (precisar|precise|tiver|tenha) … (ajuda|dúvidas|dúvida|perguntas)`,
		offer: `deseja | quer | gostaria`,
		finished: `
			(foi|foram) (emitido|processado|cancelado|cancelada|reembolsado|atualizado|concluído|realizado|efetuado)
			^ (pronto|feito) $`,
	},
}
