package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

type Goal struct {
	player string
	minute int
}

type Match struct {
	home, away       string
	scored, conceded []Goal
}

type Standing struct {
	team               string
	points, difference int
}

func goals(dice *Dice, players []string) []Goal {
	made := make([]Goal, dice.Skewed(7))
	for i := range made {
		made[i] = Goal{players[dice.Skewed(300)], dice.Below(90)}
	}
	return made
}

func standing(team string, matches []Match) Standing {
	row := Standing{team: team}
	for _, game := range matches {
		if game.home != team && game.away != team {
			continue
		}
		margin := len(game.scored) - len(game.conceded)
		if game.home != team {
			margin = -margin
		}
		if row.difference += margin; margin > 0 {
			row.points += 3
		} else if margin == 0 {
			row.points++
		}
	}
	return row
}

func main() {
	dice := NewDice()
	teams := dice.Words(20)
	for i := range teams {
		teams[i] += " " + strconv.Itoa(i)
	}
	players := dice.Words(300)
	titles, late, best := map[string]int{}, 0, 0
	for range 3000 {
		var matches []Match
		for _, home := range teams {
			for _, away := range teams {
				if away != home {
					matches = append(matches, Match{home, away, goals(dice, players), goals(dice, players)})
				}
			}
		}
		var table []Standing
		for _, team := range teams {
			table = append(table, standing(team, matches))
		}
		slices.SortStableFunc(table, func(a, b Standing) int { return cmp.Or(b.points-a.points, b.difference-a.difference) })
		titles[table[0].team]++
		byPlayer, most := map[string][]Goal{}, 0
		for _, game := range matches {
			for _, side := range [][]Goal{game.scored, game.conceded} {
				for _, goal := range side {
					if goal.minute >= 80 {
						late++
					}
					byPlayer[goal.player] = append(byPlayer[goal.player], goal)
				}
			}
		}
		for _, own := range byPlayer {
			most = max(most, len(own))
		}
		best += most
	}
	for _, team := range teams {
		fmt.Printf("%s: %d\n", team, titles[team])
	}
	fmt.Println(late, best)
}
