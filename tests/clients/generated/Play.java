// Plays through a client generated from the OpenAPI document, and prints what it saw.

import clock.ApiClient;
import clock.ApiException;
import clock.api.DailyApi;
import clock.api.GamesApi;
import clock.api.PlayersApi;
import clock.model.CreateGameRequest;
import clock.model.Problem;
import clock.model.TurnRequest;

public class Play {
  public static void main(String[] args) throws Exception {
    var client = new ApiClient();
    client.updateBaseUri(args[0]);
    var games = new GamesApi(client);

    var create = GamesApi.APICreateGameRequest.newBuilder();
    var bare = games.createGame(create.build());
    var deal = new CreateGameRequest().mode(CreateGameRequest.ModeEnum.WINNABLE);
    var game = games.createGame(create.createGameRequest(deal).build());
    System.out.println(bare.getMode() + " " + game.getMode());

    var turn = GamesApi.APITurnCardRequest.newBuilder().gameId(game.getId()).ifMatch("\"0\"");
    var tap = turn.idempotencyKey("tap").build();
    System.out.println(games.turnCard(tap).getMoveCount() + " " + games.turnCard(tap).getMoveCount());
    try {
      games.turnCard(turn.idempotencyKey("stale").build());
    } catch (ApiException error) {
      var stale = client.getObjectMapper().readValue(error.getResponseBody(), Problem.class);
      System.out.println(stale.getCode() + " " + stale.getGame().getVersion());
    }

    client.setRequestInterceptor(sent -> sent.header("Clock-Key", "test_java").header("Clock-User", "1"));
    var daily = new DailyApi(client)
        .createDailyGame(DailyApi.APICreateDailyGameRequest.newBuilder().upcoming(true).build());
    var all = new TurnRequest().count(daily.getUpcoming().size());
    var end = games.turnCard(
        GamesApi.APITurnCardRequest.newBuilder().gameId(daily.getId()).turnRequest(all).build());
    var record = new PlayersApi(client).getPlayer(PlayersApi.APIGetPlayerRequest.newBuilder().build());
    System.out.println(end.getStatus() + " " + record.getDaily().getCurrentStreak());
  }
}
