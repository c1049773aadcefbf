package accountstest

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	telegramToken   = "123456:" + Secret
	telegramChannel = -1001234567890
)

type telegram struct{ *Server }

// telegramCall is a method's parameters, whether they came as JSON or as a form.
type telegramCall struct {
	values map[string]string
	photo  []byte
}

func serveTelegram(s *Server) {
	t := telegram{s}
	s.Settings = map[string]string{"url": s.URL, "token": telegramToken, "chat": "@news"}
	s.limited = func(wait time.Duration) reply {
		return telegramError(http.StatusTooManyRequests, "Too Many Requests", object{"retry_after": wait.Seconds()})
	}
	s.route("/{bot}/getMe", t.method(func(telegramCall) reply { return telegramResult(object{"username": "feed_bot"}) }))
	s.route("/{bot}/getChat", t.method(func(telegramCall) reply { return telegramResult(object{"title": "News"}) }))
	s.routePost("POST /{bot}/sendMessage", t.method(t.send("text", 4096)))
	s.routePost("POST /{bot}/sendPhoto", t.method(t.send("caption", 1024)))
	s.routePost("POST /{bot}/editMessageText", t.method(t.edit("text", 4096)))
	s.routePost("POST /{bot}/editMessageCaption", t.method(t.edit("caption", 1024)))
	s.routePost("POST /{bot}/editMessageMedia", t.method(t.edit("caption", 1024)))
	s.routePost("POST /{bot}/deleteMessage", t.method(t.remove))
}

func telegramResult(result any) reply { return ok(object{"ok": true, "result": result}) }

func telegramError(status int, description string, parameters object) reply {
	return reply{status: status, body: object{"ok": false, "error_code": status, "description": description, "parameters": parameters}}
}

func telegramRefusal(description string) reply {
	return telegramError(http.StatusBadRequest, "Bad Request: "+description, nil)
}

func (t telegram) method(handle func(telegramCall) reply) handler {
	return func(r request) reply {
		if !t.accepts(r.PathValue("bot"), "bot"+telegramToken) {
			return telegramError(http.StatusUnauthorized, "Unauthorized: "+r.URL.Path, nil)
		}
		call := readTelegramCall(r)
		switch chat := call.values["chat_id"]; {
		case chat == "@news" && t.has(Migrated):
			return telegramError(http.StatusBadRequest, "Bad Request: group chat was upgraded to a supergroup chat", object{"migrate_to_chat_id": telegramChannel})
		case chat != "@news" && chat != strconv.Itoa(telegramChannel) && !strings.HasSuffix(r.URL.Path, "getMe"):
			return telegramRefusal("chat not found")
		case call.photo != nil && !t.takesImage(call.photo, 10<<20, 10_000):
			return telegramRefusal("PHOTO_INVALID_DIMENSIONS")
		}
		return handle(call)
	}
}

func readTelegramCall(r request) telegramCall {
	call := telegramCall{values: map[string]string{}, photo: r.file("photo")}
	for name := range r.Form {
		call.values[name] = r.FormValue(name)
	}
	for _, source := range [][]byte{r.body, []byte(call.values["media"])} {
		var fields map[string]json.RawMessage
		_ = json.Unmarshal(source, &fields)
		for name, raw := range fields {
			var text string
			_ = json.Unmarshal(raw, &text)
			call.values[name] = cmp.Or(text, string(raw))
		}
	}
	return call
}

func (t telegram) send(field string, limit int) func(telegramCall) reply {
	return func(call telegramCall) reply {
		mentions, err := parseTelegram(call, field, limit)
		if err != nil {
			return telegramRefusal(err.Error())
		}
		id, _ := strconv.Atoi(t.create(Post{Text: call.values[field], Image: call.photo, Mentions: mentions}).ID)
		return telegramResult(object{"message_id": id, "chat": object{"id": telegramChannel, "username": "news"}})
	}
}

func (t telegram) edit(field string, limit int) func(telegramCall) reply {
	return func(call telegramCall) reply {
		post := t.live(call.values["message_id"])
		mentions, err := parseTelegram(call, field, limit)
		switch {
		case post == nil:
			return telegramRefusal("message to edit not found")
		case (post.Image != nil) != (field == "caption"):
			return telegramRefusal("there is no " + field + " in the message to edit")
		case err != nil:
			return telegramRefusal(err.Error())
		case call.photo != nil:
			post.Image = call.photo
		case post.Current() == call.values[field]:
			return telegramRefusal("message is not modified: specified new message content and reply markup are exactly the same")
		}
		post.edit(call.values[field], mentions)
		return telegramResult(true)
	}
}

func (t telegram) remove(call telegramCall) reply {
	switch post := t.live(call.values["message_id"]); {
	case post == nil:
		return telegramRefusal("message to delete not found")
	case t.Now().Sub(post.At) > 48*time.Hour:
		return telegramRefusal("message can't be deleted")
	default:
		post.Deleted = true
		return telegramResult(true)
	}
}

var (
	telegramTags    = strings.Fields("message b strong i em u ins s strike del span tg-spoiler a tg-emoji code pre blockquote")
	telegramLink    = regexp.MustCompile(`https?://[\w.-]+\.(?:com|org|net|social)\b\S*`)
	telegramMention = regexp.MustCompile(`(?:^|[^\pL\pN_])(@\w{2,32})`)
)

// parseTelegram takes Telegram's HTML to be XML, which has the same entities and nesting.
func parseTelegram(call telegramCall, field string, limit int) (mentions []string, err error) {
	if call.values["parse_mode"] != "HTML" {
		return nil, errors.New("unsupported parse_mode")
	}
	var visible strings.Builder
	tokens := xml.NewDecoder(strings.NewReader("<message>" + call.values[field] + "</message>"))
	for token, err := tokens.Token(); !errors.Is(err, io.EOF); token, err = tokens.Token() {
		tag, isTag := token.(xml.StartElement)
		if err != nil || isTag && !slices.Contains(telegramTags, tag.Name.Local) {
			return nil, errors.New("can't parse entities")
		}
		for _, attribute := range tag.Attr {
			if strings.HasPrefix(attribute.Value, "tg://user") {
				mentions = append(mentions, attribute.Value)
			}
		}
		text, _ := token.(xml.CharData)
		visible.Write(text)
	}
	if length := codeUnits(strings.TrimSpace(visible.String())); length > limit || length == 0 && field == "text" {
		return nil, errors.New("message is empty or too long")
	}
	for _, found := range telegramMention.FindAllStringSubmatch(telegramLink.ReplaceAllString(visible.String(), "link"), -1) {
		mentions = append(mentions, found[1])
	}
	return mentions, nil
}
