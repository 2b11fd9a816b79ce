// Plays through a client generated from the OpenAPI document, and prints what it saw.
package main

import (
	"context"
	"fmt"
	"os"

	clock "github.com/example/clock"
)

func must[T, R any](value T, _ R, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	settings := clock.NewConfiguration()
	settings.Servers = clock.ServerConfigurations{{URL: os.Args[1]}}
	api, anyone := clock.NewAPIClient(settings), context.Background()

	bare := must(api.GamesAPI.CreateGame(anyone).Execute())
	deal := clock.CreateGameRequest{Mode: clock.PtrString("winnable")}
	game := must(api.GamesAPI.CreateGame(anyone).CreateGameRequest(deal).Execute())
	fmt.Println(bare.Mode, game.Mode)

	turn := api.GamesAPI.TurnCard(anyone, game.Id).IfMatch(`"0"`)
	tap := turn.IdempotencyKey("tap")
	fmt.Println(must(tap.Execute()).MoveCount, must(tap.Execute()).MoveCount)
	_, _, err := turn.IdempotencyKey("stale").Execute()
	stale := err.(*clock.GenericOpenAPIError).Model().(clock.Problem)
	fmt.Println(stale.Code, stale.Game.Version)

	keys := map[string]clock.APIKey{"appKey": {Key: "test_go"}, "appUser": {Key: "1"}}
	user := context.WithValue(anyone, clock.ContextAPIKeys, keys)
	daily := must(api.DailyAPI.CreateDailyGame(user).Upcoming(true).Execute())
	all := clock.TurnRequest{Count: clock.PtrInt32(int32(len(daily.Upcoming)))}
	end := must(api.GamesAPI.TurnCard(anyone, daily.Id).TurnRequest(all).Execute())
	fmt.Println(end.Status, must(api.PlayersAPI.GetPlayer(user).Execute()).Daily.CurrentStreak)
}
