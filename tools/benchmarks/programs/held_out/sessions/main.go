package main

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

type Request struct {
	second, status int
	visitor, path  string
	query          [][2]string
}

type Session struct {
	last  int
	paths []string
}

func parse(line string) (request Request, ok bool) {
	fields := strings.Split(line, " ")
	for _, part := range strings.Split(fields[0], ":") {
		n, err := strconv.Atoi(part)
		if err != nil {
			return request, false
		}
		request.second = request.second*60 + n
	}
	path, query, found := strings.Cut(fields[3], "?")
	if found {
		for _, pair := range strings.Split(query, "&") {
			key, value, ok := strings.Cut(pair, "=")
			if !ok {
				return request, false
			}
			request.query = append(request.query, [2]string{key, value})
		}
	}
	status, err := strconv.Atoi(fields[4])
	request.visitor, request.path, request.status = fields[1], path, status
	return request, err == nil
}

func main() {
	dice := NewDice()
	words := dice.Words(60)
	sessions, endings := map[string]*Session{}, map[string]int{}
	searches, failed := 0, 0
	for i := range 1000000 {
		now, target, status := i/12, "/"+words[dice.Skewed(60)], 200
		if dice.Below(4) == 0 {
			target += fmt.Sprintf("?q=%s&page=%d", words[dice.Below(60)], dice.Below(9))
		}
		if dice.Below(30) == 0 {
			status = 404
		}
		request, ok := parse(fmt.Sprintf("%02d:%02d:%02d 10.0.%d.%d GET %s %d", now/3600, now/60%60, now%60, dice.Skewed(40), dice.Below(200), target, status))
		if !ok {
			continue
		}
		for _, pair := range request.query {
			if pair[0] == "q" {
				searches++
			}
		}
		if request.status >= 400 {
			failed++
			continue
		}
		session := sessions[request.visitor]
		if session == nil {
			session = &Session{last: request.second}
			sessions[request.visitor] = session
		}
		if request.second-session.last > 600 {
			endings[session.paths[len(session.paths)-1]] += len(session.paths)
			session.paths = session.paths[:0]
		}
		session.last = request.second
		session.paths = append(session.paths, request.path)
	}
	fmt.Println(len(sessions), searches, failed, len(endings), slices.Max(slices.Collect(maps.Values(endings))))
}
