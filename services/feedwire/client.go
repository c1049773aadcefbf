package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/feedwire/feedwire/services/console/api"
)

// callAPI sends body, if any, to a running feedwire and decodes its answer into result, if any.
func callAPI(ctx context.Context, method, path string, body, result any) error {
	answer, err := openAPI(ctx, method, path, body)
	if err != nil {
		return err
	}
	defer answer.Close()
	if result == nil {
		return nil
	}
	return json.NewDecoder(answer).Decode(result)
}

// openAPI is callAPI for an answer that the caller reads and closes.
func openAPI(ctx context.Context, method, path string, body any) (io.ReadCloser, error) {
	server, token, err := findServer()
	if err != nil {
		return nil, err
	}
	var payload bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&payload).Encode(body); err != nil {
			return nil, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, server+"/api/v1"+path, &payload)
	if err != nil {
		return nil, fmt.Errorf("--server: %w", err)
	}
	req.Header.Set("Authorization", "Bearer "+token)
	req.Header.Set("Content-Type", "application/json")
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, fmt.Errorf("cannot reach feedwire at %s: %w; is feedwire serve running?", server, errors.Unwrap(err))
	}
	if resp.StatusCode/100 != 2 {
		defer resp.Body.Close()
		problem := api.Problem{Detail: server + " answered " + resp.Status}
		_ = json.NewDecoder(resp.Body).Decode(&problem) // A proxy's error has only its status.
		return nil, errors.New(problem.Detail)
	}
	return resp.Body, nil
}

// findServer takes what the flags and the environment leave out from the data folder.
func findServer() (server, token string, err error) {
	if server = strings.TrimRight(global.server, "/"); server == "" {
		addresses, err := global.dir().Addresses()
		if err != nil {
			return "", "", err
		}
		server = addresses.Server
	}
	if token = os.Getenv("FEEDWIRE_TOKEN"); token == "" {
		if token, err = global.dir().Read("token"); err != nil {
			return "", "", fmt.Errorf("there is no admin token in %s; set FEEDWIRE_TOKEN", global.data)
		}
	}
	return server, token, nil
}
