package message

import (
	"strings"

	"kairos/shared/text/lazy"
)

const (
	device = `(?:iphone|ipad|ipod|android|blackberry|samsung|galaxy|huawei|pixel|xperia|phone|téléphone|telefon|smartphone|mobile?|móvil|celular|tablet|device|` +
		`outlook|mail|courrier|correo|windows|app|gerät|spark|superhuman|thunderbird)`
	sentVerbs = `(?:sent (?:from|via|with|using)|get outlook|envoyé (?:de|depuis|à partir de|avec)|(?:télécharger|obtenir) outlook|enviado (?:desde|do|de|a partir)|(?:obtener|obter) (?:o )?outlook|` +
		`inviato da|(?:verzonden|verstuurd) (?:vanaf|met|vanuit)|sendt fra|skickat från|lähetetty|wysłane z|odesláno z|отправлено (?:с|из)|gesendet (?:von|mit))`
	subjectWords = `subject|betreff|objet|asunto|assunto|oggetto|onderwerp|emne|ämne|aihe|temat|předmět|тема|主题|主旨|件名|제목`
	forwardWords = `(?:fwd?|wg|tr|rv|enc|i|doorst|vb|vl|pd|转发|転送)`
)

// What mail programs write around quoted text, in their languages.
var (
	wroteVerbs = []string{
		"wrote", "writes", "schrieb", "a écrit", "escribió", "escreveu", "ha scritto", "schreef", "geschreven", "verzond", "skrev", "kirjoitti",
		"napisał", "napisała", "pisze", "napsal", "napsala", "napísal", "napísala", "írta", "a scris", "yazdı", "έγραψε", "va escriure", "menulis", "đã viết",
		"написал", "написала", "пишет", "пише", "написав", "כתב", "كتب",
	}
	wroteUnspaced = []string{"写道", "寫道", "書きました", "のメール", "のメッセージ", "작성"}
	opensIntro    = lazy.Regexp(`(?i)^[-\s]*(?:(?:on|am|le|el|em|il|op|den|dne|dňa|w dniu|dnia|på|pe|pada|vào|στις)\s|在|\d)`)

	clockTime = lazy.Regexp(`\b\d{1,2}[:.h]\d\d\b`)
	fullDate  = lazy.Regexp(`\b(?:19|20)\d\d\b|\b\d{1,2}[./-]\d{1,2}[./-]\d\d\b`)
	mailbox   = lazy.Regexp(`[^\s@<>]@[^\s@<>]+\.\pL`)
	endsInBox = lazy.Regexp(`@[^\s@]+\s*[>)]\s*:?$`)

	originalMark = lazy.Regexp(`(?i)^[-_=—]{2,}\s*(?:original message|original mail|reply message|ursprüngliche nachricht|original-?nachricht|antwort nachricht|` +
		`message d'origine|message original|mensaje original|mensagem original|messaggio originale|oorspronkelijk bericht|origineel bericht|` +
		`oprindelig (?:besked|meddelelse)|opprinnelig melding|(?:ursprungligt |original)meddelande|alkuperäinen viesti|(?:oryginalna wiadomość|wiadomość oryginalna)|` +
		`původní (?:zpráva|e-mail)|исходное сообщение|原始邮件|原始郵件|元のメッセージ|원본 메일|원본 메시지|(?:please )?(?:reply|write|type your reply) above this line)\s*[-_=—]*$`)
	forwardMark = lazy.Regexp(`(?i)^[-_=\s]*(?:(?:begin )?forwarded message(?: from .*)?|(?:anfang der )?weitergeleiteten? nachricht|(?:début du )?message (?:transféré|réexpédié)|` +
		`(?:inicio del )?mensaje reenviado|(?:início da )?mensagem (?:re)?encaminhada|(?:inizio )?messaggio inoltrato|(?:begin )?doorgestuurd bericht|` +
		`(?:start på )?videresendt (?:besked|melding|meddelelse)|vidarebefordrat (?:meddelande|mejl|brev)|välitetty viesti|(?:wiadomość przekazana dalej|początek przekazywanej wiadomości)|` +
		`(?:пересылаемое|пересланное) сообщение|начало переадресованного сообщения|转发的?邮件|転送されたメッセージ|전달된 메시지)[-_=:：\s]*$`)

	fromLabel  = lazy.Regexp(`(?i)^\*?(?:from|von|de|da|van|fra|från|lähettäjä|od|от|від|feladó|kimden|από|发件人|寄件者|差出人|보낸 ?사람)\s?\*?[:：]`)
	otherLabel = lazy.Regexp(`(?i)^\*?(?:sent|date|to|cc|reply-to|gesendet|datum|an|envoyé(?: le)?|à|enviad[oa](?: el| em)?|fecha|` +
		`para|data|inviato|a|verzonden|aan|sendt|dato|til|skickat|till|lähetetty|vastaanottaja|` +
		`wysłano|do|odesláno|komu|отправлено|дата|кому|发送时间|日期|收件人|送信日時|宛先|보낸 날짜|받는 ?사람|` + subjectWords + `)\s?\*?[:：]`)
	subjectLabel   = lazy.Regexp(`(?i)^\*?(?:` + subjectWords + `)\s?\*?[:：]`)
	wrappedAddress = lazy.Regexp(`^\S+$|[<\[]\S+@`)

	// inlineHint is how people say that they wrote into the quotation, or pass it on.
	inlineHint = lazy.Regexp(`(?i)\b(?:in-?line|in (?:red|blue|green|bold|caps|capitals)|(?:answers?|repl(?:y|ies)|responses?|comments?|notes)(?: are| is)? below|see below|` +
		`in (?:rot|blau|grün)|siehe unten|(?:antworten|kommentare|anmerkungen)(?: \pL+){0,3} (?:unten|im text)|en (?:rouge|bleu|vert|gras)|ci-dessous|dans le texte|` +
		`en (?:rojo|azul)|entre líneas|(?:respuestas|comentarios|ver) (?:más )?abajo|em (?:vermelho|azul)|(?:respostas|comentários|ver) abaixo|` +
		`in (?:rosso|blu)|(?:risposte|commenti|vedi) (?:qui )?sotto|in het (?:rood|blauw)|zie (?:hier)?onder|se nedan|se nedenfor)\b|インライン`)
	postscript = lazy.Regexp(`(?i)^p\.? ?[sd]\b`)

	sentFrom = lazy.Regexp(`(?i)^(?:` + sentVerbs + `[^,;?!]{0,40}` + device + `[^,;?!\s]*(?: [^,;?!\s]+){0,3}|` +
		`(?:diese nachricht wurde )?von meinem [^,]{0,50} gesendet\.?|outlook für \S+ (?:herunterladen|beziehen)|(?:iphone|ipad)から送信|发自我的\s?\S+|從我的 ?\S+ ?傳送|나의 \S+에서 보냄)$`)
	trailingLink = lazy.Regexp(`\s*[<(]https?://\S*[>)]$`)

	rule       = lazy.Regexp(`^(?:[-_=*]{5,}|—+)$`)
	banner     = lazy.Regexp(`^-{3,} ?\pL[\pL\pM -]* ?-{3,}$`)
	listFooter = lazy.Regexp(`(?i)mailing list|listinfo|mailingliste|liste de diffusion`)

	answerPrefix = lazy.Regexp(`(?i)^(?:\s*(?:\[[^\]]*\]|(?:` + forwardWords + `|re|aw|sv|vs|antw|odp|res|rif|r|ynt|回复|答复|返信)(?:\[\d+\])?\s?[:：]))+\s*`)
)

// Topic is a subject without the prefixes that replies, forwards and lists put before it.
func Topic(subject string) string {
	return strings.TrimSpace(answerPrefix().ReplaceAllString(subject, ""))
}
