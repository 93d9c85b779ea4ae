package mailbox

import (
	"maps"
	"path"
	"slices"
	"strings"

	"kairos/services/mail/index"
	"kairos/shared/list"
	"kairos/shared/text/fold"
)

// The roles of mailboxes. Mail tells all but the last two, which only names show.
const (
	RoleInbox   = "inbox"
	RoleSent    = "sent"
	RoleDrafts  = "drafts"
	RoleTrash   = "trash"
	roleJunk    = "junk"
	roleOutbox  = "outbox"
	RoleArchive = "archive"
	RoleAll     = "all"
)

// Usual names of mailboxes, folded as by fold.Text.
const (
	trashNames   = "trash|deleted messages|deleted items|bin|papierkorb|corbeille|papelera|cestino"
	junkNames    = "junk|junk email|junk e-mail|spam|bulk mail"
	archiveNames = "archive|archives|archiv|archivo|archivio|arquivo|arquivo morto|archief|arkiv|arkisto|archiwum|archivum|arsiv|arhiva|архив|архів|αρχειοθηκη|アーカイブ|归档|存档|封存|보관함|아카이브"
	allMailNames = "all mail|alle nachrichten|tous les messages|todos|todo o correio|todos os e-mails|tutti i messaggi|alle e-mail|alle mails|all e-post|wszystkie|вся почта|すべてのメール|所有邮件|전체보관함"
)

func isAmong(name, translations string) bool {
	return slices.Contains(strings.Split(translations, "|"), fold.Name(name))
}

func isOfGmail(at index.BoxID) bool {
	return path.Dir(at.Path) == "[Gmail]" || path.Dir(at.Path) == "[Google Mail]"
}

// boxesWithRoles lists the account's mailboxes whose roles Mail tells.
func (a *Account) boxesWithRoles(roles map[index.BoxID]string) []index.BoxID {
	return list.Keep(slices.Collect(maps.Keys(roles)), func(at index.BoxID) bool { return at.Account == a.ID })
}

func (a *Account) roleOf(at index.BoxID, roles map[index.BoxID]string) string {
	parent := index.BoxID{Account: a.ID, Path: path.Dir(at.Path)}
	name := path.Base(at.Path)
	switch {
	case roles[at] != "":
		return roles[at]
	// Another account can hold a copy of Gmail's folders, but Mail does not use it.
	case isOfGmail(at) && isAmong(name, allMailNames) && slices.ContainsFunc(a.boxesWithRoles(roles), isOfGmail):
		return RoleAll
	case (parent.Path == "." || roles[parent] == RoleInbox) && isAmong(name, archiveNames):
		return RoleArchive
	}
	return ""
}

// isTrashOrJunk goes by the usual names where Mail does not tell, so that a move there still counts as a removal.
func (a *Account) isTrashOrJunk(at index.BoxID, roles map[index.BoxID]string) bool {
	seems := func(role, usualNames string) bool {
		return isAmong(path.Base(at.Path), usualNames) && !slices.ContainsFunc(a.boxesWithRoles(roles), func(other index.BoxID) bool { return roles[other] == role })
	}
	for ; at.Path != "." && at.Path != "/"; at = (index.BoxID{Account: a.ID, Path: path.Dir(at.Path)}) {
		if roles[at] == RoleTrash || roles[at] == roleJunk || seems(RoleTrash, trashNames) || seems(roleJunk, junkNames) {
			return true
		}
	}
	return false
}

// Usual names of mailboxes whose mail is about to be sent, folded as by fold.Text.
const (
	outboxNames = "outbox|postausgang|boite d'envoi|boite d’envoi|bandeja de salida|buzon de salida|posta in uscita|caixa de saida|postvak uit|" +
		"utkorg|utkorgen|utboks|udbakke|lahtevat|skrzynka nadawcza|giden kutusu|исходящие|送信トレイ|发件箱|寄件匣|보낼 편지함"
	sendLaterNames = "sendlater|send later|spater senden|envoyer plus tard|enviar mas tarde|invia piu tardi|enviar mais tarde|stuur later|" +
		"skicka senare|wyslij pozniej|отправить позже|あとで送信|稍后发送|稍後傳送|나중에 보내기"
	// scheduledNames count only where a server keeps such a mailbox, since people name their own so too.
	scheduledNames = "scheduled|geplant|planifie|planifies|programado|programados|programmati|gepland|schemalagt|zaplanowane|запланированные|予定"
)

// isOutgoing reports that the mailbox is an Outbox or holds scheduled mail, or lies inside such a one.
func (a *Account) isOutgoing(at index.BoxID, roles map[index.BoxID]string) bool {
	top, below, _ := strings.Cut(at.Path, "/")
	switch {
	case roles[at] == roleOutbox || roles[index.BoxID{Account: a.ID, Path: top}] == roleOutbox:
		return true
	case isOfGmail(at):
		return isAmong(below, scheduledNames)
	}
	isScheduledOnExchange := a.Type == "unknown" && isAmong(top, scheduledNames)
	return isAmong(top, outboxNames) || isAmong(top, sendLaterNames) || isScheduledOnExchange
}
