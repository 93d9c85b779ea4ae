package mail

import (
	"strings"

	"kairos/shared/fault"
)

// Usual names of mailboxes whose mail is about to be sent, folded as by fold.Text.
const (
	outboxNames = "outbox|postausgang|boite d'envoi|boite d’envoi|bandeja de salida|buzon de salida|posta in uscita|caixa de saida|postvak uit|" +
		"utkorg|utkorgen|utboks|udbakke|lahtevat|skrzynka nadawcza|giden kutusu|исходящие|送信トレイ|发件箱|寄件匣|보낼 편지함"
	sendLaterNames = "sendlater|send later|spater senden|envoyer plus tard|enviar mas tarde|invia piu tardi|enviar mais tarde|stuur later|" +
		"skicka senare|wyslij pozniej|отправить позже|あとで送信|稍后发送|稍後傳送|나중에 보내기"
	// scheduledNames count only where a server keeps such a mailbox, since people name their own so too.
	scheduledNames = "scheduled|geplant|planifie|planifies|programado|programados|programmati|gepland|schemalagt|zaplanowane|запланированные|予定"
)

var errOutgoing = fault.New(fault.NotAllowed, "Kairos keeps out of the Outbox and of scheduled mail, since Mail sends what is there.").WithFix("Do this in Mail. kairos_open shows it there.")

// isOutgoing reports that the mailbox is an Outbox or holds scheduled mail, or lies inside such a one.
func (a *account) isOutgoing(at place, roles map[place]string) bool {
	top, below, _ := strings.Cut(at.Path, "/")
	switch {
	case roles[at] == roleOutbox || roles[place{Account: a.ID, Path: top}] == roleOutbox:
		return true
	case isOfGmail(at):
		return isAmong(below, scheduledNames)
	}
	isScheduledOnExchange := a.Type == "unknown" && isAmong(top, scheduledNames)
	return isAmong(top, outboxNames) || isAmong(top, sendLaterNames) || isScheduledOnExchange
}
