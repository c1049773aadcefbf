package api

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
)

// A shorter part of a URL or header is a word such as "hooks" or "Bearer".
const shortestToken = 8

// secretsOf lists what a server might quote back at us, longest first.
func secretsOf(service Service, base *url.URL, headers map[string]string) []string {
	secrets := append([]string{service.Token}, service.Secrets...)
	parts := strings.Split(base.Path+"/"+base.EscapedPath(), "/")
	if len(base.RequestURI()) > 1 {
		secrets = append(secrets, base.RequestURI())
	}
	for _, values := range base.Query() {
		parts = append(parts, values...)
	}
	if password, ok := base.User.Password(); ok {
		basicAuth := base64.StdEncoding.EncodeToString([]byte(base.User.Username() + ":" + password))
		secrets = append(secrets, password, basicAuth)
	}
	for _, value := range headers {
		secrets = append(secrets, value)
		parts = append(parts, strings.Fields(value)...)
	}
	secrets = append(secrets, slices.DeleteFunc(parts, func(part string) bool { return len(part) < shortestToken })...)
	for _, secret := range secrets {
		secrets = append(secrets, url.QueryEscape(secret))
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return secrets
}

func hide(text string, secrets []string) string {
	for _, secret := range secrets {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "[hidden]")
		}
	}
	return text
}
